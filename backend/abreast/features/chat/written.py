"""An answer that a language model helps to write. What code found is never displaced by it."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.compare.rows import found_cells
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.subjects import points_back
from abreast.engine.writing.markup import MARK, Paragraph, joined
from abreast.engine.writing.model_writer import Assignment, Step, write
from abreast.engine.writing.table import markdown_table
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.errors import Notice, UnavailableError
from abreast.features.chat.events import Event, event
from abreast.features.chat.gate import Gate, NewFilter
from abreast.features.chat.history import History
from abreast.features.chat.material import Material
from abreast.platform.llm.language import LanguageModel
from abreast.platform.models.inference import Entailment
from abreast.platform.work import Usage, counted
from abreast.text.words import terms

BRIEF_PROSE, LONG_PROSE = 100, 250
"""Words after which a model is stopped, at its paragraph's end. A draft is not."""
BRIEF_ANSWER = 280
"""Words beyond which the lesser quotes give way to verified prose."""
TOLD = 0.5
"""The share of a composed paragraph's terms from which verified prose stands in for it."""
TURN_CHARACTERS = 1500

_NOTHING_VERIFIED = Notice(
    "unverified", "Nothing that the language model wrote could be verified, so it is left out."
)
_DRAFTED = Notice(
    "drafted",
    "A language model wrote this. Only its figures, quotations and cited sentences are checked.",
)


class ModelProse:
    def __init__(self, entailment: Entailment, new_filter: NewFilter) -> None:
        self._entailment = entailment
        self._new_filter = new_filter

    def answer(
        self,
        model: LanguageModel,
        message: str,
        plan: Plan,
        columns: Sequence[Column],
        material: Material,
        history: History,
    ) -> Iterator[Event]:
        """The composed lead, the model's prose, and what that left untold of the composed rest."""
        comparison, length = material.comparison, _lead_length(plan, material)
        lead, rest = material.composed[:length], list(material.composed[length:])
        conclusion = [rest.pop()] if comparison and rest else []
        assignment = Assignment(
            plan.operation,
            markdown_table(comparison) if comparison else "",
            joined(*(paragraph.markdown for paragraph in lead)),
            _turns_needed(message, plan, history),
            material.memories,
        )
        rows = comparison.rows if comparison else material.rows
        evidence = Evidence(columns, material.passages, rows, message)
        steps = write(model, evidence, assignment, self._entailment)
        yield from _given(lead)
        yield event("progress", text="Writing…")
        if plan.operation == "draft":
            yield from _drafted(steps, rest)
            return
        seen = [*history.said, assignment.table, *(paragraph.markdown for paragraph in lead)]
        is_long = comparison or plan.operation in ("summarize", "list")
        gate = Gate(self._new_filter, seen)
        prose = yield from _prose(steps, gate, LONG_PROSE if is_long else BRIEF_PROSE)
        verified = [paragraph for paragraph in prose if paragraph.verified]
        rest = [paragraph for paragraph in rest if not _is_told(paragraph, verified)]
        while prose and rest and not is_long and _words([*lead, *prose, *rest]) > BRIEF_ANSWER:
            rest.pop()
        yield from Gate(self._new_filter, history.said).feed(rest) if comparison else _given(rest)
        yield from _given(conclusion)


def with_usage(events: Generator[Event, None, None]) -> Generator[Event, None, None]:
    """Ends with the tokens of all the answer's calls to a language model, if there were any."""
    usage = Usage()
    yield from counted(events, usage)
    if usage.input_tokens:
        yield event("usage", usage)


def _lead_length(plan: Plan, material: Material) -> int:
    """All that is said of the values that were read, or else up to the first words cited."""
    if plan.operation == "draft":
        return 0
    if material.comparison:
        return 1
    if any(map(found_cells, material.rows)):
        return len(material.composed)
    return next((n for n, own in enumerate(material.composed, 1) if own.citations), 1)


def _turns_needed(message: str, plan: Plan, history: History) -> list[tuple[str, str]]:
    is_filled_in = not set(terms(plan.question)) <= set(terms(message))
    is_needed = plan.follows or is_filled_in or points_back(message) or plan.operation == "draft"
    turns = history.turns if is_needed else ()
    return [(asked[:TURN_CHARACTERS], answer[:TURN_CHARACTERS]) for asked, answer in turns]


def _prose(
    steps: Generator[Step, None, None], gate: Gate, most_words: int
) -> Generator[Event, None, list[Paragraph]]:
    """Nothing is shown until a paragraph is verified. Returns what went to the gate."""
    written, fed = list[Paragraph](), 0
    try:
        with closing(steps):
            for step in steps:
                if not isinstance(step, Paragraph):
                    yield _reported(step)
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
                yield _reported(step)
    except UnavailableError as error:
        yield event("warning", Notice("model_failed", str(error)))
        yield from _given(excuse)


def _is_told(composed: Paragraph, prose: Sequence[Paragraph]) -> bool:
    """The prose cites the same pages, in much the same words. A note that cites nothing stays."""
    pages = _pages(citation for paragraph in prose for citation in paragraph.citations)
    if not composed.citations or not _pages(composed.citations) <= pages:
        return False
    own = set(terms(MARK.sub("", composed.markdown)))
    said = {term for paragraph in prose for term in terms(paragraph.markdown)}
    return len(own & said) >= TOLD * len(own)


def _words(paragraphs: Iterable[Paragraph]) -> int:
    return sum(len(paragraph.markdown.split()) for paragraph in paragraphs)


def _pages(citations: Iterable[Citation]) -> set[tuple[str, int]]:
    return {(citation.document_id, citation.page) for citation in citations}


def _given(paragraphs: Iterable[Paragraph]) -> Iterator[Event]:
    return (event("paragraph", paragraph) for paragraph in paragraphs)


def _reported(step: Step) -> Event:
    if isinstance(step, Paragraph):
        return event("paragraph", step)
    return event("warning" if isinstance(step, Notice) else "progress", step)
