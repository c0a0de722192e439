"""The way from a question to the events of its answer."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from abreast.chat.events import Event
from abreast.chat.gate import Gate
from abreast.chat.history import History
from abreast.chat.lookup import Lookup
from abreast.chat.material import Material
from abreast.chat.written import written_by_model
from abreast.compare.comparer import Comparer
from abreast.compare.comparison import Column, Comparison, cited_in
from abreast.compare.rows import found_cells
from abreast.config import Settings
from abreast.documents.passage import Citation
from abreast.errors import Notice
from abreast.models.fallbacks import collect_fallbacks
from abreast.models.language import LanguageModel
from abreast.models.loading import Models
from abreast.overlap.judge import Judge
from abreast.overlap.repetition import RepetitionFilter
from abreast.questions.analyzer import Analyzer
from abreast.questions.question import Question
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Retriever
from abreast.writing import model_writer
from abreast.writing.composer import compose
from abreast.writing.table import markdown_table
from abreast.writing.verifier.evidence import Evidence

_NOTHING_PAIRS = Notice(
    "no_paired_content", "The documents have no passages on this that correspond to each other."
)


class Answerer:
    def __init__(
        self,
        analyzer: Analyzer,
        retriever: Retriever,
        comparer: Comparer,
        judge: Judge,
        models: Models,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self.analyzer = analyzer
        self.settings = settings
        self._lookup = Lookup(retriever, comparer, models.reader)
        self._comparer = comparer
        self._model = model
        self._new_filter = partial(RepetitionFilter, judge, models.embedder, settings)

    def gather(self, question: Question, documents: Sequence[DocumentIndex]) -> Material:
        find = self._compare if question.route.mode == "comparison" else self._lookup.find
        with collect_fallbacks() as fallbacks:
            material = find(question, documents)
        return replace(material, notices=[*fallbacks, *material.notices])

    def write(
        self, question: Question, columns: Sequence[Column], material: Material, history: History
    ) -> Generator[Event, None, None]:
        table = markdown_table(material.comparison) if material.comparison else ""
        gate = Gate(self._new_filter, history.said, table)
        if self._model and material.passages:
            rows = material.comparison.rows if material.comparison else material.rows
            evidence = Evidence(columns, material.passages, rows, question.text)
            steps = model_writer.write(self._model, evidence, table, material.memories)
            yield from written_by_model(steps, gate, material.composed)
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


def _passages(comparison: Comparison) -> Iterator[Citation]:
    yield from cited_in(comparison.rows)
    yield from (passage for match in comparison.matches for passage in match.passages)
    yield from (passage.citation for passage in comparison.unpaired)
