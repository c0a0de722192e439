"""The way from documents and aspects to a comparison."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from abreast.compare import discovery
from abreast.compare.cells.reader import CellReader
from abreast.compare.comparison import Cell, Comparison, Match, Row
from abreast.compare.pairing import Cluster, cluster
from abreast.compare.rows import columns_of, make_row
from abreast.compare.similarity import Similarity
from abreast.config import Settings
from abreast.documents.outline import topic
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.models.loading import Models
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import aspect_query
from abreast.retrieval.retriever import Hit, Retriever

RELEVANT = -5.0
"""The retriever's score under which a passage has nothing to do with the aspect."""


@dataclass(frozen=True)
class _Finding:
    row: Row
    hits: tuple[Hit, ...]
    """The relevant passages of every document."""
    cited: tuple[Hit, ...]
    """The passages that the found cells came from."""


class Comparer:
    def __init__(
        self, retriever: Retriever, models: Models, glossary: Glossary, settings: Settings
    ) -> None:
        self._retriever = retriever
        self._cells = CellReader(models.reader, glossary)
        self._similarity = Similarity(models.embedder, models.reranker)
        self._glossary = glossary
        self._settings = settings

    def compare(
        self,
        documents: Sequence[DocumentIndex],
        aspects: Sequence[str],
        *,
        with_related: bool = False,
        alike_first: bool = False,
    ) -> Comparison:
        """A row for each aspect, several for a broad one. With none, the documents choose."""
        if aspects:
            findings = [found for text in aspects for found in self._open(text, documents)]
            findings += self._related(aspects, findings, documents) if with_related else []
            rows = [finding.row for finding in findings]
            clusters, alone = self._pair(documents, findings, [])
        else:
            findings = self._shared(documents)
            sections = [hit for document in documents for hit in discovery.sections(document)]
            clusters, alone = self._pair(documents, findings, sections)
            cited = {hit for finding in findings for hit in finding.cited}
            unread = [found for found in clusters if cited.isdisjoint(found.hits)]
            clauses = filter(None, (discovery.clause_row(found, documents) for found in unread))
            rows = discovery.chosen([*(finding.row for finding in findings), *clauses], alike_first)
        most = self._settings.comparison_max_pairs
        return Comparison(
            tuple(document.id for document in documents),
            columns_of(documents),
            tuple(rows),
            tuple(_match(found, findings) for found in clusters[:most]),
            tuple(hit.passage.cite(hit.document.id) for hit in _evenly(alone)[:most]),
        )

    def rows(self, documents: Sequence[DocumentIndex], aspects: Sequence[str]) -> list[Row]:
        """The cells alone, for any number of documents, with no pairing."""
        return [found.row for text in aspects for found in self._open(text, documents)]

    def _open(self, text: str, documents: Sequence[DocumentIndex]) -> list[_Finding]:
        """A broad aspect gives a row for each of its members that some document states."""
        members = [self._glossary.aspect(name) for name in self._glossary.members(text)]
        stated = [
            self._find(aspect, documents)
            for aspect in members
            if any(self._cells.is_prominent(aspect, document) for document in documents)
        ]
        stated = [finding for finding in stated if finding.cited]
        return stated or [self._find(self._glossary.aspect(text), documents)]

    def _related(
        self, asked: Sequence[str], findings: list[_Finding], documents: Sequence[DocumentIndex]
    ) -> list[_Finding]:
        names = dict.fromkeys(n for text in asked for n in self._glossary.aspect(text).related)
        shown = {finding.row.aspect for finding in findings}
        aspects = [a for a in map(self._glossary.aspect, names) if a.title not in shown]
        found = [self._find(aspect, documents, related=True) for aspect in aspects]
        return [finding for finding in found if len(finding.cited) == len(documents)]

    def _shared(self, documents: Sequence[DocumentIndex]) -> list[_Finding]:
        """The glossary's aspects that at least two of the documents state."""
        findings = [
            self._find(aspect, documents, search=False)
            for aspect in self._glossary.aspects()
            if sum(self._cells.is_prominent(aspect, document) for document in documents) > 1
        ]
        return [finding for finding in findings if len(finding.cited) > 1]

    def _find(
        self,
        aspect: Aspect,
        documents: Sequence[DocumentIndex],
        *,
        related: bool = False,
        search: bool = True,
    ) -> _Finding:
        """Each document is searched on its own, so that a long one cannot crowd out a short one."""
        query, limit = aspect_query(aspect), self._settings.comparison_chunks_per_doc
        cells, relevant, cited = [], [], []
        for document in documents:
            hits = self._retriever.retrieve(query, [document], limit) if search else []
            cells.append(cell := self._cells.read(aspect, document, hits))
            cited += _passage_of(cell, document)
            relevant += [hit for hit in hits if hit.score > RELEVANT]
        return _Finding(make_row(aspect.title, cells, related), tuple(relevant), tuple(cited))

    def _pair(
        self, documents: Sequence[DocumentIndex], findings: Sequence[_Finding], more: Sequence[Hit]
    ) -> tuple[list[Cluster], list[Hit]]:
        """Clusters with a cited passage come first, then those with the more relevant ones."""
        rows: dict[Hit, set[str]] = defaultdict(set)
        for finding in findings:
            for hit in finding.cited:
                rows[hit].add(finding.row.aspect)
        retrieved = sorted((hit for f in findings for hit in f.hits), key=lambda hit: -hit.score)
        pool = list(dict.fromkeys([*rows, *retrieved, *more]))
        by_document = [[hit for hit in pool if hit.document is d] for d in documents]
        threshold = self._settings.comparison_similarity_threshold
        clusters, alone = cluster(by_document, rows, self._similarity, threshold)
        rank = {hit: position for position, hit in enumerate(pool)}
        clusters.sort(key=lambda found: min(rank[hit] for hit in found.hits))
        return clusters, alone


def _passage_of(cell: Cell, document: DocumentIndex) -> list[Hit]:
    if cell.status != "found" or not cell.citation:
        return []
    page, quote = cell.citation.page, cell.citation.quote
    return [
        Hit(document, position, 0)
        for position, passage in enumerate(document.passages)
        if passage.page == page and quote in " ".join(passage.text.split())
    ][:1]


def _match(found: Cluster, findings: Sequence[_Finding]) -> Match:
    rows = [f.row.aspect for f in findings if set(found.hits) <= set(f.cited)]
    headings = [topic(hit.passage.heading) for hit in found.hits]
    subject = next(filter(None, [", ".join(rows), *headings]), f"Page {found.hits[0].passage.page}")
    passages = tuple(hit.passage.cite(hit.document.id) for hit in found.hits)
    return Match(subject, found.similarity, passages)


def _evenly(hits: Sequence[Hit]) -> list[Hit]:
    """Each document's first, then each one's second, so that a cut leaves some of each."""
    turns: dict[DocumentIndex, int] = defaultdict(int)

    def turn(hit: Hit) -> int:
        turns[hit.document] += 1
        return turns[hit.document]

    return sorted(hits, key=turn)
