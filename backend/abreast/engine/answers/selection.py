"""The answer to `select`: the documents that match, the highest, the total, or all values."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from abreast.documents.facts.clauses import abridged
from abreast.engine.answers.events import event
from abreast.engine.answers.material import UNSURE, AnswerRequest, Material, QuerySource, Toolkit
from abreast.engine.answers.query import MOST_LISTED, WORDS_LISTED, Selected, answer_query
from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.rows import make_row
from abreast.engine.operations.conditions import condition_in
from abreast.engine.operations.query import Query, combined
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import cited, degree, level, names, ranked, subject, verb
from abreast.engine.writing.scales import in_one_scale
from abreast.errors import ConflictError, NotFoundError
from abreast.text.english import ORDINALS
from abreast.text.words import terms

MOST_NAMED = 6

_READING = "Reading document {} of {}…"


def read_every_document(request: AnswerRequest, tools: Toolkit) -> Iterator[str]:
    """Fills `request.cells`, and yields its progress."""
    plan, documents = request.plan, request.documents
    if plan.query and request.source:
        yield from _read_unlisted(plan.query, request.source, request, tools)
        return
    for number, document in enumerate(documents, 1):
        yield _READING.format(number, len(documents))
        request.cells[document.id, plan.aspects[0]] = tools.comparer.cell(document, plan.aspects[0])


def select(request: AnswerRequest, tools: Toolkit) -> Material:
    plan, source = request.plan, request.source
    if plan.query and source:
        table = replace(source.table, cells={**source.table.cells, **request.cells})
        return answer_query(plan.query, table, request.columns)
    aspect = plan.aspects[0]
    cells = [
        request.cells.get((document.id, aspect)) or tools.comparer.cell(document, aspect)
        for document in request.documents
    ]
    return _selected(plan, tools.glossary.aspect(aspect).title, cells, request.columns)


def _read_unlisted(
    query: Query, source: QuerySource, request: AnswerRequest, tools: Toolkit
) -> Iterator[str]:
    """What the table has no column for is read, in the rows that are not ruled out yet."""
    if not query.unlisted:
        return
    table = replace(source.table, cells=ChainMap(request.cells, dict(source.table.cells)))
    ids = [column.document_id for column in request.columns]
    for number, id in enumerate(ids, 1):
        yield _READING.format(number, len(ids))
        for name in query.unlisted:
            if query.where.holds_for(id, table) is not False or len(ids) == 1:
                # A document that cannot be opened stays among those in doubt.
                with suppress(NotFoundError, ConflictError):
                    request.cells[id, name] = tools.comparer.cell(source.open(id), name)


def _selected(plan: Plan, title: str, cells: Sequence[Cell], columns: Sequence[Column]) -> Material:
    row, citer = in_one_scale(make_row(title, cells)), Citer(columns)
    holds = _test(plan)
    verdicts = {cell: None if cell.status == "unsure" else holds(cell) for cell in row.cells}
    matches = [cell for cell, verdict in verdicts.items() if verdict]
    undecided = [cell for cell, verdict in verdicts.items() if verdict is None]
    listing, lead = matches, _counted(plan, row, matches)
    if plan.selection in ("highest", "lowest") and (order := ranked(row) or matches[:1]):
        listing = order[:: -1 if plan.selection == "lowest" else 1]
        undecided += [cell for cell in matches if cell not in listing]
        lead = _leader(row, listing, plan, citer)
    elif plan.selection in ("total", "average"):
        lead = (
            _total(row, matches, plan.selection) or f"The {subject(row)} cannot be added up. {lead}"
        )
    paragraphs = [citer.paragraph(lead)]
    if plan.selection == "values":
        listing, undecided = list(row.cells), []
    if listing:
        paragraphs.append(_table(row, listing, citer))
    if plan.selection == "verdict":
        likely, doubt = _mentioning(undecided, plan), "These speak of it, with no clear yes or no:"
    else:
        likely, doubt = (
            [c for c in undecided if c.value],
            "These are left out, and may change that:",
        )
    if likely:
        paragraphs += [Paragraph(doubt), _table(row, likely, citer)]
    if undecided:
        who = f": {names(undecided, citer)}" if len(undecided) <= MOST_NAMED and not likely else ""
        paragraphs.append(Paragraph(f"Could not tell for {len(undecided)}{who}."))
    is_filter = plan.selection in ("bound", "verdict")
    chosen = (matches or likely) if is_filter else row.cells
    result = Selected(*(tuple(c.document_id for c in own) for own in (chosen, undecided)))
    notices = [UNSURE] * (not matches and any(cell.status == "unsure" for cell in cells))
    return Material(paragraphs, [], notices, events=[event("selection", result)], rows=[row])


def _test(plan: Plan) -> Callable[[Cell], bool | None]:
    if plan.selection == "verdict":
        return lambda cell: cell.answer == "yes"
    if plan.selection == "bound" and (found := condition_in(plan.condition)):
        return lambda cell: cell.status == "found" and found[0].holds_for(cell)
    return lambda cell: cell.status == "found"


def _mentioning(cells: Sequence[Cell], plan: Plan) -> list[Cell]:
    """Those whose clause has the words that end the question, which are what it asks about."""
    asked = terms(re.sub(r" (?:clause|provision|one)s?\?$", "", plan.condition))
    said = {cell: set(terms(full_text(cell))) for cell in cells if cell.citation}
    endings = (asked[start:] for start in range(len(asked)))
    having = ([cell for cell, own in said.items() if own.issuperset(end)] for end in endings)
    return next(filter(None, having), [])


def _counted(plan: Plan, row: Row, matches: Sequence[Cell]) -> str:
    count = f"**{len(matches) or 'None'} of the {len(row.cells)} documents**"
    if plan.selection == "verdict":
        return f"{count} clearly {verb(matches, 'matches', 'match')}."
    has = verb(matches, "has", "have")
    if plan.selection == "bound":
        clearly = "clearly " * any(cell.status == "unsure" for cell in row.cells)
        return f"{count} {clearly}{has} {subject(row)} {escape(plan.condition)}."
    return f"{count} clearly {verb(matches, 'states', 'state')} the {subject(row)}."


def _leader(row: Row, order: Sequence[Cell], plan: Plan, citer: Citer) -> str:
    asked = re.search(rf"\b({'|'.join(ORDINALS)})[ -](?:\w+est|most|least)\b", plan.question, re.I)
    place = ORDINALS[asked[1].lower()] if asked else 1
    top = level(row, order[min(place, len(order)) - 1 :])
    if len(order) < 2:
        return f"Only {names(top, citer)} clearly states the {subject(row)}."
    how = degree(row, plan.selection == "highest", of_many=len(order) > 2 or place > 1)
    if place > 1:
        how = how.replace("the ", f"the {list(ORDINALS)[min(place, len(order)) - 1]} ", 1)
    who = f"**{names(top, citer)}** {verb(top, 'has', 'have')}"
    return f"{who} {how} {subject(row)}: {cited(top[0], citer)}."


def _total(row: Row, cells: Sequence[Cell], kind: str) -> str | None:
    if len(cells) < 2 or not (total := combined(cells, kind)):
        return None
    of = f"{len(cells)} of the {len(row.cells)}" if len(cells) < len(row.cells) else len(cells)
    return f"Over {of} documents, the {kind} of the {subject(row)} is **{escape(total)}**."


def _table(row: Row, cells: Sequence[Cell], citer: Citer) -> Paragraph:
    is_verdict = is_yes_no(row.aspect)

    def said(cell: Cell) -> str:
        shown = cell.operands[0] if cell.answer and cell.operands else cell
        text = (
            shown.citation.quote
            if is_verdict and shown.citation and shown is cell
            else shown.worded
        )
        return escape(abridged(text, WORDS_LISTED)) + citer.mark(cell.citation)

    body = [[citer.name(cell.document_id), said(cell)] for cell in cells[:MOST_LISTED]]
    rest = len(cells) - len(body)
    body += [[f"and {rest:,} more", "Open it as a grid to see them all"]] * bool(rest)
    header = "What it says" if is_verdict else escape(row.aspect)
    return citer.paragraph(pipe_table(["Document", header], body))
