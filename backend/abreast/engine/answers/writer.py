"""From material to paragraphs: write, verify, filter.

Code composes every answer. A language model may add prose, which is verified against the passages,
and never displaces what code found. The repetition filter then holds back what was said before.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from abreast.documents.passage import Citation
from abreast.engine.answers.events import Event, event, paragraph_events
from abreast.engine.answers.material import AnswerRequest, Material
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.compare.rows import found_cells
from abreast.engine.overlap.decision import FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.subjects import points_back
from abreast.engine.writing.markup import MARK, Paragraph, joined
from abreast.engine.writing.model_writer import Assignment, Step, write
from abreast.engine.writing.table import markdown_table
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.errors import Notice, UnavailableError
from abreast.platform.llm.language import LanguageModel
from abreast.platform.models.loading import Models
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks
from abreast.text.words import terms

BRIEF_PROSE, LONG_PROSE = 100, 250
"""Words after which a model is stopped, at its paragraph's end. A draft is not."""
BRIEF_ANSWER = 280
"""Words beyond which the lesser quotes give way to verified prose."""
COVERED = 0.5
"""The share of a composed paragraph's terms from which verified prose stands in for it."""
TURN_CHARACTERS = 1500

_NOTHING_VERIFIED = Notice(
    "unverified", "Nothing that the language model wrote could be verified, so it is left out."
)
_DRAFTED = Notice(
    "drafted",
    "A language model wrote this. Only its figures, quotations and cited sentences are checked.",
)


NewFilter = Callable[[Sequence[FilterParagraph]], RepetitionFilter]


class AnswerWriter:
    def __init__(
        self, model: LanguageModel | None, judge: Judge, models: Models, settings: Settings
    ) -> None:
        self._model = model
        self._entailment = models.entailment
        self._new_filter = partial(RepetitionFilter, judge, models.embedder, settings)

    def write(
        self, request: AnswerRequest, material: Material, memories: Sequence[str] = ()
    ) -> Iterator[Event]:
        """`memories` are what the user has said about themselves that bears on the question."""
        if self._model and material.passages:
            yield from self._with_model(self._model, request, material, memories)
        elif material.comparison:
            # A direct answer and a conclusion are always given, though they were given before.
            *body, conclusion = material.composed
            yield from paragraph_events(body[:1])
            yield from RepetitionGate(self._new_filter, request.said).feed(body[1:])
            yield event("paragraph", conclusion)
        else:
            yield from paragraph_events(material.composed)

    def _with_model(
        self,
        model: LanguageModel,
        request: AnswerRequest,
        material: Material,
        memories: Sequence[str],
    ) -> Iterator[Event]:
        """The composed lead, the model's prose, and what that left out of the composed rest."""
        plan, comparison = request.plan, material.comparison
        length = _lead_length(plan, material)
        lead, rest = material.composed[:length], list(material.composed[length:])
        conclusion = [rest.pop()] if comparison and rest else []
        table = markdown_table(comparison) if comparison else ""
        opening = [paragraph.markdown for paragraph in lead]
        assignment = Assignment(
            _task(plan, table), table, joined(*opening), _turns_needed(request), memories
        )
        rows = comparison.rows if comparison else material.rows
        evidence = Evidence(request.columns, material.passages, rows, request.message)
        steps = write(model, evidence, assignment, self._entailment)  # Verifies each paragraph.
        yield from paragraph_events(lead)
        yield event("progress", text="Writing…")
        if plan.operation == "draft":
            yield from _drafted(steps, rest)
            return
        is_long = comparison or OPERATIONS[plan.operation].is_long
        gate = RepetitionGate(self._new_filter, [*request.said, table, *opening])
        prose = yield from _prose(steps, gate, LONG_PROSE if is_long else BRIEF_PROSE)
        verified = [paragraph for paragraph in prose if paragraph.verified]
        rest = [paragraph for paragraph in rest if not _is_covered(paragraph, verified)]
        while prose and rest and not is_long and _words([*lead, *prose, *rest]) > BRIEF_ANSWER:
            rest.pop()
        if comparison:
            yield from RepetitionGate(self._new_filter, request.said).feed(rest)
        else:
            yield from paragraph_events(rest)
        yield from paragraph_events(conclusion)


