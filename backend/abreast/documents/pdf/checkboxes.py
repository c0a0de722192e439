"""Boxes to tick, as ☐ and ☒, whether they are letters of a symbol font or drawings."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from abreast.documents.pdf.canvas import Boxes, Canvas, Item, boxes_of, channels, meeting, middles
from abreast.documents.pdf.page import Word

SMALLEST_BOX, LARGEST_BOX = 5.5, 20
"""In points. A drawn bullet is smaller."""
LABEL_REACH = 2.5
"""In the sides of a box: how far its words may stand from it."""
MOST_PATHS = 2000
"""More are a figure."""

_SYMBOL_FONTS = {
    "wingdings2": dict(zip("£*0QRSTVOP¢\x98\x99\x9a\x9b", "☐☐☐☒☒☒☒☒✗✓■●○○○", strict=True)),
    "wingdings3": {},
    "wingdings": dict(zip("¨opqrxýþûünl¡m¤", "☐☐□□□☒☒☒✗✓■●○○◉", strict=True)),
    "webdings": dict(zip("cgar", "☐■✓✗", strict=True)),
    "dingbats": dict(zip("345678lmnopqr", "✓✓✗✗✗✗●○■□□□□", strict=True)),
}
_PRIVATE = 0xF000
"""Word moves the codes of a symbol font up by this."""
_UNNAMED_FONT = {"\uf0a8": "☐", "\uf0fd": "☒", "\uf0fe": "☒", "\uf0fc": "✓"}

_EMPTY, _TICKED, _CHECKS, _CROSSES = "☐", "☒☑⊠⌧🗹🗷", "✓✔🗸", "✗✘✕✖"
# These are bullets as often as not, and count only in line with a box of the other state.
_MAYBE_EMPTY, _MAYBE_TICKED = "□▢◻❏❐❑❒○◯❍", "■◼●◉⦿" + _CROSSES
SIGNS = frozenset(_EMPTY + _TICKED + _CHECKS + _MAYBE_EMPTY + _MAYBE_TICKED)
_PEN_MARKS = frozenset("Xx×√•●■" + _CHECKS + _CROSSES)
_SIGN = re.compile(f"[{''.join(SIGNS)}{''.join(_UNNAMED_FONT)}]")
_GLUED = re.compile(rf"\S{_SIGN.pattern}|{_SIGN.pattern}\S")


def spell_signs(canvas: Canvas) -> None:
    """Turns such letters into their Unicode characters, and sets `edited` on their lines."""
    fonts = {span["font"] for span in canvas.spans}
    text = "".join([span["text"] for span in canvas.spans])
    if not _SIGN.search(text) and all(_signs_of(font) is _UNNAMED_FONT for font in fonts):
        return
    for line in canvas.lines:
        for span in line["spans"]:
            signs = _signs_of(span["font"])
            if not signs.keys().isdisjoint(span["text"]):
                line["edited"] = True
                for letter in canvas.letters(span):
                    letter["c"] = signs.get(letter["c"], letter["c"])
        if _GLUED.search("".join([span["text"] for span in line["spans"]])):
            line["edited"] = True


@lru_cache(maxsize=1000)
def _signs_of(font: str) -> dict[str, str]:
    name = re.sub(r"\W|_", "", font.lower())
    for family, signs in _SYMBOL_FONTS.items():
        if family in name:
            return signs | {chr(_PRIVATE + ord(code)): sign for code, sign in signs.items()}
    return {} if name.startswith("symbol") else _UNNAMED_FONT


def with_checkboxes(words: list[Word], canvas: Canvas) -> list[Word]:
    """The words are in the canvas's coordinates."""
    signs = [word for word in words if word.text in SIGNS]
    has_empty = any(sign.text in _EMPTY + _MAYBE_EMPTY for sign in signs)
    is_traced = 0 < len(canvas.drawings) <= MOST_PATHS and (has_empty or _may_draw_boxes(canvas))
    if not words or not (signs or is_traced):
        return words
    paths = [path for path in canvas.paths if _is_dark(path)] if is_traced else []
    words = words + list(_drawn_boxes(paths, words))
    return _settled(_with_marks(words, paths))


def _may_draw_boxes(canvas: Canvas) -> bool:
    """The box of a stroked ring is up to 20 line widths too large."""
    width, height = (canvas.drawn[:, 2:] - canvas.drawn[:, :2]).T
    is_square = (abs(width - height) < 0.2 * height) & (height >= SMALLEST_BOX)
    squares = np.flatnonzero(is_square & (height < 4 * LARGEST_BOX)).tolist()
    return any(min(channels(canvas.drawings[n]["color"])) < 200 for n in squares)


def _is_dark(path: Item) -> bool:
    return any(min(path.get(key) or [1]) < 0.85 for key in ("color", "fill"))


def _sign_of(path: Item) -> str | None:
    """The character that it looks like, if it is a square or a circle."""
    x0, y0, x1, y1 = path["rect"]
    if not SMALLEST_BOX <= y1 - y0 <= LARGEST_BOX or abs(x1 - x0 - y1 + y0) > 0.2 * (y1 - y0):
        return None
    shapes = [item[0] for item in path["items"]]
    sides = [item for item in path["items"] if item[0] == "l"]
    if not all(map(_is_straight, sides)):
        return None
    is_round = set(shapes) == {"c"} and len(shapes) in (4, 8)
    is_frame = shapes == ["re", "re"] or (is_round and len(shapes) == 8)
    if not (is_round or is_frame or shapes in (["re"], ["qu"]) or 3 <= len(sides) <= 5):
        return None
    fill = path.get("fill") or [1]
    if is_frame or min(fill) >= 0.85:
        return "○" if is_round else "☐"
    return ("●" if is_round else "■") if max(fill) < 0.3 else None


