"""From a question about many documents to a query: which rows, and what is to be done with them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import cast

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import found_value
from abreast.engine.operations.query import CellTable, Criterion, Query, Result, combined
from abreast.engine.planning.queries.criteria import (
    CONDITIONS,
    NEGATIONS,
    Criteria,
    QuestionPart,
    group,
    parts_of,
)
from abreast.engine.planning.queries.lexicon import Lexicon, Tag, kind_implied
from abreast.engine.planning.queries.tags import tagged
from abreast.platform.models.inference import Embedder
from abreast.text.english import NUMBERS, ORDINALS
from abreast.text.values.value import Kind
from abreast.text.words import words

EVERY_RANK = (1, 10**6)

_SELECTS = re.compile(
    r"\b(?:which|how many|any|all|every\w*|list|show|find|count|ones|those|where|only)\b", re.I
)
_COUNTS = re.compile(r"\b(?:how many|count|list)\b", re.I)
_GOES_ON = re.compile(
    r"(?:(?:ok|okay|so|now),? )?(?:and|but|also|only|just|drop|remove|exclude"
    r"|(?:what|how) about)\b",
    re.I,
)
_ELLIPSIS = re.compile(
    r"(?:and |but )?(?:which|how many|(?:the ones|those) (?:that|which))(?: ones)?(?: do| are)?"
    r"( not)?\W*",
    re.I,
)
_OF_COLUMNS = re.compile(r"\b(?:which|what) (?:column|clause|provision|point)s?\b", re.I)
_LINKED = re.compile(r"\b(?:and|but|or|nor)\b", re.I)


def query_in(
    message: str, table: CellTable, previous: Query | None, embedder: Embedder
) -> Query | None:
    """None unless the message asks something of the grid's cells."""
    query = _Parser(message, Lexicon(table, embedder), previous).query()
    return query if query and (query.uses_grid or query.follows) else None


def several_conditions(message: str, glossary: Glossary) -> Query | None:
    """They are put to the documents as to a grid with no columns."""
    if not (_LINKED.search(message) and _SELECTS.match(_GOES_ON.sub("", message, 1).strip())):
        return None
    query = _Parser(message, Lexicon(CellTable(glossary), None), None).query()
    leaves = query.where.leaves if query else []
    return query if len(leaves) > 1 and all(own.column for own in leaves) else None


