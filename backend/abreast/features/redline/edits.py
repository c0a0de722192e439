"""The words in which a clause differs from its earlier self."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from abreast.features.redline.changes import Run
from abreast.features.redline.numbering import ITEM, counter, ends_in_reference
from abreast.features.redline.spelling import hyphenated, plain
from abreast.text.diff import diff
from abreast.text.grammar import STOP_WORDS
from abreast.text.tokens import COMPOUND, Span

Renumbering = Callable[[str], str | None]
"""From the number that a clause had to the one that it has now."""

_TOKEN = re.compile(rf"{ITEM}|\([$\d.,%]+\)|{COMPOUND}|\S")
_ITEMS = re.compile(rf"(?:{ITEM}|[•◦▪■●\uf0b7\uf0a7])?")
_CHOICE = re.compile(r"\b(?:option|alternative|choice|box|method|plan) ?$", re.I)
"""After these, "(b)" is what was chosen, and does not number a list."""
_FIGURE = re.compile(r"(?:[$€£¥] )?[^\w\s]{0,9}\d\S*")
_NUMBER = re.compile(r"[\d.]+|[IVX]+|\(\w{1,4}\)")
_ITEM = re.compile(ITEM)
_POINTS = re.compile(r" ?(?:above|below|here[a-z]+|of|[.,;:]|$)(?![a-z])")
"""Before these, "(b)" refers to an item, and does not open one."""
_ELSEWHERE = re.compile(r"(?:\(\w{1,4}\))* of (?:the )?[A-Z]")
"""In "Section 3 of the Securities Act", no clause of this document is meant."""


@dataclass(frozen=True)
class Edit:
    old: Span
    new: Span
    """In the two texts. An empty one lies at the end of the word before."""
    is_cell: bool = False
    """It is the whole of a table's cell that is empty in the other version."""

    def shifted(self, old: int, new: int) -> "Edit":
        (a, b), (c, d) = self.old, self.new
        return replace(self, old=(a + old, b + old), new=(c + new, d + new))


def edits_between(old: str, new: str, renumbering: Renumbering) -> list[Edit]:
    """A word that has gained or lost a hyphen is among them."""
    first, second = ([token.span() for token in _TOKEN.finditer(text)] for text in (old, new))
    hunks = diff(
        [plain(old[start:end]) for start, end in first],
        [plain(new[start:end]) for start, end in second],
    )
    edits: list[Edit] = []
    matches: list[Edit] = []
    for hunk in hunks:
        if hunk.is_same:
            matches += map(Edit, first[hunk.old], second[hunk.new])
        else:
            edits.append(Edit(_span(first, hunk.old), _span(second, hunk.new)))
    real = [edit for edit in edits if not _is_layout(old, new, edit, renumbering)]
    joined = (e for e in _joined(old, real) if not _is_layout(old, new, e, renumbering))
    found = [part for edit in joined for part in _by_figure(old, new, edit)]
    for edit in (*matches, *edits):
        is_free = (edit.old[1] <= own.old[0] or own.old[1] <= edit.old[0] for own in found)
        if _is_respelled(old[slice(*edit.old)], new[slice(*edit.new)]) and all(is_free):
            found.append(edit)
    return sorted(found, key=lambda edit: (edit.old, edit.new))


def runs_of(old: str, new: str, edits: Sequence[Edit]) -> tuple[Run, ...]:
    """The later text, with the struck words in their places."""
    runs, position = [], 0
    for edit in edits:
        (a, b), (c, d) = edit.old, edit.new
        if a == b or c == d:  # The space goes with the words that come or go.
            (a, b), (c, d) = _with_space(old, a, b), _with_space(new, c, d)
        c = max(c, position)
        runs += [Run("same", new[position:c]), Run("removed", old[a:b]), Run("added", new[c:d])]
        position = max(d, position)
    return tuple(run for run in (*runs, Run("same", new[position:])) if run.text)


def _is_respelled(struck: str, put: str) -> bool:
    return struck != put and plain(struck) == plain(put) and hyphenated(struck) != hyphenated(put)


def _with_space(text: str, start: int, end: int) -> Span:
    if start == end:
        return start, end
    if not start:
        return start, end + (text[end : end + 1] == " ")
    return start - (text[start - 1] == " "), end


def _span(tokens: list[Span], part: slice) -> Span:
    if part.start < part.stop:
        return tokens[part.start][0], tokens[part.stop - 1][1]
    position = tokens[part.start - 1][1] if part.start else 0
    return position, position


def _joined(old: str, edits: list[Edit]) -> Iterator[Edit]:
    """A bracket or a small word that two edits have between them is not worth keeping apart."""
    held = None
    for edit in edits:
        between = old[held.old[1] : edit.old[0]].strip() if held else ""
        if held and (between in STOP_WORDS or not any(map(str.isalnum, between))):
            held = Edit((held.old[0], edit.old[1]), (held.new[0], edit.new[1]))
        else:
            yield from [held] if held else []
            held = edit
    yield from [held] if held else []


def _by_figure(old: str, new: str, edit: Edit) -> list[Edit]:
    """Figures that stand side by side, as in a row, are edited one by one."""
    was, now = list(_FIGURE.finditer(old, *edit.old)), list(_FIGURE.finditer(new, *edit.new))
    rest = _FIGURE.sub("", f"{old[slice(*edit.old)]} {new[slice(*edit.new)]}")
    if rest.strip() or not was or len(was) != len(now):
        return [edit]
    pairs = zip(was, now, strict=True)
    return [Edit(a.span(), b.span()) for a, b in pairs if plain(a[0]) != plain(b[0])]


def _is_layout(old: str, new: str, edit: Edit, renumbering: Renumbering) -> bool:
    struck, put = old[slice(*edit.old)].strip(), new[slice(*edit.new)].strip()
    above = old[: edit.old[0]]
    if plain(above[-1:] + old[slice(*edit.old)]) == plain(above[-1:] + new[slice(*edit.new)]):
        return True
    if plain(struck) == plain(put):
        return True
    if ends_in_reference(above) and _NUMBER.fullmatch(struck) and _NUMBER.fullmatch(put):
        is_ours = not _ELSEWHERE.match(old, edit.old[1])
        return is_ours and _follows(counter(struck), counter(put), renumbering)
    is_attached = above[-1:].isalnum() and (
        old[edit.old[0] : edit.old[1]][:1] == "(" or new[edit.new[0] - 1 : edit.new[0]].isalnum()
    )
    if not (_ITEMS.fullmatch(struck) and _ITEMS.fullmatch(put)) or is_attached:
        return False
    if not (_ITEM.fullmatch(struck) and _ITEM.fullmatch(put)):
        return not ends_in_reference(above)
    if _CHOICE.search(above[-20:]):
        return False
    # A letter shifts only for a cause: an item came or went, in this sentence or before it.
    is_shifted = len(_ITEM.findall(old)) != len(_ITEM.findall(new))
    is_shifted = is_shifted and not _POINTS.match(old, edit.old[1])
    return is_shifted or _follows(counter(struck), counter(put), renumbering)


def _follows(old: str, new: str, renumbering: Renumbering) -> bool:
    """The reference names the same clause as before, or the same part of it."""
    (was, _, old_part), (now, _, new_part) = old.partition("."), new.partition(".")
    if (number := renumbering(old)) is not None:
        return number == new
    return old_part == new_part and renumbering(was) == now
