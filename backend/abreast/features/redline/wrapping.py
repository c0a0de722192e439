"""Table cells that wrap in one layout and not in another, so that their words change order.

Without rules, a page does not say whether a line is a row or the rest of one. The other version
does, where it has those words in one row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

from abreast.features.redline.lines import PlacedLine
from abreast.features.redline.spelling import plain
from abreast.features.redline.tables import VersionCell, VersionRow, levels_of, stacked

MOST_LINES = 40
"""Of one row."""

Blocks = list[PlacedLine | VersionRow]


def unwrapped(old: Blocks, new: Blocks) -> tuple[Blocks, Blocks]:
    old = _Model(new).recut(old)
    new = _Model(old).recut(new)
    return _Model(new).continued(old), _Model(old).continued(new)


class _Model:
    """The rows of one version, by which those of the other are read."""

    def __init__(self, blocks: Blocks) -> None:
        rows = [block for block in blocks if isinstance(block, VersionRow)]
        cells = [text.split() for row in rows for text in row.texts]
        self._rows = {_key(row.cells): row for row in rows if len(row.cells) > 1}
        self._inside = {_seam(a, b) for words in cells for a, b in pairwise(words)}
        self._inside |= {_bare(word) for words in cells for word in words}
        self._across = {
            _seam(above.text, cell.text)
            for upper, lower in pairwise(rows)
            for cell in lower.cells
            for above in upper.cells
            if cell.overlaps(above)
        }

    def recut(self, blocks: Blocks) -> Blocks:
        """Printed lines that make up one of its rows become that row, however they were read."""
        own = {_key(block.cells) for block in blocks if isinstance(block, VersionRow)}
        missing = [row for key, row in self._rows.items() if key not in own]
        words = {word for row in missing for text in row.texts for word in text.split()}

        def is_doubtful(block: PlacedLine | VersionRow) -> bool:
            if isinstance(block, VersionRow):
                return bool(missing) and _key(block.cells) not in self._rows
            parts = block.text.split()
            # A row may have been read as the start of a paragraph, or as its end.
            return not block.is_note and any(map(words.issuperset, (parts[:2], parts[-2:])))

        done: Blocks = []
        for doubtful, group in groupby(blocks, key=is_doubtful):
            run = list(group)
            done += self._recut(run) if doubtful else run
        return done

    def _recut(self, blocks: Blocks) -> Iterator[PlacedLine | VersionRow]:
        by_block = [levels_of(block) for block in blocks]
        levels = [level for own in by_block for level in own]
        rows: dict[int, VersionRow | None] = {}
        at = 0
        while at < len(levels):
            row, count = self._row(levels[at : at + MOST_LINES])
            if row:
                rows |= {**dict.fromkeys(range(at, at + count)), at: row}
            at += count
        at = 0
        for block, own in zip(blocks, by_block, strict=True):
            for is_taken, group in groupby(range(at, at + len(own)), key=rows.__contains__):
                places = list(group)
                if is_taken:
                    yield from filter(None, (rows[place] for place in places))
                elif len(places) == len(own):
                    yield block
                else:
                    yield _rest(block, [cell for place in places for cell in levels[place]])
            at += len(own)

    def _row(self, levels: list[list[VersionCell]]) -> tuple[VersionRow | None, int]:
        """The longest row that these lines start with, and how many it takes."""
        found: tuple[VersionRow | None, int] = None, 1
        cells: list[VersionCell] = []
        for count, level in enumerate(levels, 1):
            if not (longer := stacked(cells, level)) or not _seams(cells, level) <= self._inside:
                break
            cells = longer
            if row := self._rows.get(_key(cells)):
                found = VersionRow(cells, row.is_header), count
        return found

    def continued(self, blocks: Blocks) -> Blocks:
        """For a row that was edited too: a line goes on with it if the words on either side of
        the break are in one cell."""
        done: Blocks = []
        for block in blocks:
            above = done[-1] if done else None
            if isinstance(above, VersionRow) and (cells := self._with_rest(above.cells, block)):
                done[-1] = replace(above, cells=cells)
            else:
                done.append(block)
        return done

    def _with_rest(
        self, cells: list[VersionCell], block: PlacedLine | VersionRow
    ) -> list[VersionCell]:
        is_own = block.is_note if isinstance(block, PlacedLine) else _key(block.cells) in self._rows
        if is_own or _key(cells) in self._rows:
            return []
        tops = [block.text] if isinstance(block, PlacedLine) else block.texts
        if self._inside.isdisjoint(_seam(cell.text, top) for cell in cells for top in tops):
            return []
        seams: set[str] = set()
        for level in levels_of(block):
            seams |= _seams(cells, level)
            if not (cells := stacked(cells, level)):
                return []
        return cells if seams & self._inside and seams - self._inside <= self._across else []


def _key(cells: Sequence[VersionCell]) -> tuple[str, ...]:
    return tuple(plain(cell.text) for cell in cells)


def _seams(cells: Sequence[VersionCell], level: Sequence[VersionCell]) -> set[str]:
    return {_seam(own.text, cell.text) for cell in level for own in cells if cell.overlaps(own)}


def _seam(first: str, second: str) -> str:
    """The words that meet, as one, since a word may have been broken there."""
    return _bare(first.replace("- ", "").rpartition(" ")[2]) + _bare(second.partition(" ")[0])


@lru_cache(maxsize=20_000)
def _bare(word: str) -> str:
    return plain(word).replace("-", "")


def _rest(block: PlacedLine | VersionRow, parts: list[VersionCell]) -> PlacedLine | VersionRow:
    """What is left of it when some of its lines have gone to another row."""
    if isinstance(block, PlacedLine):
        return replace(block, start=parts[0].lines[0].start, end=parts[-1].lines[-1].end)
    return VersionRow(stacked([], parts) or parts, block.is_header)
