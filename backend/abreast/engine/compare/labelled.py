"""Rows from the documents' own labelled facts, whatever kind of document they are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from abreast.documents.facts.fact import Fact, Label, Relation
from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.findings import Finding
from abreast.engine.compare.rows import agrees, make_row
from abreast.engine.compare.sections import is_long, passage_section
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import in_common_units
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.verdict import cell_of
from abreast.text.grammar import STOP_WORDS
from abreast.text.numbers import has_digit, years_in
from abreast.text.values.units import CURRENCY_CODES
from abreast.text.values.value import YEAR_UNIT, Kind
from abreast.text.words import terms

FIRST_PASSAGES = 50
"""Laying out pages is the cost, and what a document is about stands early in it."""
MOST_DEFINITIONS = 50
LAST_SUMS = 4
MOST_LABELS = 60
NAMING_PAGES = 2
"""Further on, words or a bare number beside words are seldom a field."""
CONTENTS = 5
"""So many page numbers in rising order make a table of contents."""
# In words.
LONGEST_LABEL = 7
LONGEST_TEXT = 7
NEAR = 3

LabelKey = tuple[str, ...]

_ASIDE = re.compile(r"\([^()]*\)?|[*†‡]|(?<=[a-z])\d\b|@.*")
_DEFINES_FIGURE = re.compile(r"[”\"],? (?:shall )?means?\b[^.]{0,120}\d")
_WORD = re.compile(r"[^\W\d_]{3}")
_SPELT = re.compile(r"[a-z]{3,}")
_NUMBERED = re.compile(r"\W*\d+[.\d]* |(?:article|section|figure|table|page)\b", re.I)
_REFERENCE = re.compile(r"\d{5,}")
_NAMES = (Kind.ORGANISATION, Kind.NAME, Kind.PLACE)
_REFERENCES = ((Kind.IDENTIFIER,), (Kind.ADDRESS,))
_IN_PLACE_OF_FIGURE = re.compile(r"(?:no|not|none|nil|free|unlimited|(?:in|ex)cluded)\b", re.I)
_TOTAL = re.compile(r"(?:grand |gross )?totals?(?: (?:due|amount|price|cost))?:?", re.I)
_TRANSLATION = re.compile(r" [–/|] ")
_HEADLINE = "Amount named at the start"


@dataclass(frozen=True)
class _LabelledFact:
    document: DocumentIndex
    name: str
    fact: Fact


class LabelledRows:
    def __init__(self, reader: CellReader, glossary: Glossary) -> None:
        self._reader = reader
        self._glossary = glossary

    def findings(self, documents: Sequence[DocumentIndex]) -> list[Finding]:
        """One for each label that all the documents have: totals, then what the glossary
        knows, line items last, and otherwise in the order of the first document."""
        stated = [self._entries(document) for document in documents]
        shared = [key for key in stated[0] if all(key in own for own in stated)]
        shared.sort(key=lambda key: _row_order(stated[0][key][0], self._glossary))
        found = (self._finding([own[key] for own in stated]) for key in shared[:MOST_LABELS])
        return [finding for finding in found if finding]

    def _finding(self, entries: Sequence[Sequence[_LabelledFact]]) -> Finding | None:
        """Of several columns the last that compares, as sums stand on the right."""
        columns = [self._by_column(own) for own in entries]
        is_plain = all(len(own) == 1 for own in columns)
        if is_plain and len({self._end(key) for own in columns for key in own} - {None}) < 2:
            columns = [{(): next(iter(own.values()))} for own in columns]
        for key in reversed(columns[0]):
            found = [entry for own in columns if (entry := own.get(key))]
            if len(found) < len(entries) or (key and not found[0].fact.value):
                continue
            alike = sum(own.fact.kind is found[0].fact.kind for own in entries[0])
            is_plain = alike < 2 or self._glossary.terms_of("general_words").issuperset(key)
            header = "" if is_plain else _tidy(found[0].fact.around.header)
            title = f"{found[0].name} ({header})" if header else found[0].name
            if _compares(row := make_row(title, [self._cell(entry) for entry in found])):
                cited = tuple(passage_section(own.document, own.fact.position) for own in found)
                return Finding(row, cited)
        return None

    def _by_column(self, entries: Sequence[_LabelledFact]) -> dict[LabelKey, _LabelledFact | None]:
        """On the first page with the label. None where it has several values in one column."""
        columns: dict[LabelKey, _LabelledFact | None] = {}
        page = [own for own in entries if own.fact.passage.page == entries[0].fact.passage.page]
        page = [own for own in page if own.fact.value] or page
        sums = [own for own in page if own.fact.value and own.fact.kind is Kind.AMOUNT]
        if sums and is_total(entries[0].name) and not any(_is_dated(own.fact) for own in sums):
            return {
                (): max(sums, key=lambda own: own.fact.value.magnitude if own.fact.value else 0)
            }
        for entry in page[: 1 if len({own.fact.text for own in page}) == 1 else None]:
            key = self._key(entry.fact.around.header)
            first = columns.setdefault(key, entry)
            columns[key] = first if first and first.fact.text == entry.fact.text else None
        return columns

    def _end(self, column: LabelKey) -> str | None:
        """A minimum is not set against a typical value or a maximum."""
        ends = (self._key(word)[0] for word in ("minimum", "typical", "maximum"))
        return next((end for end in ends if end in column), None)

    def _cell(self, entry: _LabelledFact) -> Cell:
        aspect, fact = self._glossary.aspect(entry.name), entry.fact
        is_scaled = fact.passage.table and fact.passage.table.scale_note
        if not (aspect.kinds or is_scaled) and fact.text.isdigit():
            aspect = replace(aspect, kinds=(Kind.COUNT,))
        pool = self._reader.pool(aspect, entry.document, None)
        return replace(cell_of(pool, pool.read(fact)), label=entry.name)

    def _entries(self, document: DocumentIndex) -> dict[LabelKey, list[_LabelledFact]]:
        entries, facts = defaultdict(list), list(self._facts(document))
        for fact in facts:
            label = _label_of(fact)
            if label and self._is_informative(name := _tidy(label.text), fact, document):
                # The field above a field is no header of it.
                is_field = label.marked and label.relation is not Relation.ROW
                own = replace(fact, around=replace(fact.around, header="")) if is_field else fact
                entries[self._name_key(name, fact)].append(_LabelledFact(document, name, own))
        for same in list(entries.values()):
            first = _TRANSLATION.split(same[0].name)[0]
            if len(key := self._key(first)) > 1 and key not in entries:
                entries[key] = [replace(entry, name=first) for entry in same]
        opening = structure_of(document).opening
        sums = [f for f in facts if f.position in opening and f.value and f.kind is Kind.AMOUNT]
        if len({fact.value.magnitude for fact in sums if fact.value}) == 1:
            entries[()].append(_LabelledFact(document, _HEADLINE, sums[0]))
        return entries

    def _facts(self, document: DocumentIndex) -> Iterator[Fact]:
        facts = self._reader.pool(self._glossary.aspect("parties"), document, None).facts
        passages = document.passages
        for at in range(min(len(passages), FIRST_PASSAGES)):
            numbers = [int(fact.text) for fact in facts.values(at) if fact.text.isdecimal()]
            is_rising = len(numbers) >= CONTENTS and numbers == sorted(numbers)
            yield from () if is_rising and numbers[-1] <= passages[-1].page else facts.values(at)
        later = range(FIRST_PASSAGES, len(passages))
        summing = [at for at in later if not is_long(document) and _TOTAL.search(passages[at].text)]
        for at in summing[-LAST_SUMS:]:
            yield from facts.values(at)
        defining = [at for at in later if _DEFINES_FIGURE.search(passages[at].text)]
        for at in defining[:MOST_DEFINITIONS]:
            yield from (fact for fact in facts.values(at) if fact.in_prose)

    def _name_key(self, name: str, fact: Fact) -> LabelKey:
        """A delivery charge is a delivery fee."""
        key = self._key("total" if is_total(name) else name)
        is_typed = key[1:] and key[-1] in self._glossary.terms_of("type_words")
        return key[:-1] if is_typed and fact.kind is Kind.AMOUNT else key

    def _key(self, text: str) -> LabelKey:
        return tuple(min(self._glossary.same_as(term)) for term in terms(text))

    def _is_informative(self, name: str, fact: Fact, document: DocumentIndex) -> bool:
        """Reference numbers and addresses always differ, and that is no news."""
        if not _WORD.search(name) or len(name.split()) > LONGEST_LABEL or ":" in name:
            return False
        if "condition" in fact.around.header.lower():
            return False  # What a value was measured at is not the value.
        kinds = self._glossary.aspect(name.rstrip("0123456789 ")).kinds
        if fact.value and (fact.kind is Kind.DATE or fact.value.unit == YEAR_UNIT):
            return Kind.DATE in kinds or (fact.is_whole and fact.passage.page == 1)
        if fact.value and (fact.kind is not Kind.COUNT or fact.value.unit):
            return bool(terms(name))
        if "#" in name or _NUMBERED.match(name) or kinds[:1] in _REFERENCES:
            return False
        if fact.value:
            is_figure = has_digit(fact.text) and not _REFERENCE.fullmatch(fact.text)
            is_set_out = bool(fact.around.line) or any(own.marked for own in fact.labels)
            is_placed = (
                fact.passage.page <= NAMING_PAGES
                or fact.around.unit
                or self._end(self._key(fact.around.header))
            )
            return is_figure and is_set_out and bool(is_placed) and not is_long(document)
        is_short = len(fact.text.split()) <= LONGEST_TEXT and not fact.text.endswith((":", ","))
        is_name = fact.kind in _NAMES and bool(_WORD.search(fact.text)) and "/s/" not in fact.text
        return is_short and is_name and fact.passage.page <= NAMING_PAGES


def is_total(name: str) -> bool:
    """The sum of the whole document, by any of its names."""
    return bool(_TOTAL.fullmatch(name))


def _is_dated(fact: Fact) -> bool:
    return bool(years_in(fact.around.header)) and len(fact.around.peers) > 1


def _row_order(entry: _LabelledFact, glossary: Glossary) -> tuple[bool, ...]:
    around = entry.fact.around
    is_money = entry.fact.kind is Kind.AMOUNT
    is_line_item = is_money and not around.bold and len(around.peers) > 1
    is_known = glossary.aspect(entry.name).is_listed
    return (
        not (is_money and is_total(entry.name)),
        entry.name == _HEADLINE,
        not is_known,
        is_line_item,
    )


def _label_of(fact: Fact) -> Label | None:
    """Only a label that plainly is this value's own."""
    labels = [label for label in fact.labels if not label.taken]
    if not fact.is_whole:
        return _in_sentence(fact, labels) if fact.value else None
    beside = [own for own in labels if own.relation in (Relation.LEFT, Relation.ROW)]
    if field := next((own for own in beside if own.text.endswith(":") and own.marked), None):
        return None if fact.around.is_label else field
    if fact.value:
        # A row may have a symbol as well as a name, on either side of it.
        return max(beside, key=lambda own: len(_SPELT.findall(own.text)), default=None)
    pair = [own for own in beside if own.text == fact.around.row]
    return None if fact.around.is_label and not fact.around.line else next(iter(pair), None)


