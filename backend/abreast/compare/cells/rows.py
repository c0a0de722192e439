"""Candidates from table rows: the right label, in the right table, in the right column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.figures import entry_value
from abreast.compare.cells.labels import ASIDE, label_match
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.periods import period_end, years_in
from abreast.compare.cells.source import Source
from abreast.compare.cells.wanted import Wanted, contains
from abreast.documents.lines import is_figure
from abreast.documents.passage import Entry, Passage, TableRow
from abreast.text import terms
from abreast.values.display import show
from abreast.values.figures import find_scale
from abreast.values.prose import find_values
from abreast.values.value import TEXT_KINDS, Kind

# Points. An exact label alone is enough to be found; a label with one word more is not.
EXACT_LABEL = 7.5
SURE_LABEL = 0.7
WEAKEST_LABEL = 0.45
PRIMARY_STATEMENT = 2.0
SIDE_TABLE = -2.5
LOOK_ALIKE = -4.0
OTHER_PERIOD = -3.5
OTHER_COLUMN = -1.5
SECOND_CHOICE = -1.5
SCALE_UNKNOWN = -2.5
OPENING = 0.8

_TOTAL = re.compile(r"\b(?:total|consolidated|all|overall|subject|group)\b", re.I)
_CHANGE = re.compile(r"change|increase|decrease|growth|variance|\bvs\b|% of|\bnotes?$", re.I)
_PART_OF_YEAR = re.compile(r"\b(?:three months|13 weeks|thirteen weeks|quarter|Q[1-4])\b", re.I)
_WHOLE_YEAR = re.compile(r"\b(?:twelve months|years?|5[23] weeks)\b", re.I)
_QUANTITY = re.compile(r"(?:qty|quantity|hours|units)\.?", re.I)
_EITHER_WAY = re.compile(r"\([A-Za-z]{4,}(?: [a-z]+)?\)")
_CREDIT = re.compile(r"\b(?:benefit|credit|recovery)\b", re.I)
_NIL = re.compile(r"(?:none|free|waived|included|no (?:charge|fee|cost)|not covered)\.?", re.I)
LONGEST_TEXT = 60
CAPTION_TERMS = 16


def row_candidates(wanted: Wanted, source: Source, names: NameFinder) -> list[Candidate]:
    """The glossary's order settles "Total revenues" against "Net sales" on one page."""
    candidates = sorted(_entries(wanted, source, names), key=lambda candidate: -candidate.points)
    best = {candidate.passage.page: candidate for candidate in reversed(candidates)}

    def is_second_choice(candidate: Candidate) -> bool:
        first = best[candidate.passage.page]
        return candidate.label != first.label and candidate.points < first.points - 0.04

    return [candidate.plus(SECOND_CHOICE * is_second_choice(candidate)) for candidate in candidates]


def row_statements(
    wanted: Wanted, source: Source, names: NameFinder, position: int
) -> Iterator[tuple[str, Candidate]]:
    """Each row of a passage as a sentence, whatever its label, with its likeliest entry."""
    passage = source.passages[position]
    for row in passage.table.rows if passage.table else ():
        entry = max(row.entries, key=lambda entry: _column(wanted, source, passage, row, entry))
        candidate = _read(wanted, source, names, passage, row, entry)
        if wanted.is_another(row.label):
            continue
        # The narrower thing always entails the wider, and "Funded backlog" is not the backlog.
        if WEAKEST_LABEL <= label_match(wanted, row.label) < SURE_LABEL:
            continue
        if candidate and row.label and _standing(wanted, passage, row) + candidate.points >= -1:
            printed = passage.text[entry.start : entry.end]
            # "$500 individual / $1,000 family" is read as a sentence, value by value.
            if candidate.value and _count_of(candidate.value.kind, printed) > 1:
                continue
            yield f"{row.label}: {candidate.text if is_figure(printed) else printed}.", candidate


def _count_of(kind: Kind, text: str) -> int:
    return sum(mention.value.kind is kind for mention in find_values(text))


