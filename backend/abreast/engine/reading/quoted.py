"""A language model's answer, found on the page and read there by code.

The model only points. So nothing but a document's own words can reach a cell, and scale, unit and
period stay code's work.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from abreast.documents.facts.clauses import Clause
from abreast.documents.facts.fact import Fact, Place
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.verdict import cell_of, clause_cell
from abreast.text.tokens import tokenizer
from abreast.text.values.display import show
from abreast.text.values.value import FIGURE_KINDS, Kind

LONGEST_VALUE = 25
"""In words. A longer answer points at a clause."""
LONGEST_QUOTE = 2000
"""In characters."""

_PIECE = tokenizer(number=r"\d+")


def places_of(pool: Pool, shown: Sequence[int], quote: str, answer: str) -> list[Place]:
    """Where the quote stands on the pages that were shown, narrowed to the answer inside it."""
    passages, whole, part = pool.document.passages, _pattern(quote), _pattern(answer)
    if not (whole and part):
        return []
    pages = {passages[at].page for at in shown}
    others = (at for at, passage in enumerate(passages) if passage.page in pages)
    places = []
    for at in dict.fromkeys([*shown, *others]):
        text = passages[at].text
        for quoted in whole.finditer(text):
            inside = (m for m in part.finditer(text, quoted.start()) if m.end() <= quoted.end())
            # A value stands after its label, which may have the same figure in it.
            places += [Place(at, *found.span()) for found in inside][-1:]
    return places


def cell_at(pool: Pool, place: Place) -> Cell | None:
    """None if the words there are replaced, unticked, or not of the type that was asked for."""
    kinds, said = pool.aspect.kinds, pool.document.passages[place.position].text[slice(*place[1:])]
    if not pool.facts.stated(place):
        return None
    if kinds == (Kind.CLAUSE,) or len(said.split()) > LONGEST_VALUE:
        return clause_at(pool, place)
    values = [
        f for f in pool.facts.values(place.position) if f.value and f.places[0].overlaps(place)
    ]
    is_replaced = values and all(fact.is_replaced for fact in values) and not pool.asks_earlier
    if is_replaced:
        return None
    wants_value = bool(kinds) and set(kinds) <= {*FIGURE_KINDS, Kind.DATE}
    is_mostly_value = sum(len(fact.text) for fact in values) > len(said) / 2
    if len(values) == 1 and (wants_value or is_mostly_value):
        return cell_of(pool, _as_meant(pool.read(values[0]), said, wants_value))
    if wants_value and pool.aspect.is_listed:
        return None
    fact = pool.facts.at([place]) or _field_around(pool, place)
    return cell_of(pool, pool.read(fact)) if fact else clause_at(pool, place)


def clause_at(pool: Pool, place: Place) -> Cell:
    """From the sentence that holds the place, or else its line."""
    document, passage = pool.document, pool.document.passages[place.position]
    for clause in pool.structure.clauses(place.position):
        if (offset := clause.offset_of(place)) is not None:
            return clause_cell(document, clause.starting_at(offset))
    start = passage.text.rfind("\n", 0, place.start) + 1
    end = f"{passage.text}\n".index("\n", place.end)
    line = Clause((Place(place.position, start, end),), (passage.text[start:end],), passage, 0)
    return clause_cell(document, line)


def _pattern(text: str) -> re.Pattern[str] | None:
    """Spacing, case and punctuation may differ. A figure is whole: 40 is not found in 1,400."""
    pieces = _PIECE.findall(text[:LONGEST_QUOTE])
    if not pieces:
        return None
    gaps = [
        r"[\W_]+" if before.isdigit() and after.isdigit() else r"[\W_]*"
        for before, after in pairwise(pieces)
    ]
    inner = "".join(re.escape(piece) + gap for piece, gap in zip(pieces, [*gaps, ""], strict=True))
    start = r"(?<!\d)(?<!\d[.,])" if pieces[0].isdigit() else r"(?<![^\W\d_])"
    end = r"(?![.,]?0*[1-9])(?!\d)" if pieces[-1].isdigit() else r"[^\W\d_]*"
    return re.compile(start + inner + end, re.I)


def _as_meant(read: Candidate, said: str, wants_value: bool) -> Candidate:
    """The end of a range that was pointed at. A run of digits is a name, unless it counts."""
    value = read.value
    if value and value.range and re.fullmatch(r"[\d.,]+", said):
        ends = [end for end in value.range if str(abs(end)) == said.replace(",", "")]
        value = replace(value, magnitude=ends[-1], range=None) if ends else value
    is_bare = value and not value.unit and isinstance(value.magnitude, Decimal)
    if is_bare and not wants_value and re.fullmatch(r"\d{5,}", read.fact.text):
        return replace(read, text=read.fact.text, value=None)
    return replace(read, value=value, text=show(value)) if value else read


def _field_around(pool: Pool, place: Place) -> Fact | None:
    return next((f for f in pool.facts.names(place.position) if f.places[0].overlaps(place)), None)
