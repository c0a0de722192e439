"""The repetition filter on its own, and its review queue."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from abreast.engine.overlap.decision import ContentType, Decision, FilterParagraph
from abreast.features.review import Resolved, ReviewEntry, Statistics
from abreast.interfaces.api.dependencies import NOT_TOO_MANY, AppDep, Cursor, Limit, Owner, Text
from abreast.interfaces.api.limits import in_thread
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.storage.reviews import ReviewStatus

router = APIRouter(prefix="/v1", tags=["repetition"])


class RepetitionParagraph(BaseModel):
    text: Text
    section: Annotated[str, Field(max_length=500)] | None = None
    depth: Annotated[int, Field(ge=0)] | None = None
    content_type: ContentType | None = None


class RepetitionRequest(BaseModel):
    paragraphs: Annotated[list[RepetitionParagraph], NOT_TOO_MANY]


class RepetitionResponse(BaseModel):
    decisions: list[Decision]


class ReviewChange(BaseModel):
    status: ReviewStatus


@dataclass(frozen=True)
class ReviewExport:
    statistics: Statistics
    items: list[ReviewEntry]


@router.post("/repetition/check")
async def check_repetition(app: AppDep, body: RepetitionRequest) -> RepetitionResponse:
    """Accepts, flags or skips each paragraph, against those that were kept before it."""
    paragraphs = [
        FilterParagraph(p.text, p.section, p.depth, p.content_type) for p in body.paragraphs
    ]
    return RepetitionResponse(decisions=await in_thread(app.check_repetition, paragraphs))


@router.get("/reviews")
def list_reviews(
    app: AppDep,
    owner: Owner,
    status: ReviewStatus | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Listing[ReviewEntry]:
    """The decisions of the repetition filter, all or of one status."""
    return app.reviews.list(owner, status, cursor, limit)


@router.patch("/reviews/{entry_id}")
def rule_on_review(app: AppDep, owner: Owner, entry_id: str, body: ReviewChange) -> ReviewEntry:
    """Keeps or drops a paragraph, and amends the text that it belongs to."""
    return app.reviews.rule(owner, entry_id, body.status)


@router.post("/reviews/resolve")
def resolve_clear_reviews(app: AppDep, owner: Owner) -> Resolved:
    """Rules on the pending entries that are clear, and leaves the rest."""
    return app.reviews.resolve_clear(owner)


@router.get("/reviews/statistics")
def review_statistics(app: AppDep, owner: Owner) -> Statistics:
    """What the filter has decided, and how people have ruled on it."""
    return app.reviews.statistics(owner)


@router.get("/reviews/export")
def export_reviews(app: AppDep, owner: Owner, response: Response) -> ReviewExport:
    """The statistics and every entry, as a JSON attachment."""
    response.headers["Content-Disposition"] = 'attachment; filename="repetition-review.json"'
    return ReviewExport(app.reviews.statistics(owner), list(app.reviews.entries(owner)))
