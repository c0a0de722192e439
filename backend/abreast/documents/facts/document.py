"""The facts of one document, worked out for the passages that a question leads to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from threading import RLock

from cachetools import LRUCache

from abreast.documents.facts.amendments import (
    Amendment,
    amendments_in,
    changes_in,
    subject_of_change,
)
from abreast.documents.facts.choices import NONE_TICKED, Choices, Option, options_on
from abreast.documents.facts.clauses import Clause, clauses_in, unnumbered
from abreast.documents.facts.fact import (
    Fact,
    Holder,
    Label,
    Place,
    Relation,
    Sentence,
    Surroundings,
)
from abreast.documents.facts.fields import Fields, places_of
from abreast.documents.facts.layout import Form, Layout, Segment
from abreast.documents.facts.names import NameFinder
from abreast.documents.facts.wording import in_respective_list, labels_in
from abreast.documents.headings import SEPARATOR
from abreast.documents.passage import Passage, TableEntry, TableRow
from abreast.text.numbers import YEAR, has_digit, years_in
from abreast.text.sentences import sentence_spans
from abreast.text.tokens import Span
from abreast.text.values.conventions import Conventions, with_thin_spaces
from abreast.text.values.figures import read_figure
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Value

OPENING_CHARACTERS = 1500
LONG_DOCUMENT = 40
"""In pages. From here a document mentions nearly everything in passing."""
LONGEST_FIELD = 30
"""In words."""
LONGEST_SECTION = 12
"""In passages. A longer one is taken in pieces, so that no clause costs more than its length."""
PASSAGES_KEPT = 150
SHORTEST_SENTENCE = 5

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_SENDER = re.compile(r"\A(?:.*\n)?From: .*@")
_QUOTING = re.compile(r"\bOn [^\n]{1,150} wrote:|--+ ?Original Message|\bFrom: .{1,150}\sSent: ")
_TRAILING_DASH = re.compile(r"[-−] (?!and|or|to)[a-z]")


class Structure:
    """A document's sentences and clauses, and what holds for all of it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._sentences: dict[int, list[Sentence]] = {}
        self._clauses: dict[range, list[Clause]] = {}

    @cached_property
    def year(self) -> int | None:
        """The one that most tables end with. Schedules of future payments are outvoted."""
        latest: Counter[int] = Counter()
        for passage in self.passages:
            rows = passage.table.rows if passage.table else ()
            headers = {entry.header for row in rows for entry in row.entries}
            if years := [year for header in headers for year in years_in(header)]:
                latest[max(years)] += 1
        return latest.most_common(1)[0][0] if latest else None

    @cached_property
    def currency(self) -> str | None:
        """For a table that names none: the document's, if it uses hardly any other."""
        counts = Counter({sign: sum(p.text.count(sign) for p in self.passages) for sign in _SIGNS})
        sign, count = counts.most_common(1)[0]
        if count and count < 0.9 * counts.total():
            return None
        texts = [p.text for p in self.passages if sign in p.text][:1] or [
            self.passages[n].text for n in self.opening
        ]
        named = (m.value.unit for t in texts for m in find_values(t) if m.value.kind is Kind.AMOUNT)
        return next(named, _SIGNS[sign] if count else None)

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions([passage.text for passage in self.passages], lambda: self.currency)

    @cached_property
    def amendments(self) -> list[Amendment]:
        return amendments_in(self.passages, self.sentences, self.is_long)

    @cached_property
    def quoted_from(self) -> Place | None:
        """Where an e-mail starts to quote the earlier ones."""
        if not (sender := _SENDER.search(self.passages[0].text)):
            return None
        for at, passage in enumerate(self.passages):
            if found := _QUOTING.search(passage.text, 0 if at else sender.end()):
                return Place(at, *found.span())
        return None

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

    def body(self, position: int) -> list[Sentence]:
        """A passage's sentences of prose, without its headings."""
        heading = self.passages[position].heading
        return [
            sentence
            for sentence in self.sentences(position)
            if len(sentence.text.split()) >= SHORTEST_SENTENCE
            and unnumbered(sentence.text).rstrip(".") not in heading
        ]

    def section(self, position: int) -> list[Clause]:
        """The clauses under the heading of a passage."""
        positions = self._sections[position]
        if positions not in self._clauses:
            self._clauses[positions] = clauses_in(self.passages, positions)
        return self._clauses[positions]

    def clauses(self, position: int) -> list[Clause]:
        """Those that a passage holds a part of."""
        return [c for c in self.section(position) if any(p.position == position for p in c.places)]

    @cached_property
    def _sections(self) -> list[range]:
        """A section that runs over a page may lose its outer headings, so the innermost decides."""
        starts = [0]
        for at in range(1, len(self.passages)):
            before, passage = self.passages[at - 1], self.passages[at]
            own, other = (p.heading.rpartition(SEPARATOR)[2] for p in (passage, before))
            is_full = at - starts[-1] >= LONGEST_SECTION * (1 + (not passage.text[0].isdigit()))
            if not passage.lead_in and (own != other or is_full):
                starts.append(at)
        runs = map(range, starts, [*starts[1:], len(self.passages)])
        return [run for run in runs for _ in run]


