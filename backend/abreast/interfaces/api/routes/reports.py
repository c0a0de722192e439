"""Reports: asking for one, following it, and reading it."""

from collections.abc import Iterator

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse

from abreast.engine.answers.events import Event, event
from abreast.errors import Notice
from abreast.features.reports.report import Finished, Outline, Progress, Report, Update
from abreast.interfaces.api.dependencies import (
    AppDep,
    Cursor,
    Id,
    Ids,
    Limit,
    Owner,
    Question,
    queue_limit,
)
from abreast.interfaces.api.errors import ErrorBody
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import (
    EventStream,
    ending_on_error,
    event_stream,
    stream_responses,
)
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing

router = APIRouter(prefix="/v1", tags=["reports"])

_EVENTS: dict[str, tuple[object, str]] = {
    "progress": (Progress, "With every step, and again when a step takes long."),
    "outline": (Outline, "The chapters and sections that will be written."),
    "section": (Finished, "A finished section. They come in the order of their finishing."),
    "warning": (Notice, "Something went less well than you may assume. `code` is stable."),
    "done": (Report, "Last: the whole report, whose `status` is `done` or `cancelled`."),
    "error": (ErrorBody, "Last, if the report failed or was deleted, or the server stops."),
}
_NAMES = {shape: name for name, (shape, _) in _EVENTS.items()}


class NewReport(BaseModel):
    question: Question
    document_ids: Ids = []
    folder_id: Id | None = Field(None, description="Adds the documents that it holds now.")
    structured: bool | None = Field(
        None, description="False for a short report in one pass. Unset, a setting decides."
    )


@router.post("/reports", status_code=202, dependencies=queue_limit("reports"))
def create_report(app: AppDep, owner: Owner, body: NewReport) -> Report:
    """Starts to write a report, in a job that survives a restart."""
    ids = app.folders.scope(owner, body.document_ids, body.folder_id)
    return app.reports.create(owner, body.question, ids, body.structured)


@router.get("/reports")
def list_reports(
    app: AppDep, owner: Owner, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Listing[Report]:
    """The newest first, without their text."""
    return app.reports.list(owner, cursor, limit)


@router.get("/reports/{report_id}")
def get_report(app: AppDep, owner: Owner, report_id: str) -> Report:
    """The report, as far as it is written."""
    return app.reports.get(owner, report_id)


@router.delete("/reports/{report_id}", status_code=204)
def delete_report(app: AppDep, owner: Owner, report_id: str) -> None:
    """Also stops its writing, and removes its entries from the review queue."""
    app.reports.delete(owner, report_id)


@router.post("/reports/{report_id}/cancel")
def cancel_report(app: AppDep, owner: Owner, report_id: str) -> Report:
    """Stops its writing and keeps the finished sections. One that has ended stays as it is."""
    return app.reports.cancel(owner, report_id)


@router.post("/reports/{report_id}/retry", status_code=202, dependencies=queue_limit("reports"))
def retry_report(app: AppDep, owner: Owner, report_id: str) -> Report:
    """Goes on with a failed or cancelled report, from its last finished section."""
    return app.reports.retry(owner, report_id)


@router.get(
    "/reports/{report_id}/events",
    responses=stream_responses("Report", _EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def follow_report(app: AppDep, owner: Owner, report_id: str) -> EventSourceResponse:
    """All that is written, then what is new. Closing the connection does not stop the writing."""
    await in_thread(app.reports.get, owner, report_id)
    events = _events(app.reports.watch(owner, report_id))
    return event_stream(ending_on_error(events), mostly_waits=True)


def _events(updates: Iterator[Update]) -> Iterator[Event]:
    for update in updates:
        if isinstance(update, Report) and update.status == "failed":
            yield event("error", detail=update.error, code="report_failed")
        else:
            yield event(_NAMES[type(update)], update)
