"""Yes, no, not stated or could not tell, with the clause that decides."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from abreast.documents.facts.clauses import Clause, abridged
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import parse_phrase
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import bare
from abreast.engine.operations.conditions import Bound, Condition, condition_in, point_in
from abreast.engine.operations.detectors import ANSWERS, detect
from abreast.engine.operations.evidence import ANSWERING, NEAR, EvidenceClause
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell, with_value
from abreast.engine.reading.hallmarks import is_nda
from abreast.engine.reading.verdict import clause_cell
from abreast.engine.search.rewording import with_roles
from abreast.platform.models.linear import softmax
from abreast.platform.models.loading import Models
from abreast.text.english import GRAMMAR
from abreast.text.grammar import AUXILIARIES
from abreast.text.values.prose import find_values
from abreast.text.values.spelling import any_of
from abreast.text.values.value import Kind
from abreast.text.words import terms

WEIGHTS = Path(__file__).with_name("yes_no.json")
DETECTED = 0.5
UNDETECTED = 0.67
"""The probabilities from which a detector gives an answer, and says that there is none. On
documents left out of the fit, about a tenth of the clauses are then called absent."""
SURE = 0.65
"""The probability from which the general models' answer is given, and then their silence."""
SILENT = 0.8
UNNAMED = 0.5
LEANING = 0.5
"""In log odds."""
INFERRED = 0.9
"""From this probability the entailment model overrules a detector, or stops the others' answer."""
CLAUSES_READ = 2
WORDS_READ = 80

_AUXILIARY = any_of(AUXILIARIES - {"be", "been", "being", "had", "might"})
_YES_NO = re.compile(rf"{_AUXILIARY} (?!you\b)(?=.*\?$)(?!(?:.* )?or .*\bor\b\W*$)", re.I)
_SUBJECT = re.compile(
    rf"({_AUXILIARY}) ((?:the|an?|any|my|our|their|its|this|that|either|each) \S+|\S+) (.+?)\W*$",
    re.I,
)
_EXISTS = re.compile(
    r"(?:(?:is|are) there|do(?:es)? (?:it|they|this|the \w+) (?:have|contain|include)|any) "
    r"(?:an? |any )?(.+?)(?: (?:clause|provision)s?)?\W*$",
    re.I,
)
_IS_SUCH = re.compile(r"is (?:it|this|(?:the|this) \w+) ([\w-]+)\W*", re.I)
_IDLE = re.compile(
    rf"^(?:{_AUXILIARY} )?(?:(?:it|they|this|there|the \w+) )?(?:{_AUXILIARY} )?", re.I
)
_DENIED = re.compile(r"\b(?:not|no|never)\b(?! (?:less|more|later|limited))((?: \w+){1,6})", re.I)
_RESTRICTION = re.compile(
    r"\b(?:not?\b|non|anti|only|restrict|prohibit|forbid|ba[nr]|limit|cap|prevent|stop|exclu)", re.I
)
_EITHER_PARTY = re.compile(r"\b(?:either|neither|each|any|no|both|a|the) part(?:y|ies)\b", re.I)


def is_yes_no(text: str) -> bool:
    return bool(_YES_NO.match(text.strip()))