def _is_straight(item: Any) -> bool:
    """A level or upright line."""
    return item[0] == "l" and any(abs(item[1][n] - item[2][n]) <= 0.3 for n in (0, 1))


def _is_hollow(path: Item) -> bool:
    """Some writers make a box bold by drawing its outline over it."""
    items = path["items"]
    return _sign_of(path) in ("☐", "○") or (len(items) > 5 and all(map(_is_straight, items)))


def _drawn_boxes(paths: list[Item], words: list[Word]) -> Iterator[Word]:
    """Those beside words. One that holds a letter or touches another is a cell of a comb."""
    shapes = {
        tuple(round(side) for side in path["rect"]): (path["rect"], sign)
        for path in paths
        if (sign := _sign_of(path))
    }
    if not shapes:
        return
    boxes, places = np.array([box for box, _ in shapes.values()]), _boxes(words)
    sides = boxes[:, 3] - boxes[:, 1]
    unfit = {n for n, word in meeting(boxes, middles(places)) if words[word].text not in _PEN_MARKS}
    unfit |= {
        n for n, word in meeting(middles(boxes), places) if words[word].text not in _PEN_MARKS
    }
    wider = boxes + np.array([-1, 1, 1, -1])
    unfit |= {n for n, other in meeting(wider, boxes) if n != other and sides[n] <= sides[other]}
    reach = middles(boxes) + np.outer(sides * (0.5 + LABEL_REACH), [-1, 0, 1, 0])
    labels = {n: words[at] for n, at in meeting(reach, places) if len(words[at].text) > 1}
    for n, ((x0, y0, x1, y1), sign) in enumerate(shapes.values()):
        if n in labels and n not in unfit:
            yield Word(sign, x0, y0, x1, y1, labels[n].size)


def _with_marks(words: list[Word], paths: list[Item]) -> list[Word]:
    """An empty box with a mark typed or drawn in it is ticked."""
    empty = [n for n, word in enumerate(words) if word.text in _EMPTY + _MAYBE_EMPTY]
    typed = [n for n, word in enumerate(words) if word.text in _PEN_MARKS]
    boxes, drawn = _boxes([words[n] for n in empty]), boxes_of(paths, "rect")
    inside = list(meeting(boxes, middles(_boxes([words[n] for n in typed]))))
    ticked, spent = {empty[box] for box, _ in inside}, {typed[mark] for _, mark in inside}
    for box, n in meeting(boxes, middles(drawn)):
        side, size = boxes[box, 2] - boxes[box, 0], drawn[n, 2:] - drawn[n, :2]
        is_outline = _is_hollow(paths[n]) and size.min() > 0.7 * side
        if not is_outline and size.min() > 0.2 * side and size.max() < 2.5 * side:
            ticked.add(empty[box])
    return [
        word._replace(text="☒") if n in ticked else word
        for n, word in enumerate(words)
        if n not in spent
    ]


def _settled(words: list[Word]) -> list[Word]:
    """A doubtful sign that is no tick stays as it is."""
    signs = {n: word for n, word in enumerate(words) if word.text in SIGNS}
    if _are_bullets(list(signs.values()), words):
        return words
    empty = _boxes([sign for sign in signs.values() if sign.text in _EMPTY + _MAYBE_EMPTY])
    ticked = _boxes([sign for sign in signs.values() if sign.text not in _EMPTY + _MAYBE_EMPTY])
    has_checks = any(sign.text in _CHECKS for sign in signs.values())
    words = list(words)
    for n, sign in signs.items():
        if sign.text in _TICKED + _CHECKS:
            words[n] = sign._replace(text="☒")
        elif sign.text in _CROSSES and has_checks:
            words[n] = sign._replace(text="☐")  # Among ticks, a cross says no.
        elif sign.text in _MAYBE_EMPTY and _is_in_line(sign, ticked):
            words[n] = sign._replace(text="☐")
        elif sign.text in _MAYBE_TICKED and _is_in_line(sign, empty):
            words[n] = sign._replace(text="☒")
    return words


def _are_bullets(signs: list[Word], words: list[Word]) -> bool:
    """A list of checks, and apart from it one of squares or crosses, on a page with no sure box."""
    checks = [sign for sign in signs if sign.text in _CHECKS]
    others = [sign for sign in signs if sign.text in _MAYBE_EMPTY + _CROSSES]
    if not (checks and others) or any(sign.text in _EMPTY + _TICKED for sign in signs):
        return False
    text = _boxes([word for word in words if word.text not in SIGNS])

    def are_in_one_list(one: Word, other: Word) -> bool:
        if not _is_in_line(one, _boxes([other])):
            return False
        x, (top, bottom) = (one.x0 + one.x1) / 2, sorted((one, other), key=lambda own: own.y0)
        levels = middles(text)[:, 1]
        between = (top.y1 < levels) & (levels < bottom.y0)
        return not (between & (text[:, 0] < x) & (x < text[:, 2])).any()

    return not any(are_in_one_list(check, other) for check in checks for other in others)


def _is_in_line(sign: Word, others: Boxes) -> bool:
    offsets = abs(middles(others) - middles(_boxes([sign])))
    return bool((offsets < 0.4 * sign.size).any())


def _boxes(words: list[Word]) -> Boxes:
    return np.array([word[1:5] for word in words], float).reshape(-1, 4)
