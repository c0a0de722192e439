"""From two documents of a library to the list of their changes."""

from collections.abc import Iterator
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.documents.passage import Citation
from abreast.engine.compare.columns import columns_of
from abreast.features.redline.alignment import Alignment, align
from abreast.features.redline.cells import paired_columns
from abreast.features.redline.changes import Change, ChangeKind, Redline, Run, RunKind
from abreast.features.redline.edits import runs_of
from abreast.features.redline.materiality import is_material
from abreast.features.redline.numbering import without_label
from abreast.features.redline.spelling import plain
from abreast.features.redline.steps import Step
from abreast.features.redline.summary import edits_summary, quoted
from abreast.features.redline.tables import VersionRow
from abreast.features.redline.tracked import TrackedText, tracked_text
from abreast.features.redline.version import Version
from abreast.platform.cores import urgent
from abreast.text.tokens import Span

LONGEST_CHANGE = 900
"""Characters. Sentences that came, went or moved together are one change, up to about 150 words."""

_RUN_KINDS: dict[ChangeKind, RunKind] = {"added": "added", "removed": "removed", "moved": "same"}


def find_changes(before: DocumentIndex, after: DocumentIndex) -> Redline:
    first, second = columns_of([before, after])
    return Redline(first, second, changes_of(align(before, after)))


def changes_of(alignment: Alignment) -> tuple[Change, ...]:
    changes = (_change(alignment, step) for step in _gathered(alignment))
    return tuple(sorted(changes, key=lambda change: not change.material))


def _kind(step: Step) -> ChangeKind:
    if step.old and step.new:
        return "changed" if step.edits else "moved"
    return "added" if step.new else "removed"


def _gathered(alignment: Alignment) -> Iterator[Step]:
    """The steps that change something, with the sentences of one clause as one."""
    held = None
    for step in alignment.steps:
        if step.is_layout or (step.old and step.new and not step.edits and not step.moved):
            continue
        if held and _goes_on(alignment, held, step):
            held = replace(held, old=_union(held.old, step.old), new=_union(held.new, step.new))
        else:
            yield from [held] if held else []
            held = step
    yield from [held] if held else []


def _goes_on(alignment: Alignment, held: Step, step: Step) -> bool:
    if _kind(held) != _kind(step) or step.edits:
        return False
    sides = (alignment.before, held.old, step.old), (alignment.after, held.new, step.new)
    return all(_is_next(version, a, b) for version, a, b in sides if a and b)


def _is_next(version: Version, first: Span, second: Span) -> bool:
    text, row = version.text[slice(*second)], version.row_at(second[0])
    is_heading = version.opens_line(second[0]) and version.line_at(second[0]).is_heading
    opens = is_heading or (row and row[1].start == second[0])
    is_numbered = without_label(text) != text and text[0].isalnum()
    fits = second[1] - first[0] <= LONGEST_CHANGE
    return second[0] - first[1] == 1 and fits and not opens and not is_numbered


def _union(first: Span | None, second: Span | None) -> Span | None:
    return (first[0], second[1]) if first and second else None


def _change(alignment: Alignment, step: Step) -> Change:
    before, after, kind = alignment.before, alignment.after, _kind(step)
    old, new = alignment.texts(step)
    version, at = (after, step.new_at) if step.new else (before, step.old_at)
    struck = _cite_edits(before, step.old_at, [edit.old for edit in step.edits])
    put = _cite_edits(after, step.new_at, [edit.new for edit in step.edits])
    old_shift, new_shift = (step.edits[0].old[0], step.edits[0].new[0]) if step.edits else (0, 0)
    old_page, new_page = (
        before.page_at(step.old_at + old_shift),
        after.page_at(step.new_at + new_shift),
    )
    old_parts = {part.page: part for part in before.cite(step.old)} if step.old else {}
    new_parts = {part.page: part for part in after.cite(step.new)} if step.new else {}
    if step.edits:
        words = runs_of(old, new, step.edits)
        material = any(edit.is_cell for edit in step.edits) or is_material(words)
        worded = [edit for edit in step.edits if not edit.is_cell]
        subjects = [_cell_name(after, at + edit.new[0]) for edit in worded]
        cells = _cell_summaries(alignment, step)
        summary = edits_summary(old, new, worded, subjects, cells) + "; also moved" * step.moved
    else:
        words = (Run(_RUN_KINDS[kind], new or old),)
        material = kind != "moved" and any(map(str.isalnum, new or old))
        summary = f"{kind}: {_title(version, at, new or old)}"
    return Change(
        kind=kind,
        before=old_parts.pop(old_page, None),
        after=new_parts.pop(new_page, None),
        material=material,
        summary=summary,
        section=version.section_at(at),
        words=words,
        before_page=old_page,
        after_page=new_page,
        continued=(*old_parts.values(), *new_parts.values()),
        edits=(*struck, *put),
    )


