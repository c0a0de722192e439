"""A language model fills the plan. Whatever of it does not hold, the keyless plan stands."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, create_model

from abreast.documents.headings import topic
from abreast.documents.library.file_names import display_names
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import periods_in
from abreast.engine.operations.conditions import condition_in
from abreast.engine.operations.model_reader import may_read
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.plan import Plan, Plannable
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import LONGEST_QUESTION, Analyzer
from abreast.errors import Notice, UnavailableError
from abreast.platform.llm.language import LanguageModel, WrongFormError, ask_json
from abreast.platform.llm.prompts import plan_prompt
from abreast.platform.models.inference import Embedder
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back
from abreast.text.words import terms

PLAIN = 0.9
"""The classifier's probability from which a plan for known aspects is not put to the model."""
PLAUSIBLE = 0.02
"""Below this probability, an operation that the model chose is taken for its mistake."""
MOST_ASPECTS = 8
LONGEST_ASPECT = 200
MOST_OUTLINED = 12
HEADINGS = 60
"""Of all the documents together."""

_UNPLANNED = "The language model failed, so the question was understood without it."


class _Proposal(BaseModel):
    operation: str
    aspects: list[str] = []
    documents: list[int] = []
    selection: Literal["values", "highest", "lowest", "total", "bound", "verdict"] | None = None
    condition: str | None = None


class ModelPlanner(Planner):
    def __init__(
        self,
        analyzer: Analyzer,
        glossary: Glossary,
        embedder: Embedder,
        operations: Mapping[str, Plannable],
        model: LanguageModel,
        settings: Settings,
    ) -> None:
        super().__init__(analyzer, glossary, embedder, operations)
        self._model = model
        self._settings = settings
        self._hints = {
            name: own.plan_hint for name, own in operations.items() if own.plan_hint is not None
        }
        names: Any = Literal[tuple(self._hints)]
        self._shape = create_model(_Proposal.__name__, __base__=_Proposal, operation=(names, ...))

    def plan(
        self,
        message: str,
        documents: Sequence[DocumentIndex],
        previous: Plan | None = None,
        operation: str | None = None,
    ) -> tuple[Plan, tuple[Notice, ...]]:
        keyless, notices = super().plan(message, documents, previous, operation)
        if operation or not self._model or self._is_plain(keyless, message):
            return keyless, notices
        numbers = {document.id: number for number, document in enumerate(documents, 1)}
        before = _previous_turn(previous, numbers) if previous else None
        prompt = plan_prompt(message[:LONGEST_QUESTION], _outline(documents), before, self._hints)
        try:
            if not may_read(self._model, self._settings):
                return keyless, notices
            proposal = ask_json(self._model, prompt, self._shape)
        except WrongFormError:
            return keyless, notices
        except UnavailableError as error:
            return keyless, (*notices, fall_back(_UNPLANNED, error))
        plan = self._checked(proposal, keyless, message, documents, previous)
        if not plan:
            return keyless, notices
        if plan.left_out != keyless.left_out:
            notices = tuple(notice for notice in notices if notice.text != keyless.left_out)
        return replace(plan, text=self._described(plan, documents)), notices

    def _is_plain(self, plan: Plan, message: str) -> bool:
        """Asking would only make the user wait."""
        if plan.versions or plan.query or plan.selection == "limit" or plan.operation == "novelty":
            return True
        are_known = all(self.glossary.knows(periods_in(own).rest) for own in plan.aspects)
        return are_known and max(self.intent(message).shares.values()) >= PLAIN

    def _checked(
        self,
        proposal: _Proposal,
        keyless: Plan,
        message: str,
        documents: Sequence[DocumentIndex],
        previous: Plan | None,
    ) -> Plan | None:
        """Names and limits are the keyless plan's: code is sure of those."""
        operation = proposal.operation
        aspects = tuple(dict.fromkeys(" ".join(own.split()) for own in proposal.aspects))
        asked = set(terms(f"{message} {previous.question if previous else ''}"))
        is_own = not aspects or any(asked.intersection(terms(own)) for own in aspects)
        is_own = is_own or all(map(self.glossary.knows, aspects))
        is_usual = operation in ("read", "compare", keyless.operation)
        # The classifier cannot doubt an operation that it was not fitted on.
        is_plausible = is_usual or self.intent(message).shares.get(operation, 1) >= PLAUSIBLE
        is_sound = all(terms(own) and len(own) <= LONGEST_ASPECT for own in aspects)
        if not (is_own and is_plausible and is_sound and len(aspects) <= MOST_ASPECTS):
            return None
        if not all(0 < number <= len(documents) for number in proposal.documents):
            return None
        ids = tuple(dict.fromkeys(documents[number - 1].id for number in proposal.documents))
        is_unnamed = len(keyless.document_ids) == len(documents) <= MOST_OUTLINED
        ids = ids if ids and is_unnamed and operation != "select" else keyless.document_ids
        if operation == "compare" and keyless.operation == "compare" and len(ids) > 1:
            is_kept = aspects or not keyless.aspects
            return replace(keyless, aspects=aspects, document_ids=ids) if is_kept else None
        if operation == "summarize":
            return Plan(operation, ids, question=keyless.question)
        if not aspects or (keyless.operation == "compare" and operation == "read" and ids[1:]):
            return replace(keyless, aspects=aspects) if aspects else None
        if operation == "select":
            return _selection(proposal, aspects[0], keyless)
        if operation == "judge" and not is_yes_no(aspects[0]):
            return None
        if operation in ("series", "breakdown"):
            question = keyless.question if keyless.operation == operation else message
            condition = keyless.condition * (keyless.operation == "series")
            return Plan(operation, ids, aspects[:1], question, condition=condition)
        if operation in ("read", "compare"):
            return Plan("read", ids, aspects, ", ".join(aspects))
        return Plan(operation, ids, aspects[:1], aspects[0])


def _selection(proposal: _Proposal, aspect: str, keyless: Plan) -> Plan | None:
    selection, bound = proposal.selection, condition_in(proposal.condition or "")
    is_sound = bound if selection == "bound" else is_yes_no(aspect) == (selection == "verdict")
    if not (selection and is_sound) or len(keyless.document_ids) < 2 or keyless.left_out:
        return None
    condition = bound[0].text if bound and selection == "bound" else aspect * is_yes_no(aspect)
    return Plan(
        "select",
        keyless.document_ids,
        (aspect,),
        keyless.question,
        "comparison" if selection in ("highest", "lowest") else "standard",
        selection=selection,
        condition=condition,
    )


def _outline(documents: Sequence[DocumentIndex]) -> list[dict[str, object]]:
    shown = documents[:MOST_OUTLINED]
    outline: list[dict[str, object]] = []
    for number, (document, name) in enumerate(zip(shown, display_names(shown), strict=True), 1):
        topics = (topic(passage.heading)[:50] for passage in document.passages)
        headings = list(dict.fromkeys(filter(None, topics)))
        spread = headings[:: 1 + len(headings) * len(shown) // HEADINGS]
        title = document.title[:100]
        outline.append({"number": number, "name": name, "title": title, "headings": spread})
    return outline


def _previous_turn(plan: Plan, numbers: dict[str, int]) -> dict[str, object]:
    used = [numbers[id] for id in plan.document_ids if id in numbers][:MOST_OUTLINED]
    question = plan.question[:LONGEST_ASPECT]
    return {
        "question": question,
        "operation": plan.operation,
        "aspects": plan.aspects,
        "documents": used,
    }