class YesNoReader:
    """For one document. `read` gives an aspect's cell, and `evidence` a question's sentences."""

    def __init__(
        self,
        models: Models,
        glossary: Glossary,
        document: DocumentIndex,
        read: Callable[[str], Cell],
        evidence: Callable[[str], Sequence[EvidenceClause]],
    ) -> None:
        self._models = models
        self._glossary = glossary
        self._document = document
        self._read = read
        self._evidence = evidence

    def cell(self, question: str) -> Cell:
        """Arithmetic first, then what is fitted to this very question, then the general models."""
        ways = self._by_hallmarks, self._by_detector, self._by_glossary
        for way in (self._by_bound, self._by_limits, *ways):
            if cell := way(question):
                return cell
        evidence = self._evidence(question)
        if not evidence:
            return Cell(self._document.id, "not_stated", NOT_STATED)
        if found := condition_in(question):
            return self._by_figure_in(evidence[0], found[0])
        asked = with_roles(question, self._document, self._glossary)
        row = yes_no_features(self._models, asked, evidence)
        odds = [sum(own[name] * number for name, number in row.items()) for own in _weights()]
        shares = dict(zip(ANSWERS, softmax(np.array(odds)), strict=True))
        # "Is there a…" names its thing plainly, so a search that finds nothing says more. Of a long
        # document the search reads too little to call it silent.
        silent = UNNAMED if _EXISTS.match(question) and evidence[0].score < NEAR else SILENT
        silent = math.inf if structure_of(self._document).is_long else silent
        # The weights lean to "no" on a clause that forbids anything. A model must say so too.
        is_yes = shares["yes"] > shares["no"]
        leaning, inferred = row["chooser.yes"], row["entailment" if is_yes else "contradiction"]
        is_said = inferred > 0 or (leaning if is_yes else -leaning) > LEANING
        is_said &= is_yes or row["entailment"] < math.log(INFERRED / (1 - INFERRED))
        is_said &= not (is_yes and self._has_other_subject(asked, evidence[0].sentence))
        if (exists := _EXISTS.match(question)) and not is_yes:
            # Only a clause that names the thing can say that there is none.
            is_said &= not set(terms(exists[1])).isdisjoint(terms(evidence[0].clause.text))
        clauses = dict.fromkeys(ANSWERS, evidence[0].clause)
        return self._decided(shares, clauses, SURE if is_said else math.inf, silent)

    def _by_bound(self, question: str) -> Cell | None:
        if not (found := condition_in(question)):
            return None
        condition, rest = found
        aspect = bare(re.sub(r"^(?:\w+ (?:it|they|there) )(?:have )?", "", rest, flags=re.I))
        is_plain = self._glossary.knows(aspect) or re.match(r"(?:is|are|was|were) ", rest, re.I)
        if not (aspect and is_plain):
            return None
        cell = self._read(aspect)
        holds = condition.holds_for(cell)
        why = f"{cell.text} is {'not ' * (not holds)}{condition.text}."
        return None if holds is None else answered(cell, holds, why)

    def _by_limits(self, question: str) -> Cell | None:
        """Whether a measure lies between the printed minimum and maximum."""
        found = None if condition_in(question) else point_in(question, self._glossary)
        if not found:
            return None
        point, name = found
        low, high = (self._read(f"{end} {name}") for end in ("minimum", "maximum"))
        clears = [
            Bound(frozenset({0, sign}), point).holds_at(cell, (cell.range or [cell.value])[end])
            if cell.status == "found"
            else None
            for cell, sign, end in ((low, -1, 0), (high, 1, -1))
        ]
        # One figure for both ends is a rating: a limit from above alone.
        is_rating = low.status == "not_stated" or (low.value == high.value and not low.range)
        clears[0] = True if is_rating else clears[0]
        if False not in clears and None in clears:
            why = (f"The limits of its {name} could not be read.",)
            return Cell(low.document_id, "unsure", COULD_NOT_TELL, citation=high.citation, why=why)
        ends = [high] if is_rating else [own for own in (low, high) if own.status == "found"]
        span = " to ".join(dict.fromkeys(own.text for own in ends))
        side = "up to " * (ends == [high] and not high.range) or "from " * (ends == [low])
        cell = answered(ends[-all(clears[:1])], all(clears), f"Its {name} is {side}{span}.")
        return replace(cell, operands=tuple(dict.fromkeys(ends)))

    def _by_figure_in(self, evidence: EvidenceClause, condition: Condition) -> Cell:
        """The models cannot count. A sentence on the subject decides, if it has one such figure."""
        cell = clause_cell(self._document, evidence.clause)
        figures = (with_value(cell, mention.value) for mention in find_values(evidence.sentence))
        verdicts = [
            holds for own in figures if own.unit and (holds := condition.holds_for(own)) is not None
        ]
        if len(verdicts) == 1 and evidence.score > ANSWERING:
            return answered(cell, verdicts[0])
        return replace(cell, status="unsure", text=COULD_NOT_TELL)

    def _by_hallmarks(self, question: str) -> Cell | None:
        """Whether it has a clause that is known by its wording."""
        exists = _EXISTS.match(question)
        named = exists or (_IS_SUCH.fullmatch(question) if is_nda(self._document) else None)
        aspect = self._glossary.aspect(named[1]) if named else None
        if not (aspect and aspect.hallmarks and aspect.kinds == (Kind.CLAUSE,)):
            return None
        cell = self._read(aspect.title)
        if cell.status == "found":
            return answered(cell, True)
        if cell.status == "not_stated" and exists:
            return cell
        why = (f"The usual wording of {aspect.title.lower()} was not found.",)
        return Cell(cell.document_id, "unsure", COULD_NOT_TELL, citation=cell.citation, why=why)

    def _by_detector(self, question: str) -> Cell | None:
        found = detect(question, self._document, self._models)
        if not found:
            return None
        cell = self._decided(found.shares, found.clauses, DETECTED, UNDETECTED)
        if cell.status != "found":
            return None if len(self._document.passages) <= CLAUSES_READ else cell
        asked = with_roles(question, self._document, self._glossary)
        clause = found.clauses[cell.answer or "yes"]
        if self._is_anothers(asked, clause.sentences[0].text):
            return None
        is_yes = cell.answer == "yes"
        return answered(cell, not is_yes) if self._says_otherwise(asked, clause, is_yes) else cell

    def _is_anothers(self, question: str, sentence: str) -> bool:
        """A detector finds its clause whichever party that serves."""
        names = [key for key in parse_phrase(question).keys if key.istitle()]
        lacks_name = names and not set(terms(names[0])) <= set(terms(sentence))
        is_other = lacks_name or self._has_other_subject(question, sentence)
        return bool(is_other) and not _EITHER_PARTY.search(sentence)

    def _has_other_subject(self, question: str, sentence: str) -> bool:
        """What the landlord may do says nothing of the tenant. A role that the document never
        names may be any party's."""
        roles = self._glossary.terms_of("party_roles")
        asked = set(filter(self._document.keywords.count, roles.intersection(terms(question)[:2])))
        said = roles.intersection([term for term in terms(sentence) if term.isalpha()][:1])
        return bool(asked and said) and asked.isdisjoint(said)

    def _says_otherwise(self, question: str, clause: Clause, is_yes: bool) -> bool:
        """Detectors learnt from contracts that seldom deny what a clause of its kind provides, so
        they take "shall not renew" for a renewal, and "may freely assign" for a restriction."""
        sentence = abridged(clause.sentences[0].text, WORDS_READ)
        denied = {term for words in _DENIED.findall(sentence) for term in terms(words)}
        if _RESTRICTION.search(question) or bool(denied & set(terms(question))) != is_yes:
            return False
        [said] = self._models.entailment.infer([(sentence, _statement(question))])
        return (said.contradiction if is_yes else said.entailment) >= INFERRED

    def _by_glossary(self, question: str) -> Cell | None:
        """Whether it has a known clause, or a known aspect has the value named."""
        named = self._glossary.aspects_in(question)
        if len(named) != 1:
            return None
        exists, aspect = _EXISTS.match(question), named[0]
        if exists and self._glossary.knows(exists[1]) and aspect.kinds == (Kind.CLAUSE,):
            cell = self._read(aspect.title)
            is_unnamed = not self._document.keywords.containing(terms(exists[1]))
            if cell.status == "not_stated" and is_unnamed:
                return cell
            words = set(terms(f"{cell.label} {cell.citation and cell.citation.quote}"))
            # Arbitration is one way to resolve disputes, and not another name for it.
            is_it = words.union(terms(aspect.title)) & set(terms(exists[1]))
            return answered(cell, True) if cell.status == "found" and is_it else None
        own = {term for label in aspect.labels for term in terms(label)}
        if re.search(r"\bnot\b", question):
            return None
        own.update(terms(" ".join([aspect.question, *aspect.cues, *GRAMMAR])))
        others = set(terms(_IDLE.sub("", question))) - own
        if aspect.kinds[:1] not in ((Kind.PLACE,), (Kind.ORGANISATION,)) or aspect.several:
            return None
        cell = self._read(aspect.title)
        # Virginia is not West Virginia, but England is a part of "England and Wales".
        parts = [set(terms(own)) for own in (cell.text, *re.split(",| and ", cell.text))]
        is_place = aspect.kinds[0] is Kind.PLACE
        holds = others in parts or (bool(others) and not is_place and others <= parts[0])
        is_named = others and others <= set(terms(" ".join(parse_phrase(question).keys)))
        if cell.status == "found" and (holds or is_named):
            return answered(cell, holds, f"Its {aspect.title.lower()} is {cell.text}.")
        return cell if is_named else None

    def _decided(
        self, shares: Mapping[str, float], clauses: Mapping[str, Clause], sure: float, silent: float
    ) -> Cell:
        if shares["not_stated"] >= silent:
            confidence = round(shares["not_stated"], 2)
            return Cell(self._document.id, "not_stated", NOT_STATED, confidence=confidence)
        answer = max(ANSWERS[:2], key=shares.__getitem__)
        cell = clause_cell(self._document, clauses[answer])
        if shares[answer] < sure:
            why = "This is the likeliest clause, but it gives no clear yes or no."
            return replace(cell, status="unsure", text=COULD_NOT_TELL, why=(why,))
        return replace(answered(cell, answer == "yes"), confidence=round(shares[answer], 2))


