"""The whole of the later version, with what it lost put back in place."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from abreast.compare.columns import columns_of
from abreast.compare.comparison import Column
from abreast.redline.alignment import Alignment, Step, align
from abreast.redline.edits import runs_of
from abreast.redline.version import Version
from abreast.retrieval.index import DocumentIndex
from abreast.text import Span

Fate = Literal["same", "removed", "added", "moved away", "moved here"]


@dataclass(frozen=True)
class Piece:
    fate: Fate
    text: str
    """Words, a space, or a line break that ends a paragraph."""
    is_heading: bool = False
    move: int = 0
    """The same number at both ends of a move."""


@dataclass(frozen=True)
class TrackedText:
    before: Column
    after: Column
    pieces: tuple[Piece, ...]


def tracked_text(before: DocumentIndex, after: DocumentIndex) -> TrackedText:
    first, second = columns_of([before, after])
    return TrackedText(first, second, tuple(_pieces(align(before, after))))


def _pieces(alignment: Alignment) -> Iterator[Piece]:
    before, after = alignment.before, alignment.after
    steps = [step for step in alignment.steps if not step.is_layout]
    gone = deque(sorted((s for s in steps if s.old and not _stays(s)), key=lambda s: s.old_at))
    come: list[Step] = []
    for step in [*steps, None]:
        if step and not _stays(step):
            come += [step] * bool(step.new)
            continue
        old_at, new_at = (step.old_at, step.new_at) if step else (len(before.text) + 1, 0)
        struck: list[Piece] = []
        while gone and gone[0].old_at < old_at:
            struck += _whole(before, gone[0].old, gone.popleft(), "removed", "moved away")
        put = [p for s in come for p in _whole(after, s.new, s, "added", "moved here")]
        struck.append(Piece("removed", _space_before(before, old_at)))
        put.append(Piece("added", _space_before(after, new_at)))
        yield from _gap(struck, put)
        come = []
        if step:
            is_heading = after.is_heading(step.new)
            runs = runs_of(*alignment.texts(step), step.edits)
            yield from (Piece(run.kind, run.text, is_heading) for run in runs)


def _stays(step: Step) -> bool:
    return bool(step.old and step.new) and not step.moved


def _whole(version: Version, span: Span | None, step: Step, fate: Fate, moved: Fate) -> list[Piece]:
    """A clause after the space that precedes it. One that was also edited is not a plain move."""
    fate, move = (moved, step.old_at + 1) if step.moved and not step.edits else (fate, 0)
    start, end = span or (0, 0)
    words = version.text[start:end].replace("\n", " ")
    return [
        Piece(fate, _space_before(version, start), move=move),
        Piece(fate, words, version.is_heading(span), move),
    ]


def _space_before(version: Version, position: int) -> str:
    return " " if version.text[max(position - 1, 0) : position] == " " else "\n"


def _gap(struck: Sequence[Piece], put: Sequence[Piece]) -> list[Piece]:
    """Between two clauses that stayed. Both lists start and end with a space or a break, and
    those that the versions share are not changes."""
    if len(struck) == len(put) == 1:
        return [Piece("same", put[0].text)]
    opening, closing = [], []
    if struck[0].text == put[0].text:
        opening = [Piece("same", put[0].text)]
        struck, put = _spaces_trailing(struck[1:]), _spaces_trailing(put[1:])
    if struck and put and struck[-1].text == put[-1].text:
        closing = [Piece("same", put[-1].text)]
        struck, put = struck[:-1], put[:-1]
    return [*opening, *struck, *put, *closing]


def _spaces_trailing(pieces: Sequence[Piece]) -> list[Piece]:
    """Each space shares the fate of the words before it, as a paragraph's mark does in Word."""
    return [
        piece
        for words, space in zip(pieces[::2], pieces[1::2], strict=True)
        for piece in (words, Piece(words.fate, space.text, move=words.move))
    ]