def _entries(wanted: Wanted, source: Source, names: NameFinder) -> Iterator[Candidate]:
    for position, row in source.rows_with(wanted.labels):
        passage = source.passages[position]
        scored = [
            (points, entry)
            for entry in row.entries
            if (points := _named(wanted, passage, row, entry))
        ]
        if not scored:
            continue
        standing = _standing(wanted, passage, row) - 0.3 * position / len(source.passages)
        standing += OPENING * (wanted.aspect.opening and position in source.opening)
        for points, entry in scored:
            candidate = _read(wanted, source, names, passage, row, entry)
            if candidate:
                # The right table does not make up for the wrong label.
                points += min(standing, 0) if points < SURE_LABEL * EXACT_LABEL else standing
                points += _column(wanted, source, passage, row, entry) + candidate.points
                yield replace(candidate, points=points)


def _named(wanted: Wanted, passage: Passage, row: TableRow, entry: Entry) -> float:
    """Points for the label, which a table set the other way round has over the column."""
    match = label_match(wanted, row.label, f"{row.section} {entry.header}")
    over = label_match(wanted, entry.header) if entry.header else 0
    if over > max(match, WEAKEST_LABEL):
        assert passage.table
        labels = [other.label for other in passage.table.rows]
        years = [year for label in labels for year in years_in(label)]
        is_period = (wanted.aspect.year or max(years, default=0)) in years_in(row.label)
        is_chosen = len(labels) == 1 or is_period or _TOTAL.match(row.label)
        return EXACT_LABEL * over + (-0.7 if is_chosen else OTHER_PERIOD)
    return EXACT_LABEL * match if match >= WEAKEST_LABEL else 0


def _standing(wanted: Wanted, passage: Passage, row: TableRow) -> float:
    """Points for the table that the row is in."""
    assert passage.table
    heading, caption = terms(passage.heading), terms(passage.table.caption)
    label = terms(row.label)
    points = 0.0
    if contains(heading, wanted.sections):
        points += PRIMARY_STATEMENT
    elif contains(caption, wanted.sections):
        points += PRIMARY_STATEMENT / 2
    if contains(heading, wanted.side_sections):
        points += SIDE_TABLE
    elif contains(caption[-CAPTION_TERMS:], wanted.side_sections) or contains(
        heading, wanted.not_plain
    ):
        points += SIDE_TABLE / 2
    named = terms(ASIDE.sub("", row.label))
    if len(label) <= 2:
        named += terms(row.section) if not contains(label, wanted.labels) else []
    if contains(named, wanted.avoid) or contains(label + terms(row.section), wanted.not_plain):
        points += LOOK_ALIKE
    return points


def _column(wanted: Wanted, source: Source, passage: Passage, row: TableRow, entry: Entry) -> float:
    """Points for the column: the document's latest period, or the whole rather than a part."""
    if not _is_plain(wanted, entry):
        return LOOK_ALIKE
    plain = [other for other in row.entries if _is_plain(wanted, other)]
    ends = {other: period_end(other.header) for other in plain}
    end, asked = ends[entry], wanted.aspect.year
    if asked:
        years = [end.year] if end else years_in(row.label) or [source.year or 0]
        if asked not in years:
            return 2 * OTHER_PERIOD
    elif end != max(filter(None, ends.values()), default=None):
        return OTHER_PERIOD
    points = 0.0
    if end and source.year and not asked and end.year != source.year:
        points += OTHER_PERIOD / (1 if abs(end.year - source.year) > 1 else 2.5)
    peers = [other for other in plain if ends[other] == end]
    if len(peers) == 1 or label_match(wanted, entry.header) >= WEAKEST_LABEL:
        return points
    for marks_whole in (_TOTAL, _WHOLE_YEAR):
        if whole := [other for other in peers if marks_whole.search(other.header)]:
            return points + (-0.3 if entry is whole[0] else OTHER_PERIOD)
    if any(_PART_OF_YEAR.search(other.header) for other in peers) and entry is peers[0]:
        return points - 0.5
    return points + (OTHER_COLUMN / 2 if entry is peers[0] else OTHER_COLUMN)


