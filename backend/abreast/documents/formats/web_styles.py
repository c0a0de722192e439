"""Leaving of a web page only what a browser would show, with its form's values as text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from abreast.documents.formats.appearance import WHITE, Omitted, blends, box, in_font

MOST_ANCESTORS = 40
"""How far up a selector is matched."""

_UNREAD = re.compile("title|script|style|template|svg|nav|button|iframe|object|datalist|ix:header")
_BY_TAG = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")},
    "a": {"color": "#0000ee"},
    "mark": {"background": "#ffff00"},
}
_BY_ATTRIBUTE = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background",
    "face": "font-family",
}
_SHORTHANDS = {
    "text-decoration-line": "text-decoration",
    "background-color": "background",
    "animation-name": "animation",
}
_DECLARATION = re.compile(
    r"(?:^|;)\s*+(display|visibility|opacity|color|font(?:-size|-family)?|vertical-align"
    r"|animation(?:-name)?|text-decoration(?:-line)?|background(?:-color|-image)?)\s*+:([^;]*)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_COMPOUND = re.compile(r"(?:[a-z][\w-]*+|\*)?(?:[.#][\w-]++)*+", re.I)
_NARROWING = re.compile(r"::?[\w-]++(?:\([^()]*+\))?|\[[^\[\]]*+\]")
_WHILE_USED = re.compile(r":(?:hover|focus|active|selection|-)")
_ON_A_WIDE_SCREEN = re.compile(
    r"@(?:layer|supports)\b|@media(?!.*(?:print|max-|prefers-|not ))", re.S
)
_NOTHING = re.compile(r"0*\.?0+[a-z%]*")
_NO_GROUND = ("", "none", "transparent", "inherit", "initial", "unset")
_TYPED = ("text", "number", "date", "month", "time", "email", "tel", "url", "datetime-local")

_Style = dict[str, str]
_Names = frozenset[str]
"""An element's tag, its classes with their dots, and its id with its #."""


class _Inherited(NamedTuple):
    colour: str | None = None
    ground: str | None = WHITE
    font: str = ""
    is_invisible: bool = False
    is_tiny: bool = False
    omitted: Omitted | None = None
    """What no element inside can undo."""

    @property
    def cause(self) -> Omitted | None:
        if self.is_invisible or self.is_tiny:
            return Omitted.HIDDEN
        return self.omitted or (Omitted.WHITE if blends(self.colour, self.ground) else None)


class _CssRule(NamedTuple):
    rank: tuple[int, int, int, int]
    steps: list[tuple[_Names, bool]]
    """From the element outwards, each with whether it must be the parent of the one before."""
    style: _Style


def strip_omitted(root: Element) -> set[Omitted]:
    """Changes the tree, and gives the causes for which text was taken out."""
    sheet, causes = _StyleSheet(root), set[Omitted]()
    # A sheet that is not in the file may put any colour behind the text.
    is_linked = root.xpath("boolean(//link[contains(@rel, 'stylesheet')])")
    states, path = [_Inherited(ground=None if is_linked else WHITE)], list[_Names]()

    def seen(text: str | None) -> str | None:
        if not text or text.isspace():
            return text
        if cause := states[-1].cause:
            causes.add(cause)
            return re.sub(r"\S+", "", text)
        return in_font(text, states[-1].font)

    walk = etree.iterwalk(root, events=("start", "end"))
    changes: list[tuple[Element, str]] = []
    for event, element in walk:
        if event == "end":
            states.pop()
            path.pop()
            _set(element, "tail", seen(element.tail))
            continue
        path.append(_names(element))
        style = sheet.style(element, path)
        states.append(_inherit(states[-1], style, element))
        value, is_unread = _value(element, style), _UNREAD.fullmatch(str(element.tag))
        if value is not None or is_unread or _is_absent(element, style):
            if value is None and not is_unread and _has_text(element):
                causes.add(Omitted.HIDDEN)
            if element.tag == "input" and _is_box(element):
                states[-1] = states[-2]  # A page hides the real box, to draw a finer one.
            changes.append((element, seen(value) or ""))
            walk.skip_subtree()
        else:
            _set(element, "text", seen(element.text))
            _retag(element, style)
    for element, text in changes:
        element.clear(keep_tail=True)
        element.tag = "span"
        _set(element, "text", text)
    return causes


