"""What one row shows, in sentences, for a reader who has no table beside them."""

from abreast.engine.compare.comparison import Row
from abreast.engine.compare.rows import found_cells, is_clause
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.engine.writing.clauses import describe_clauses
from abreast.engine.writing.leads import gap, has_leader, opening, percent, stated
from abreast.engine.writing.markup import Citer, escape
from abreast.engine.writing.phrasing import cited, is_question, names, quoted, ranked, subject
from abreast.engine.writing.scales import on_one_scale
from abreast.text.words import listed

LONGEST_NAMED = 4
"""In words. A longer aspect seldom reads well after "the"."""


def describe(row: Row, citer: Citer) -> list[str]:
    found, sentences = found_cells(row), []
    if has_leader(row):
        sentences.append(_in_order(row, citer))
        found = [cell for cell in found if cell not in ranked(row)]
    if any(map(is_clause, found)):
        sentences.append(describe_clauses(row, found, citer))
    elif found:
        sentences.append(stated(row, citer, found))
    return [*sentences, *workings(row, citer), *gaps(row, citer, is_brief=True)]


def workings(row: Row, citer: Citer) -> list[str]:
    computed = (cell for cell in row.cells if cell.formula)
    return [f"{citer.name(cell.document_id)}: {working(cell, citer)}" for cell in computed]


def working(cell: Cell, citer: Citer) -> str:
    """How a computed value came about, with each figure cited."""
    figures = [cited(operand, citer) for operand in on_one_scale(cell.operands)]
    return f"Computed as {escape(cell.formula or '')}, from {listed(figures)}."


def gaps(row: Row, citer: Citer, is_brief: bool = False, is_alone: bool = False) -> list[str]:
    """What could not be read. `is_brief` leaves out guesses that are whole clauses. If the row
    `is_alone`, a whole question is not said again."""
    is_understood = is_alone and (is_question(row) or len(row.aspect.split()) > LONGEST_NAMED)
    what = "" if is_understood else f" the {subject(row)}"
    sentences = [
        _doubt(what, cell, citer, is_brief) for cell in row.cells if cell.status == "unsure"
    ]
    if missing := [cell for cell in row.cells if cell.status == "not_stated"]:
        nothing = f"No {subject(row)}" if is_question(row) else f"Nothing on{what}"
        nothing = "No answer" if is_understood else nothing
        sentences.append(f"{nothing} was found in {names(missing, citer)}.")
    return sentences


def _doubt(what: str, cell: Cell, citer: Citer, is_brief: bool) -> str:
    opening = f"Could not tell{what} from {citer.name(cell.document_id)}"
    if cell.text == COULD_NOT_TELL:
        return " ".join([f"{opening}{citer.mark(cell.citation)}.", *map(escape, cell.why)])
    guesses = [own for own in cell.candidates or [cell] if not (is_brief and is_clause(own))]
    options = [_option(option, citer) for option in guesses]
    return f"{opening}; it may be {listed(options, 'or')}." if options else f"{opening}."


def _option(cell: Cell, citer: Citer) -> str:
    return quoted(cell.text) + citer.mark(cell.citation) if is_clause(cell) else cited(cell, citer)


def _in_order(row: Row, citer: Citer) -> str:
    order = ranked(row)
    each = listed([f"{cited(cell, citer)} for {citer.name(cell.document_id)}" for cell in order])
    size = f"a {'gap' if len(row.cells) == 2 else 'range'} of {gap(order[0], order[-1])}"
    if share := percent(row):
        name, side = citer.name(row.cells[0].document_id), "higher" if share > 0 else "lower"
        size += f" ({name} is {abs(share).normalize():,f}% {side})"
    return f"{opening(row)} {each}, {size}."
