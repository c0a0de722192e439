"""What became of one clause, and the words in which its two versions differ."""

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from abreast.features.redline.clauses import VersionClause
from abreast.features.redline.edits import Edit, edits_between
from abreast.features.redline.numbering import counter
from abreast.features.redline.spelling import hyphenated, plain
from abreast.features.redline.version import Version
from abreast.text.tokens import Span

_NOTE_MARK = re.compile(r"(?<=[^\W\d]{3})([.,;:)\"”]*)(\d{1,3})\b|(?<=\w)([.,;:)\"”]+)([ivx]+)\b")
_WORD = re.compile(r"\S*")


@dataclass(frozen=True)
class Step:
    """A clause in one version or in both."""

    old: Span | None
    new: Span | None
    old_at: int
    new_at: int
    """Where it starts, or would, in each version's text."""
    edits: tuple[Edit, ...] = ()
    """Counted from the start of `old` and of `new`."""
    moved: bool = False
    is_layout: bool = False
    """One version lacks it only because its pages break elsewhere."""


class Wording:
    """Compares stretches of the two versions, and passes over what their layouts decide."""

    def __init__(
        self, before: Version, after: Version, paired: Iterable[tuple[VersionClause, VersionClause]]
    ) -> None:
        self.before, self.after = before, after
        self._numbers: dict[str, list[tuple[int, str]]] = {}
        self._labels: dict[int, tuple[int, int, int]] = {}
        for old, new in sorted(paired, key=lambda pair: pair[0].start):
            a, b = len(old.label), len(new.label)
            if (not a and old.body[0].isdigit()) or (not b and new.body[0].isdigit()):
                continue  # One of the two numbers is no label, so both may be figures.
            self._labels[old.start] = new.start, a, b
            if a and b and not old.is_note:
                numbers = self._numbers.setdefault(counter(old.label), [])
                numbers.append((old.start, counter(new.label)))

    def without_labels(self, old: Span, new: Span) -> tuple[Span, Span]:
        partner, a, b = self._labels.get(old[0], (-1, 0, 0))
        if partner != new[0]:
            return old, new
        return (min(old[0] + a, old[1]), old[1]), (min(new[0] + b, new[1]), new[1])

    def edits(self, old: Span, new: Span) -> list[Edit]:
        """Counted from the start of the versions' texts."""
        if self.before.text[slice(*old)] == self.after.text[slice(*new)]:
            return []
        if hyphenated(self.before.text[slice(*old)]) == hyphenated(self.after.text[slice(*new)]):
            return []
        old, new = self.without_labels(old, new)
        was = self.before.text[slice(*old)].replace("\n", " ")
        now = self.after.text[slice(*new)].replace("\n", " ")
        if hyphenated(was) == hyphenated(now):
            return []
        found = edits_between(was, now, partial(self._number_now, old[0]))
        edits = (edit.shifted(old[0], new[0]) for edit in found)
        return [edit for edit in edits if not self._is_layout(edit)]

    def _number_now(self, position: int, number: str) -> str | None:
        """Of the clauses that had this number, as many have "(a)", the nearest is meant."""
        numbers = self._numbers.get(number, [])
        at = bisect(numbers, (position, ""))
        near = numbers[max(at - 1, 0) : at + 1]
        return min(near, key=lambda own: abs(own[0] - position))[1] if near else None

    def _is_layout(self, edit: Edit) -> bool:
        sides = (self.before, edit.old), (self.after, edit.new)
        was, now = (version.text[slice(*span)] for version, span in sides)
        if plain(was) == plain(now):
            return any(_is_broken(version, span) for version, span in sides)
        if not (self.before.marks or self.after.marks):
            return False
        if not (was and now) and any(version.is_note_mark(span) for version, span in sides):
            return True
        was, now = (_without_marks(version, span) for version, span in sides)
        return was == now


def _is_broken(version: Version, span: Span) -> bool:
    """A line ends inside the word, so the page cannot tell whether it has a hyphen."""
    is_one_word = len(version.text[slice(*span)].replace("- ", "").split()) == 1
    return is_one_word and sum(len(part.boxes) for part in version.cite(span)) > 1


def _without_marks(version: Version, span: Span) -> str:
    """The whole words there, without the numbers that refer to notes."""
    start = max(version.text.rfind(" ", 0, span[0] + 1), version.text.rfind("\n", 0, span[0] + 1))
    rest = _WORD.match(version.text, span[1])
    text, page = version.text[start + 1 : rest.end() if rest else None], version.page_at(span[0])

    def bare(found: re.Match[str]) -> str:
        is_mark = any(
            line.mark == (found[2] or found[4]) and (found[4] or 0 <= line.passage.page - page <= 1)
            for line in version.marks.values()
        )
        return (found[1] or found[3] or "") if is_mark else found[0]

    return plain(_NOTE_MARK.sub(bare, text))
