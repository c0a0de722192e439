"""The repetition filter on its own."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from abreast.engine.overlap import decision
from abreast.interfaces.api.parameters import NOT_TOO_MANY, Text, TheApp
from abreast.interfaces.api.sse import slowly

router = APIRouter(prefix="/v1", tags=["repetition"])


class Paragraph(BaseModel):
    text: Text
    section: Annotated[str, Field(max_length=500)] | None = None
    depth: Annotated[int, Field(ge=0)] | None = None
    content_type: decision.ContentType | None = None


class Paragraphs(BaseModel):
    paragraphs: Annotated[list[Paragraph], NOT_TOO_MANY]


class Decisions(BaseModel):
    decisions: list[decision.Decision]


@router.post("/repetition/check")
async def check_repetition(app: TheApp, body: Paragraphs) -> Decisions:
    """Accepts, flags or skips each paragraph, against those that were kept before it."""
    paragraphs = [
        decision.Paragraph(p.text, p.section, p.depth, p.content_type) for p in body.paragraphs
    ]
    return Decisions(decisions=await slowly(app.check_repetition, paragraphs))
