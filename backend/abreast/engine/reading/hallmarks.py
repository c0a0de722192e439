"""Cells that a contract's customary form settles: its parties, and clauses by their hallmarks.

The fitted reader goes by an aspect's name. A standstill seldom bears its name, and a sentence that
mentions soliciting is seldom the covenant.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from abreast.documents.facts.clauses import Clause, cite, joined
from abreast.documents.facts.fact import Sentence
from abreast.documents.facts.parties import PartyFinder
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.cue import Cue, parse_cue
from abreast.engine.reading.candidates import Pool, structure_of
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell, with_value
from abreast.engine.reading.matching import has_cue
from abreast.engine.reading.verdict import TITLED, Verdict, clause_cell
from abreast.text.values.display import show
from abreast.text.values.value import Kind, Mention
from abreast.text.words import listed

ENDLESS = "Indefinite"
OPENS_WITH = 60
"""The characters by which a quote's first sentence is known."""

_NDA = re.compile(
    r"(?:confidential(?:ity| disclosure)|non-?\s?disclosure|secrecy)\s+agreement", re.I
)
_SURVIVES = re.compile(r"\bsurviv|\bnotwithstanding (?:\w+ ){1,3}(?:termination|expir)", re.I)
_LOOKS_BACK = re.compile(
    r"\b(?:within|prior|preceding|previous|last|past|at least|than)\b(?: \w+){0,2} $", re.I
)
_BEFORE_EVENT = re.compile(r"\W*(?:period |immediately )*(?:prior|preceding|before|.{0,16}notice)")


def is_nda(document: DocumentIndex) -> bool:
    return any(_NDA.search(document.passages[at].text) for at in structure_of(document).opening)


def parties_in(document: DocumentIndex, finder: PartyFinder) -> Verdict | None:
    parties, places, is_sure = finder.find(document.passages)
    if not parties:
        return None
    citation, *continued = cite(document.id, document.passages, places)
    cell = Cell(
        document.id,
        "found" if is_sure else "unsure",
        listed([own.name if own.is_named else f"{own.name} (not named)" for own in parties]),
        origin="ocr" if citation.ocr else "text",
        citation=citation,
        continued=tuple(continued),
        why=("No preamble lists the parties. These are from its opening and its signatures.",)
        * (not is_sure),
    )
    return Verdict(cell, document.passages[places[0].position])


def by_hallmarks(pool: Pool) -> Verdict | None:
    if pool.aspect.kinds != (Kind.CLAUSE,):
        return _value(pool)
    if not (found := _operative(pool)):
        return None
    clause, sentence = found
    shown = clause.starting_at(sentence.offset)
    if _is_titled(pool, clause):
        section = pool.structure.section(clause.places[-1].position)
        shown = joined([shown, *(own for own in section if own.places[0] > clause.places[-1])])
    cell = replace(clause_cell(pool.document, shown), why=("It has the clause's usual wording.",))
    return Verdict(cell, pool.document.passages[shown.places[0].position])


def unconfirmed(pool: Pool, verdict: Verdict) -> Verdict:
    """What the fitted reader found with none of the hallmarks, and under another title."""
    cell = verdict.cell
    if cell.status != "found" or pool.matcher.match(cell.label or "").fit >= TITLED:
        return verdict
    why = "This is the likeliest passage, but it lacks the usual wording."
    return replace(verdict, cell=replace(cell, status="unsure", confidence=None, why=(why,)))


def period_of(pool: Pool, verdict: Verdict) -> Verdict:
    """How long the clause of a verdict binds: the first period that does not look back."""
    cell = verdict.cell
    if not cell.citation:
        return verdict
    quoted = " ".join(cell.citation.quote.split())
    opening = (own for own in _sentences(pool) if quoted.startswith(own[1].text[:OPENS_WITH]))
    found = (_operative(pool), next(opening, None)) if cell.status == "found" else ()
    for clause, sentence in filter(None, found):
        if period := next((own for own in sentence.mentions if _is_period(sentence, own)), None):
            return _stating(pool, clause, sentence, period)
    why = "This is the likeliest clause, but no period could be read from it."
    unsure = replace(cell, status="unsure", text=COULD_NOT_TELL, why=(why,))
    return replace(verdict, cell=replace(unsure, candidates=(), confidence=None))