class Facts:
    """Safe to share between threads. It keeps those of the passages last asked for."""

    def __init__(self, structure: Structure, names: NameFinder) -> None:
        self._structure = structure
        self._names = names
        self._pages: LRUCache[range, tuple[Layout, Fields, list[Option]]] = LRUCache(
            PASSAGES_KEPT // 5
        )
        self._read: LRUCache[int, _PassageFacts] = LRUCache(PASSAGES_KEPT)
        self._lock = RLock()
        # A sideways or scanned part of a page has a frame, and so a layout, of its own.
        passages = structure.passages
        starts = [
            n for n, p in enumerate(passages) if not n or p.frame or p.page != passages[n - 1].page
        ]
        runs = map(range, starts, [*starts[1:], len(passages)])
        self._on_page = [run for run in runs for _ in run]

    def values(self, position: int) -> list[Fact]:
        """Figures and dates, and whole cells and fields."""
        with self._lock:
            return self._of(position).values

    def names(self, position: int) -> list[Fact]:
        """Names and identifiers inside sentences and fields, and blocks of several lines."""
        with self._lock:
            return self._of(position).names

    def at(self, places: Sequence[Place]) -> Fact | None:
        """Any other words, as a fact."""
        with self._lock:
            return self._of(places[0].position).at(places)

    def stated(self, place: Place) -> str:
        """The words there, without those of unticked options."""
        with self._lock:
            passage = self._structure.passages[place.position]
            own = Sentence(passage, place.position, passage.text[slice(*place[1:])], place.start)
            rest = own.without(self._of(place.position).choices.unticked)
            return rest.text if rest else ""

    def _of(self, position: int) -> "_PassageFacts":
        if position not in self._read:
            if (page := self._on_page[position]) not in self._pages:
                passages = self._structure.passages
                layout = Layout(passages, page)
                self._pages[page] = layout, Fields(layout), options_on(passages, page, layout)
            self._read[position] = _PassageFacts(
                self._structure, position, *self._pages[page], self._names
            )
        return self._read[position]