class _StyleSheet:
    """The page's own rules, as far as they select by tag, class, id and ancestor."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[_CssRule]] = defaultdict(list)
        sheets = [
            s for s in root.iter("style") if _ON_A_WIDE_SCREEN.match(f"@media {s.get('media')}")
        ]
        rules = (rule for sheet in sheets for rule in _rules(sheet.text or ""))
        for order, (selector, style) in enumerate(starmap(_widened, rules)):
            if style and (steps := _steps(selector)):
                names = [name for step, _ in steps for name in step]
                ids, classes = (sum(name[0] == mark for name in names) for mark in "#.")
                rule = _CssRule((ids, classes, len(names), order), steps, style)
                self._rules[min(steps[0][0])].append(rule)

    def style(self, element: Element, path: list[_Names]) -> _Style:
        style = dict(_BY_TAG.get(str(element.tag), ()))
        for attribute, value in element.items():
            if attribute in _BY_ATTRIBUTE:
                style[_BY_ATTRIBUTE[attribute]] = value.lower()
            elif attribute == "hidden":
                style["display"] = "none"
        own = (rule for name in path[-1] for rule in self._rules.get(name, ()))
        rules = sorted((rule for rule in own if _matches(rule, path)), key=lambda rule: rule.rank)
        for layer in (*(rule.style for rule in rules), _declared(element.get("style", ""))):
            style |= {name: v for name, v in layer.items() if "!" not in style.get(name, "")}
        return {name: value.partition("!")[0].strip() for name, value in style.items()}


def _rules(css: str) -> Iterator[tuple[str, _Style]]:
    heads: list[tuple[str, bool]] = []
    pieces = re.split(r"([{}])", _COMMENT.sub("", css))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            applies = not heads or (heads[-1][1] and bool(_ON_A_WIDE_SCREEN.match(heads[-1][0])))
            heads.append((text.rpartition(";")[2].strip(), applies))
        elif heads:
            head, applies = heads.pop()
            yield from ((selector, _declared(text)) for selector in head.split(",") if applies)


def _widened(selector: str, style: _Style) -> tuple[str, _Style]:
    """A rule that selects in another way may put any colour behind the elements that it names."""
    selector = selector.replace(":root", "html")
    is_filled = any(
        style.get(own, "") not in _NO_GROUND for own in ("background", "background-image")
    )
    if not is_filled or _steps(selector) or _WHILE_USED.search(selector):
        return selector, style
    named = re.split(r"[\s>+~]", _NARROWING.sub("", selector).strip())[-1]
    return named.strip("*") or "html", {"background-image": "unknown"}


def _steps(selector: str) -> list[tuple[_Names, bool]]:
    """Empty for a selector of any other kind."""
    steps, is_parent = [], False
    for part in reversed(selector.replace(">", " > ").split()):
        if part != ">":
            if not _COMPOUND.fullmatch(part):
                return []
            names = re.findall(r"[.#]?[\w-]+", part)
            steps.append((frozenset(n if n[0] in ".#" else n.lower() for n in names), is_parent))
        is_parent = part == ">"
    return steps if steps and steps[0][0] else []


def _matches(rule: _CssRule, path: list[_Names]) -> bool:
    if not rule.steps[0][0] <= path[-1]:
        return False
    ancestors = iter(path[-2 : -MOST_ANCESTORS - 2 : -1])
    return all(
        names <= next(ancestors, frozenset())
        if is_parent
        else any(names <= ancestor for ancestor in ancestors)
        for names, is_parent in rule.steps[1:]
    )


@lru_cache(maxsize=2_000)
def _declared(declarations: str) -> _Style:
    found = _DECLARATION.findall(declarations.lower())
    return {_SHORTHANDS.get(name, name): value.strip() for name, value in found}


def _names(element: Element) -> _Names:
    classes = (f".{name}" for name in element.get("class", "").split())
    return frozenset((str(element.tag), f"#{element.get('id', '')}", *classes))


def _inherit(outer: _Inherited, style: _Style, element: Element) -> _Inherited:
    if not style:
        return outer
    colour, ground, font, is_invisible, is_tiny, omitted = outer
    if style.get("color", "inherit") != "inherit":
        colour = _hex(style["color"])
    if style.get("background-image", "") not in _NO_GROUND:
        ground = None
    elif style.get("background", "") not in _NO_GROUND:
        ground = _hex(style["background"])
    if "font-family" in style:
        font = style["font-family"].partition(",")[0].strip("'\" ")
    if size := style.get("font-size") or style.get("font"):
        is_tiny = bool(_NOTHING.fullmatch(size))
    # A page may hide all of itself until its script has run.
    if element.tag not in ("html", "body"):
        if "visibility" in style:
            is_invisible = style["visibility"] in ("hidden", "collapse")
        fades_in = style.get("animation", "none") != "none"
        if _NOTHING.fullmatch(style.get("opacity", "")) and not fades_in:
            omitted = Omitted.HIDDEN
    if "line-through" in style.get("text-decoration", ""):
        omitted = omitted or Omitted.STRUCK
    return _Inherited(colour, ground, font, is_invisible, is_tiny, omitted)


def _hex(colour: str) -> str | None:
    if found := re.fullmatch(r"#?([\da-f]{3}|[\da-f]{6})", colour):
        return found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1])
    if found := re.fullmatch(r"rgb\(\s*(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})\s*\)", colour):
        return "".join(f"{min(int(channel), 255):02x}" for channel in found.groups())
    return {"white": WHITE, "black": "000000"}.get(colour)


def _is_absent(element: Element, style: _Style) -> bool:
    if element.tag == "dialog":
        return "open" not in element.attrib
    return style.get("display") == "none" and element.tag not in ("html", "body")


def _has_text(element: Element) -> bool:
    """A filing's hidden header is data for machines, and no news to its reader."""
    is_data = any(own.tag == "ix:header" for own in element)
    return not is_data and any(text.strip() for text in element.itertext())


