"""Marks: the words of a document that could fill a cell, each with what stands around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from math import hypot, log
from typing import Literal

from abreast.documents.facts.clauses import Clause, abridged, cite
from abreast.documents.facts.fact import Fact, Place, Relation
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.engine.reading.verdict import SHOWN_WORDS, cell_of
from abreast.engine.teaching.selection import Part, places_in, words_at
from abreast.text.grammar import STOP_WORDS
from abreast.text.tokens import tokenizer
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT, Kind
from abreast.text.words import alphanumeric, stem, terms, words

LONGEST_NAME = 12
"""In words. More are a clause."""
SPARE_WORDS = 3
"""With up to this many others, "45 days from written notice" is still a duration."""
NEIGHBOURS = 10
FADING = 0.75
"""What a word before or after a mark counts for, against the one nearer to it."""

Bag = dict[str, float]
"""Weighted tokens, scaled to a length of one."""
Family = Literal["figure", "date", "words", "clause"]

_TOKEN = tokenizer(number=r"\d(?:[\d,./]*\d)?", mark=r"[^\w\s]|\n")
_SIDES = {
    "beside": (Relation.BEFORE, Relation.LEFT, Relation.ROW),
    "over": (Relation.ABOVE, Relation.COLUMN, Relation.BLOCK, Relation.HEADING),
    "behind": (Relation.AFTER, Relation.DEFINED, Relation.RIGHT, Relation.BELOW),
}


@dataclass(eq=False)
class Mark:
    marks: "Marks"
    read: Candidate
    end: int = 0
    """-1 or 1 if it is only the lower or the upper end of a printed range."""

    @property
    def fact(self) -> Fact:
        return self.read.fact

    @property
    def key(self) -> str:
        """By which `Marks.named` finds it again."""
        return ",".join([str(self.end), *(f"{at}:{a}:{b}" for at, a, b in self.fact.places)])

    @cached_property
    def family(self) -> Family:
        if value := self.read.value:
            return "date" if value.kind is Kind.DATE else "figure"
        return "clause" if self.read.clause else "words"

    @cached_property
    def cell(self) -> Cell:
        document, fact = self.marks.document, self.fact
        if not self.read.clause:
            return replace(cell_of(self.marks.pool, self.read), status="found")
        citation, *rest = cite(document.id, document.passages, fact.places)
        text = abridged(fact.text, SHOWN_WORDS)
        return Cell(document.id, "found", text, citation=citation, continued=tuple(rest))

    def selection(self, places: Sequence[Place]) -> Cell:
        """Its cell, citing just what a person selected."""
        citation, *rest = cite(self.marks.document.id, self.marks.document.passages, places)
        return replace(self.cell, origin="edited", citation=citation, continued=tuple(rest), why=())

    def says(self, cell: Cell) -> bool:
        """The same value or name. A clause says what a cell does that quotes a part of it."""
        if cell.status == "not_stated" or cell.text == COULD_NOT_TELL:
            return False
        if self.read.clause:
            own, quote = (
                alphanumeric(self.fact.text),
                alphanumeric(cell.citation.quote if cell.citation else ""),
            )
            return bool(quote) and (quote[:60] in own or own[:60] in quote)
        if (value := self.read.value) and cell.value is not None:
            return (value.magnitude, value.range) == (cell.value, cell.range)
        return alphanumeric(cell.text) in (
            alphanumeric(self.read.text),
            alphanumeric(self.fact.text),
        )

    @cached_property
    def before(self) -> list[str]:
        """The nearest token first."""
        at, start, _ = self.fact.places[0]
        passages = self.marks.document.passages
        text = f"{passages[at - 1].text[-120:] if at else ''}\n{passages[at].text[:start]}"
        return _tokens(text[-120:])[::-1][:NEIGHBOURS]

    @cached_property
    def after(self) -> list[str]:
        at, _, end = self.fact.places[-1]
        passages = self.marks.document.passages
        following = passages[at + 1].text[:120] if at + 1 < len(passages) else ""
        return _tokens(f"{passages[at].text[end:]}\n{following}"[:120])[:NEIGHBOURS]

    @cached_property
    def bags(self) -> dict[str, Bag]:
        fact, around, bag = self.fact, self.fact.around, self.marks.bag
        labels = {
            side: [
                (own.text, (1 + own.marked) / (1 + own.taken) / (1 + own.distance / 4))
                for own in fact.labels
                if own.relation in relations
            ]
            for side, relations in _SIDES.items()
        }
        labels["label"] = [own for side in labels.values() for own in side]
        labels["over"].append((around.header, 1))
        line = fact.passage.text[slice(*around.line[1:])] if around.line else around.row
        shape = f"^{_shape(fact.text[:60])}$"
        return {
            **{side: _bag(_weighed(own)) for side, own in labels.items()},
            "before": _bag(_fading(self.before)),
            "after": _bag(_fading(self.after)),
            "near": _bag([*_fading(self.before, 0.9), *_fading(self.after, 0.9)], STOP_WORDS),
            "row": bag(f"{line} {around.section}"),
            "sentence": bag(fact.sentence.text),
            "heading": bag(fact.passage.heading),
            "passage": bag(fact.passage.text),
            "text": bag(fact.text),
            "shape": _bag((shape[at : at + 2], 1) for at in range(len(shape) - 1)),
        }

    @cached_property
    def corner(self) -> tuple[float, float]:
        _, start, end = self.fact.places[0]
        boxes = self.fact.passage.cite("", start, min(end, start + 1)).boxes
        return boxes[0][:2] if boxes else (0, 0)

    @cached_property
    def habits(self) -> dict[str, object]:
        """What is either the same in two marks, or not."""
        fact, value, around = self.fact, self.read.value, self.fact.around
        peers = [
            own.read.value.magnitude
            for own in (self.marks.at(fact.position) if value else ())
            if value and own.read.value and own.read.value.unit == value.unit
            if own.family == self.family
        ]
        alike = [m.start for m in fact.sentence.mentions if m.value.kind is fact.kind]
        return {
            "kind": value.kind if value else fact.kind,
            "unit": value and value.unit,
            "end": (self.end, bool(value and value.range)),
            "sign": value and not isinstance(value.magnitude, date) and value.magnitude < 0,
            "order": (sum(s < fact.span[0] for s in alike), sum(s > fact.span[0] for s in alike)),
            "largest": value and value.magnitude == max(peers, default=None),
            "smallest": value and value.magnitude == min(peers, default=None),
            "column": around.order,
            "prose": fact.in_prose,
            "whole": fact.is_whole,
            "label": around.is_label,
            "bold": around.bold,
            "page": fact.passage.page,
            "opening": fact.position in self.marks.pool.structure.opening,
            "previous": self.before[:1],
            "next": self.after[:1],
            "lead": self.before[:3],
            "trail": self.after[:3],
        }


class Marks:
    """Those of one document, read as answers to one column."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.document = pool.document
        self._values: dict[int, list[Mark]] = {}
        self._clauses: dict[int, list[Mark]] = {}
        self._bags: dict[str, Bag] = {}

    def at(self, position: int) -> list[Mark]:
        """The values, fields and names of a passage."""
        if position not in self._values:
            facts = (*self.pool.facts.values(position), *self.pool.facts.names(position))
            current = (fact for fact in facts if not fact.is_replaced)
            self._values[position] = [mark for fact in current for mark in self._read(fact)]
        return self._values[position]

    def clauses(self, position: int) -> list[Mark]:
        """Those that a passage holds a part of, and its whole sentences."""
        if position not in self._clauses:
            structure = self.pool.structure
            whole = [clause.limited().places for clause in structure.clauses(position)]
            sentences = (s for s in structure.body(position) if s.offset >= 0 and s.text[-1] == ".")
            places = dict.fromkeys([*whole, *((own.place,) for own in sentences)])
            self._clauses[position] = [*map(self.clause, places)]
        return self._clauses[position]

    def clause(self, places: Sequence[Place]) -> Mark:
        passages = self.document.passages
        texts = tuple(words_at(passages, [place]) for place in places)
        clause = Clause(tuple(places), texts, passages[places[0].position], 0)
        return Mark(self, self.pool.read_clause(clause))

    def words(self, places: Sequence[Place], end: int = 0) -> Mark:
        """Just these, whether or not they were found as a fact."""
        for mark in self.at(places[0].position):
            if mark.fact.places == tuple(places) and mark.end == end:
                return mark
        is_short = len(words_at(self.document.passages, places).split()) <= LONGEST_NAME
        fact = self.pool.facts.at(places) if is_short else None
        return Mark(self, self.pool.read(fact)) if fact else self.clause(places)

    def named(self, key: str) -> Mark | None:
        if not re.fullmatch(r"(?:-?1|0)(?:,\d{1,7}:\d{1,7}:\d{1,7})+", key, re.A):
            return None
        end, *spans = key.split(",")
        places, passages = (
            [Place(*map(int, own.split(":"))) for own in spans],
            self.document.passages,
        )
        is_there = (at < len(passages) and passages[at].text[a:b].strip() for at, a, b in places)
        return self.words(places, int(end)) if all(is_there) else None

    def selected(self, places: Sequence[Place], kinds: Sequence[Kind] = ()) -> Mark | None:
        """The one value among these words, else the words. With `kinds`, only a value will do."""
        text = words_at(self.document.passages, places)
        values = [own for own in self._touching(places) if own.read.value]
        if kinds:
            values = [own for own in values if own.read.value and _is_of(own, kinds)]
        if ends := [own for own in values if own.end and self._is_only(own, text)]:
            return ends[0]
        values = [own for own in values if not own.end]
        if len(values) == 2 and values[0].family == values[1].family == "date":
            # One printed word may hold both ends of a period, and cannot be halved on the page.
            end, alone = self.pool.aspect.end, len(text.split()) == 1
            values, text = ([values[end > 0]], "") if end and alone else (values, text)
        if len({own.read.answer for own in values}) == 1:
            mark, unlabelled = values[0], text.rpartition(": ")[2]
            spare = set(words(unlabelled)) - set(words(mark.fact.text))
            is_bare = mark.read.value and mark.read.value.unit in (None, YEAR_UNIT)
            if kinds or len(spare) <= (0 if is_bare else SPARE_WORDS):
                return mark
        return None if kinds else self.words(self._trimmed(places))

    def cited(self, cell: Cell, is_clause: bool = False) -> Mark | None:
        """Where a cell's value stands within its citation, else all the words cited."""
        parts = [Part(own.page, own.boxes) for own in (cell.citation, *cell.continued) if own]
        if not (places := places_in(self.document.passages, parts)):
            return None
        is_long = len(words_at(self.document.passages, places).split()) > SPARE_WORDS
        if is_clause or (cell.answer and is_long):
            return self.clause(places)
        if saying := [own for own in self._touching(places) if own.says(cell)]:
            return max(saying, key=lambda own: own.read.match.fit)
        pattern = re.compile(r"\s+".join(map(re.escape, cell.text.split())), re.I)
        for at, start, end in places if len(cell.text.split()) <= LONGEST_NAME else ():
            if found := pattern.search(self.document.passages[at].text, start, end):
                return self.words([Place(at, *found.span())])
        return self.selected(places)

    def bag(self, text: str) -> Bag:
        """Its terms, the rarer in this document the weightier."""
        if text not in self._bags:
            size, count = len(self.document.passages) + 2, self.document.keywords.count
            worded = (term for term in terms(text) if not term[0].isdigit())
            self._bags[text] = _bag((term, log(size / (1 + count(term)))) for term in worded)
        return self._bags[text]

    def _read(self, fact: Fact) -> Iterator[Mark]:
        yield Mark(self, read := self.pool.read(fact))
        if (value := read.value) and value.range:
            for end, magnitude in zip((-1, 1), value.range, strict=True):
                one = replace(value, magnitude=magnitude, range=None)
                yield Mark(self, replace(read, value=one, text=show(one)), end)

    def _touching(self, places: Sequence[Place]) -> list[Mark]:
        positions = dict.fromkeys(place.position for place in places)
        marks = (mark for position in positions for mark in self.at(position))
        return [mark for mark in marks if any(map(mark.fact.places[0].overlaps, places))]

    def _is_only(self, end: Mark, text: str) -> bool:
        """Whether the text has this end of a range, and not the other."""
        values = [mention.value for mention in find_values(text)]
        printed = end.fact.value and end.fact.value.range
        if len(values) != 1 or values[0].range or not printed:
            return False
        return values[0].magnitude == printed[end.end > 0]

    def _trimmed(self, places: Sequence[Place]) -> list[Place]:
        """Without the comma or bracket that clings to the last word."""
        *others, (at, start, end) = places
        text = self.document.passages[at].text[start:end]
        kept = text.rstrip(",;:") if "(" in text else text.rstrip(",;:)")
        if re.search(r"[a-z]{4}\.$", kept) and len(kept.split()) <= LONGEST_NAME:
            kept = kept[:-1]
        return [*others, Place(at, start, start + len(kept or text))]


