"""What a table's columns, values and documents can be called."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from abreast.engine.glossary.aspect import Aspect
from abreast.engine.magnitudes import found_value
from abreast.engine.operations.detectors import choose_detector
from abreast.engine.operations.query import CellTable
from abreast.engine.operations.standards import ENDLESS, LONGEST_NAME
from abreast.engine.operations.typed_cells import KINDS
from abreast.engine.operations.yes_no import is_yes_no
from abreast.errors import UnavailableError
from abreast.platform.models.inference import Embedder
from abreast.platform.work import fall_back
from abreast.text.grammar import STOP_WORDS
from abreast.text.tokens import Span
from abreast.text.values.value import YEAR_UNIT, Kind, Value
from abreast.text.words import singular, stem, terms, words

LONGEST_PHRASE = 8
"""In words."""
ALIKE = 0.6
ALIKE_OF_ONE_KIND = 0.3
"""The cosines from which words are taken for a column: any, and one that has the kind of the value
that they come with. Not fitted: below them the words are read from the documents instead."""

_GENERIC = frozenset(terms("a clause provision agreement contract document period date amount"))
_IMPLIED = {
    Kind.DURATION: re.compile(r"\b(?:long|short)", re.I),
    Kind.DATE: re.compile(
        r"\b(?:late|before|after|new|recent|earl|old|soon|first|next|when)", re.I
    ),
    Kind.AMOUNT: re.compile(r"\b(?:cheap|pric|expensive|total|sum|how much)", re.I),
}
_NO_MODEL = "A model failed, so columns were matched by their words alone."


@dataclass(frozen=True)
class Tag:
    kind: str
    text: str
    """What it stands for: a column's name, a bound, a value."""
    columns: tuple[str, ...] = ()
    """Those that may hold a name. Of a bound, its own column and one that it is set against."""
    documents: tuple[str, ...] = ()
    span: Span = (0, 0)
    value: Value | None = None
    is_exact: bool = False
    """It is a whole name, and so goes before a keyword of the same length."""