class _PassageFacts:
    def __init__(
        self,
        structure: Structure,
        position: int,
        layout: Layout,
        fields: Fields,
        options: Sequence[Option],
        names: NameFinder,
    ) -> None:
        self._structure = structure
        self._position = position
        self._passage = structure.passages[position]
        self._segments = layout.by_passage[position]
        self._fields = fields
        self._names = names
        self.choices = Choices(options, position)
        self._holders = [
            (_with_groups(sentence, structure), around, in_prose)
            for holder in self._find_holders()
            for sentence, around, in_prose in self.choices.as_ticked(*holder)
        ]

    @cached_property
    def values(self) -> list[Fact]:
        return [fact for holder in self._holders for fact in self._as_changed(holder)]

    @cached_property
    def names(self) -> list[Fact]:
        taken = {fact.places for fact in self.values}
        found = [
            self._fact(sentence, name.span, around, in_prose, name.kind, text=name.text)
            for sentence, around, in_prose in self._holders
            for name in self._names.find(sentence.text)
            if name.span[0] + sentence.offset >= 0
            and not (around.is_label and "(" in sentence.text[: name.span[0]])
        ]
        replaced = [fact.places[0] for fact in self.values if fact.is_replaced]
        return [
            fact
            for fact in (*found, *self._blocks())
            if fact.places not in taken and not any(map(fact.places[0].overlaps, replaced))
        ]

    def at(self, places: Sequence[Place]) -> Fact | None:
        if any(map(self.choices.is_unticked, places)):
            return None
        text = " ".join(self._structure.passages[n].text[start:end] for n, start, end in places)
        text = " ".join(text.split())
        for sentence, around, in_prose in self._holders:
            if sentence.place.overlaps(places[0]):
                start, end = (edge - sentence.offset for edge in places[0][1:])
                span, kind = (
                    (max(start, 0), min(end, len(sentence.text))),
                    self._names.kind_of(text),
                )
                fact = self._fact(sentence, span, around, in_prose, kind, text=text)
                return replace(fact, places=tuple(places))
        return None

    def _find_holders(self) -> Iterator[Holder]:
        passage, position = self._passage, self._position
        rows = passage.table.rows if passage.table else ()
        entries = [(row, entry) for row in rows for entry in row.entries]

        def around(segment: Segment) -> Surroundings:
            found = self._fields.around(segment)
            for row, entry in entries:
                if entry.start <= segment.place.start < entry.end:
                    return _in_table(found, position, row, entry, passage.text)
            return found

        flowing: list[list[Segment]] = []
        for flows, group in groupby(self._segments, lambda segment: segment.flows):
            if flows:
                flowing.append(list(group))
            for segment in () if flows else group:
                if segment.form is not Form.EMPTY or segment.text.isalpha() or entries:
                    sentence = Sentence(passage, position, segment.text, segment.place.start)
                    yield self._with_lead_in(sentence), around(segment), False
        for sentence in self._structure.sentences(position) if flowing else ():
            lines = [s for run in flowing for s in run if s.place.overlaps(sentence.place)]
            if lines:
                start = max(sentence.place.start, lines[0].place.start)
                end = min(sentence.place.end, lines[-1].place.end)
                if (start, end) != sentence.place[1:]:
                    sentence = Sentence(passage, position, passage.text[start:end], start)
                opening = passage.text.rfind("\n", 0, start) + 1
                first = next(s for run in flowing for s in run if s.place.end > opening)
                yield sentence, _of_prose(around(first), sentence), True

    def _with_lead_in(self, sentence: Sentence) -> Sentence:
        """The last few words of a sentence that began on the page before look like a field."""
        first = self._structure.sentences(self._position)[0]
        return first if first.offset < 0 and first.place == sentence.place else sentence

    def _as_changed(self, holder: Holder) -> Iterator[Fact]:
        """A new value is read as if its sentence had never named the old one."""
        sentence, around, in_prose = holder
        facts = self._values_in(*holder)
        amendment = next((a for a in self._structure.amendments if a.holds(sentence.place)), None)
        may_change = amendment or not self._structure.is_long
        changes = list(changes_in(sentence, bool(amendment))) if may_change else []
        if not changes:
            yield from map(amendment.marked, facts) if amendment else facts
            return
        if subject := subject_of_change(sentence.text):
            around = replace(around, labels=(Label(subject, Relation.BEFORE), *around.labels))
        plain = sentence.blanked([change.wording for change in changes])
        read = {fact.span: fact for fact in facts if fact.value}

        def fact_at(span: Span, within: Sentence) -> Fact:
            value = next((m.value for m in sentence.mentions if (m.start, m.end) == span), None)
            kind = value.kind if value else self._names.kind_of(within.text[slice(*span)])
            read.pop(span, None)
            return self._fact(within, span, around, in_prose, kind, value)

        for change in changes:
            old = change.old and replace(fact_at(change.old, sentence), is_replaced=True)
            new = replace(fact_at(change.new, plain), replaces=old.text if old else "")
            yield from (own for own in (new, old) if own and own.places[0].end > 0)
        yield from read.values()

    def _values_in(
        self, sentence: Sentence, around: Surroundings, in_prose: bool
    ) -> Iterator[Fact]:
        text = sentence.text.rstrip(":, ")
        whole = (0, len(text))
        if (
            not in_prose
            and (figure := read_figure(with_thin_spaces(text) if sentence.is_spaced else text))
            and not re.match(rf"0\d|{YEAR}$", text)
        ):
            if around.line or has_digit(text):
                yield self._fact(sentence, whole, around, False, figure.kind, figure)
            return
        mentions = [m for m in sentence.mentions if m.end + sentence.offset > 0]
        for mention in mentions:
            span = mention.start, mention.end
            yield self._fact(sentence, span, around, in_prose, mention.value.kind, mention.value)
        is_covered = any(m.end - m.start >= len(text) - 1 for m in mentions)
        is_named = not in_prose or any(label.marked for label in around.labels)
        if (
            text
            and is_named
            and not is_covered
            and sentence.offset >= 0
            and len(text.split()) <= LONGEST_FIELD
        ):
            yield self._fact(sentence, whole, around, in_prose, self._names.kind_of(text))

    def _blocks(self) -> Iterator[Fact]:
        """A value that wraps, and the lines of an address."""
        inner: set[Segment] = set()
        for segment in self._segments:
            if segment.flows or segment.form is not Form.TEXT:
                continue
            lines = self._fields.block(segment)
            marks = [self._names.is_address_line(line.text) for line in lines]
            ends = {2, len(lines)} if segment.text[0].isalnum() else set()
            if marks[0] and segment not in inner:
                last = next(
                    (n for n in range(1, len(lines)) if not any(marks[n : n + 2])), len(lines)
                )
                ends.add(last)
                inner.update(lines[:last])
            for end in sorted(ends):
                if 1 < end <= len(lines) and (fact := self.at(places_of(lines[:end]))):
                    is_address = marks[0] and marks[end - 1]
                    kind = Kind.NAME if fact.kind is Kind.ADDRESS else fact.kind
                    yield replace(fact, kind=Kind.ADDRESS if is_address else kind)

    def _fact(
        self,
        sentence: Sentence,
        span: Span,
        around: Surroundings,
        in_prose: bool,
        kind: Kind,
        value: Value | None = None,
        text: str = "",
    ) -> Fact:
        start, end = span
        listed, year = in_respective_list(sentence, span)
        is_whole = not sentence.text[:start].strip("$( ") and not sentence.text[end:].strip(
            ":.,)* "
        )
        labels = (*(() if is_whole else labels_in(sentence, listed)), *around.labels)
        place = Place(self._position, max(start + sentence.offset, 0), end + sentence.offset)
        text = text or " ".join(sentence.text[start:end].split())
        fact = Fact(
            (place,), text, kind, value, sentence, span, labels, around, in_prose, is_whole, year
        )
        fact = self._by_convention(fact, value) if value else fact
        return replace(fact, doubt=NONE_TICKED) if self.choices.is_open(place) else fact

    def _by_convention(self, fact: Fact, printed: Value) -> Fact:
        """What can be read two ways is read as the rest of the document is written."""
        named = (
            own.text for own in fact.labels if not (own.distance and own.relation is Relation.AFTER)
        )
        value, doubt = self._structure.conventions.read(printed, fact.text, " ".join(named))
        if doubt and fact.is_whole and fact.kind is not Kind.DATE:
            # A workbook stores numbers, and its reader has written them with a decimal point.
            if "!" in (self._passage.locate(*fact.places[0][1:]) or ""):
                return fact
        elif fact.kind is Kind.AMOUNT and _TRAILING_DASH.match(fact.sentence.text, fact.span[1]):
            doubt = f"The dash after “{fact.text}” may be a minus sign."
        return fact if value is printed and not doubt else replace(fact, value=value, doubt=doubt)


