"""Sentences on which topics the documents share, and which only one has."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from abreast.documents.facts.clauses import abridged
from abreast.engine.compare.comparison import Row, Unpaired
from abreast.engine.compare.rows import found_cells
from abreast.engine.writing.markup import Citer, Paragraph
from abreast.engine.writing.phrasing import everyone, names, quoted, subject
from abreast.text.sentences import sentences
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind
from abreast.text.words import listed

OPENING_WORDS = 14
MOST_TOPICS = 3

_LASTING = ("for ", "For ", "period of ")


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


def tell_topics(rows: Sequence[Row], citer: Citer) -> Iterator[Paragraph]:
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
