"""What changed between two versions of a document."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from abreast.features.export.exported import Exported
from abreast.features.redline.changes import Redline
from abreast.features.redline.markdown import redline_markdown
from abreast.features.redline.tracked import TrackedText
from abreast.interfaces.api.downloads import download, file_responses
from abreast.interfaces.api.parameters import Id, Owner, TheApp
from abreast.interfaces.api.sse import slowly

router = APIRouter(prefix="/v1/redline", tags=["redline"])


class Versions(BaseModel):
    before_id: Id
    after_id: Id


@router.post("")
async def redline(app: TheApp, owner: Owner, body: Versions) -> Redline:
    """Every change from one version to the other, the material ones first."""
    return await slowly(app.redlines.changes, owner, body.before_id, body.after_id)


@router.post("/export", response_class=Response, responses=file_responses("docx", "md"))
async def export_redline(
    app: TheApp, owner: Owner, body: Versions, format: Literal["docx", "md"] = "docx"
) -> Response:
    """As DOCX, the whole text with tracked changes. As Markdown, the list of changes."""
    if format == "docx":
        tracked = await slowly(app.redlines.tracked_text, owner, body.before_id, body.after_id)
        return download(await slowly(_docx, tracked))
    found = await redline(app, owner, body)
    title = f"Changes from {found.before.name} to {found.after.name}"
    return download(Exported.named(redline_markdown(found).encode(errors="replace"), title, format))


def _docx(tracked: TrackedText) -> Exported:
    from abreast.features.export.redline import redline_docx

    return redline_docx(tracked)