def _in_sentence(fact: Fact, labels: Sequence[Label]) -> Label | None:
    """A defined term, a run-in label, or for money and time the words just before it."""
    before = fact.sentence.text[: fact.span[0]].rstrip()
    if sum(own.value.kind is fact.kind for own in fact.sentence.mentions) > 1:
        return None
    for label in sorted(labels, key=lambda own: own.relation is not Relation.DEFINED):
        if label.relation is Relation.DEFINED and label.distance <= NEAR:
            return label
        if label.relation is Relation.BEFORE and label.distance < NEAR:
            said = label.text.lower().split()
            is_name = len(said) > 1 and STOP_WORDS.isdisjoint(said)
            is_term = fact.kind in (Kind.AMOUNT, Kind.PERCENT, Kind.DURATION)
            return label if before.endswith(":") or (is_name and is_term) else None
    return None


def _tidy(label: str) -> str:
    name = " ".join(_ASIDE.sub(" ", label).split()).strip(" :.-–•")
    name = name.capitalize() if name.isupper() and len(name) > 4 else name
    return name[:1].upper() + name[1:]


def _compares(row: Row) -> bool:
    """Words that all the documents print are those of the form, not what was filled in."""
    worded = [cell for cell in row.cells if cell.value is None]
    if len(worded) == len(row.cells):
        return not agrees(row)
    if worded:
        return all(_IN_PLACE_OF_FIGURE.match(cell.text) for cell in worded)
    are_sums = all(cell.unit in CURRENCY_CODES for cell in row.cells)
    return are_sums or None not in in_common_units(row.cells)
