"""A broad aspect, such as "risks", opened into what the documents list under that heading."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.comparison import Difference, Row
from abreast.engine.compare.findings import Finding
from abreast.engine.compare.pairing import cluster
from abreast.engine.compare.ranking import MOST_ROWS
from abreast.engine.compare.rows import make_row
from abreast.engine.compare.sections import Section, is_boilerplate, subsections
from abreast.engine.compare.similarity import Similarity
from abreast.engine.compare.turns import evenly
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.reading.cell import Cell
from abreast.text.values.value import Kind
from abreast.text.words import terms

MOST_SECTIONS = 40
LONGEST_JOINED_TITLE = 60


def subtopics(
    text: str, documents: Sequence[DocumentIndex], glossary: Glossary, similarity: Similarity
) -> list[Finding]:
    """Shared topics, then those of one document. Empty unless every document has such a list."""
    names = _headings(text, glossary)
    if not names:
        return []
    lists = [
        [s for s in subsections(d, names) if not is_boilerplate(s.topic, glossary)][:MOST_SECTIONS]
        for d in documents
    ]
    if any(len(own) < 2 for own in lists):
        return []
    clusters, alone = cluster(lists, similarity)
    alone = evenly(alone, lambda section: section.document.id)
    half = max(MOST_ROWS // 2, MOST_ROWS - len(alone))
    shared = [found.sections for found in clusters[:half]]
    single = sorted(alone[: MOST_ROWS - len(shared)], key=lambda s: documents.index(s.document))
    groups = [*shared, *((section,) for section in single)]
    return [Finding(_row(group, lists, text), group) for group in groups]


def _headings(text: str, glossary: Glossary) -> list[str]:
    """Only for a subject in words. One with values, such as "financials", opens into those."""
    members = [glossary.aspect(name) for name in glossary.members(text)]
    if members:
        is_words = all(member.kinds == (Kind.CLAUSE,) for member in members)
        return [text, *members[0].labels] if is_words else []
    is_open = not glossary.knows(text) and glossary.aspect(text).kinds in ((), (Kind.CLAUSE,))
    return [text] if is_open else []


def _row(group: Sequence[Section], lists: Sequence[Sequence[Section]], under: str) -> Row:
    present = {section.document: section for section in group}
    cells = [
        present[own[0].document].cell() if own[0].document in present else _absent(own)
        for own in lists
    ]
    topics = {tuple(terms(section.topic)): section.topic for section in group}
    joined = " / ".join(topics.values())
    row = make_row(joined if len(joined) <= LONGEST_JOINED_TITLE else group[0].topic, cells)
    if row.difference and len(group) == 1:
        row = replace(row, difference=Difference("incomparable", "Listed in one"))
    return replace(row, under=under)


def _absent(listed: Sequence[Section]) -> Cell:
    pages = tuple(dict.fromkeys(section.passage.page for section in listed))
    return Cell(listed[0].document.id, "not_stated", "Not listed", searched_pages=pages)