def _cite_edits(version: Version, offset: int, spans: list[Span]) -> list[Citation]:
    return [part for a, b in spans if a < b for part in version.cite((offset + a, offset + b))]


def _cell_name(version: Version, position: int) -> str:
    """In a table, the row's label and the column's header."""
    found, cell = version.row_at(position), version.cell_at(position)
    if not (found and cell and cell.column) or found[1].is_header:
        return ""
    table, row = found
    is_needed = len(table.names) > 2 and (cell.header or table.names[cell.column])
    return ", ".join(filter(None, [_label(row), table.name_of(cell) if is_needed else ""]))


def _label(row: VersionRow) -> str:
    return "" if row.cells[0].column else row.cells[0].text


def _cell_summaries(alignment: Alignment, step: Step) -> list[str]:
    """Of the cells that were filled or emptied. One of each, with the same text, is a move."""
    edits = [edit.shifted(step.old_at, step.new_at) for edit in step.edits if edit.is_cell]
    first, second = alignment.before.row_at(step.old_at), alignment.after.row_at(step.new_at)
    if not (edits and first and second):
        return []
    (old, old_row), (new, new_row) = first, second
    emptied = [c for c in old_row.cells if any(e.old == (c.start, c.end) for e in edits)]
    filled = [c for c in new_row.cells if any(e.new == (c.start, c.end) for e in edits)]
    if new_row is new.rows[0] and any(new.names):
        kinds = ("removed", emptied), ("added", filled)
        return [f"{kind} column {quoted(cell.text)}" for kind, cells in kinds for cell in cells]
    kept = [(i, j) for i, j in paired_columns(old, new) if i is not None and j is not None]
    label, parts = _label(new_row) or _label(old_row), []
    for cell in emptied:
        text, column = quoted(cell.text), old.name_of(cell)
        # From a column that went to one that came, as when the years move on, nothing has moved.
        near = (c for c in filled if any(i == cell.column or j == c.column for i, j in kept))
        if target := next((c for c in near if plain(c.text) == plain(cell.text)), None):
            filled.remove(target)
            parts.append(f"{label}: {text} moved from {column} to {new.name_of(target)}")
        else:
            parts.append(f"{label}, {column}: {text} → empty")
    parts += (f"{label}, {new.name_of(cell)}: empty → {quoted(cell.text)}" for cell in filled)
    return [part.lstrip(",: ") for part in parts]


def _title(version: Version, position: int, text: str) -> str:
    line = version.line_at(position)
    if line.is_heading and version.opens_line(position) and line.text in text:
        return without_label(line.text).rstrip(".:") or line.text
    return quoted(without_label(text) or text)


class Redlines:
    def __init__(self, library: Library) -> None:
        self._library = library

    def changes(self, owner: str, before_id: str, after_id: str) -> Redline:
        """What changed from one version of a document to another, the material changes first."""
        with urgent():
            return find_changes(*(self._library.open(owner, id) for id in (before_id, after_id)))

    def tracked_text(self, owner: str, before_id: str, after_id: str) -> TrackedText:
        """The whole of the later version with the changes marked in it, for `redline_docx`."""
        with urgent():
            return tracked_text(*(self._library.open(owner, id) for id in (before_id, after_id)))
