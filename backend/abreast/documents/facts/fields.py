"""What names a run of words on a page: the labels beside it, its column's header, its block."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import isfinite

from abreast.documents.facts.fact import Label, Place, Relation, Surroundings
from abreast.documents.facts.layout import Form, Layout, Segment
from abreast.text.values.measures import unit_named

# In line heights.
NEXT_LINE = 0.7
NEAR = 2.5
SPARSE_COLUMN = 30
"""A column headed "Min" may be empty for many rows."""
MOST_HEADER_ROWS = 3
MOST_BLOCK_LINES = 6
LONGEST_LABEL = 24
"""In words."""

_WORDED = re.compile(r"[^\W\d_]{2}|#")
_OPEN_ENDED = re.compile(r"(?:[,&/(–-]|\b(?:and|or|of|to|in|for|from|by|on|the|with|per))$", re.I)


class Fields:
    """For one page."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._headers: dict[Segment, Segment | None] = {}
        self._paths: dict[Segment, str] = {}
        self._columns: dict[tuple[Segment | None, Form], set[str]] | None = None

    def around(self, segment: Segment) -> Surroundings:
        layout = self._layout
        left, right = self._cells(segment)
        worded = [cell for cell in left if self._may_name(cell[0]) and not _is_unit(cell)]
        names = [self._wrapped(cell, segment) for cell in worded[:3]]
        labels = [
            self._beside(segment, cell, name, between, cell is left[0])
            for between, (cell, name) in enumerate(zip(worded, names, strict=False))
        ]
        is_named = bool(left) and _has_colon(left[0][-1])
        others_around = self._other_labels(segment, right)
        labels += [own for own in others_around if not is_named or own.relation is Relation.ABOVE]
        head = self._block_label(segment) if segment.form is Form.TEXT or not worded else None
        labels += (
            [Label(head.text, Relation.BLOCK, 0, _has_colon(head), place=head.place)]
            if head
            else []
        )
        top = None if segment.flows else self._header(segment)
        header = self._path(top) if top else ""
        labels += [Label(header, Relation.COLUMN, 0, top.bold, place=top.place)] if top else []
        peers = [s for s in layout.line(segment) if s.form is segment.form and self._header(s)]
        units = [cell for cell in (*right[:4], *left[:3]) if self._is_unit_column(cell, right)]
        others = [cell for cell in (*worded[3:], *right[:4]) if self._may_name(cell[0])]
        return Surroundings(
            tuple(labels),
            header,
            " ".join([*names[::-1], *map(_text, others)]),
            self._section(worded[-1][0] if worded else segment) or (head.text if head else ""),
            _text(units[0]) if units and segment.form is Form.FIGURE else "",
            tuple(self._path(self._header(peer) or peer) for peer in peers),
            peers.index(segment) if segment in peers else 0,
            self._column_size(top, segment.form) if top else 0,
            None,
            segment.height / layout.usual_height,
            segment.y0 / layout.height,
            segment.bold,
            self._looks_like_label(segment),
        )

    def block(self, segment: Segment) -> list[Segment]:
        """It and the lines that go on from it, as those of an address do."""
        lines = [segment]
        while len(lines) < MOST_BLOCK_LINES and (below := self._layout.below(lines[-1])):
            if not self._goes_on(lines[-1], below):
                break
            lines.append(below)
        return lines

    def _goes_on(self, above: Segment, below: Segment) -> bool:
        layout = self._layout
        if _has_colon(above) or _has_colon(below) or layout.box(above) != layout.box(below):
            return False
        if _gap(above, below) > NEXT_LINE or not _is_aligned(above, below):
            return False
        beside, over = layout.left(below)[:1], layout.left(above)[:1]
        is_field = bool(beside and over) and _is_aligned(beside[0], over[0])
        is_field = is_field and (_has_colon(beside[0]) or beside[0].bold != below.bold)
        are_rows = all(
            any(s.form is Form.FIGURE for s in layout.right(o)[:1]) for o in (above, below)
        )
        return not (is_field or are_rows)

    def _may_name(self, segment: Segment) -> bool:
        """A year or a code at the head of a row is its key."""
        if segment.form is Form.TEXT or (segment.form is Form.FIGURE and _has_colon(segment)):
            return len(segment.text.split()) <= LONGEST_LABEL
        return segment.form is not Form.EMPTY and not self._layout.left(segment)

    def _cells(self, segment: Segment) -> tuple[list[list[Segment]], list[list[Segment]]]:
        """Its row to the left and to the right, nearest first. A ruled cell that spans several
        rows belongs to each, wherever its words stand in it."""
        layout, y = self._layout, (segment.y0 + segment.y1) / 2
        line = layout.line(segment)
        cells = [[other] for other in line if other is not segment]
        edges = sorted(set(layout.edges_at(y).round().tolist()))
        for left, right in pairwise(edges):
            if right - left > segment.height and not any(
                left < other.x1 - 2 and other.x0 + 2 < right for other in line
            ):
                _, top, _, bottom = layout.box_at((left + right) / 2, y)
                inside = layout.within(left, top, right, bottom) if isfinite(bottom - top) else []
                cells += [inside] * (0 < len(inside) <= 4)
        cells.sort(key=lambda cell: cell[0].x0)
        before = [cell for cell in cells if cell[0].x0 < segment.x0]
        return before[::-1], cells[len(before) :]

    def _wrapped(self, cell: list[Segment], value: Segment) -> str:
        """A label with those of its lines that have no value beside them."""
        layout, lines = self._layout, list(cell)

        def is_rest(above: Segment, below: Segment, other: Segment) -> bool:
            if _gap(above, below) > NEXT_LINE or _has_colon(above) or other.form is not Form.TEXT:
                return False
            if any(s.x1 > value.x0 - value.height and s.x0 < value.x1 for s in layout.line(other)):
                return False
            box = layout.box(above)
            if box != layout.box(below) or above.bold != below.bold:
                return False
            runs_on = not below.text[0].isupper() or _OPEN_ENDED.search(above.text)
            return bool(runs_on) or box[3] - box[1] < 4 * above.height

        while (
            len(lines) < 4 and (above := layout.above(lines[0])) and is_rest(above, lines[0], above)
        ):
            lines.insert(0, above)
        while (
            len(lines) < 4
            and (below := layout.below(lines[-1]))
            and is_rest(lines[-1], below, below)
        ):
            lines.append(below)
        return _text(lines)

    def _beside(
        self, value: Segment, cell: list[Segment], text: str, between: int, is_next: bool
    ) -> Label:
        label = cell[0]
        if not is_next:
            return Label(text, Relation.ROW, between, label.bold != value.bold, place=label.place)
        is_marked = _has_colon(cell[-1]) or label.bold != value.bold
        is_value = any(map(_has_colon, self._layout.left(label)[:1])) and not _has_colon(label)
        gap = (value.x0 - label.x1) / value.height
        box, below = self._layout.box(label), self._layout.below(label)
        is_filled = (
            below
            and all(map(isfinite, box))
            and self._layout.box(below) == box != self._layout.box(value)
        )
        is_taken = is_value or bool(is_filled and text == label.text) or _has_colon(value)
        return Label(text, Relation.LEFT, gap, is_marked, is_taken, label.place)

    def _other_labels(self, value: Segment, right: list[list[Segment]]) -> Iterator[Label]:
        layout = self._layout
        for relation, other in (
            (Relation.ABOVE, layout.above(value)),
            (Relation.BELOW, layout.below(value)),
            (Relation.RIGHT, right[0][0] if right else None),
        ):
            if not other or other.form is not Form.TEXT or not self._may_name(other):
                continue
            is_right, box = relation is Relation.RIGHT, layout.box(value)
            gap = (other.x0 - value.x1) / value.height if is_right else _gap(other, value)
            if gap > NEAR * (1 + is_right) or (
                _has_colon(other) and relation is not Relation.ABOVE
            ):
                continue
            is_boxed = box == layout.box(other) and box[3] - box[1] < 6 * value.height
            is_styled = other.bold != value.bold or other.height < 0.9 * value.height
            is_marked = is_boxed or is_styled or _has_colon(other) or other.text[0] == "("
            yield Label(other.text, relation, gap, is_marked, self._has_value(other), other.place)

    def _has_value(self, label: Segment) -> bool:
        """On its right, and nearer than another field would be."""
        beside = self._layout.right(label)[:1]
        if not beside or _has_colon(beside[0]):
            return False
        differs = beside[0].form is not Form.TEXT or beside[0].bold != label.bold
        return differs or _has_colon(label)

    def _looks_like_label(self, segment: Segment) -> bool:
        if segment.form is not Form.TEXT or any(map(_has_colon, self._layout.left(segment)[:1])):
            return _has_colon(segment)
        below = self._layout.below(segment)
        heads = below is not None and below.form is not Form.TEXT and _gap(segment, below) < NEAR
        return _has_colon(segment) or heads or self._has_value(segment)

    def _block_label(self, segment: Segment) -> Segment | None:
        """The "Bill to" over or beside the first line of the block that it is a later line of."""
        layout, top = self._layout, segment
        for _ in range(MOST_BLOCK_LINES):
            above = layout.above(top)
            if not above or _gap(above, top) > NEAR or above.flows != segment.flows:
                break
            is_caption = above.bold != top.bold or above.height < 0.9 * top.height
            if not self._goes_on(above, top) or (is_caption and top is not segment):
                if top is not segment and above.form is Form.TEXT and not self._has_value(above):
                    return above
                break
            top = above
        beside = [other for other in layout.left(top)[:1] if other.form is Form.TEXT]
        return None if top is segment or top.form is not Form.TEXT else beside[0] if beside else top

    def _header(self, segment: Segment) -> Segment | None:
        """The first cell above that is unlike those under it."""
        run, found = [segment], None
        while run[-1] not in self._headers:
            below, above = run[-1], self._layout.above(run[-1])
            reach = (
                SPARSE_COLUMN
                if len(self._layout.line(below)) > 2 and below.form is not Form.TEXT
                else 2 * NEAR
            )
            if not above or above.flows or _gap(above, below) > reach:
                found = below if self._is_header_row(below) and below is not segment else None
                break
            if self._heads(above, below):
                found = above
                break
            run.append(above)
        else:
            found = self._headers[run[-1]]
            is_top = found is None and run[-1] is not segment and self._is_header_row(run[-1])
            found = run[-1] if is_top else found
        self._headers |= {
            own: found for own in run if own is not found and own not in self._headers
        }
        return found

    def _heads(self, above: Segment, below: Segment) -> bool:
        if above.form in (Form.EMPTY, Form.FIGURE) or len(above.text.split()) > LONGEST_LABEL:
            return above.bold and not below.bold and self._is_header_row(above)
        if self._is_header_row(above):
            return not self._is_header_row(below) or (above.bold and not below.bold)
        is_alone = len(self._layout.line(above)) <= 2 and _gap(above, below) < NEAR
        is_narrow = above.x0 > below.x0 - 6 * below.height
        return is_alone and is_narrow and below.form is Form.FIGURE

    def _is_header_row(self, segment: Segment) -> bool:
        line = self._layout.line(segment)
        near = [other for other in line if abs(line.index(other) - line.index(segment)) <= 2]
        forms = [other.form for other in near]
        if segment.bold and all(other.bold for other in near) and forms.count(Form.FIGURE) < 2:
            return len(near) > 1 and Form.FIGURE not in forms[-1:]
        if Form.PERIOD in forms and forms.count(Form.PERIOD) < 2:
            return False
        return len(near) > 1 and Form.FIGURE not in forms and not any(map(_has_colon, near))

    def _path(self, header: Segment) -> str:
        """With the header rows over it, whose cells may span several columns."""
        if header not in self._paths:
            path = [header]
            while len(path) < MOST_HEADER_ROWS and (over := self._spanning(path[0])):
                path.insert(0, over)
            self._paths[header] = _text(path)
        return self._paths[header]

    def _spanning(self, header: Segment) -> Segment | None:
        layout, middle = self._layout, (header.x0 + header.x1) / 2
        reach = 14 * header.height
        over = layout.within(
            middle - reach, header.y0 - 2 * header.height, middle + reach, header.y0
        )
        line = layout.line(header)
        edge = line[0].x1 if len(line) > 2 else header.x0 - header.height
        over = [s for s in over if s.x1 > edge or header is line[0]]
        boxed = [s for s in over if isfinite(layout.box(s)[0] - layout.box(s)[2])]
        over = [s for s in over if s not in boxed or layout.box(s)[0] < middle < layout.box(s)[2]]
        best = min(over, key=lambda s: abs((s.x0 + s.x1) / 2 - middle), default=None)
        if not best or best.flows or best.form is Form.FIGURE or _has_colon(best):
            return None
        return best

    def _column_size(self, header: Segment, form: Form) -> int:
        if self._columns is None:
            self._columns = defaultdict(set)
            for own in self._layout.by_passage.values():
                for segment in own:
                    if not segment.flows and segment.form is not Form.EMPTY:
                        self._columns[self._header(segment), segment.form].add(segment.text)
        return len(self._columns[header, form])

    def _section(self, label: Segment) -> str:
        """The nearest line above a row's label that is further out, bolder, or has no values."""
        layout = self._layout
        reach = 14 * label.height
        over = layout.within(label.x0 - reach, label.y0 - reach, label.x1, label.y0)
        for other in reversed(over):
            if other.flows:
                break
            is_outer = other.x0 < label.x0 - 0.5 * label.height and not layout.left(label)
            is_alone = not any(s.form is Form.FIGURE for s in layout.right(other))
            is_styled = other.bold > label.bold or other.height > 1.1 * label.height
            is_title = is_alone and (is_styled or len(layout.line(other)) == 1)
            if (
                other.form is Form.TEXT
                and other.x0 < label.x0 + label.height
                and (is_outer or is_title)
            ):
                return other.text
        return ""

    def _is_unit_column(self, cell: list[Segment], right: list[list[Segment]]) -> bool:
        if not _is_unit(cell):
            return False
        header = self._header(cell[0])
        return cell in right or bool(header and "unit" in header.text.lower())


def _text(lines: list[Segment]) -> str:
    return " ".join(line.text for line in lines)


def _is_unit(cell: list[Segment]) -> bool:
    return len(cell) == 1 and unit_named(cell[0].text) is not None


def _has_colon(segment: Segment) -> bool:
    return segment.text.endswith(":")


def _gap(a: Segment, b: Segment) -> float:
    return max(a.y0 - b.y1, b.y0 - a.y1) / min(a.height, b.height)


def _is_aligned(a: Segment, b: Segment) -> bool:
    offsets = a.x0 - b.x0, a.x1 - b.x1, (a.x0 + a.x1 - b.x0 - b.x1) / 2
    return min(map(abs, offsets)) < a.height


def places_of(lines: list[Segment]) -> tuple[Place, ...]:
    return tuple(line.place for line in lines)
