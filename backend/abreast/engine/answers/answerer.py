"""Carrying out a plan: its operation is looked up in the table, and run."""

from collections.abc import Generator
from dataclasses import replace

from abreast.engine.answers.events import Event, event
from abreast.engine.answers.lookup import read
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.answers.writer import AnswerWriter
from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.overlap.judge import Judge
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.subjects import figure_in
from abreast.engine.search.retriever import Retriever
from abreast.errors import Notice
from abreast.platform.cores import urgent
from abreast.platform.llm.language import LanguageModel
from abreast.platform.models.loading import Models
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks
from abreast.text.words import terms

PASSAGES_FOR_MODEL = 8


class Answerer:
    """The engine as a chat or a report uses it: the planner, the operations and the writer."""

    def __init__(
        self,
        planner: Planner,
        retriever: Retriever,
        comparer: Comparer,
        judge: Judge,
        models: Models,
        glossary: Glossary,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self.planner = planner
        self.settings = settings
        self.comparer = comparer
        self.writer = AnswerWriter(model, judge, models, settings)
        self._tools = Toolkit(comparer, retriever, glossary, models)
        self._model = model

    @property
    def can_draft(self) -> bool:
        return bool(self._model)

    def read_ahead(self, request: AnswerRequest) -> Generator[Event, None, list[Notice]]:
        """Reads the cells that take long, with events of progress. Returns the fallbacks.
        `carry_out` reads whatever is lacking, except the columns that a query's table has not."""
        reading, fallbacks = OPERATIONS[request.plan.operation].read_ahead, list[Notice]()
        steps = reading(request, self._tools) if reading else iter(())
        while True:
            # A generator may be resumed in another thread, so no context spans a `yield`.
            with collect_fallbacks() as own, urgent():
                step = next(steps, None)
            fallbacks += own
            if step is None:
                return fallbacks
            yield event("progress", text=step)

    def carry_out(self, request: AnswerRequest) -> Material:
        """An operation that finds nothing of its kind leaves the message to the open question."""
        plan, tools = request.plan, self._tools
        operation = OPERATIONS[plan.operation]
        material = operation.answer(request, tools) if operation.answer else None
        if not material:
            aspects = (plan.question,) if terms(figure_in(plan.question)) else plan.aspects
            material = read(replace(request, plan=replace(plan, aspects=aspects)), tools)
        if self._model and operation.adds_search_hits and material.passages:
            hits = tools.retriever.search(plan.question, request.documents, PASSAGES_FOR_MODEL)
            others = (hit.passage.cite(hit.document.id) for hit in hits)
            material = replace(material, passages=[*material.passages, *others])
        return material
