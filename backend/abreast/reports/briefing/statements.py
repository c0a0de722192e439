"""The sentences of a document that can be quoted on their own, and how much each tells."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from abreast.documents.outline import SEPARATOR, topic
from abreast.documents.passage import Citation, Passage
from abreast.engine.reading.candidates import structure_of
from abreast.reports.briefing.catalogue import Phrase, catalogue, phrase, phrases, phrases_in
from abreast.reports.briefing.quotable import has_figure, is_prose, quotable_spans, tidy
from abreast.reports.briefing.worth import timeliness, worth_of
from abreast.retrieval.index import DocumentIndex
from abreast.text import Span, sentences, terms

SUBJECT_WORDS = 8
"""What a sentence is about is mostly among its first words."""
DEPTH = 1.2
"""What the last page of a long document loses: the story comes first, and the notes last."""
RISK_PAGE = 1.0
"""Hedges in a hundred words. A page of risk factors has about two, other pages hardly any."""

_UNNAMED_PART = re.compile(
    r"(?:The |Our )?(?:[Bb]usiness )?[Ss]egment(?:’s)? (?:operating|net|sales)"
)
_WARNS = re.compile(
    r"\b(?:could|may|might|would|can)\b.*\b(?:advers|harm|negativ|unable|suffer|damag|disrupt|fail"
    r"|not be (?:able|success))|\b(?:advers|harm|fail|unable|risk)\w*\b.*\b(?:could|may|might)\b"
    r"|^If we\b|\brisks\b"
)
_HEDGES = re.compile(r"\b(?:could|may|might)\b")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, with the next one if that only completes it."""

    document_id: str
    passage: Passage
    position: int
    span: Span
    text: str
    first: str
    """Its first sentence, by which it is compared with others."""
    terms: frozenset[str]
    """Of that sentence, without its figures."""
    worth: float
    """From about −4 to 4, whatever the topic."""
    warns: bool
    """It tells what could go wrong, not what is so."""

    @property
    def citation(self) -> Citation:
        return self.passage.cite(self.document_id, *self.span)

    @property
    def length(self) -> int:
        return self.text.count(" ") + 1


_statements: WeakKeyDictionary[DocumentIndex, list[Statement]] = WeakKeyDictionary()


def statements_of(document: DocumentIndex) -> list[Statement]:
    """In reading order, each wording once. Kept while the library keeps the document open."""
    if document not in _statements:
        distinct: dict[str, Statement] = {}
        hedging = _hedging(document)
        for position, passage in enumerate(document.passages):
            for statement in _statements_in(document, position, hedging[passage.page]):
                distinct.setdefault(statement.text, statement)
        _statements[document] = list(distinct.values())
    return _statements[document]


def content_terms(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if term.isalpha())


def rarity(document: DocumentIndex, term: str) -> float:
    return math.log(1 + len(document.passages) / (1 + len(document.keywords.containing([term]))))


def heading_of(statement: Statement) -> str:
    return topic(statement.passage.heading)


@lru_cache(maxsize=1000)
def heading_phrases(heading: str) -> frozenset[Phrase]:
    return frozenset(phrases_in(phrase(heading)))


def _hedging(document: DocumentIndex) -> dict[int, float]:
    """For each page, how many words in a hundred are "could" or "may". Headings can be missed."""
    pages: dict[int, str] = defaultdict(str)
    for passage in document.passages:
        pages[passage.page] += f" {passage.text}"
    return {page: 100 * len(_HEDGES.findall(t)) / t.count(" ") for page, t in pages.items()}


def _statements_in(document: DocumentIndex, position: int, hedging: float) -> Iterator[Statement]:
    passage, listed, source = document.passages[position], catalogue(), structure_of(document)
    above = heading_phrases(passage.heading)
    own = heading_phrases(passage.heading.rpartition(SEPARATOR)[2])
    if passage.table or own & phrases(listed.boilerplate_headings):
        return
    for span in quotable_spans(passage, source.is_long):
        text = tidy(passage.text[slice(*span)])
        said = phrases_in(phrase(text))
        if not is_prose(text) or said & phrases(listed.boilerplate):
            continue
        worth = worth_of(text, said) + timeliness(text, passage, source.year)
        worth -= DEPTH * source.is_long * position / len(document.passages)
        worth -= 1.5 * bool(above & phrases(listed.routine_headings))
        worth -= 3 * bool(_UNNAMED_PART.match(text) and ("segment",) not in own)
        is_among_risks = hedging >= RISK_PAGE or ("risk", "factor") in above
        is_fact = has_figure(text) and not _HEDGES.search(text)
        warns = bool(_WARNS.search(text)) or (is_among_risks and not is_fact)
        first = sentences(text)[0]
        yield Statement(
            document.id, passage, position, span, text, first, content_terms(first), worth, warns
        )