class RepetitionGate:
    """The repetition filter, for one answer. `said` is what the reader has seen."""

    def __init__(self, new_filter: NewFilter, said: Sequence[str]) -> None:
        self._filter = new_filter([FilterParagraph(text) for text in said if text])
        self._warned: list[Notice] = []

    def feed(self, paragraphs: Iterable[Paragraph]) -> Iterator[Event]:
        for paragraph in paragraphs:
            with collect_fallbacks() as fallbacks:
                filtered = _filtered(self._filter, paragraph)
            yield from (event("warning", n) for n in fallbacks if n not in self._warned)
            self._warned += fallbacks
            yield filtered


def _task(plan: Plan, table: str) -> str | None:
    """With a table, the model explains a comparison, whatever the operation."""
    if plan.operation == "draft":
        return None
    operation = OPERATIONS["compare" if table else plan.operation]
    return operation.writing_task or OPERATIONS["read"].writing_task


def _lead_length(plan: Plan, material: Material) -> int:
    """All that is said of the values that were read, or else up to the first words cited."""
    if plan.operation == "draft":
        return 0
    if material.comparison:
        return 1
    if any(map(found_cells, material.rows)):
        return len(material.composed)
    return next((n for n, own in enumerate(material.composed, 1) if own.citations), 1)


def _turns_needed(request: AnswerRequest) -> list[tuple[str, str]]:
    plan, message = request.plan, request.message
    is_filled_in = not set(terms(plan.question)) <= set(terms(message))
    is_needed = plan.follows or is_filled_in or points_back(message) or plan.operation == "draft"
    turns = request.turns if is_needed else ()
    return [(asked[:TURN_CHARACTERS], answer[:TURN_CHARACTERS]) for asked, answer in turns]


def _prose(
    steps: Generator[Step, None, None], gate: RepetitionGate, most_words: int
) -> Generator[Event, None, list[Paragraph]]:
    """Nothing is shown until a paragraph is verified. Returns what went to the gate."""
    written, fed = list[Paragraph](), 0
    try:
        with closing(steps):
            for step in steps:
                if not isinstance(step, Paragraph):
                    yield _step_event(step)
                    continue
                written.append(step)
                is_last = _words(written) >= most_words
                if step.verified or (fed and not is_last):
                    yield from gate.feed(written[fed:])
                    fed = len(written)
                if is_last:
                    break
    except UnavailableError as error:
        yield event("warning", Notice("model_failed", f"{error} The rest was written without it."))
    else:
        yield from [event("warning", _NOTHING_VERIFIED)] * (not fed)
    return written[:fed]


def _drafted(steps: Generator[Step, None, None], excuse: Sequence[Paragraph]) -> Iterator[Event]:
    """A draft is one piece and may restate an earlier one, so no paragraph is held back."""
    has_begun = False
    try:
        with closing(steps):
            for step in steps:
                if isinstance(step, Paragraph):
                    yield from [event("warning", _DRAFTED)] * (not has_begun)
                    has_begun = True
                yield _step_event(step)
    except UnavailableError as error:
        yield event("warning", Notice("model_failed", str(error)))
        yield from paragraph_events(excuse)


def _is_covered(composed: Paragraph, prose: Sequence[Paragraph]) -> bool:
    """The prose cites the same pages, in much the same words. A note that cites nothing stays."""
    pages = _pages(citation for paragraph in prose for citation in paragraph.citations)
    if not composed.citations or not _pages(composed.citations) <= pages:
        return False
    own = set(terms(MARK.sub("", composed.markdown)))
    said = {term for paragraph in prose for term in terms(paragraph.markdown)}
    return len(own & said) >= COVERED * len(own)


def _words(paragraphs: Iterable[Paragraph]) -> int:
    return sum(len(paragraph.markdown.split()) for paragraph in paragraphs)


def _pages(citations: Iterable[Citation]) -> set[tuple[str, int]]:
    return {(citation.document_id, citation.page) for citation in citations}


def _step_event(step: Step) -> Event:
    if isinstance(step, Paragraph):
        return event("paragraph", step)
    return event("warning" if isinstance(step, Notice) else "progress", step)


def _filtered(repetition: RepetitionFilter, paragraph: Paragraph) -> Event:
    checked = repetition.examine(FilterParagraph(paragraph.markdown))
    verdict = checked.decision
    if verdict.action == "SKIP":
        # With all that it needs to be shown after all, if a reviewer keeps it.
        held = {k: v for k, v in vars(paragraph).items() if k not in ("markdown", "flag")}
        filtered = event("skipped", held, verdict, text=paragraph.markdown)
    else:
        flag = verdict if verdict.action == "FLAG" else None
        filtered = event("paragraph", replace(paragraph, flag=flag))
    return replace(filtered, checked=checked)