class _Parser:
    def __init__(self, message: str, lexicon: Lexicon, previous: Query | None) -> None:
        self._lexicon, self._previous = lexicon, previous
        self._message = tagged(message, lexicon, date.today())
        self._text = self._message.text
        self._parts = parts_of(self._message, lexicon)
        self._columns = list(lexicon.table.columns)
        self._query = Query()

    def query(self) -> Query | None:
        """None if the message is of another sort, such as "why…?"."""
        if self._message.has("other"):
            return None
        for take in (self._take_reference, self._take_documents, self._take_result):
            for part in self._parts:
                take(part)
        self._take_group()
        own, goes_on = self._query, self._previous and _GOES_ON.match(self._text)
        before = self._previous.columns if self._previous and goes_on else ()
        criteria = Criteria(self._message, self._parts, self._lexicon, before, bool(own.named))
        skipped = (*own.not_applied, *criteria.not_applied)
        own = replace(own, where=criteria.where, shown=(*criteria.shown,), not_applied=skipped)
        query = self._followed(own)
        unlisted = tuple(name for name in query.columns if name not in self._columns)
        query = replace(query, unlisted=unlisted)
        return query if self._is_query(own, query) else None

    def _is_query(self, own: Query, query: Query) -> bool:
        """`own` is what this message says, without the answer that it follows."""
        if own.not_applied and not own.where.leaves:
            return False
        if not (own.columns or own.where.leaves or own.result != "rows"):
            points = own.named or own.excluded or self._message.has("back")
            goes_back = query.follows and (points or _ELLIPSIS.fullmatch(self._text))
            return bool(goes_back or _COUNTS.search(self._text))
        if own.result != "rows" or own.group or _SELECTS.search(self._text):
            return True
        is_bounded = self._message.has("bound", "state", "standing") and not own.named
        is_read = own.not_applied or (query.unlisted and not _GOES_ON.match(self._text))
        return is_bounded or not is_read

    def _take_reference(self, part: QuestionPart) -> None:
        """ "Longer than Elm's", "above average" and "less than the rent" become bounds."""
        for tag in part.of("than"):
            later = [own for own in part.of("document", "result", "column") if own.span > tag.span]
            other = next((own for own in later if own.kind != "column"), next(iter(later), None))
            part.drop(*filter(None, [other]))
            if other and (condition := self._referred(part, tag, other)):
                part.swap(tag, replace(condition, span=tag.span))
            else:
                self._skip(*sorted([*part.tags, other or tag], key=lambda own: own.span))
                part.drop(*part.tags)

    def _referred(self, part: QuestionPart, tag: Tag, other: Tag) -> Tag | None:
        lexicon, kind = self._lexicon, kind_implied(self._message.quote(tag))
        is_same, loose = tag.text == "exactly", part.of("word")
        names = [own.text for own in part.of("column") if is_same or lexicon.is_figure(own.text)]
        implied = lexicon.of_kind(kind) if kind else []
        if not names and loose:
            among = implied or [*filter(lexicon.is_figure, self._columns)]
            implied = [*filter(None, [lexicon.nearest([w.text for w in loose], among, True)])]
        name = next(iter(names or implied), "")
        if name not in self._columns:
            return None
        found = [cell for cell in lexicon.table.column(name) if cell.status == "found"]
        cells = [cell for cell in found if other.documents in ((), (cell.document_id,))]
        value = next(filter(None, map(found_value, cells)), None)
        if other.kind == "column":
            is_figure = value and other.text in self._columns and not is_same
            return Tag("bound", tag.text, (name, other.text), value=value) if is_figure else None
        if is_same and other.documents and cells and not (value or lexicon.is_yes_no(name)):
            return Tag("name", cells[0].text, (name,))
        limit = combined([*filter(found_value, cells)], other.text) if value else None
        return Tag("bound", f"{tag.text} {limit}", (name,), value=value) if limit else None

    def _take_documents(self, part: QuestionPart) -> None:
        """A name that a column of the part holds is its value: "with Acme as a party"."""
        before = self._parts[max(self._parts.index(part) - 1, 0)]
        for tag in part.of("document"):
            if not part.is_asked_for and any(own.text in tag.columns for own in part.of("column")):
                part.swap(tag, replace(tag, kind="name"))
                continue
            at, query = part.tags.index(tag), self._query
            negation = [own for own in part.tags[:at][-1:] if own.kind == "not"]
            is_listed = part.is_item and query.excluded and not before.tags
            if negation or (not at and (is_listed or NEGATIONS.intersection(part.joints))):
                self._query = replace(query, excluded=(*query.excluded, *tag.documents))
                part.joints = [own for own in part.joints if negation or own not in NEGATIONS]
            else:
                self._query = replace(query, named=(*query.named, *tag.documents))
            part.drop(tag, *negation)

    def _take_result(self, part: QuestionPart) -> None:
        for tag in [*part.of("result"), *part.of("sort")]:
            part.drop(tag)
            result, said = cast(Result, tag.text or "highest"), words(self._message.quote(tag))
            query, following = self._query, [c for c in part.tags if c.span > tag.span][:1]
            is_of_figure = any(
                self._lexicon.is_figure(c.text) for c in following if c.kind == "column"
            )
            if said[-1] in ("best", "worst") and is_of_figure:
                # Which end is the good one is the reader's to say.
                result, tag = "highest", replace(tag, kind="sort")
            if result == "worst" and _OF_COLUMNS.search(self._text):
                part.tags.append(replace(tag, kind="standing", text="deviates"))
            elif said == ["most"] and part.of("standing", "state"):
                continue  # The answer counts the cells of each column.
            elif query.result == "rows":
                measure = "" if result in ("worst", "best") else self._measure(part, tag)
                if measure or result in ("worst", "best"):
                    self._query = replace(query, result=result, measure=measure, ranks=_ranks(said))
                elif graded := [own for own in part.of("column") if self._has_choices(own.text)]:
                    self._query = replace(query, group=graded[0].text)  # Choices have no order.
                    part.drop(*graded)
                elif result != "total":  # "How many in total?"
                    self._skip(tag)
            elif query.ranks == EVERY_RANK and re.search(f"{said[0]} (?:first|to)\\b", self._text):
                self._query = replace(query, result=result)
            elif result not in (query.result, "total") and not self._message.has("sort"):
                self._skip(tag)
            if tag.kind == "sort":
                self._query = replace(self._query, ranks=EVERY_RANK)

    def _has_choices(self, name: str) -> bool:
        return name in self._columns and bool(self._lexicon.table.columns[name].choices)

    def _measure(self, part: QuestionPart, tag: Tag) -> str:
        """The column after the word, else the one before it, else the one that it implies."""
        lexicon, kind = self._lexicon, kind_implied(self._message.quote(tag))
        later = (
            own for own in self._parts[self._parts.index(part) + 1 :] if not own.of(*CONDITIONS)
        )
        for own in (part, *later):
            for column in sorted(own.of("column"), key=lambda column: column.span < tag.span):
                name = column.text
                if lexicon.is_figure(name) or name not in self._columns:
                    bounds = (b.value for b in own.of("bound") if b.value and b.span > column.span)
                    own.drop(*[column] * (not any(lexicon.takes(name, b) for b in bounds)))
                    own.drop(*lexicon.explained(name, own.of("word")))
                    return lexicon.figure_of(name, kind)
        if clause := next((c for c in part.of("column") if lexicon.is_yes_no(c.text)), None):
            part.drop(clause)
            return lexicon.figure_of(clause.text, kind or Kind.AMOUNT)
        figures = lexicon.of_kind(kind) if kind else [*filter(lexicon.is_figure, self._columns)]
        if loose := part.of("word"):
            part.drop(*loose)
            return lexicon.named_by([word.text for word in loose], figures, kind)
        if _COUNTS.search(self._text) and tag.text == "total":
            return ""
        before = [own for own in self._previous.columns if own in figures] if self._previous else []
        return next(iter(before or (figures if kind or len(figures) == 1 else ())), "")

    def _take_group(self) -> None:
        """ "Per" and "by" take the next word, but not in "governed by the law of Ohio"."""
        found = [(tag, part) for part in self._parts for tag in part.of("group")]
        for tag, part in sorted(found, key=lambda pair: pair[0].text):
            part.drop(tag)
            later = [own for own in self._message.tags if own.span > tag.span]
            has_value = any(own in later for own in part.of("name", "bound"))
            near = later[: not has_value] if tag.text == "by" else [*later, *part.tags]
            free = [column for own in self._parts for column in own.of("column")]
            if not self._query.group and (column := next((c for c in near if c in free), None)):
                self._query = replace(self._query, group=column.text)
                for own in self._parts:
                    own.drop(column)

    def _followed(self, query: Query) -> Query:
        """ "Of those" narrows the last answer. "And under…?" replaces a condition."""
        previous, back, ellipsis = self._previous, self._back(), _ELLIPSIS.fullmatch(self._text)
        if not previous or not (back or ellipsis or _GOES_ON.match(self._text)):
            return query
        kept = list(previous.where.members("all"))
        if ellipsis and ellipsis[1] and previous.follows and kept:
            kept[-1] = kept[-1].negated()  # What the last question narrowed down stays.
        elif back == "rest" or (ellipsis and ellipsis[1]):
            kept = [previous.where.negated()] if kept else []
        elif not back:
            new = {(own.column, own.kind) for own in query.where.leaves}
            kept = [own for own in kept if not {(o.column, o.kind) for o in own.leaves} <= new]
        if not (back or query.shown or query.group or query.result != "rows"):
            query = self._like(previous, query)
        excluded = (*previous.excluded, *query.excluded)
        return replace(
            query,
            where=group("all", [*kept, query.where]),
            named=query.named or previous.named,
            excluded=tuple(id for id in excluded if id not in query.named),
            follows=True,
        )

    def _like(self, previous: Query, query: Query) -> Query:
        """What was done with the rows is done again. "And the rent?" does it to another column."""
        where = query.where
        query = replace(query, result=previous.result, ranks=previous.ranks, group=previous.group)
        if where == Criterion("present", where.column) and not self._lexicon.is_yes_no(
            where.column
        ):
            if previous.measure:
                return replace(query, where=Criterion(), measure=where.column)
            if previous.shown:
                return replace(query, where=Criterion(), shown=(where.column,))
        return replace(query, measure=previous.measure, shown=previous.shown)

    def _back(self) -> str:
        """In "the mutual ones and their term", "their" points no further than the message."""
        is_said = False
        for tag in self._message.tags:
            is_own = is_said and self._message.quote(tag).lower() in ("they", "their")
            if tag.kind == "back" and not is_own:
                return tag.text
            is_said |= tag.kind in (*CONDITIONS, "column", "document", "word")
        return ""

    def _skip(self, *tags: Tag) -> None:
        skipped = (*self._query.not_applied, self._message.quote(*tags))
        self._query = replace(self._query, not_applied=skipped)


def _ranks(said: Sequence[str]) -> tuple[int, int]:
    """Of "top 3" and "second longest"."""
    for word in said:
        if count := int(word) if word.isdecimal() else NUMBERS.get(word):
            return 1, count
        if word in ORDINALS and len(said) > 1:
            return ORDINALS[word], ORDINALS[word]
    return 1, 1