def _is_of(mark: Mark, kinds: Sequence[Kind]) -> bool:
    """A table often leaves its currency to be understood."""
    value = mark.read.value
    return bool(value and (value.kind in kinds or (Kind.AMOUNT in kinds and not value.unit)))


def _tokens(text: str) -> list[str]:
    return ["9" if own[0].isdigit() else own.lower() for own in _TOKEN.findall(text)]


def _shape(text: str) -> str:
    for pattern, sign in ((r"[a-z]+", "a"), (r"[A-Z]{2,}", "AA"), (r"[A-Z]", "A"), (r"\d", "9")):
        text = re.sub(pattern, sign, text)
    return text


def _fading(tokens: Sequence[str], rate: float = FADING) -> Iterator[tuple[str, float]]:
    for far, token in enumerate(tokens):
        is_word = token.isalpha()
        is_small = token in STOP_WORDS or not is_word
        yield token if is_small else stem(token), rate**far / (1 + is_small)


def _weighed(texts: Iterable[tuple[str, float]]) -> Iterator[tuple[str, float]]:
    for text, weight in texts:
        own = [term for term in terms(text) if not term[0].isdigit()]
        yield from ((term, weight / len(own) ** 0.5) for term in own)


def _bag(weighted: Iterable[tuple[str, float]], without: frozenset[str] | None = None) -> Bag:
    """`without` also leaves out all that is no word."""
    bag: Bag = {}
    for token, weight in weighted:
        if without is None or (token.isalpha() and token not in without):
            bag[token] = max(weight, bag.get(token, 0))
    length = hypot(*bag.values()) or 1
    return {token: weight / length for token, weight in bag.items()}
