"""The table of a comparison, either way round, before any format has written it."""

from dataclasses import dataclass
from itertools import zip_longest

from abreast.engine.compare.comparison import Comparison, Difference, Row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.table import summary
from abreast.features.export.wording import deviations, shown, standard_of, summary_title

Entry = str | Cell | Difference


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    body: tuple[tuple[Entry, ...], ...]
    """Each line starts with its title."""


def table_of(comparison: Comparison, documents_as_rows: bool) -> Table:
    rows = comparison.rows
    lines: list[tuple[Entry, ...]] = [
        (column.name, *(row.cells[at] for row in rows))
        for at, column in enumerate(comparison.columns)
    ]
    if any(map(summary, rows)):
        lines.append((summary_title(comparison), *map(_summary, rows)))
    if any(row.notes for row in rows):
        lines.append(("Notes", *(" ".join(row.notes) for row in rows)))
    aspects = [row.aspect for row in rows]
    if any(row.standings for row in rows):
        lines.append(("Standard", *map(standard_of, rows)))
        sums = [deviations(rows, at) for at in range(len(comparison.columns))]
        lines = [(*line, own) for line, own in zip_longest(lines, sums, fillvalue="")]
        aspects.append("Against the playbook")
    if documents_as_rows:
        return Table(("Document", *aspects), tuple(lines))
    body = zip(aspects, *(line[1:] for line in lines), strict=True)
    return Table(("Aspect", *(words(line[0]) for line in lines)), tuple(body))


def words(entry: Entry) -> str:
    if isinstance(entry, Cell):
        return shown(entry)
    return entry if isinstance(entry, str) else entry.text


def _summary(row: Row) -> Entry:
    return row.difference or summary(row)
