"""Large figures as they are read aloud: to four digits, and on one scale where they stand together.

Only the text changes. A cell's value stays exact, and its citation shows the figure as printed.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from abreast.engine.compare.comparison import Row
from abreast.engine.magnitudes import cell_value
from abreast.engine.reading.cell import Cell
from abreast.text.values.display import rounded, show
from abreast.text.values.value import Kind, Value

LARGE = 10**6
SMALLEST_ON_SCALE = Decimal("0.1")


def in_one_scale(row: Row) -> Row:
    cells = on_one_scale(row.cells)
    gap = row.difference
    if gap and gap.kind == "number" and gap.value and abs(gap.value) >= LARGE:
        like = next(filter(None, map(cell_value, cells)))
        size = Value(like.kind, abs(gap.value), gap.unit, like.per)
        gap = replace(gap, text=gap.text.replace(show(size), show(rounded(size))))
    return replace(row, cells=tuple(cells), difference=gap)


def on_one_scale(cells: Sequence[Cell]) -> list[Cell]:
    values = [value if (value := cell_value(cell)) and _is_large(value) else None for cell in cells]
    sizes = [abs(Decimal(str(value.magnitude))) for value in values if value]
    power = min(max(sizes, default=Decimal(1)).adjusted() // 3 * 3, 12)
    is_shared = all(size.scaleb(-power) >= SMALLEST_ON_SCALE for size in sizes)
    shown = [replace(own, text=show(rounded(value), power * is_shared)) if value else own
             for own, value in zip(cells, values, strict=True)]  # fmt: skip
    # Rounding must not make two figures look the same.
    is_faithful = len({cell.text for cell in shown}) == len({cell.text for cell in cells})
    return shown if is_faithful else list(cells)


def _is_large(value: Value) -> bool:
    is_figure = value.kind in (Kind.AMOUNT, Kind.COUNT) and not value.range
    return is_figure and isinstance(value.magnitude, Decimal) and abs(value.magnitude) >= LARGE
