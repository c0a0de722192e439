"""From a tagged question to the conditions on a row.

The question is cut at "and", "or", "with" and the like into parts of one condition. Every word that
says something is used, read from the documents, or named as not applied.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from abreast.engine.operations.query import Criterion
from abreast.engine.planning.queries.lexicon import Lexicon, Tag, kind_implied
from abreast.engine.planning.queries.tags import TaggedQuestion
from abreast.engine.planning.selections import asked_of_one
from abreast.text.values.value import YEAR_UNIT, Kind, Value
from abreast.text.words import words

NEGATIONS = frozenset({"not", "without", "except", "nor"})
CONDITIONS = ("bound", "name", "state", "standing")

_PERMITS = re.compile(r"\b(?:can|may|allow\w*|permit\w*|lets?|free to)\b", re.I)
_BANS = re.compile(
    r"\b(?:(?:restrict|prohibit|prevent|forbid|block)(?:s|ed|den)?|ba[nr](?:s|[nr]ed)?|stops?)\b",
    re.I,
)
_SOUGHT = re.compile(r"\b(?:which|what) $", re.I)
_LINKS = frozenset({"and", "or", "comma"})
_JOINTS = _LINKS | {"nor", "except", "without", "break", "noun", "ask"}
_VERB = re.compile(r"ha|with$|contain|includ", re.I)
_UNASKED = re.compile(
    r"\b(?:(?:do|does|did) )?(?:not|never)\b(?!-)|\b(?:n?either|both|also)\b", re.I
)
_LEAD = re.compile(r"^(?:of )?(?:(?:the|these|those|them|do|does) )*", re.I)


@dataclass(eq=False)
class QuestionPart:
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
        return bool(self.joints) and _LINKS.issuperset(self.joints) and not self.of("not")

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


def parts_of(message: TaggedQuestion, lexicon: Lexicon) -> list[QuestionPart]:
    parts, is_asked_for = [QuestionPart()], False
    for tag, following in zip(message.tags, [*message.tags[1:], None], strict=False):
        part, said = parts[-1], message.quote(tag)
        if part.tags and _goes_on(part.tags[-1], tag, following, message, lexicon):
            part.tags += [replace(tag, kind="word", text=said)] * (tag.kind == "without")
            part.text = message.text[part.start : tag.span[1]]
        elif tag.kind in _JOINTS or _opens(part, tag, following, lexicon):
            if part.tags:
                # The "not" of "which do not also have" is for what follows.
                carried = part.tags[-1].kind == "not" and tag.kind in ("break", "noun")
                part.drop(*part.tags[-1:] * carried)
                parts.append(part := QuestionPart(["not"] * carried))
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


class Criteria:
    """`before` are the columns of the answer that this goes on from. `is_of_named` if the question
    names its documents."""

    def __init__(
        self,
        message: TaggedQuestion,
        parts: Sequence[QuestionPart],
        lexicon: Lexicon,
        before: Sequence[str],
        is_of_named: bool,
    ) -> None:
        self._message, self._parts, self._lexicon = message, parts, lexicon
        self._before, self._is_of_named = before, is_of_named
        self._columns = list(lexicon.table.columns)
        self._last: Criterion | None = None
        self.shown: list[str] = []
        self.not_applied: list[str] = []
        self.where = self._joined()

    def _joined(self) -> Criterion:
        """ "Or" binds more tightly than "and", but for ", or" between runs of "and"."""
        ways: list[list[list[Criterion]]] = [[]]
        is_both = False
        for at, part in enumerate(self._parts):
            if not (found := self._of(part)):
                continue
            own, later = group("all", found), self._parts[at + 1 :]
            links = (p.joints for p in (part, *later) if p is part or p.is_item)
            is_either = "or" in next((link for link in links if link != ["comma"]), [])
            is_like = part.is_item and self._is_like_last(own)
            # No lease is under Ohio and Texas law, so that asks for either.
            is_value = (
                is_like and own.kind == "name" and not self._lexicon.holds_several(own.column)
            )
            was_negated = is_like and self._last and self._last.is_negated and not own.is_negated
            if was_negated and (is_either or is_value or is_both):
                own, is_either = own.negated(), is_both  # "No A or B" has neither.
            else:
                own, is_either = own.negated() if part.is_negated else own, is_either or is_value
                is_both = "both" in part.joints
            has_and = len(ways[-1]) > 1 or any({"and", "break"} & {*p.joints} for p in later)
            if ways[-1] and {"comma", "or"} <= {*part.joints} and has_and and not is_like:
                ways.append([[own]])
            elif ways[-1] and is_either:
                ways[-1][-1].append(own)
            else:
                ways[-1].append([own])
            self._last = own
        return group("any", [group("all", [group("any", own) for own in way]) for way in ways])

    def _is_like_last(self, own: Criterion) -> bool:
        if not self._last or self._last.kind != own.kind:
            return False
        return self._last.column == own.column or own.kind not in ("bound", "name")

    def _of(self, part: QuestionPart) -> list[Criterion]:
        self._demote(part)
        if self._last and part.tags == part.of("not") != []:  # "But not both".
            self.not_applied.append(self._message.text[part.start :].strip(" ?."))
        if not part.of("column", *CONDITIONS):
            return self._unnamed(part) if part.of("word") else []
        found = [self._name(tag, part) for tag in part.of("name")]
        found += [own for tag in part.of("bound") for own in self._bound(tag, part)]
        found += [
            own for tag in part.of("state", "standing") for own in self._state(tag, part, found)
        ]
        columns = list(dict.fromkeys(tag.text for tag in part.of("column")))
        for name in columns:
            if not any(f"{own.column} ".startswith(f"{name} ") for own in found):
                found += self._bare(name, part)
        for name in filter(None, (*columns, *(own.column for own in found))):
            part.drop(*self._lexicon.explained(name, part.of("word")))
        self._skip(part.of("word"))
        return list(dict.fromkeys(found))

    def _demote(self, part: QuestionPart) -> None:
        """In "can the tenant poach employees?" neither noun is a column, though both could be."""
        lexicon, columns, conditions = self._lexicon, part.of("column"), part.of(*CONDITIONS)
        listed = [own.text for own in columns if own.text in self._columns]
        clauses = [name for name in listed if lexicon.is_yes_no(name)]
        loose = [
            w for w in part.of("word") if not any(lexicon.explains(c.text, w.text) for c in columns)
        ]
        is_predicate = loose and self._message.quote(*loose).islower() and not self._is_of_named
        for tag in columns:
            said, is_other = self._message.quote(tag), tag.text not in self._columns
            if conditions:
                is_noun = is_other and len(conditions) <= len(listed)
            else:
                is_noun = is_predicate or (is_other and bool(clauses or loose))
                is_noun = is_noun or any(lexicon.explains(name, said) for name in clauses)
            if is_noun and tag.text not in clauses and not part.is_asked_for:
                part.swap(tag, replace(tag, kind="word", text=said, columns=(tag.text,)))

    def _bound(self, tag: Tag, part: QuestionPart) -> list[Criterion]:
        assert tag.value
        if tag.columns:
            return [Criterion("bound", tag.columns[0], tag.text, other="".join(tag.columns[1:]))]
        if not (column := self._bounded(tag, tag.value, part)):
            self._skip([tag])
            return []
        lacks_unit = not tag.value.unit and Kind.DURATION in self._lexicon.kinds(column)
        unit = self._lexicon.unit(column) if lacks_unit and tag.text[-1].isdigit() else None
        return [Criterion("bound", column, f"{tag.text} {unit}s" if unit else tag.text)]

    def _bounded(self, tag: Tag, value: Value, part: QuestionPart) -> str:
        """The nearest column that takes such a value."""
        lexicon, kind = self._lexicon, Kind.DATE if value.unit == YEAR_UNIT else value.kind
        named = sorted(part.of("column"), key=lambda own: abs(own.span[0] - tag.span[0]))
        typed = lexicon.of_kind(kind) if value.unit else [*filter(lexicon.is_figure, self._columns)]
        if fitting := next((own for own in named if lexicon.takes(own.text, value)), None):
            part.drop(*lexicon.explained(fitting.text, part.of("word")))
            if fitting.text in self._columns or not (loose := part.of("word")):
                return fitting.text
            part.drop(fitting, *loose)  # "Pet deposit" is read as that, and not as the deposit.
            return " ".join(
                map(self._message.quote, sorted([fitting, *loose], key=lambda t: t.span))
            )
        clause = next((own.text for own in named if lexicon.is_yes_no(own.text)), None)
        if clause and kind is not Kind.DATE:
            return lexicon.figure_of(clause, kind)
        if loose := part.of("word"):
            part.drop(*loose)
            return lexicon.named_by([word.text for word in loose], typed, kind)
        near = (own for own in self._neighbours(part) if lexicon.takes(own, value))
        fallbacks = typed if value.unit or len(typed) == 1 else []
        likely = [*(own for own in near if kind is not Kind.DATE or own in typed), *fallbacks]
        return next(iter(likely), "Term" * (kind is Kind.DURATION))

    def _name(self, tag: Tag, part: QuestionPart) -> Criterion:
        lexicon = self._lexicon

        def fits(name: str) -> bool:
            is_place = name not in self._columns and Kind.PLACE in lexicon.kinds(name)
            return name in tag.columns or (is_place and lexicon.is_place(tag.text))

        column = next((own.text for own in part.of("column") if fits(own.text)), None)
        others = [own for own in part.of("word", "column") if own.text not in self._columns]
        if not column and others:  # "Arbitration in Ohio" is not about the governing law.
            column = lexicon.nearest([*map(self._message.quote, others)], tag.columns, True)
        elif not column:
            column = next(iter([*filter(fits, self._neighbours(part)), *tag.columns]), None)
        return Criterion("name", column, tag.text) if column else self._read(part)

    def _state(self, tag: Tag, part: QuestionPart, found: Sequence[Criterion]) -> list[Criterion]:
        """Only "not stated" can be asked of what the grid has no column for."""
        named = [own.text for own in part.of("column") if all(own.text != c.column for c in found)]
        columns = [name for name in named if name in self._columns or tag.text == "not_stated"]
        if not columns and (loose := part.of("word")):
            near = self._lexicon.nearest([word.text for word in loose], self._columns, False)
            columns = [near] if near else []
            part.drop(*loose if near else ())
        kind: Literal["state", "standing"] = "state" if tag.kind == "state" else "standing"
        state = Criterion(kind, "", tag.text.lstrip("!"), tag.text.startswith("!"))
        return [replace(state, column=name) for name in columns] or [state]

    def _bare(self, name: str, part: QuestionPart) -> list[Criterion]:
        """A column with no condition is there, is to be shown, or has other words as its value."""
        lexicon, last = self._lexicon, self._last
        first = next(iter(part.of("column")), None)
        lead = self._message.text[: first.span[0]] if first else ""
        part.drop(*lexicon.explained(name, part.of("word")))
        loose, is_yes_no = part.of("word"), lexicon.is_yes_no(name)
        is_listed = first and part.is_item and not words(lead[part.start :])
        if last and last.kind in ("state", "standing") and last.column and is_listed:
            is_negated = last.is_negated and "or" not in part.joints
            return [replace(last, column=name, is_negated=is_negated)]  # "On term or law".
        if name not in self._columns and loose:
            return [self._read(part)]
        is_sought = not is_yes_no and (self._is_of_named or _SOUGHT.search(lead))
        if (part.is_asked_for or is_sought) and not part.is_negated:
            self.shown.append(name)
            return []
        if is_yes_no:
            return [self._allowed(name, part)]
        if loose and not (lexicon.is_figure(name) or self._message.quote(*loose).islower()):
            part.drop(*loose)
            return [Criterion("name", name, self._message.quote(*loose))]
        for following in self._parts[self._parts.index(part) + 1 :][:1]:
            values = following.of("bound", "name") * (not following.of("column"))
            fits = (lexicon.takes(name, v.value) if v.value else name in v.columns for v in values)
            if any(fits) and _LINKS.isdisjoint(following.joints):  # "A term that is over a year".
                following.joints += ["not"] * part.is_negated
                return []
        return [Criterion("present", name)]

    def _allowed(self, name: str, part: QuestionPart) -> Criterion:
        """ "Which let us solicit?" asks for those with no non-solicit."""
        asked = _mood(part.text)
        if not (column := self._lexicon.table.columns.get(name)):
            article = "an" if name[0] in "AEIOU" else "a"
            there = Criterion("present", f"Does it have {article} {name.lower()} clause?")
            return self._read(part) if asked else there
        part.drop(*(word for word in part.of("word") if _mood(word.text)))
        own = -1 if re.search(r"\b(?:non|no-)", name, re.I) else _mood(column.asked) or _mood(name)
        if own or not asked:
            return Criterion("present", name, is_negated=asked * own < 0)
        same = self._lexicon.asking(part.question)
        if same and same[0] == name:
            return Criterion("present", name, is_negated=same[1])
        return self._read(part)

    def _unnamed(self, part: QuestionPart) -> list[Criterion]:
        """Words that name no column may still be about one."""
        lexicon, loose = self._lexicon, part.of("word")
        if not part.is_asked_for and (same := lexicon.asking(part.question)):
            return [Criterion("present", same[0], is_negated=same[1])]
        kind = kind_implied(" ".join(words(self._message.text)[:2]))
        among = lexicon.of_kind(kind) if kind else self._columns
        if not (kind or part.is_asked_for or part.question.startswith("Does it have")):
            among = [*filter(lexicon.is_yes_no, among)]
        among = [name for name in among if not any(name in word.columns for word in loose)]
        said = [word.text for word in loose if not _mood(word.text)]
        if said and (name := lexicon.nearest(said, among, bool(kind))):
            part.drop(*loose)
            return self._bare(name, part)
        if part.is_asked_for or (not part.joints and len(self._parts) > 1):
            self._skip(loose)
            return []
        return [self._read(part)]

    def _read(self, part: QuestionPart) -> Criterion:
        """The whole part is put to the documents."""
        part.drop(*part.of("word", "column"))
        return Criterion("present", part.question)

    def _neighbours(self, part: QuestionPart) -> list[str]:
        """The columns that a value without one may share: "over 1 year, or under 3 months"."""
        at = self._parts.index(part)
        before, after = self._parts[:at][::-1], self._parts[at + 1 :]
        near = [*after, *before] if part.of("name") else [*before, *after]  # "Ohio or Texas law".
        return [*(tag.text for own in near for tag in own.of("column")), *self._before]

    def _skip(self, tags: Sequence[Tag]) -> None:
        self.not_applied += [" ".join(map(self._message.quote, tags))] * bool(tags)


def group(kind: Literal["all", "any"], parts: Sequence[Criterion]) -> Criterion:
    flat = dict.fromkeys(own for part in parts for own in part.members(kind))
    return next(iter(flat)) if len(flat) == 1 else Criterion(kind, parts=tuple(flat))


def _mood(text: str) -> int:
    """1 if it permits, -1 if it forbids, and else 0."""
    return -1 if _BANS.search(text) else 1 if _PERMITS.search(text) else 0


def _goes_on(
    last: Tag, tag: Tag, following: Tag | None, message: TaggedQuestion, lexicon: Lexicon
) -> bool:
    """ "Share with advisers" and "assign without consent" are one condition each."""
    if tag.kind == "noun":
        return last.kind == "word" and not following
    said = message.quote(tag).lower()
    if not following or following.kind != "word" or said not in ("with", "without", "that"):
        return False
    has_article = words(message.text[tag.span[1] : following.span[0]])[:1] in (["a"], ["an"])
    is_clause = last.kind == "column" and lexicon.is_yes_no(last.text)
    return last.kind == "word" or (is_clause and not has_article)


def _opens(part: QuestionPart, tag: Tag, following: Tag | None, lexicon: Lexicon) -> bool:
    """As the "not" of "mutual not under Ohio law" does."""
    if tag.kind != "not":
        return tag.kind == "both" and not part.tags
    is_whole = part.of(*CONDITIONS) or any(lexicon.is_yes_no(own.text) for own in part.of("column"))
    return bool(is_whole and following and following.kind in ("name", "column", "bound", "word"))
