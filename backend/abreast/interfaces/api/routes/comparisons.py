"""Comparing documents without a chat, and what changed between two versions."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from abreast.engine.compare.comparison import Comparison
from abreast.features.export.exported import Exported
from abreast.features.redline.changes import Redline
from abreast.features.redline.markdown import redline_markdown
from abreast.features.redline.tracked import TrackedText
from abreast.interfaces.api.dependencies import AppDep, Id, Ids, Label, Owner
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import download, file_responses

router = APIRouter(prefix="/v1", tags=["comparison"])

redline_router = APIRouter(prefix="/v1/redline", tags=["redline"])


class ComparisonRequest(BaseModel):
    document_ids: Ids
    aspects: list[Label] | None = None


class RedlineRequest(BaseModel):
    before_id: Id
    after_id: Id


@router.post("/compare")
async def compare(app: AppDep, owner: Owner, body: ComparisonRequest) -> Comparison:
    """A row for each aspect and a cell for each document. With no aspects, it chooses them."""
    return await in_thread(app.comparisons.compare, owner, body.document_ids, body.aspects or ())


@redline_router.post("")
async def redline(app: AppDep, owner: Owner, body: RedlineRequest) -> Redline:
    """Every change from one version to the other, the material ones first."""
    return await in_thread(app.redlines.changes, owner, body.before_id, body.after_id)


@redline_router.post("/export", response_class=Response, responses=file_responses("docx", "md"))
async def export_redline(
    app: AppDep, owner: Owner, body: RedlineRequest, format: Literal["docx", "md"] = "docx"
) -> Response:
    """As DOCX, the whole text with tracked changes. As Markdown, the list of changes."""
    if format == "docx":
        tracked = await in_thread(app.redlines.tracked_text, owner, body.before_id, body.after_id)
        return download(await in_thread(_docx, tracked))
    found = await redline(app, owner, body)
    title = f"Changes from {found.before.name} to {found.after.name}"
    return download(Exported.named(redline_markdown(found).encode(errors="replace"), title, format))


def _docx(tracked: TrackedText) -> Exported:
    from abreast.features.export.redline import redline_docx

    return redline_docx(tracked)
