"""The way from a question to the events of its answer."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from abreast.chat import evidence
from abreast.chat.events import Event, event
from abreast.chat.gate import Gate
from abreast.chat.history import History
from abreast.compare.comparer import Comparer
from abreast.compare.comparison import Column, Comparison
from abreast.compare.rows import columns_of, found_cells
from abreast.config import Settings
from abreast.documents.passage import Citation
from abreast.errors import Notice, UnavailableError
from abreast.models.embedder import Embedder
from abreast.models.fallbacks import collect_fallbacks
from abreast.models.language import LanguageModel
from abreast.overlap.judge import Judge
from abreast.overlap.repetition import RepetitionFilter
from abreast.questions.analyzer import Analyzer
from abreast.questions.question import Question
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Retriever
from abreast.writing import model_writer
from abreast.writing.composer import compose
from abreast.writing.extracts import tell_quotes, tell_rows
from abreast.writing.markup import Paragraph
from abreast.writing.table import markdown_table

PASSAGES_FOR_MODEL = 8
MOST_DOCUMENTS_READ = 10
"""For a standard question on more documents, values are read from the most relevant."""

_NOTHING_PAIRS = Notice(
    "no_paired_content", "The documents have no passages on this that correspond to each other."
)
_NOT_FOUND = Notice("not_found", "The documents do not seem to answer this.")
_NO_ANSWER = Paragraph("No passage answers this. Try other words, or attach another document.")


@dataclass(frozen=True)
class Material:
    """What was found: an answer by the composer, and what a language model needs to do better."""

    composed: Sequence[Paragraph]
    passages: Sequence[Citation]
    notices: Sequence[Notice] = ()
    comparison: Comparison | None = None


class Answerer:
    def __init__(
        self,
        analyzer: Analyzer,
        retriever: Retriever,
        comparer: Comparer,
        judge: Judge,
        embedder: Embedder,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self.analyzer = analyzer
        self.settings = settings
        self._retriever = retriever
        self._comparer = comparer
        self._model = model
        self._new_filter = partial(RepetitionFilter, judge, embedder, settings)

    def gather(self, question: Question, documents: Sequence[DocumentIndex]) -> Material:
        find = self._compare if question.route.mode == "comparison" else self._look_up
        with collect_fallbacks() as fallbacks:
            material = find(question, documents)
        return replace(material, notices=[*fallbacks, *material.notices])

    def write(
        self, question: Question, columns: Sequence[Column], material: Material, history: History
    ) -> Generator[Event, None, None]:
        table = markdown_table(material.comparison) if material.comparison else ""
        gate = Gate(self._new_filter, history.said, table)
        if self._model and material.passages:
            yield event("progress", text="Writing")
            written = model_writer.write(
                self._model, question.text, columns, table, material.passages
            )
            try:
                with closing(written):
                    yield from gate.feed(written)
            except UnavailableError as error:
                text = f"{error} What follows was written without it."
                yield event("warning", Notice("model_failed", text))
                yield from gate.feed(material.composed)
        else:
            yield from gate.feed(material.composed)
        yield from gate.flush()

    def _compare(self, question: Question, documents: Sequence[DocumentIndex]) -> Material:
        comparison = self._comparer.compare(
            documents,
            question.route.aspects,
            with_related=True,
            alike_first=question.goal == "similarities",
        )
        is_lined_up = comparison.matches or any(len(found_cells(r)) > 1 for r in comparison.rows)
        notices = [] if is_lined_up else [_NOTHING_PAIRS]
        composed = list(compose(question, comparison))
        return Material(composed, list(dict.fromkeys(_passages(comparison))), notices, comparison)

    def _look_up(self, question: Question, documents: Sequence[DocumentIndex]) -> Material:
        columns = columns_of(documents)
        if evidence.asks_for_overview(question.query):
            quotes = [c for d in documents[:MOST_DOCUMENTS_READ] for c in evidence.overview(d)]
            return Material(list(tell_quotes(quotes, columns)) or [_NO_ANSWER], quotes)
        hits = self._retriever.search(question.query, documents, 2 * MOST_DOCUMENTS_READ)
        passages = [hit.passage.cite(hit.document.id) for hit in hits[:PASSAGES_FOR_MODEL]]
        if len(documents) > MOST_DOCUMENTS_READ:
            relevant = list(dict.fromkeys(hit.document for hit in hits))[:MOST_DOCUMENTS_READ]
            documents = [document for document in documents if document in relevant]
        rows = self._comparer.rows(documents, question.route.aspects)
        if found := [
            c.citation for r in rows for c in r.cells if c.status == "found" and c.citation
        ]:
            read = [column for column in columns if column.document_id in {d.id for d in documents}]
            return Material(list(tell_rows(rows, read)), found + passages)
        if quotes := evidence.answering(question.query, hits):
            return Material(list(tell_quotes(quotes, columns)), passages)
        return Material([_NO_ANSWER], [], [_NOT_FOUND])


def _passages(comparison: Comparison) -> Iterator[Citation]:
    yield from (cell.citation for row in comparison.rows for cell in row.cells if cell.citation)
    yield from (passage for match in comparison.matches for passage in match.passages)
    yield from (passage.citation for passage in comparison.unpaired)
