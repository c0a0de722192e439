"""What is worth working out once for a document, whatever is asked of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

from abreast.compare.cells.periods import reporting_year
from abreast.documents.passage import Passage, TableRow
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import Phrase
from abreast.text import Span, located_stems, located_terms, sentence_spans, terms
from abreast.values.prose import find_values
from abreast.values.value import Kind, Mention

OPENING_CHARACTERS = 1500
LONG_DOCUMENT = 40
"""In pages. From here a document mentions nearly everything in passing."""

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}


@dataclass(frozen=True, eq=False)
class Sentence:
    passage: Passage
    position: int
    """Of its passage in the document."""
    text: str
    """With its start, if that stands in the passage before."""
    offset: int
    """Where `text` starts in the passage. Negative when it starts before it."""

    @cached_property
    def terms(self) -> list[tuple[str, Span]]:
        return located_terms(self.text)

    @cached_property
    def stems(self) -> list[tuple[str, Span]]:
        return located_stems(self.text)

    @property
    def rows(self) -> list[TableRow]:
        """The table row that it stands in, if any."""
        rows = self.passage.table.rows if self.passage.table else ()
        return [row for row in rows if row.start <= self.offset < row.end]

    def terms_within(self, start: int, end: int) -> list[str]:
        return [term for term, (first, last) in self.terms if first >= start and last <= end]

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_values(self.text)


class Source:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self._sentences: dict[int, list[Sentence]] = {}
        self._rows = [
            (position, row)
            for position, passage in enumerate(passages)
            for row in (passage.table.rows if passage.table else ())
        ]
        rows_by_text: dict[str, list[int]] = defaultdict(list)
        for number, (_, row) in enumerate(self._rows):
            for text in {row.label, row.section, *(entry.header for entry in row.entries)}:
                rows_by_text[text].append(number)
        self._rows_by_term: dict[str, set[int]] = defaultdict(set)
        for text, numbers in rows_by_text.items():
            for term in terms(text):
                self._rows_by_term[term].update(numbers)

    @cached_property
    def year(self) -> int | None:
        return reporting_year(self.passages)

    @cached_property
    def currency(self) -> str | None:
        """For a table that names none: the document's, if it uses hardly any other."""
        counts = Counter({sign: sum(p.text.count(sign) for p in self.passages) for sign in _SIGNS})
        sign, count = counts.most_common(1)[0]
        if not count or count < 0.9 * counts.total():
            return None
        text = next(passage.text for passage in self.passages if sign in passage.text)
        named = (m.value.unit for m in find_values(text) if m.value.kind is Kind.AMOUNT)
        return next(named, _SIGNS[sign])

    @property
    def is_long(self) -> bool:
        return self.passages[-1].page > LONG_DOCUMENT

    @cached_property
    def is_mostly_scaled(self) -> bool:
        """Then a table that gives no scale may have had one that was missed."""
        notes = [p.table.scale_note for p in self.passages if p.table and "$" in p.text]
        return len(notes) >= 10 and sum(map(bool, notes)) > len(notes) / 2

    @cached_property
    def opening(self) -> range:
        """The passages that the document opens with."""
        lengths = accumulate(len(passage.text) for passage in self.passages)
        last = next((n for n, length in enumerate(lengths) if length > OPENING_CHARACTERS), None)
        return range(len(self.passages) if last is None else last + 1)

    def rows_with(self, labels: Iterable[Phrase]) -> list[tuple[int, TableRow]]:
        """The rows that have all of some label's terms in or around their own, each with the
        position of its passage."""
        found: set[int] = set()
        for label in labels:
            found |= set.intersection(*(self._rows_by_term.get(term, set()) for term in label))
        return [self._rows[number] for number in sorted(found)]

    def sentences(self, position: int) -> list[Sentence]:
        if position not in self._sentences:
            passage = self.passages[position]
            lead = f"{passage.lead_in} " if passage.lead_in else ""
            self._sentences[position] = [
                Sentence(passage, position, passage.text[start:end], start)
                if start or not lead
                else Sentence(passage, position, lead + passage.text[:end], -len(lead))
                for start, end in sentence_spans(passage.text)
            ]
        return self._sentences[position]


_sources: WeakKeyDictionary[DocumentIndex, Source] = WeakKeyDictionary()


def source_of(document: DocumentIndex) -> Source:
    """Kept for as long as the library keeps the document open."""
    if document not in _sources:
        _sources[document] = Source(list(document.passages))
    return _sources[document]