def yes_no_features(
    models: Models, question: str, evidence: Sequence[EvidenceClause]
) -> dict[str, float]:
    """The features of the general verdict, which `training/yes_no.py` weighs."""
    texts = [abridged(own.clause.text, WORDS_READ) for own in evidence[:CLAUSES_READ]]
    prompt = (
        f"{' '.join(texts)}\n\nBased on the text above, {question.rstrip('?')}? "
        "OPTIONS: - Yes - It's impossible to say - No"
    )
    yes, no, silent = (
        float(own.sum())
        for own in models.chooser.rate(prompt, ["Yes", "No", "It's impossible to say"])
    )
    [inferred] = models.entailment.infer([(texts[0], _statement(question))])
    asked, count = set(terms(question)), evidence[0].document.keywords.count
    return {
        "bias": 1,
        "chooser.yes": yes - no,
        "chooser.silent": silent - max(yes, no),
        "entailment": float(np.log(inferred.entailment / inferred.neutral)),
        "contradiction": float(np.log(inferred.contradiction / inferred.neutral)),
        "relevance": evidence[0].score,
        "words_in_clause": len(asked.intersection(terms(texts[0]))) / max(len(asked), 1),
        "words_in_document": sum(map(bool, map(count, asked))) / max(len(asked), 1),
        "relevance.yes": (yes - no) * min(max(evidence[0].score - NEAR, 0), -2 * NEAR) / -NEAR,
        "chooser.sure": abs(yes - no),
        "denies": bool(re.search(r"\b(?:no|not|never|nor|neither|only|cannot)\b", texts[0], re.I)),
    }


def _statement(question: str) -> str:
    """ "Can the tenant sublet?" says "the tenant can sublet"."""
    parts = _SUBJECT.match(question)
    return f"{parts[2]} {parts[1].lower()} {parts[3]}." if parts else f"{question.rstrip('?')}."


def answered(cell: Cell, holds: bool, *why: str) -> Cell:
    return Cell(
        cell.document_id,
        "found",
        "Yes" if holds else "No",
        label=cell.label,
        origin="text" if cell.origin == "computed" else cell.origin,
        citation=cell.citation,
        continued=cell.continued,
        confidence=cell.confidence,
        why=why,
        answer="yes" if holds else "no",
        operands=(cell,) * bool(why),
    )


@cache
def _weights() -> list[dict[str, float]]:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    return [stored[answer] for answer in ANSWERS]
