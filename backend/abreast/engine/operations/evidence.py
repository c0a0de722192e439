"""The sentences that bear on a question, each with the rest of its clause."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from abreast.documents.facts.clauses import Clause, cite, joined
from abreast.documents.facts.fact import Place
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.glossary.aspect import parse_phrase
from abreast.engine.reading.candidates import structure_of
from abreast.engine.search.retriever import PassageHit
from abreast.errors import UnavailableError
from abreast.platform.models.loading import Models
from abreast.platform.work import fall_back
from abreast.text.numbers import has_digit
from abreast.text.values.prose import find_values
from abreast.text.words import terms

ANSWERING = -1.0
"""The score from which a sentence is taken to answer. Below the next, it is beside the point."""
NEAR = -9.0
PASSAGES_READ = 6
SENTENCES_EMBEDDED = 32
SENTENCES_RANKED = 10
COSINE = 20
"""The logits that a cosine is worth. On everyday words the reranker has little to go by, and the
vectors know better; from 10 to 40, the right passage is among the first about as often."""
USUAL_COSINE = 0.4
MARK_BONUS = 4.0
"""For a sentence of the form that was asked for, and then for one with such a value."""
KIND_BONUS = 1.0
WORDS_RANKED = 90
LINES_WITH_LABEL = 3
LONGEST_SECTION = 3
"""In passages: how far the end of a numbered section is looked for."""

CAUSE = re.compile(
    r"\b(?:because|due to|driven|drivers?|(?:as a )?result(?:ed|ing)? (?:of|from)|attributable to"
    r"|reflect(?:s|ed|ing)|owing to|caused?|in order to|so (?:that|as)|thanks to"
    r"|reasons?|led by)\b",
    re.I,
)
ITEMS = re.compile(r":\s|\((?:b|ii|2)\)|•|(?:[^,]{2,40}, ){2,}(?:[^,]{2,40} )?(?:and|or) ")
_WORD = re.compile(r"[^\W\d]{2}")
_POINTS_BACK = re.compile(r"(?:This|These|Those|That|It|Such|The (?:in|de)creases?(?! in))\b")
_SECTION = re.compile(
    r"(?:\b(?:section|clause|article|para(?:graph)?|item|note|sec)\.?|§) ?(\d+(?:\.\d+)*[A-Z]?)\b",
    re.I,
)
_DEFINED = re.compile(
    r"what (?:does|do|is meant by) (?:the term )?(.+?) means?\b"
    r"|\b(?:define|definition of|meaning of) (?:the term )?([^?]+)|how (?:is|are) (.+?) defined",
    re.I,
)


@dataclass(frozen=True)
class EvidenceClause:
    document: DocumentIndex
    clause: Clause
    """From the sentence on."""
    sentence: str
    score: float
    """In the reranker's logits."""

    @property
    def citation(self) -> Citation:
        """Of its first sentence."""
        return cite(self.document.id, self.document.passages, self.clause.opening(0).places)[0]

    def with_items(self) -> "EvidenceClause":
        """A lead-in with all that follows it under its heading."""
        if ":" not in self.sentence:
            return self
        section = structure_of(self.document).section(self.clause.places[-1].position)
        rest = [clause for clause in section if clause.places[0] > self.clause.places[-1]]
        return replace(self, clause=joined([self.clause, *rest]))


def evidence_for(
    question: str, hits: Sequence[PassageHit], models: Models, mark: re.Pattern[str] | None = None
) -> list[EvidenceClause]:
    """Of one document: the best first, one for each clause. `mark` is the form that is wanted."""
    try:
        scored = _scored(question, hits, models, mark) if hits else []
    except UnavailableError as error:
        fall_back("A model failed, so the nearest passages could not be chosen.", error)
        return []
    best: dict[tuple[int, int], EvidenceClause] = {}
    for own in sorted(scored, key=lambda own: -own.score):
        position, _, end = own.clause.places[-1]
        best.setdefault((position, end), own)
    return list(best.values())


def _scored(
    question: str, hits: Sequence[PassageHit], models: Models, mark: re.Pattern[str] | None
) -> list[EvidenceClause]:
    """Words narrow the sentences down for the embedder, and that for the reranker."""
    vector, asked = models.embedder.embed_query(question), set(terms(question))
    kinds = parse_phrase(question).kinds
    if (stored := hits[0].document.vectors) is not None:
        hits = sorted(hits, key=lambda hit: -hit.score - COSINE * stored[hit.position] @ vector)

    def form(own: EvidenceClause) -> float:
        has_kind = kinds and any(found.value.kind in kinds for found in find_values(own.sentence))
        return MARK_BONUS * bool(mark and mark.search(own.sentence)) + KIND_BONUS * bool(has_kind)

    def lexical_score(own: EvidenceClause) -> float:
        return form(own) + len(asked.intersection(terms(own.sentence)))

    found = [e for hit in hits[:PASSAGES_READ] for e in _sentences(hit) if _WORD.search(e.sentence)]
    found = sorted(found, key=lambda own: -lexical_score(own) - own.score / 3)[:SENTENCES_EMBEDDED]
    if not found:
        return []
    cosines = models.embedder.embed([_in_context(own) for own in found]) @ vector
    meaning = dict(zip(found, (COSINE * (cosines - USUAL_COSINE)).tolist(), strict=True))
    found = sorted(found, key=lambda own: -lexical_score(own) - meaning[own])[:SENTENCES_RANKED]
    logits = models.reranker.score([(question, _in_context(own)) for own in found]).tolist()
    return [
        replace(own, score=(logit + own.score + meaning[own]) / 2 + form(own))
        for own, logit in zip(found, logits, strict=True)
    ]


