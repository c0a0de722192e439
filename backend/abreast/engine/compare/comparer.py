"""The way from documents and aspects to a comparison."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.comparison import Comparison, Difference, Match, Row
from abreast.engine.compare.discovery import discover, key_points, unpaired_cells
from abreast.engine.compare.findings import Finding, RowFinder
from abreast.engine.compare.labelled import LabelledRows
from abreast.engine.compare.pairing import TopicCluster, TopicSimilarity, cluster, same_row_score
from abreast.engine.compare.ranking import MOST_ROWS, round_robin
from abreast.engine.compare.rows import has_clauses, make_row, with_periods_noted_once
from abreast.engine.compare.sections import (
    DocumentSection,
    is_boilerplate,
    is_long,
    passage_section,
    subsections,
)
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.cells import Cells
from abreast.engine.operations.model_reader import ModelReader
from abreast.engine.operations.typed_cells import TypedCells
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.senses import aspect_in
from abreast.engine.search.retriever import Retriever
from abreast.platform.llm.language import LanguageModel
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.loading import Models
from abreast.platform.settings import Settings
from abreast.platform.storage.columns import GridColumn
from abreast.platform.work import collect_fallbacks
from abreast.text.values.value import Kind
from abreast.text.words import terms

MOST_KEY_POINTS = 14

MOST_SUBTOPICS = 40
LONGEST_JOINED_TITLE = 60


class Comparer:
    def __init__(
        self,
        retriever: Retriever,
        models: Models,
        glossary: Glossary,
        settings: Settings,
        model: LanguageModel | None = None,
    ) -> None:
        reader, hits = CellReader(models, glossary), settings.comparison_chunks_per_doc
        consultant = None if model is None else ModelReader(model, retriever, settings)
        self.cells = Cells(reader, retriever, models, glossary, hits, consultant)
        self.typed = TypedCells(self.cells, models, glossary)
        self._finder = RowFinder(self.cells)
        self._labelled = LabelledRows(reader, glossary)
        self._models = models
        self._glossary = glossary
        self._threshold = settings.comparison_similarity_threshold
        self._most_pairs = settings.comparison_max_pairs

    @STAGE_SECONDS.labels("compare").time()
    def compare(
        self,
        documents: Sequence[DocumentIndex],
        aspects: Sequence[str],
        *,
        with_related: bool = False,
        alike_first: bool = False,
    ) -> Comparison:
        """A row for each aspect, several for a broad one. With none, the documents choose."""
        similarity = TopicSimilarity(self._models, self._threshold)
        with collect_fallbacks() as warnings:
            if aspects:
                deque(self.consulting(documents, aspects), 0)
                findings = self._asked(aspects, documents, similarity)
                findings += self._related(aspects, findings, documents) if with_related else []
                clusters = _other_pairs(findings, documents, similarity)
                unpaired = [own for finding in findings for own in unpaired_cells(finding.row)]
            else:
                found = discover(
                    documents, self._glossary, self._finder, self._labelled, similarity, alike_first
                )
                findings, clusters, unpaired = found.findings, found.clusters, found.unpaired
        rows = [finding.row for finding in findings]
        return Comparison(
            tuple(document.id for document in documents),
            columns_of(documents),
            tuple(rows if len(rows) <= len(aspects) else with_periods_noted_once(rows)),
            tuple(self._matches(findings, clusters)[: self._most_pairs]),
            tuple(round_robin(unpaired, lambda own: own.document_id)[: self._most_pairs]),
            tuple(warnings),
        )

    def rows(self, documents: Sequence[DocumentIndex], aspects: Sequence[str]) -> list[Row]:
        """The cells alone, for any number of documents, with no pairing."""
        deque(self.consulting(documents, aspects), 0)
        return [found.row for text in aspects for found in self._open(text, documents)]

    def consulting(
        self, documents: Sequence[DocumentIndex], aspects: Sequence[str | GridColumn]
    ) -> Iterator[str]:
        """Has a language model, if there is one, read several cells to a request, and tells each
        step. Cells that are asked for afterwards then find its readings."""
        narrow = (a for a in aspects if isinstance(a, str) and not self._glossary.members(a))
        asked = [aspect_in(text, documents, self._glossary) for text in narrow]
        for document in documents:
            typed = (self.typed.aspect(a, document) for a in aspects if not isinstance(a, str))
            yield from self.cells.consulting([*asked, *typed], document)

    @STAGE_SECONDS.labels("grid_cell").time()
    def cell(self, document: DocumentIndex, aspect: str | GridColumn) -> Cell:
        """One cell, even for a broad aspect."""
        if not isinstance(aspect, str):
            return self.typed.cell(aspect, document)
        return self._search(aspect, [document]).row.cells[0]

    def key_cells(self, document: DocumentIndex) -> Iterator[tuple[str, Cell]]:
        """What a reader of this kind of document looks at first, as far as it is stated."""
        finder, seen = self._finder, set[object]()
        parties = self._glossary.aspect("parties")
        opening = [parties] * bool(finder.stated_in(parties, [document]) and not is_long(document))
        points = islice(key_points([document], self._glossary, finder), MOST_KEY_POINTS)
        for aspect in (*opening, *points):
            read = finder.locate if aspect.kinds == (Kind.CLAUSE,) else finder.skim
            cell = read(aspect, [document]).row.cells[0]
            if cell.status == "found" and (cell.text, cell.citation) not in seen:
                seen.add((cell.text, cell.citation))
                yield aspect.title, cell

    def _asked(
        self,
        aspects: Sequence[str],
        documents: Sequence[DocumentIndex],
        similarity: TopicSimilarity,
    ) -> list[Finding]:
        """A broad aspect leaves out the rows that were asked for by name, or already shown."""
        taken = {self._glossary.aspect(text).title for text in aspects}
        findings = []
        for text in aspects:
            opened = (
                [] if is_yes_no(text) else _subtopics(text, documents, self._glossary, similarity)
            )
            opened = opened or self._open(text, documents)
            is_broad = len(opened) > 1
            findings += [f for f in opened if not (is_broad and f.row.aspect in taken)]
            taken.update(finding.row.aspect for finding in opened)
        return findings

    def _open(self, text: str, documents: Sequence[DocumentIndex]) -> list[Finding]:
        """A broad aspect gives a row for each of its members that some document states."""
        members = map(self._glossary.aspect, self._glossary.members(text))
        read = (
            self._finder.skim(aspect, documents)
            for aspect in members
            if self._finder.stated_in(aspect, documents)
        )
        stated = [finding for finding in read if finding.cited]
        return stated or [self._search(text, documents)]

    def _search(self, text: str, documents: Sequence[DocumentIndex]) -> Finding:
        return self._finder.search(aspect_in(text, documents, self._glossary), documents)

    def _related(
        self, asked: Sequence[str], findings: list[Finding], documents: Sequence[DocumentIndex]
    ) -> list[Finding]:
        names = dict.fromkeys(n for text in asked for n in self._glossary.aspect(text).related)
        shown = {finding.row.aspect for finding in findings}
        aspects = [a for a in map(self._glossary.aspect, names) if a.title not in shown]
        read = [self._finder.skim(aspect, documents) for aspect in aspects]
        return [
            replace(finding, row=replace(finding.row, related=True))
            for finding in read
            if len(finding.cited) == len(documents)
        ]

    def _matches(
        self, findings: Sequence[Finding], clusters: Sequence[TopicCluster]
    ) -> list[Match]:
        """The passages behind the rows, then the other pairs."""
        topics: dict[object, list[str]] = {}
        pairs: dict[object, TopicCluster] = {}
        for finding in findings:
            if len(finding.cited) > 1:
                pairs[_place(finding.cited)] = TopicCluster(
                    finding.cited, same_row_score(finding.cited)
                )
                topics.setdefault(_place(finding.cited), []).append(finding.row.aspect)
        pairs |= {_place(found.sections): found for found in clusters}
        return [
            found.match(", ".join(topics.get(place, ())))
            for place, found in pairs.items()
            if found.similarity >= self._threshold
        ]


def _place(sections: Sequence[DocumentSection]) -> object:
    return tuple((section.document.id, section.positions[0], section.span) for section in sections)


def _other_pairs(
    findings: Sequence[Finding], documents: Sequence[DocumentIndex], similarity: TopicSimilarity
) -> list[TopicCluster]:
    """Pairs among the relevant passages that gave no cell to a shared row.

    Beside a row that already lines the documents up they are an extra: not worth embedding for,
    and beside values not worth reranking for.
    """
    have_vectors = all(document.vectors is not None for document in documents)
    taken = {(s.document, s.positions[0]) for f in findings if len(f.cited) > 1 for s in f.cited}
    places = dict.fromkeys(
        (hit.document, hit.position)
        for finding in findings
        if len(finding.cited) < 2 or (have_vectors and has_clauses(finding.row))
        for hit in finding.hits()
    )
    free = [passage_section(*place) for place in places if place not in taken]
    return cluster([[s for s in free if s.document is d] for d in documents], similarity)[0]


def _subtopics(
    text: str, documents: Sequence[DocumentIndex], glossary: Glossary, similarity: TopicSimilarity
) -> list[Finding]:
    """A broad aspect, such as "risks", opened into what the documents list under that heading:
    shared topics, then those of one document. Empty unless every document has such a list."""
    names = _headings_for(text, glossary)
    if not names:
        return []
    lists = [
        [s for s in subsections(d, names) if not is_boilerplate(s.topic, glossary)][:MOST_SUBTOPICS]
        for d in documents
    ]
    if any(len(own) < 2 for own in lists):
        return []
    clusters, alone = cluster(lists, similarity)
    alone = round_robin(alone, lambda section: section.document.id)
    half = max(MOST_ROWS // 2, MOST_ROWS - len(alone))
    shared = [found.sections for found in clusters[:half]]
    single = sorted(alone[: MOST_ROWS - len(shared)], key=lambda s: documents.index(s.document))
    groups = [*shared, *((section,) for section in single)]
    return [Finding(_subtopic_row(group, lists, text), group) for group in groups]


def _headings_for(text: str, glossary: Glossary) -> list[str]:
    """Only for a subject in words. One with values, such as "financials", opens into those."""
    members = [glossary.aspect(name) for name in glossary.members(text)]
    if members:
        is_words = all(member.kinds == (Kind.CLAUSE,) for member in members)
        return [text, *members[0].labels] if is_words else []
    is_open = not glossary.knows(text) and glossary.aspect(text).kinds in ((), (Kind.CLAUSE,))
    return [text] if is_open else []


def _subtopic_row(
    group: Sequence[DocumentSection], lists: Sequence[Sequence[DocumentSection]], under: str
) -> Row:
    present = {section.document: section for section in group}
    cells = [
        present[own[0].document].cell() if own[0].document in present else _not_listed(own)
        for own in lists
    ]
    topics = {tuple(terms(section.topic)): section.topic for section in group}
    joined = " / ".join(topics.values())
    row = make_row(joined if len(joined) <= LONGEST_JOINED_TITLE else group[0].topic, cells)
    if row.difference and len(group) == 1:
        row = replace(row, difference=Difference("incomparable", "Listed in one"))
    return replace(row, under=under)


def _not_listed(listed: Sequence[DocumentSection]) -> Cell:
    pages = tuple(dict.fromkeys(section.passage.page for section in listed))
    return Cell(listed[0].document.id, "not_stated", "Not listed", searched_pages=pages)
