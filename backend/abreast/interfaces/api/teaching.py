"""Teaching a grid's column by example."""

from collections.abc import Generator, Iterator
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints, model_validator
from sse_starlette import EventSourceResponse

from abreast.engine.teaching.selection import Part
from abreast.errors import AbreastError
from abreast.features.chat.events import Event, event
from abreast.features.grids.offers import Approved, TeachingProgress
from abreast.features.grids.teaching import MOST_WORDS, Approval, Selection
from abreast.interfaces.api.errors import Error
from abreast.interfaces.api.grids import ChangedCell
from abreast.interfaces.api.parameters import NO_NUL, NOT_TOO_MANY, Id, Owner, TheApp
from abreast.interfaces.api.reference import EventStream, stream_responses
from abreast.interfaces.api.sse import event_stream, slowly

router = APIRouter(prefix="/v1/grids/{grid_id}", tags=["grids"])

_EVENTS: dict[str, tuple[object, str]] = {
    "progress": (TeachingProgress, "First, and after each row, with its `offer` if there is one."),
    "done": (TeachingProgress, "Last. With no `examples`, no row was read."),
    "error": (Error, "Last, if the grid is deleted or the server stops."),
}

Edge = Annotated[float, Field(allow_inf_nan=False, ge=-1, le=2)]
Words = Annotated[str, StringConstraints(max_length=20 * MOST_WORDS), NO_NUL]


class SelectedPart(BaseModel):
    page: int = Field(ge=1)
    boxes: list[tuple[Edge, Edge, Edge, Edge]] = Field(
        max_length=MOST_WORDS,
        description="Left, top, right and bottom, in fractions of the page as displayed.",
    )


class SelectedWords(BaseModel):
    parts: list[SelectedPart] = Field([], max_length=20, description="One for each page.")
    quote: Words = Field("", description="In place of `parts`: the first time these words occur.")
    page: int | None = Field(None, ge=1, description="The page on which the quote starts.")
    text: Annotated[str, StringConstraints(max_length=2_000)] | None = Field(
        None, description="What the words come to, if they do not say it: yes, no, or a choice."
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.parts) == bool(self.quote.strip()):
            raise ValueError("give either parts or a quote")
        return self


class ApprovedOffer(BaseModel):
    document_id: Id
    key: Words
    text: Words = Field(description="That of the `offered` cell.")


class ApprovedOffers(BaseModel):
    offers: Annotated[list[ApprovedOffer], NOT_TOO_MANY]


@router.put("/cell/selection")
async def select_for_cell(
    app: TheApp, owner: Owner, grid_id: str, document_id: str, aspect: str, body: SelectedWords
) -> ChangedCell:
    """Corrects a cell to words on its page, which become its citation. The code `value_needed`
    says to send them again with `text`."""
    parts = [Part(own.page, tuple(own.boxes)) for own in body.parts]
    selection = Selection(parts, body.quote, body.page, body.text)
    cell = await slowly(app.teaching.select, owner, grid_id, document_id, aspect, selection)
    summary = await slowly(app.grids.summary, owner, grid_id, aspect)
    return ChangedCell(**vars(cell), summary=summary)


@router.get(
    "/offers",
    responses=stream_responses("Offers", _EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def offer_changes(
    app: TheApp, owner: Owner, grid_id: str, aspect: str
) -> EventSourceResponse:
    """Reads a column again by its edited and reviewed cells, and offers changes to the others.
    Nothing is saved, and closing the connection stops it."""
    await slowly(app.teaching.column, owner, grid_id, aspect)
    return event_stream(_events(app.teaching.offers(owner, grid_id, aspect)))


@router.post("/offers")
async def approve_offers(
    app: TheApp, owner: Owner, grid_id: str, aspect: str, body: ApprovedOffers
) -> Approved:
    """Sets these cells, except any that has been edited or reviewed in the meantime."""
    approvals = [Approval(**dict(own)) for own in body.offers]
    return await slowly(app.teaching.approve, owner, grid_id, aspect, approvals)


def _events(steps: Iterator[TeachingProgress]) -> Generator[Event, None, None]:
    try:
        for step in steps:
            yield event("progress", step)
    except AbreastError as error:
        yield event("error", detail=error.message, code=error.code)
    else:
        yield event("done", TeachingProgress(step.examples, step.rows_read, step.rows_total))