def pointed_to(question: str, document: DocumentIndex) -> EvidenceClause | None:
    """The section that it names by number, or the definition of the term that it asks about."""
    if sections := _SECTION.findall(question):
        clause = numbered(sections[-1], document)
    elif term := _DEFINED.search(question):
        clause = _definition(next(filter(None, term.groups())).strip("\"'“”‘’ "), document)
    else:
        return None
    return EvidenceClause(document, clause, clause.sentences[0].text, 0) if clause else None


def referred_to(own: EvidenceClause) -> EvidenceClause | None:
    """A sentence that only sends its reader on ("as set out in Section 7") is followed there."""
    sections = _SECTION.findall(own.sentence)
    clause = numbered(sections[0], own.document) if len(set(sections)) == 1 else None
    if not clause or clause.places[-1] == own.clause.places[-1]:
        return None
    return EvidenceClause(own.document, clause, clause.sentences[0].text, own.score)


def numbered(number: str, document: DocumentIndex) -> Clause | None:
    """From the line that starts with the number to the next one of its level."""
    lead, structure = r"^(?:(?i:section|article|clause|item|note) )?", structure_of(document)
    opens = re.compile(rf"{lead}{re.escape(number)}(?:\.(?!\d)|\)|(?= +[A-Z(“\"])|$)", re.M)
    closes = re.compile(rf"{lead}(?!{re.escape(number)}\.\d)\d+(?:\.\d+)*[A-Z]?[.)]? +[A-Z]", re.M)
    options = []
    for at in document.keywords.containing(terms(number)[:1]):
        if not (found := opens.search(document.passages[at].text)) or document.passages[at].table:
            continue
        start, stop = (at, found.start()), (at + LONGEST_SECTION + 1, 0)
        for position in range(at, min(stop[0], len(document.passages))):
            text = document.passages[position].text
            if end := closes.search(text, found.end() if position == at else 0):
                stop = position, end.start()
                break
        positions = range(at, min(stop[0] + 1, len(document.passages)))
        near = dict.fromkeys(clause for n in positions for clause in structure.clauses(n))
        if inside := [c for c in near if start <= c.places[0][:2] < stop]:
            options.append(joined(inside))
    # A table of contents has the number too, with hardly a word under it.
    return max(options, key=lambda clause: min(len(clause.text), 200), default=None)


def _definition(term: str, document: DocumentIndex) -> Clause | None:
    name = rf"[\"“‘']?{re.escape(term)}s?[\"”’']?"
    forms = (
        rf"{name},? (?:shall )?(?:means?|ha(?:s|ve) the meaning|refers? to|includes?|is defined)",
        rf"[\"“‘]{re.escape(term)}s?[\"”’]",
    )
    for form in forms:
        for at in document.keywords.containing(terms(term)):
            for clause in structure_of(document).clauses(at):
                if found := re.search(form, clause.text, re.I):
                    return clause.starting_at(found.start())
    return None


def _sentences(hit: PassageHit) -> Iterator[EvidenceClause]:
    """And the lines that are no sentences: a table's rows and a form's fields."""
    structure, passage = structure_of(hit.document), hit.passage
    clauses = structure.clauses(hit.position)
    for clause in clauses:
        for before, sentence in zip([None, *clause.sentences], clause.sentences, strict=False):
            start = before if before and _POINTS_BACK.match(sentence.text) else sentence
            yield EvidenceClause(
                hit.document, clause.starting_at(start.offset), sentence.text, hit.score
            )
    lines = {Place(hit.position, *own.span()): own[0] for own in re.finditer(".+", passage.text)}
    for n, (place, line) in enumerate(lines.items()):
        is_taken = any(place.overlaps(own) for clause in clauses for own in clause.places)
        if not (is_taken or line in passage.heading) and terms(line):
            # A label alone says nothing. Its value follows it.
            count = 1 if has_digit(line) else LINES_WITH_LABEL
            places, texts = zip(*islice(lines.items(), n, n + count), strict=True)
            yield EvidenceClause(hit.document, Clause(places, texts, passage, 0), line, hit.score)


def _in_context(own: EvidenceClause) -> str:
    said = own.clause.text[: own.clause.text.find(own.sentence) + len(own.sentence)]
    return f"{topic(own.clause.passage.heading)}: {' '.join(said.split()[:WORDS_RANKED])}"