def _with_groups(sentence: Sentence, structure: Structure) -> Sentence:
    is_spaced = with_thin_spaces(sentence.text) != sentence.text and structure.conventions.is_spaced
    return replace(sentence, is_spaced=True) if is_spaced else sentence


def _in_table(
    around: Surroundings, position: int, row: TableRow, entry: TableEntry, text: str
) -> Surroundings:
    """A table as the page's reader found it knows its wrapped labels and the headers that it left
    on the page before. Where that reading is ragged, the neighbours know better."""
    headers = tuple(other.header for other in row.entries)
    is_regular = all(headers) and len(set(headers)) == len(headers)
    is_figures = all(read_figure(text[other.start : other.end]) for other in row.entries)
    labels = around.labels
    if row.label:
        between = sum(
            any(map(str.isalpha, text[e.start : e.end]))
            for e in row.entries
            if e.start < entry.start
        )
        labels = (Label(row.label, Relation.ROW, between, is_regular or is_figures), *labels)
    elif row.section and is_figures:
        labels = (Label(f"Total {row.section.lower()}", Relation.ROW, 0, True), *labels)
    if entry.header and (is_regular or not around.header or years_in(entry.header)):
        column = Label(entry.header, Relation.COLUMN, 0, is_regular)
        labels = (*labels, column) if entry.header != around.header else labels
        if (
            not around.header
            or (is_figures and years_in(entry.header))
            or (around.header in entry.header and is_figures)
        ):
            around = replace(
                around, header=entry.header, peers=headers, order=row.entries.index(entry)
            )
    section = row.section if is_figures or not around.section else around.section
    line = Place(position, row.start, row.end)
    return replace(around, labels=labels, section=section, line=line)


def _of_prose(around: Surroundings, sentence: Sentence) -> Surroundings:
    """The line above a paragraph is no label of it, unless it is set off as one."""
    labels = tuple(
        label
        for label in around.labels
        if label.relation in (Relation.LEFT, Relation.ROW, Relation.COLUMN)
        or (label.relation is Relation.ABOVE and label.marked)
    )
    if len(sentence.text.split()) > LONGEST_FIELD // 3:
        labels = tuple(
            own._replace(relation=Relation.HEADING, marked=False)
            if own.relation is Relation.ABOVE
            else own
            for own in labels
        )
    return replace(around, labels=labels, line=None, is_label=False)