def by_default(pool: Pool, unfound: Verdict, other: Verdict) -> Verdict:
    """A clause may say in words what was sought as a figure. The duties of an NDA end with it,
    unless something is said to survive."""
    is_in_words = other.cell.status == "found" and other.cell.value is None
    if is_in_words and unfound.cell.status == "not_stated":
        why = "No figure was found, but this clause is on the subject."
        cell = replace(other.cell, status="unsure", confidence=None, candidates=(), why=(why,))
        return replace(other, cell=cell)
    has_rival = unfound.cell.status == "unsure" and unfound.cell.text != other.cell.text
    if has_rival or other.cell.status != "found" or not is_nda(pool.document):
        return unfound
    own, instead = pool.aspect.title.lower(), pool.aspect.otherwise.lower()
    why = f"It has no {own} of its own. This is its {instead}."
    survives = any(_SURVIVES.search(passage.text) for passage in pool.document.passages)
    cell = replace(other.cell, status="unsure" if survives else "found", why=(why,))
    return replace(other, cell=replace(cell, confidence=None))


def _operative(pool: Pool) -> tuple[Clause, Sentence] | None:
    """The clause with the most hallmarks, of which its title counts as two, and the first of its
    sentences to have one."""
    cues = [*map(parse_cue, pool.aspect.hallmarks)]
    firsts: dict[Clause, Sentence] = {}
    marks: dict[Clause, set[Cue]] = defaultdict(set)
    for clause, sentence in _sentences(pool):
        own = {cue for cue in cues if cue.may_match(sentence.term_set) and has_cue(sentence, cue)}
        if own and not pool.matcher.forbids(sentence):
            firsts.setdefault(clause, sentence)
            marks[clause] |= own
    best = max(marks, key=lambda own: len(marks[own]) + 2 * _is_titled(pool, own), default=None)
    return (best, firsts[best]) if best else None


def _value(pool: Pool) -> Verdict | None:
    """By the first hallmark that the document has. One with no value says that there is no end."""
    sentences = list(_sentences(pool))
    for cue in map(parse_cue, pool.aspect.hallmarks):
        for clause, sentence in (own for own in sentences if cue.may_match(own[1].term_set)):
            if not cue.has_slot and has_cue(sentence, cue):
                return _stating(pool, clause, sentence, None)
            for mention in sentence.mentions if cue.has_slot else ():
                span = mention.start, mention.end
                fits = mention.value.kind in pool.aspect.kinds and has_cue(sentence, cue, span)
                if fits and not pool.matcher.forbids(sentence, span):
                    return _stating(pool, clause, sentence, mention)
    return None


def _stating(pool: Pool, clause: Clause, sentence: Sentence, mention: Mention | None) -> Verdict:
    shown = clause.starting_at(sentence.offset)
    shown = shown.opening(
        len(shown.text.partition(sentence.text)[0].split() + sentence.text.split())
    )
    cell = clause_cell(pool.document, shown)
    cell = replace(cell, text=show(mention.value) if mention else ENDLESS, label=None)
    cell = replace(cell, why=("It stands in the usual wording.",))
    home = pool.document.passages[shown.places[0].position]
    return Verdict(with_value(cell, mention.value) if mention else cell, home)


def _sentences(pool: Pool) -> Iterator[tuple[Clause, Sentence]]:
    """Of a long document, only those that the reader looks through."""
    structure = pool.structure
    positions = sorted(pool.positions) if structure.is_long else range(len(structure.passages))
    for clause in dict.fromkeys(own for at in positions for own in structure.clauses(at)):
        if not pool.is_unticked(clause):
            yield from ((clause, sentence) for sentence in clause.sentences)


def _is_titled(pool: Pool, clause: Clause) -> bool:
    return pool.matcher.match(topic(clause.passage.heading)).fit >= TITLED


def _is_period(sentence: Sentence, mention: Mention) -> bool:
    before, after = sentence.text[: mention.start][-40:], sentence.text[mention.end :]
    is_other = _LOOKS_BACK.search(before) or _BEFORE_EVENT.match(after)
    return mention.value.kind is Kind.DURATION and not is_other
