"""Comparing documents without a chat."""

from fastapi import APIRouter
from pydantic import BaseModel

from abreast.engine.compare.comparison import Comparison
from abreast.interfaces.api.parameters import Ids, Label, Owner, TheApp
from abreast.interfaces.api.sse import slowly

router = APIRouter(prefix="/v1", tags=["comparison"])


class ComparisonRequest(BaseModel):
    document_ids: Ids
    aspects: list[Label] | None = None


@router.post("/compare")
async def compare(app: TheApp, owner: Owner, body: ComparisonRequest) -> Comparison:
    """A row for each aspect and a cell for each document. With no aspects, it chooses them."""
    return await slowly(app.comparisons.compare, owner, body.document_ids, body.aspects or ())
