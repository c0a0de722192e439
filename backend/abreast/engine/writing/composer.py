"""Paragraphs about a comparison, written from its cells and quotes with no language model.

The table has the values. The prose answers first, then adds what the table lacks, and concludes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from abreast.documents.facts.clauses import abridged
from abreast.documents.passage import Citation
from abreast.engine.compare.clause_diff import clause_edits, clause_figures
from abreast.engine.compare.comparison import Comparison, Row, Unpaired
from abreast.engine.compare.rows import agrees, found_cells, has_clauses
from abreast.engine.planning.scope.question import Goal
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.clauses import clause_verdict, deciding_words, describe_clauses
from abreast.engine.writing.conclusion import conclude
from abreast.engine.writing.findings import gaps, workings
from abreast.engine.writing.leads import has_leader, is_dated, leaders, proportions, stated
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import everyone, names, quoted, subject
from abreast.text.sentences import sentences
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind
from abreast.text.words import listed, terms

MOST_ASKED = 12
MOST_DESCRIBED = 4
MOST_STATED = 2
"""Names and other values with no higher or lower. More would read the table aloud."""
MOST_CLAUSES = 2
CLAUSE_WORDS = 72
"""Of all that is quoted from clauses."""
QUOTE_WORDS = 45
FEWEST_QUOTED_WORDS = 9
"""A shorter sentence holds the value and nothing more."""

_NO_CRITERION = (
    "Which is better depends on what matters to you: name a criterion, such as the lowest price, "
    "to get a ranking."
)
OPENING_WORDS = 14
MOST_TOPICS = 3

_LASTING = ("for ", "For ", "period of ")


def compose(aspects: Sequence[str], goal: Goal, comparison: Comparison) -> list[Paragraph]:
    """The first paragraph is the answer and the last the conclusion."""
    citer = Citer(comparison.columns)
    asked = [row for row in comparison.rows if not row.related]
    plain = [row for row in asked if not row.under]
    shown = plain[:MOST_ASKED] if len(plain) <= len(aspects) else _main_rows(plain, goal)
    related = [row for row in comparison.rows if row.related and has_leader(row)]
    paragraphs = [
        *_answer(shown, goal, citer),
        *_analysis(shown, related, comparison.rows, citer),
        *_clauses(shown, citer),
    ]
    for under, rows in groupby(comparison.rows, lambda row: row.under):
        paragraphs += describe_topics(list(rows), citer) if under else ()
    if not aspects and goal != "similarities":
        paragraphs += only_in_one(comparison.unpaired, citer)
    elif aspects and len(asked) == 1:
        paragraphs += _own_words(asked[0], comparison, citer)
    return [*(own for own in paragraphs if own.markdown), conclude(asked, goal, citer)]


def _main_rows(rows: Sequence[Row], goal: Goal) -> list[Row]:
    """The table holds the rest: prose that walks through twelve rows is not read."""
    wanted = [row for row in rows if agrees(row) == (goal == "similarities")] or rows
    whole = [row for row in wanted if len(found_cells(row)) > 1] or wanted
    values = [row for row in whole if not has_clauses(row)]
    values = ([row for row in values if not is_dated(row)] or values)[:MOST_DESCRIBED]
    clauses = list(filter(has_clauses, whole))
    brief = list(filter(_can_be_put_briefly, clauses))[:MOST_CLAUSES]
    return [*values, *(brief or clauses[: len(values) < MOST_DESCRIBED])]


def _can_be_put_briefly(row: Row) -> bool:
    found = found_cells(row)
    return bool((len(found) == 2 and clause_edits(*found)) or clause_figures(found))


def _answer(rows: Sequence[Row], goal: Goal, citer: Citer) -> Iterator[Paragraph]:
    """Who is higher and by how much. With nothing to rank, what is stated and what is not."""
    values = [row for row in rows if found_cells(row) and not has_clauses(row)]
    ordered = list(filter(has_leader, values))
    others = [row for row in values if row not in ordered][: MOST_STATED * (1 + (not ordered))]
    said = [_NO_CRITERION] * (goal == "better")
    if goal == "similarities" and ordered and not any(map(agrees, rows)):
        said.append("The documents agree on none of these points.")
    said += [*leaders(ordered, goal, citer), *(stated(row, citer) for row in others)]
    if len(rows) == 1 and has_clauses(rows[0]) and (found := found_cells(rows[0])):
        said.append(describe_clauses(rows[0], found, citer, CLAUSE_WORDS // max(len(found), 2)))
    missing = (sentence for row in rows for sentence in gaps(row, citer, True, len(rows) == 1))
    yield citer.paragraph(*said, *missing)


def _analysis(
    rows: Sequence[Row], related: Sequence[Row], shown: Sequence[Row], citer: Citer
) -> Iterator[Paragraph]:
    """The gaps in proportion, what lies behind them, and what is not like for like."""
    ordered = list(filter(has_leader, rows))
    # The conclusion gives the proportion of a single gap.
    shares = proportions(ordered, citer) if len(ordered) > 1 else ""
    said = [f"In proportion, {shares}."] * bool(shares)
    for n, sentence in enumerate(leaders(related, "differences", citer)):
        said.append(sentence if n else f"Behind that, {sentence}")
    said += [sentence for row in rows for sentence in workings(row, citer)]
    noted = (row for row in shown if row in rows or row.related)
    yield citer.paragraph(*said, *map(escape, dict.fromkeys(n for r in noted for n in r.notes)))


def _clauses(rows: Sequence[Row], citer: Citer) -> Iterator[Paragraph]:
    """A single row of clauses is the answer, and its figures are then put in their setting."""
    stating = [(row, found) for row in rows if has_clauses(row) and (found := found_cells(row))]
    room = CLAUSE_WORDS // max(sum(len(found) for _, found in stating[:MOST_CLAUSES]), 2)
    for n, (row, found) in enumerate(stating):
        if len(rows) > 1 and n < MOST_CLAUSES:
            yield citer.paragraph(describe_clauses(row, found, citer, room))
        elif len(rows) > 1:
            yield citer.paragraph(clause_verdict(row, found, citer))
        elif clause_figures(found) and not (len(found) == 2 and clause_edits(*found)):
            yield citer.paragraph(deciding_words(found, citer, room))


def _own_words(row: Row, comparison: Comparison, citer: Citer) -> Iterator[Paragraph]:
    """How each document puts it, where that is a sentence with more to it than the value."""
    paired = [passage for match in comparison.matches for passage in match.passages]
    cells = [] if has_clauses(row) else found_cells(row)
    quotes = [found for cell in cells if (found := _sentence_of(cell, paired))]
    wordings = {tuple(filter(str.isalpha, terms(sentence))) for sentence, _ in quotes}
    if quotes and len(wordings) == len(quotes):
        yield citer.paragraph(
            *(
                f"{citer.name(source.document_id)} says "
                f"{quoted(abridged(sentence, QUOTE_WORDS))}{citer.mark(source)}."
                for sentence, source in quotes
            )
        )


def _sentence_of(cell: Cell, paired: Sequence[Citation]) -> tuple[str, Citation] | None:
    own = cell.citation
    if own and own.quote.endswith(".") and len(own.quote.split()) >= FEWEST_QUOTED_WORDS:
        return own.quote, own
    for passage in paired:
        if own and (passage.document_id, passage.page) == (own.document_id, own.page):
            for sentence in sentences(passage.quote):
                is_whole = sentence.endswith(".") and len(sentence.split()) >= FEWEST_QUOTED_WORDS
                if is_whole and set(terms(cell.text)) <= set(terms(sentence)):
                    return sentence, passage
    return None


def only_in_one(unpaired: Sequence[Unpaired], citer: Citer) -> Iterator[Paragraph]:
    said = []
    for document_id in citer.document_ids:
        own = [passage for passage in unpaired if passage.document_id == document_id]
        if topics := [
            _named(passage) + citer.mark(passage.citation) for passage in own[:MOST_TOPICS]
        ]:
            said.append(f"Only {citer.name(document_id)} covers {listed(topics)}.")
    if said:
        yield citer.paragraph(*said)


def describe_topics(rows: Sequence[Row], citer: Citer) -> Iterator[Paragraph]:
    """For the rows that a broad aspect opened into: what is shared, then what is not."""
    shared = []
    for row in rows:
        if len(cells := found_cells(row)) > 1:
            who = everyone(cells) if len(cells) == len(row.cells) else names(cells, citer)
            marks = citer.marks(cells)
            shared.append((who, _shared_topic(row) + marks))
    if shared:
        yield citer.paragraph(*_by_who(shared))
    single = []
    for document_id in citer.document_ids:
        own = [
            subject(row) + citer.mark(cells[0].citation)
            for row in rows
            if len(cells := found_cells(row)) == 1 and cells[0].document_id == document_id
        ]
        single += [f"Only {citer.name(document_id)} lists {listed(own)}."] if own else []
    if single:
        yield citer.paragraph(*single)


def _by_who(shared: Sequence[tuple[str, str]]) -> Iterator[str]:
    for who, run in groupby(shared, lambda pair: pair[0]):
        yield f"{who} list {listed([topic for _, topic in run])}."


def _shared_topic(row: Row) -> str:
    first, *others = subject(row).split(" / ")
    return f"{first} (also headed {listed(others, 'or')})" if others else first


def _named(passage: Unpaired) -> str:
    """With how long it binds, if its first sentence says so."""
    if passage.topic:
        first = sentences(passage.quote)[0]
        lengths = {
            show(mention.value)
            for mention in find_values(first)
            if mention.value.kind is Kind.DURATION and first[: mention.start].endswith(_LASTING)
        }
        return quoted(passage.topic) + (f" ({lengths.pop()})" if len(lengths) == 1 else "")
    return quoted(abridged(sentences(passage.quote)[0], OPENING_WORDS))
