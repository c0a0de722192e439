"""A question to a table, cut at "and", "or", "with" and the like into parts of one condition."""

import re
from dataclasses import dataclass, field, replace

from abreast.engine.planning.lexicon import Lexicon, Tag
from abreast.engine.planning.selections import asked_of_one
from abreast.engine.planning.tags import Tagged
from abreast.text.words import words

NEGATIONS = frozenset({"not", "without", "except", "nor"})
CONDITIONS = ("bound", "name", "state", "standing")
LINKS = frozenset({"and", "or", "comma"})

_JOINTS = LINKS | {"nor", "except", "without", "break", "noun", "ask"}
_VERB = re.compile(r"ha|with$|contain|includ", re.I)
_UNASKED = re.compile(
    r"\b(?:(?:do|does|did) )?(?:not|never)\b(?!-)|\b(?:n?either|both|also)\b", re.I
)
_LEAD = re.compile(r"^(?:of )?(?:(?:the|these|those|them|do|does) )*", re.I)


@dataclass(eq=False)
class Part:
    """Its tags are dropped as they are used."""

    joints: list[str] = field(default_factory=list)
    """The kinds of the tags that lead up to it."""
    tags: list[Tag] = field(default_factory=list)
    start: int = 0
    text: str = ""
    is_asked_for: bool = False
    """Its columns are to be shown, as after "what is"."""

    def of(self, *kinds: str) -> list[Tag]:
        return [tag for tag in self.tags if tag.kind in kinds]

    def drop(self, *tags: Tag) -> None:
        self.tags = [tag for tag in self.tags if tag not in tags]

    def swap(self, old: Tag, new: Tag) -> None:
        self.tags[self.tags.index(old)] = new

    @property
    def is_negated(self) -> bool:
        return (sum(own in NEGATIONS for own in self.joints) + len(self.of("not"))) % 2 == 1

    @property
    def is_item(self) -> bool:
        """Only "and", "or" or a comma leads up to it."""
        return bool(self.joints) and LINKS.issuperset(self.joints) and not self.of("not")

    @property
    def question(self) -> str:
        """Without its negation, as it would be asked of one document."""
        said = re.sub(r"\bno\b(?!-)", "a", _UNASKED.sub("", self.text), flags=re.I)
        said = _LEAD.sub("", " ".join(said.split()))
        first = next(iter(words(said)), "")
        is_state = first in ("under", "in", "for", "about", "subject") or first.endswith("ed")
        if first in ("a", "an", "any") or "without" in self.joints:
            return asked_of_one(f"have {said}")
        return asked_of_one(f"is {said}" if is_state or " " not in said else said)


def parts_of(message: Tagged, lexicon: Lexicon) -> list[Part]:
    parts, is_asked_for = [Part()], False
    for tag, following in zip(message.tags, [*message.tags[1:], None], strict=False):
        part, said = parts[-1], message.said(tag)
        if part.tags and _goes_on(part.tags[-1], tag, following, message, lexicon):
            part.tags += [replace(tag, kind="word", text=said)] * (tag.kind == "without")
            part.text = message.text[part.start : tag.span[1]]
        elif tag.kind in _JOINTS or _opens(part, tag, following, lexicon):
            if part.tags:
                # The "not" of "which do not also have" is for what follows.
                carried = part.tags[-1].kind == "not" and tag.kind in ("break", "noun")
                part.drop(*part.tags[-1:] * carried)
                parts.append(part := Part(["not"] * carried))
            part.joints.append(tag.kind)
            part.start = tag.span[0 if tag.kind == "break" and _VERB.match(said) else 1]
            if tag.kind in ("ask", "break", "noun", "without"):
                is_asked_for = tag.kind == "ask"
        elif tag.kind not in ("back", "both"):
            part.tags.append(tag)
            part.text, part.is_asked_for = message.text[part.start : tag.span[1]], is_asked_for
        elif not part.tags:
            part.start = tag.span[1]
    return [part for part in parts if part.tags]


def _goes_on(last: Tag, tag: Tag, following: Tag | None, message: Tagged, lexicon: Lexicon) -> bool:
    """ "Share with advisers" and "assign without consent" are one condition each."""
    if tag.kind == "noun":
        return last.kind == "word" and not following
    said = message.said(tag).lower()
    if not following or following.kind != "word" or said not in ("with", "without", "that"):
        return False
    has_article = words(message.text[tag.span[1] : following.span[0]])[:1] in (["a"], ["an"])
    is_clause = last.kind == "column" and lexicon.is_yes_no(last.text)
    return last.kind == "word" or (is_clause and not has_article)


def _opens(part: Part, tag: Tag, following: Tag | None, lexicon: Lexicon) -> bool:
    """As the "not" of "mutual not under Ohio law" does."""
    if tag.kind != "not":
        return tag.kind == "both" and not part.tags
    is_whole = part.of(*CONDITIONS) or any(lexicon.is_yes_no(own.text) for own in part.of("column"))
    return bool(is_whole and following and following.kind in ("name", "column", "bound", "word"))