def _is_plain(wanted: Wanted, entry: Entry) -> bool:
    if entry.header not in wanted.plain_headers:
        wanted.plain_headers[entry.header] = _is_plain_header(wanted, entry.header)
    return wanted.plain_headers[entry.header]


def _is_plain_header(wanted: Wanted, text: str) -> bool:
    header = terms(text)
    if _QUANTITY.fullmatch(text) and Kind.AMOUNT in wanted.aspect.kinds[:1]:
        return False
    if contains(header, wanted.labels):
        return not contains(header, wanted.not_plain)
    return not (_CHANGE.search(text) or contains(header, wanted.avoid + wanted.not_plain))


def _read(
    wanted: Wanted, source: Source, names: NameFinder, passage: Passage, row: TableRow, entry: Entry
) -> Candidate | None:
    """The entry as the kind of answer wanted. Its points say how well it fits that kind."""
    kinds = wanted.aspect.kinds
    printed = passage.text[entry.start : entry.end]
    label = (
        row.label
        if len(row.label.split()) > 1 or not row.section
        else f"{row.section.rstrip(':')}: {row.label}"
    )
    if label_match(wanted, entry.header) > label_match(wanted, row.label):
        label = entry.header
    dated = next((text for text in (entry.header, row.label) if years_in(text)), None)
    locator = passage.locate(entry.start, entry.end)
    candidate = Candidate(
        0, printed, None, passage, (row.start, row.end), label or None, dated, locator
    )
    value = entry_value(passage, row, entry, kinds, source.currency)
    if TEXT_KINDS.issuperset(kinds) and (kinds or value is None):
        if not any(map(str.isalpha, printed)):
            return None
        if Kind.PLACE in kinds and (place := names.abbreviated(printed)):
            return replace(candidate, text=f"{place} ({printed})")
        found = names.find(printed, kinds)
        is_whole = found and found[0].text.lower() == printed.lower()
        text = found[0].text if found and (is_whole or len(printed) > 40) else printed
        doubt = 0 if found or not kinds else LOOK_ALIKE if printed[0].islower() else -1
        is_short = len(text.split()) <= LONGEST_TEXT
        return replace(candidate, text=text, points=doubt) if is_short else None
    if value is None:
        is_nil = Kind.AMOUNT in kinds and entry is row.entries[0] and _NIL.fullmatch(printed)
        return candidate if is_nil else None
    is_unmarked_money = value.kind is Kind.COUNT and not value.unit and not source.currency
    if kinds and value.kind not in kinds and not (is_unmarked_money and Kind.AMOUNT in kinds):
        return None
    if wanted.aspect.unsigned and isinstance(value.magnitude, Decimal):
        value = replace(value, magnitude=_as_cost(row.label, value.magnitude))
    misfit = value.per == "share" and not wanted.own_terms & {"share", "ep"}
    misfit = misfit or contains(terms(printed)[:2], wanted.avoid)  # "0% introductory rate"
    blank = not any(map(str.isalnum, printed))
    points = LOOK_ALIKE * misfit - 1.5 * blank - 0.5 * (bool(kinds) and value.kind is not kinds[0])
    assert passage.table
    is_bare = value.kind is Kind.AMOUNT and not value.per and is_figure(printed)
    if is_bare and source.is_mostly_scaled and not passage.table.scale_note:
        points += SCALE_UNKNOWN * (find_scale(f"{row.section} {row.label}") is None)
    return replace(candidate, text=show(value), value=value, points=points)


def _as_cost(label: str, figure: Decimal) -> Decimal:
    """A cost is printed with either sign. Only a row that may also be a credit says which."""
    aside = _EITHER_WAY.search(label)
    if not aside or not _CREDIT.search(label):
        return abs(figure)
    return figure if _CREDIT.search(aside[0]) else -figure
