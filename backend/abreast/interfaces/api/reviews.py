"""The review queue of the repetition filter."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel

from abreast.features.review import Resolved, ReviewEntry, Statistics
from abreast.interfaces.api.parameters import Cursor, Limit, Owner, TheApp
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.storage.reviews import ReviewStatus

router = APIRouter(prefix="/v1/reviews", tags=["repetition"])


class Ruling(BaseModel):
    status: ReviewStatus


@dataclass(frozen=True)
class Export:
    statistics: Statistics
    items: list[ReviewEntry]


@router.get("")
def list_reviews(
    app: TheApp,
    owner: Owner,
    status: ReviewStatus | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Listing[ReviewEntry]:
    """The decisions of the repetition filter, all or of one status."""
    return app.reviews.list(owner, status, cursor, limit)


@router.patch("/{entry_id}")
def rule_on_review(app: TheApp, owner: Owner, entry_id: str, body: Ruling) -> ReviewEntry:
    """Keeps or drops a paragraph, and amends the text that it belongs to."""
    return app.reviews.rule(owner, entry_id, body.status)


@router.post("/resolve")
def resolve_clear_reviews(app: TheApp, owner: Owner) -> Resolved:
    """Rules on the pending entries that are clear, and leaves the rest."""
    return app.reviews.resolve_clear(owner)


@router.get("/statistics")
def review_statistics(app: TheApp, owner: Owner) -> Statistics:
    """What the filter has decided, and how people have ruled on it."""
    return app.reviews.statistics(owner)


@router.get("/export")
def export_reviews(app: TheApp, owner: Owner, response: Response) -> Export:
    """The statistics and every entry, as a JSON attachment."""
    response.headers["Content-Disposition"] = 'attachment; filename="repetition-review.json"'
    return Export(app.reviews.statistics(owner), list(app.reviews.entries(owner)))
