"""Reports on the whole library, in the protocol of the MMU-RAG competition."""

import json
from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, StringConstraints
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import ClientDisconnect

from abreast.app import App
from abreast.engine.answers.events import Event
from abreast.errors import AbreastError, NotFoundError, Notice, UnavailableError
from abreast.features.reports.report import Finished, Progress, Report, Update
from abreast.features.reports.reports import Reports
from abreast.interfaces.api.dependencies import AppDep, Owner, Question, queue_limit
from abreast.interfaces.api.limits import in_thread, wait_in_thread
from abreast.interfaces.api.responses import EventStream, event_stream

router = APIRouter(tags=["reports"])

STEP_SEPARATOR = "|||---|||"

Structured = Annotated[
    bool | None,
    Query(description="False for a short report in one pass. Unset, a setting decides."),
]


class RunRequest(BaseModel):
    question: Question


@dataclass(frozen=True)
class RunState:
    intermediate_steps: str
    """Every step so far, joined by `|||---|||`."""
    final_report: str | None = None
    """The Markdown, as far as it is written."""
    is_intermediate: bool = True
    complete: bool = False
    citations: tuple[str, ...] = ()
    """The address of each cited page."""
    error: str | None = None


class EvaluateRequest(BaseModel):
    query: Question
    iid: Annotated[str, StringConstraints(max_length=500)] | int


class EvaluateResponse(BaseModel):
    query_id: str | int
    generated_response: str


@router.post(
    "/run",
    dependencies=queue_limit("reports"),
    responses={
        200: {
            "model": RunState,
            "description": "Unnamed server-sent events. The last is `complete`.",
            "content": {EventStream.media_type: {"schema": {"type": "object"}}},
        }
    },
    response_class=EventStream,
    status_code=200,
)
async def run(
    app: AppDep, owner: Owner, request: Request, body: RunRequest, structured: Structured = None
) -> EventSourceResponse:
    """Writes and saves a report on the library's relevant documents. Hanging up cancels it."""
    report = await in_thread(app.reports.create, owner, body.question, None, structured)
    states = _RunTracker(app.reports, owner, report.id, _public_address(request, app)).states()
    return event_stream(
        states, lambda event: ServerSentEvent(json.dumps(event.data)), mostly_waits=True
    )


@router.post("/evaluate", dependencies=queue_limit("reports"))
async def evaluate(
    app: AppDep, owner: Owner, body: EvaluateRequest, structured: Structured = None
) -> EvaluateResponse:
    """As `/run`, but it answers only once the report is written."""
    report = await in_thread(app.reports.create, owner, body.query, None, structured)
    try:
        report = await wait_in_thread(app.reports.wait, owner, report.id)
    except ClientDisconnect:
        await in_thread(app.reports.cancel, owner, report.id)
        raise
    if failure := _failure(report):
        raise UnavailableError(failure, "report_failed")
    return EvaluateResponse(query_id=body.iid, generated_response=report.markdown)


class _RunTracker:
    def __init__(self, reports: Reports, owner: str, report_id: str, base_url: str) -> None:
        self._reports = reports
        self._report = owner, report_id
        self._base_url = base_url
        self._steps = ["Starting…"]
        self._state = RunState(self._steps[0])

    def states(self) -> Generator[Event, None, None]:
        try:
            for update in self._reports.watch(*self._report):
                self._take(update)
                yield _encoded(self._state)
        except AbreastError as error:
            failed = replace(self._state, is_intermediate=False, complete=True, error=error.message)
            yield _encoded(failed)
        finally:
            with suppress(NotFoundError):
                self._reports.cancel(*self._report)

    def _take(self, update: Update) -> None:
        if isinstance(update, Progress):
            self._step(update.activity)
        elif isinstance(update, Notice):
            self._step(update.text)
        elif isinstance(update, Finished):
            self._step(f"Finished “{update.section.title}”.")
            self._show(self._reports.get(*self._report))
        elif isinstance(update, Report):
            self._show(update)
            self._state = replace(self._state, complete=True, error=_failure(update))

    def _step(self, text: str) -> None:
        if text and text not in self._steps:
            self._steps.append(text)
            steps = STEP_SEPARATOR.join(step.replace(STEP_SEPARATOR, " ") for step in self._steps)
            self._state = replace(self._state, intermediate_steps=steps)

    def _show(self, report: Report) -> None:
        inner = (section for chapter in report.chapters for section in chapter.sections)
        pages = dict.fromkeys(
            f"{self._base_url}v1/documents/{citation.document_id}/pages/{citation.page}.png"
            for section in filter(None, [report.summary, *inner, report.conclusion])
            for citation in section.citations
        )
        self._state = replace(
            self._state, final_report=report.markdown, is_intermediate=False, citations=(*pages,)
        )


def _failure(report: Report) -> str | None:
    return "The report was cancelled." if report.status == "cancelled" else report.error


def _encoded(state: RunState) -> Event:
    data = asdict(state)
    if state.error is None:  # Clients take the mere presence of the field for a failure.
        del data["error"]
    return Event("", data)


def _public_address(request: Request, app: App) -> str:
    """A proxy's headers need no trust here: they only change the links that their sender gets."""
    scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
    host = request.headers.get("x-forwarded-host", request.url.netloc)
    return f"{scheme.partition(',')[0]}://{host.partition(',')[0]}{app.settings.root_path}/"
