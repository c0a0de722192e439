"""The sentences of a document that can be quoted on their own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from abreast.documents.facts.clauses import Clause, cite
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.compare.sections import is_boilerplate, is_long
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.evidence import CAUSE
from abreast.engine.reading.candidates import structure_of
from abreast.engine.writing.markup import Paragraph
from abreast.text.numbers import YEAR, has_amount, years_in
from abreast.text.words import terms, words

SHORTEST = 7
LONGEST = 110
"""In words."""
RETOLD = 3
"""The years before its own that a report goes through again."""
RUN = 8
SAME = 0.6
"""Two sentences with this share of their terms in common say one thing, maybe of other years."""


_DANGLING = re.compile(
    r"(?:This (?![A-Z]|agreement|plan|policy|lease|contract)"
    r"|Th(?:at|ose|ey|eir|ere(?:fore|after))\b"
    r"|(?:It|Its|He|She|His|Her|Both|However|But|And|Or|Yet|Thus|Accordingly|Consequently|Instead"
    r"|Similarly|Likewise|Otherwise|Nevertheless|Nonetheless|Specifically|Conversely|Includes?"
    r"|Represents?|Reflects?|Consists?|Excludes?|Relates?|Amounts?|Primarily|Partially|Others?)\b"
    r"|As a result,|For (?:example|instance)|In (?:particular|turn|doing so|th(?:is|at) )|As such"
    rf"|Since then|Of th(?:is|at|e total)|(?:(?:For|In) (?:fiscal )?{YEAR}, t|T)he "
    r"(?:\w+ )?(?:increase|decrease|decline|change|growth|gain|loss"
    rf"|charge|improvement|amount|remainder|rest|latter|former)s?(?: in (?:fiscal )?{YEAR})? "
    r"(?:was|were|is|are|reflect|result|primarily|also|include)"
    r"|(?:\S+ ){0,5}(?:[Tt]hese|[Ss]uch(?! as)|foregoing|aforementioned)\b)"
)
_SUBHEADING = re.compile(r"(?:fiscal |years? |\d{4}\b)[^$%]*[^.]$", re.I)
_STRAY_SPACE = re.compile(r" (?=[,.;)](?: |$)|%)|(?<=[$(]) (?=\d)")
_RUN_IN = re.compile(rf"^(?:Fiscal|Years? ended)[^.$%]* compared [^.$%]*?{YEAR} (?=[A-Z][a-z])")
"""A subheading that was read as the start of its paragraph."""
_WARNS = re.compile(r"\b(?:could|may|might|would)\b.*\b(?:advers|harm|negativ|unable|fail)")
_BULLET = re.compile(r"^[•●▪◦*·–—\uf000-\uf8ff-]\s*")
_DEBRIS = re.compile(
    r"\b(?:above|below)[.)]|_{3}|\.{4}|/s/|[☐☒|]|https?:|www\.|\$ \d.*\$ \d.*\$ \d"
    r"|forward-looking|as follows|WITNESS WHEREOF|WHEREAS|\b[A-Z]\.$|^(?:See|Refer)\b"
    r"|\b(?:following (?:table|chart|graph)|by reference)"
    r"|(?:additional|further|more) (?:information|details?|discussion)|\b(?:Item|Note) \d"
)


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, with the next one if that leans on it."""

    document: DocumentIndex
    clause: Clause

    @cached_property
    def text(self) -> str:
        return _RUN_IN.sub("", _BULLET.sub("", tidied(self.clause.text)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @property
    def heading(self) -> str:
        return re.sub(r"^\w{1,3}\) ", "", topic(self.headings))

    @property
    def headings(self) -> str:
        """With those above it."""
        return self.clause.passage.heading

    @property
    def citations(self) -> list[Citation]:
        return cite(self.document.id, self.document.passages, self.clause.places)

    @property
    def warns(self) -> bool:
        """It tells what could go wrong, not what is so."""
        return "risk" in self.headings.lower() or bool(_WARNS.search(self.text))

    @property
    def telling(self) -> int:
        """How many of these it gives: a figure, a cause."""
        return has_amount(self.text) + bool(CAUSE.search(self.text))


class Said:
    """What has been quoted. The same words with other figures count as said."""

    def __init__(self, paragraphs: Iterable[Paragraph] = ()) -> None:
        self._terms: list[set[str]] = []
        self._runs: set[tuple[str, ...]] = set()
        for paragraph in paragraphs:
            for citation in () if paragraph.markdown.startswith("|") else paragraph.citations:
                self.add(citation.quote)

    def fresh(self, statements: Iterable[Statement]) -> Iterator[Statement]:
        """Each counts as said once it is taken."""
        for own in statements:
            if own.text not in self:
                self.add(own.text)
                yield own

    def add(self, quote: str) -> None:
        self._terms.append(set(filter(str.isalpha, terms(quote))))
        self._runs |= _runs(quote)

    def __contains__(self, quote: str) -> bool:
        own, runs = set(filter(str.isalpha, terms(quote))), _runs(quote)
        is_reworded = any(len(own & old) > SAME * len(own | old) for old in self._terms)
        return is_reworded or len(runs & self._runs) > len(runs) / 4


def tidied(text: str) -> str:
    """Without typed underlining, or the spaces around tagged figures: "$ 19.8 billion ,"."""
    return _STRAY_SPACE.sub("", " ".join(re.sub("-{4,}", "", text).split()))


def statements_in(document: DocumentIndex, position: int, glossary: Glossary) -> list[Statement]:
    """Those that start in one passage. A long report also retells earlier years: not those."""
    structure, passage = structure_of(document), document.passages[position]
    if is_long(document) and (passage.page == 1 or _is_stock(topic(passage.heading), glossary)):
        return []
    year = structure.year if is_long(document) else None
    return [
        own
        for clause in structure.clauses(position)
        for own in _statements(document, clause)
        if own.clause.places[0].position == position and _is_prose(own.text)
        if not (year and year - RETOLD <= (_year_told(own) or year) < year)
    ]


def _year_told(statement: Statement) -> int | None:
    """Its own, or that of its paragraph, or of the nearest subheading or heading with one."""
    position, start, _ = statement.clause.places[0]
    passages = statement.document.passages
    heading = passages[position].heading
    before = [
        own.text for own in passages[max(position - 3, 0) : position] if own.heading == heading
    ]
    *lines, paragraph = "\n".join([*before, passages[position].text[:start]]).split("\n")
    titles = [own for own in lines[::-1] if len(own.split()) < 16 and _SUBHEADING.match(own)]
    dated = (years_in(text) for text in (statement.text, paragraph, *titles, topic(heading)))
    return max(next(filter(None, dated), ()), default=None)


def _is_stock(heading: str, glossary: Glossary) -> bool:
    return is_boilerplate(heading, glossary) and "overview" not in heading.lower()


def _statements(document: DocumentIndex, clause: Clause) -> Iterator[Statement]:
    sentences = clause.sentences
    for at, sentence in enumerate(sentences):
        if not _DANGLING.match(sentence.text):
            length = len(sentence.text.split())
            following = "".join(own.text for own in sentences[at + 1 : at + 2])
            if _DANGLING.match(following) and length + len(following.split()) <= LONGEST:
                length += len(following.split())
            own = clause.starting_at(sentence.offset)
            if own.text.startswith(sentence.text):  # Else it is an exception, told with its rule.
                yield Statement(document, own.opening(length))


def _is_prose(text: str) -> bool:
    tokens = text.split()
    if not SHORTEST <= len(tokens) <= LONGEST or _DEBRIS.search(text) or text[0].islower():
        return False
    figures = sum(not any(map(str.isalpha, token)) for token in tokens)
    capitals = sum(token[0].isupper() for token in tokens)
    is_whole = text.rstrip("\"”’')").endswith((".", "!", "。"))
    is_worded = text.isupper() or capitals < 0.65 * len(tokens)
    return is_whole and is_worded and figures < 0.4 * len(tokens)


def _runs(text: str) -> set[tuple[str, ...]]:
    said = words(text)
    return {tuple(said[at : at + RUN]) for at in range(len(said) - RUN + 1)}