class Lexicon:
    def __init__(self, table: CellTable, embedder: Embedder | None) -> None:
        self.table = table
        self.glossary = table.glossary
        self._embedder = embedder
        self._known: dict[str, set[str]] = {}
        self._aspects = {name: list(self._senses(name)) for name in table.columns}
        self._kinds = {name: self._kinds_of(name) for name in table.columns}
        self._names = {_key(name): name for name in reversed(list(table.columns))}
        self._choices = _indexed(
            (c, name) for name, own in table.columns.items() for c in own.choices
        )
        self._values = _indexed(
            (run, name)
            for name in table.columns
            if not (self.is_yes_no(name) or self.is_figure(name))
            for text in {cell.text for cell in table.column(name) if cell.status == "found"}
            for run in _runs(text)
        )
        self._documents = _indexed(
            (run, id) for id, own in table.names.items() for run in _runs(own)
        )

    @cached_property
    def words(self) -> list[str]:
        """Those that a slip may be mended to, the table's own first."""
        texts = [f"{own.name} {own.asked}" for own in self.table.columns.values()]
        texts += [
            label
            for own in self._aspects.values()
            for a in own
            for label in (*a.labels, a.question)
        ]
        texts += [
            text
            for own in (self._choices, self._values, self._documents)
            for text, _ in own.values()
        ]
        return list(dict.fromkeys(words(" ".join([*texts, *self._places.values()]))))

    def tag(self, phrase: str, is_idle: bool) -> Tag | None:
        """`is_idle` words, such as "state", count only as a column's or a choice's whole name."""
        if name := self._names.get(_key(phrase)):
            return Tag("column", name, is_exact=True)
        key = _name_key(phrase)
        if key in self._choices:
            return Tag("name", *self._choices[key], is_exact=not is_idle) if key != "yes" else None
        if is_idle or words(phrase)[0] in (*STOP_WORDS, "a") or re.search("[,;]", phrase):
            is_code = phrase.isupper() and phrase not in ("OR", "IN", "OK", "ME", "HI")
            return self._place(phrase) if is_code else None
        if column := self._column(phrase):
            return Tag("column", column)
        if ENDLESS.fullmatch(phrase):
            kind = Kind.AMOUNT if phrase.lower().startswith("un") else Kind.DURATION
            return Tag("name", phrase.lower(), tuple(self.of_kind(kind)))
        text, columns = self._values.get(key, (phrase, ()))
        ids = self._documents.get(key, ("", ()))[1]
        is_document = ids and (len(ids) < len(self.table.names) or len(ids) == 1)
        if place := self._place(phrase):
            return place
        if is_document and not (len(key) < 2 or phrase.isdigit()):
            return Tag("document", text, columns, ids)
        if columns and not phrase.isdigit():
            return Tag("name", text, columns)
        is_known = self.glossary.knows(phrase) and not self.glossary.members(phrase)
        return Tag("column", self.glossary.aspect(phrase).title) if is_known else None

    def kinds(self, column: str) -> tuple[Kind, ...]:
        return self._kinds[column] if column in self._kinds else self.glossary.aspect(column).kinds

    def is_yes_no(self, column: str) -> bool:
        """Or a clause, which is there or not."""
        return self.kinds(column) == (Kind.CLAUSE,)

    def is_figure(self, column: str) -> bool:
        return any(kind in self.kinds(column) for own in KINDS.values() for kind in own)

    def holds_several(self, column: str) -> bool:
        own = self.table.columns.get(column)
        return (own and own.type == "choices") or self.glossary.aspect(column).several

    def takes(self, column: str, value: Value) -> bool:
        kinds = self.kinds(column)
        if not kinds:
            return column not in self._kinds or not self._is_text(column)
        if value.unit == YEAR_UNIT:
            return self.is_figure(column) and kinds != (Kind.DURATION,)
        return value.kind in kinds or (not value.unit and self.is_figure(column))

    def is_place(self, name: str) -> bool:
        return name in self._places.values()

    def figure_of(self, column: str, kind: Kind | None) -> str:
        """A clause is there or not. How long or how much it is, is another column."""
        if not (kind and self.is_yes_no(column)):
            return column
        return f"{column} {'period' if kind is Kind.DURATION else 'amount'}"

    def named_by(self, said: Sequence[str], among: Sequence[str], kind: Kind | None) -> str:
        """One of those columns, or else what to read from the documents."""
        if name := self.nearest(said, among, True):
            return name
        if kind is Kind.DURATION and all(self.explains("Term", word) for word in said):
            return "Term"
        phrase = " ".join([*said, *["date"] * (kind is Kind.DATE)])
        return phrase[:1].upper() + phrase[1:]

    def explained(self, column: str, tags: Sequence[Tag]) -> list[Tag]:
        return [tag for tag in tags if self.explains(column, tag.text)]

    def of_kind(self, kind: Kind) -> list[str]:
        """The term of a contract goes before its other durations."""
        own = [name for name, kinds in self._kinds.items() if kind in kinds]
        return sorted(own, key=lambda name: all(a.title != "Term" for a in self._aspects[name]))

    def unit(self, column: str) -> str | None:
        """The one that most of its cells have."""
        units = Counter(cell.unit for cell in self.table.column(column) if cell.unit)
        return max(units, key=units.__getitem__, default=None)

    def explains(self, column: str, word: str) -> bool:
        """Whether the word only says again what the column is about."""
        formal = (own for _, said in self.glossary.everyday_in(word) for own in said)
        if column not in self._known:
            self._known[column] = self._vocabulary(column) | _GENERIC
        known = self._known[column]
        return any(known.issuperset(terms(own)) for own in (word, *formal))

    def nearest(self, said: Sequence[str], among: Sequence[str], is_typed: bool) -> str | None:
        """The column that some words are about. `is_typed` if a value has narrowed the choice."""
        asked = set(terms(" ".join(said))) - _GENERIC
        fitting = [name for name in among if all(self.explains(name, word) for word in said)]
        if fitting and (asked or is_typed):
            return max(fitting, key=lambda name: len(asked.intersection(terms(name))))
        if not (among and self._embedder):
            return None
        phrase = " ".join(said)
        # The glossary's other aspects compete, or "expire" would do for any date.
        own = {aspect.title for name in among for aspect in self._aspects[name]}
        rivals = [
            a.title
            for a in self.glossary.aspects()
            if a.title not in own and asked and asked <= set(terms(a.title))
        ]
        texts = [*among, *(self.table.columns[name].asked for name in among), *rivals]
        try:
            vectors = self._embedder.embed([phrase, *texts])
        except UnavailableError as error:
            fall_back(_NO_MODEL, error)
            return None
        scores = vectors[1:] @ vectors[0]
        best = int(scores.argmax())
        is_near = scores[best] >= (ALIKE_OF_ONE_KIND if is_typed else ALIKE)
        return among[best % len(among)] if is_near and best < 2 * len(among) else None

    def asking(self, question: str) -> tuple[str, bool] | None:
        """The yes/no column that asks the same, and whether it does so the other way round."""
        columns = [own for own in self.table.columns.values() if self.is_yes_no(own.name)]
        try:
            if not (
                self._embedder and columns and (choice := choose_detector(question, self._embedder))
            ):
                return None
            for column in columns:
                text = column.asked if is_yes_no(column.asked) else f"Is there a {column.asked}?"
                if (
                    own := choose_detector(text, self._embedder)
                ) and own.detector == choice.detector:
                    return column.name, own.is_negated != choice.is_negated
        except UnavailableError as error:
            fall_back(_NO_MODEL, error)
        return None

    def _column(self, phrase: str) -> str | None:
        """By the glossary's other names for it, or by a part of its own."""
        asked = set(terms(phrase))
        title = self.glossary.aspect(phrase).title if self.glossary.knows(phrase) else None
        same = (n for n, own in self._aspects.items() if any(a.title == title for a in own))
        is_run = len(asked) == len(words(phrase)) and asked - _GENERIC - {"non", "no", "not"}
        holding = [name for name in self._aspects if is_run and asked <= set(terms(name))]
        return next(same, None) or (min(holding, key=len) if holding else None)

    def _place(self, phrase: str) -> Tag | None:
        if not (place := self._places.get(_key(phrase))):
            return None
        holding = (self._values.get(_name_key(own), ("", ()))[1] for own in place.split(" / "))
        columns = [*(name for own in holding for name in own), *self.of_kind(Kind.PLACE)]
        in_order = tuple(name for name in self.table.columns if name in columns)
        return Tag("name", place, in_order, is_exact=True)

    @cached_property
    def _places(self) -> dict[str, str]:
        return {_key(name): own for name, own in self.glossary.places.items()}

    def _senses(self, name: str) -> Iterator[Aspect]:
        for text in dict.fromkeys((name, self.table.columns[name].asked)):
            own = set(terms(text)) - _GENERIC
            named = (
                a for a in self.glossary.aspects_in(text) if own <= set(terms(" ".join(a.labels)))
            )
            aspect = self.glossary.aspect(text)
            yield from [aspect] if aspect.is_listed else named

    def _kinds_of(self, name: str) -> tuple[Kind, ...]:
        column, cells = self.table.columns[name], self.table.column(name)
        is_asked = column.type is None and (is_yes_no(column.asked) or any(c.answer for c in cells))
        if column.type in ("yes_no", "clause") or is_asked:
            return (Kind.CLAUSE,)
        values = [value for cell in cells if (value := found_value(cell))]
        seen = Counter(Kind.DATE if own.unit == YEAR_UNIT else own.kind for own in values)
        if seen and column.type in (None, "number", "formula"):
            return tuple(kind for kind, _ in seen.most_common())
        listed = next((own.kinds for own in self._aspects[name]), ())
        return KINDS.get(column.type or "") or (
            listed if not column.choices or Kind.PLACE in listed else ()
        )

    def _is_text(self, name: str) -> bool:
        return any(
            cell.status == "found" and cell.value is None for cell in self.table.column(name)
        )

    def _vocabulary(self, name: str) -> set[str]:
        column = self.table.columns.get(name)
        aspects = self._aspects.get(name) or [self.glossary.aspect(name)]
        texts = [name, column.asked if column else ""]
        texts += [text for own in aspects for text in (*own.labels, own.question)]
        texts += ["run last long lasting length duration"] * (Kind.DURATION in self.kinds(name))
        texts += ["cost pay charge worth price spend"] * (Kind.AMOUNT in self.kinds(name))
        cells = self.table.column(name) if self.is_yes_no(name) else []
        clauses = (
            own.citation.quote if own.citation else own.text
            for own in cells
            if own.status == "found" and own.answer != "no"
        )
        said = [set(terms(own)) for own in clauses]  # What all its clauses say tells none apart.
        return set(terms(" ".join(texts))).union(set.intersection(*said) if said[1:] else ())


def kind_implied(text: str) -> Kind | None:
    """By a word such as "longest" or "when"."""
    return next((kind for kind, own in _IMPLIED.items() if own.search(text)), None)


def _key(phrase: str) -> str:
    """The same for "non-solicit", "non solicitation" and "nonsolicit"."""
    return "".join(map(stem, words(phrase)))


def _name_key(phrase: str) -> str:
    """Stems would take "parking" for Park."""
    return "".join(map(singular, words(phrase)))


def _runs(text: str) -> Iterator[str]:
    """Every run of words of a name. A longer text is a clause."""
    spans = [found.span() for found in re.finditer(r"[^\W_]+", text)]
    for at, (start, _) in enumerate(spans if len(spans) <= LONGEST_NAME else ()):
        yield from (text[start:end] for _, end in spans[at : at + LONGEST_PHRASE])


def _indexed(pairs: Iterator[tuple[str, str]]) -> dict[str, tuple[str, tuple[str, ...]]]:
    """For the key of each text, how it was first written and who has it."""
    texts: dict[str, str] = {}
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for text, holder in pairs:
        texts.setdefault(key := _name_key(text), text)
        holders[key][holder] = None
    return {key: (text, tuple(holders[key])) for key, text in texts.items()}
