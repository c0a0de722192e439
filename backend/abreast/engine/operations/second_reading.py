"""What comes of a language model's reading, beside the local one."""

from dataclasses import replace

from abreast.engine.operations.compute import CannotComputeError
from abreast.engine.operations.consulting import Reading
from abreast.engine.operations.proposals import by_proposal
from abreast.engine.operations.verdicts import answered
from abreast.engine.reading.candidates import Pool
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.quoted import cell_at, clause_at, places_of
from abreast.engine.reading.verdict import MOST_CANDIDATES, Verdict
from abreast.text.words import terms, words

SETTLED = 0.93
"""The local reader's confidence from which the model is not asked."""
CONFIDENT = 0.8
"""From which its reading stands against the model's."""

_READ = "The language model read it, and its quote is on the page."


def is_settled(cell: Cell) -> bool:
    """What code computed or looked up has no confidence, and needs none."""
    return cell.status == "found" and (cell.confidence or 1) >= SETTLED


def with_reading(local: Verdict, reading: Reading, pool: Pool, asks_yes_no: bool) -> Verdict:
    """A reading that the page does not bear out changes nothing."""
    own = local.cell
    other = _verdict_in(reading, pool) if asks_yes_no else _cell_in(reading, pool, own)
    if not other or (own.status == "found" and _agree(own, other)):
        return local
    other = replace(other, origin="computed" if other.formula else "model", confidence=None)
    if own.status == "found" and (own.confidence or 1) >= CONFIDENT:
        why = f"The language model read “{other.text}” instead."
        rivals = (replace(other, status="unsure"), *own.candidates)
        return replace(local, cell=replace(own, candidates=rivals, why=(why, *own.why)))
    rivals = (replace(own, status="unsure", candidates=()),) if own.status == "found" else ()
    rivals = tuple(one for one in (*rivals, *own.candidates) if not _agree(one, other))
    before = [f"Without it, the reading was “{own.text}”."] * (own.status == "found")
    return Verdict(
        replace(other, candidates=rivals[:MOST_CANDIDATES], why=(*other.why, _READ, *before))
    )


def _cell_in(reading: Reading, pool: Pool, local: Cell) -> Cell | None:
    said = reading.said

    def read(quote: str | None, answer: str | None) -> Cell | None:
        """Of several places with those words, one that the local reader also chose."""
        places = places_of(pool, reading.shown, quote or "", answer or "")[:MOST_CANDIDATES]
        cells = list(filter(None, (cell_at(pool, place) for place in places)))
        known = {one.citation for one in (local, *local.candidates)}
        return next((cell for cell in cells if cell.citation in known), next(iter(cells), None))

    if not (said.formula and said.operands):
        return read(said.quote, said.answer)
    operands = {own.name: read(own.quote, own.answer) for own in said.operands}
    try:
        found = {name: cell for name, cell in operands.items() if cell}
        return by_proposal(said.formula, found, pool.aspect.text)
    except CannotComputeError:
        return None


def _verdict_in(reading: Reading, pool: Pool) -> Cell | None:
    quote, answer = reading.said.quote or "", words(reading.said.answer or "")[:1]
    found = places_of(pool, reading.shown, quote, quote)
    places = [place for place in found if terms(pool.facts.stated(place))]
    if answer not in (["yes"], ["no"]) or not places:
        return None
    return answered(clause_at(pool, places[0]), answer == ["yes"])


def _agree(one: Cell, other: Cell) -> bool:
    if one.answer or other.answer or (one.value is not None and other.value is not None):
        return (one.answer, one.value, one.range) == (other.answer, other.value, other.range)
    first, second = (" ".join(words(cell.text)) for cell in (one, other))
    return bool(first and second) and (first in second or second in first)