def _is_box(element: Element) -> bool:
    return element.get("type", "").lower() in ("checkbox", "radio")


def _value(element: Element, style: _Style) -> str | None:
    """What a form's control shows. None for any other element."""
    if element.tag == "input" and _is_box(element):
        return box("checked" in element.attrib)
    if element.tag not in ("input", "select"):
        is_drawn_box = element.get("role") in ("checkbox", "radio", "switch")
        if not is_drawn_box or _is_absent(element, style):
            return None
        return box(element.get("aria-checked") == "true") + "".join(element.itertext()).strip("☐☑☒")
    if _is_absent(element, style):
        return ""
    if element.tag == "input":
        is_typed = element.get("type", "text").lower() in _TYPED
        return _spaced(element, element.get("value", "") if is_typed else "")
    options = list(element.iter("option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in element.attrib:
        chosen = chosen[-1:] or options[:1]
    # The option with an empty value only asks for a choice.
    texts = ("".join(option.itertext()).strip() for option in chosen if option.get("value") != "")
    return _spaced(element, ", ".join(texts))


def _spaced(control: Element, value: str) -> str:
    """A control's frame parts it from the words around it, but not from their full stop."""
    return " " * bool(value) + value + " " * (control.tail or " ")[0].isalnum()


def _retag(element: Element, style: _Style) -> None:
    """Gives an element the tag that says what its style does."""
    if element.tag in ("span", "font", "a", "label", "small"):
        if style.get("vertical-align") == "super":
            element.tag = "sup"
        elif style.get("display") in ("block", "flex", "grid"):
            element.tag = "div"
    if style.get("display") in ("flex", "inline-flex", "grid"):
        for child in element:
            _set(child, "tail", f" {child.tail or ''}")


def _set(element: Element, place: str, text: str | None) -> None:
    """lxml parses control characters, but refuses to be given any."""
    if text != getattr(element, place):
        setattr(element, place, re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text or ""))
