"""The sentences of a document that can be quoted on their own, and how much each tells."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from abreast.compare.cells.periods import years_in
from abreast.compare.cells.source import source_of
from abreast.documents.outline import topic
from abreast.documents.passage import Citation, Passage
from abreast.reports.briefing.catalogue import Phrase, catalogue, phrase, phrases, phrases_in
from abreast.retrieval.index import DocumentIndex
from abreast.text import Span, sentence_spans, terms

# In words.
SHORTEST = 7
EASY = 45
LONGEST = 110
LONGEST_JOINED = 75

_OPENING = re.compile(
    r"(?:[•●▪◦*·–—-]\s*|\(\w{1,4}\)\s*|\d{1,2}(?:\.\d+)*[.)]\s+|\d+(?:\.\d+)+\s+(?=[A-Z]))*"
    r"(?P<link>(?:In addition|Additionally|Also|Further(?:more)?|Moreover|Finally|Lastly), )?"
)
_DANGLING = re.compile(
    r"(?:This (?![A-Z]|agreement|plan|policy|lease|contract)|Th(?:at|ose|ey|eir|ere(?:fore|after))\b"
    r"|(?:It|Its|He|She|His|Her|Both|However|But|And|Or|Yet|Thus|Accordingly|Consequently|Instead"
    r"|Similarly|Likewise|Otherwise|Nevertheless|Nonetheless|Specifically|Conversely|Includes?"
    r"|Represents?|Reflects?|Consists?|Excludes?|Relates?|Amounts?|Primarily|Partially|Others?)\b"
    r"|As a result,|For (?:example|instance)|In (?:particular|turn|doing so|th(?:is|at) )|As such"
    r"|Of th(?:is|at|e total)|The (?:\w+ )?(?:increase|decrease|decline|change|growth|gain|loss"
    r"|charge|improvement|amount|remainder|rest|latter|former)s?(?: in (?:fiscal )?\d{4})? "
    r"(?:was|were|is|are|reflect|result|primarily|also|include)"
    r"|(?:\S+ ){0,5}(?:[Tt]hese|[Ss]uch(?! as)|foregoing|aforementioned)\b)"
)
_EXPLAINS = re.compile(r"\b(?:due to|driven by|because|reflect\w*|result\w* (?:of|from)|offset)\b")
_POINTS_BACK = re.compile(
    r"\b(?:these|such(?! as| that)|also|this (?![A-Z]|agreement)|the same|the remaining)\b"
)
_FIGURE = re.compile(
    r"[$€£]\s?\d|\d\s?(?:%|percent|million|billion|basis point)|\d,\d{3}"
    r"|\d\)?[ -](?:business |calendar )?(?:day|month|year|store|countrie|unit|employee)s?\b"
)
_WARNS = re.compile(
    r"\b(?:could|may|might|would|can)\b.*\b(?:advers|harm|negativ|unable|suffer|damag|disrupt|fail"
    r"|not be (?:able|success))|\b(?:advers|harm|fail|unable|risk)\w*\b.*\b(?:could|may|might)\b"
    r"|^If we\b|\brisks\b"
)
_HEDGES = re.compile(r"\b(?:could|may|might)\b")
_DEBRIS = re.compile(r"_{3}|\.{4}|\*{3}|\[\s*\*|/s/|[☐☒|•]|https?:|www\.|\$ \d.*\$ \d.*\$ \d")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, with the next one if that only completes it."""

    document_id: str
    passage: Passage
    position: int
    span: Span
    text: str
    terms: frozenset[str]
    """Without its figures."""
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
        for position in range(len(document.passages)):
            for statement in _statements_in(document, position):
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


def _statements_in(document: DocumentIndex, position: int) -> Iterator[Statement]:
    passage, listed = document.passages[position], catalogue()
    above = heading_phrases(passage.heading)
    own = heading_phrases(passage.heading.rpartition("›")[2])
    if passage.table or own & phrases(listed.boilerplate_headings):
        return
    for start, end in _spans(passage):
        text = " ".join(passage.text[start:end].split())
        said = phrases_in(phrase(text))
        if not _is_prose(text) or said & phrases(listed.boilerplate):
            continue
        worth = _worth(text, said, source_of(document).year)
        worth -= 1.5 * bool(above & phrases(listed.routine_headings))
        warns = bool(_WARNS.search(text) or (("risk", "factor") in above and _HEDGES.search(text)))
        yield Statement(
            document.id, passage, position, (start, end), text, content_terms(text), worth, warns
        )


def _spans(passage: Passage) -> list[Span]:
    """Whole sentences. One that leans on the sentence before is joined to it, or left out."""
    text, spans, previous_end = passage.text, list[Span](), -1
    for start, end in sentence_spans(text)[bool(passage.lead_in) :]:
        opening = _OPENING.match(text, start, end)
        first = opening.end() if opening else start
        sentence = text[first:end]
        starts = not sentence[:1].islower() or bool(opening and opening["link"])
        if _DANGLING.match(sentence[:1].upper() + sentence[1:]):
            if spans and spans[-1][1] == previous_end and _completes(text, spans[-1], end):
                spans[-1] = (spans[-1][0], end)
        elif starts and _ends(sentence):
            spans.append((first, end))
        previous_end = end
    return spans


def _completes(text: str, span: Span, end: int) -> bool:
    rest = text[span[1] : end]
    tells = _EXPLAINS.search(rest) or _FIGURE.search(rest) or rest.startswith((" It", " He"))
    is_short = len(text[span[0] : end].split()) <= LONGEST_JOINED
    return bool(tells) and is_short and "\n" not in rest and _ends(rest)


def _ends(sentence: str) -> bool:
    return sentence.rstrip("\"”’')").endswith((".", "!", "。"))


def _is_prose(text: str) -> bool:
    tokens = text.split()
    if not SHORTEST <= len(tokens) <= LONGEST or _DEBRIS.search(text):
        return False
    if text.count("(") < text.count(")") or text.count("“") != text.count("”"):
        return False
    figures = sum(not any(map(str.isalpha, token)) for token in tokens)
    capitals = sum(token[0].isupper() for token in tokens)
    is_shouted = text.isupper() and len(tokens) > 2 * SHORTEST
    return figures < 0.4 * len(tokens) and (is_shouted or capitals < 0.65 * len(tokens))


def _worth(text: str, said: set[Phrase], year: int | None) -> float:
    """Figures, causes and events count for a sentence; routine, length and age against it."""
    length, years, listed = text.count(" ") + 1, years_in(text), catalogue()
    figures = len(_FIGURE.findall(text))
    worth = 1.2 * bool(figures) + 0.3 * (figures > 1) - 0.25 * max(figures - 6, 0)
    worth += 0.7 * bool(_EXPLAINS.search(text))
    worth += 0.6 * min(len(said & phrases(listed.telling)), 2)
    worth -= 1.2 * min(len(said & phrases(listed.routine)), 3)
    worth -= 1.2 * bool(_POINTS_BACK.search(text.partition(". ")[0]))
    worth -= 0.04 * max(length - EASY, 0) + 0.15 * max(14 - length, 0)
    if year and years:
        worth += 0.5 if max(years) >= year else -2.0
    return worth
