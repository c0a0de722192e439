"""Grids, their cells, saved lists of aspects, and teaching a column by example."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Self, get_args

from fastapi import APIRouter, Response
from pydantic import BaseModel, Discriminator, Field, StringConstraints, Tag, model_validator
from sse_starlette import EventSourceResponse

from abreast.engine.answers.events import Event, event
from abreast.engine.compare.comparison import Comparison
from abreast.engine.teaching.selection import Part
from abreast.features.export.comparison import ComparisonFormat, export_comparison
from abreast.features.export.exported import Exported
from abreast.features.export.issues import IssuesFormat, export_issues
from abreast.features.grids.corrections import Correction
from abreast.features.grids.grid import Grid, GridCell, Summary, Update
from abreast.features.grids.offers import Approved, TeachingProgress
from abreast.features.grids.plans import PlanChange
from abreast.features.grids.teaching import MOST_WORDS, Approval, Selection
from abreast.interfaces.api.dependencies import (
    NO_NUL,
    NOT_TOO_MANY,
    AppDep,
    Cursor,
    Id,
    Label,
    Limit,
    Owner,
    queue_limit,
)
from abreast.interfaces.api.errors import ErrorBody
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import (
    EventStream,
    download,
    ending_on_error,
    event_stream,
    file_responses,
    stream_responses,
)
from abreast.interfaces.api.routes.exports import DocumentsAsRows
from abreast.platform.llm.language import Estimate
from abreast.platform.storage.columns import AspectList, GridColumn
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing

_CELLS_IN_EVENT = 1_000
"""A large grid comes in parts, so that its first rows show at once."""

_GRID_EVENTS: dict[str, tuple[object, str]] = {
    "update": (
        Update,
        "The first updates hold every cell that has been read, and later ones what is new. "
        "`is_whole` says to forget the cells that were sent before. Cells come without sources.",
    ),
    "done": (Grid, "Last, once every cell has been read."),
    "error": (ErrorBody, "Last, if the grid is deleted or the server stops."),
}

_OFFER_EVENTS: dict[str, tuple[object, str]] = {
    "progress": (TeachingProgress, "First, and after each row, with its `offer` if there is one."),
    "done": (TeachingProgress, "Last. With no `examples`, no row was read."),
    "error": (ErrorBody, "Last, if the grid is deleted or the server stops."),
}

router = APIRouter(prefix="/v1", tags=["grids"])

Names = Annotated[list[Label], NOT_TOO_MANY]
NameOrColumn = Annotated[
    Annotated[Label, Tag("name")] | Annotated[GridColumn, Tag("column")],
    Discriminator(lambda given: "column" if isinstance(given, dict | GridColumn) else "name"),
]
Aspects = Annotated[list[NameOrColumn], NOT_TOO_MANY]

Edge = Annotated[float, Field(allow_inf_nan=False, ge=-1, le=2)]
Words = Annotated[str, StringConstraints(max_length=20 * MOST_WORDS), NO_NUL]


class NewGrid(BaseModel):
    document_ids: list[Id] = []
    folder_id: Id | None = Field(None, description="Its documents are rows, now and as they come.")
    aspects: Aspects
    title: Label | None = None


class SuggestionRequest(BaseModel):
    document_ids: Annotated[list[Id], Field(min_length=1)]


class GridChange(BaseModel):
    title: Label | None = None
    add_documents: list[Id] = []
    remove_documents: list[Id] = []
    add_aspects: Aspects = []
    remove_aspects: Names = []
    change_columns: dict[Label, GridColumn] = Field({}, description="Each by its present name.")
    order: Names = Field([], description="The names of the columns that are to come first.")


class CellChange(BaseModel):
    text: Annotated[str, StringConstraints(max_length=2_000)] | None = None
    candidate: int | None = Field(None, description="A position in `reading.candidates`, from 0.")
    undo: bool = Field(False, description="Go back to what was read.")
    reviewed: bool | None = None

    @model_validator(mode="after")
    def _one_correction(self) -> Self:
        if (self.text is not None) + (self.candidate is not None) + self.undo > 1:
            raise ValueError("give only one of text, candidate and undo")
        return self

    def correction(self) -> Correction | None:
        is_given = self.undo or self.text is not None or self.candidate is not None
        return Correction(self.text, self.candidate) if is_given else None


class NewAspectList(BaseModel):
    name: Label
    aspects: Aspects


@dataclass(frozen=True, kw_only=True)
class ChangedCell(GridCell):
    summary: Summary
    version: int = 0
    """The grid's, after the change."""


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


@router.post("/grids", status_code=202, dependencies=queue_limit("grids"))
def create_grid(app: AppDep, owner: Owner, body: NewGrid) -> Grid:
    """Saves a grid and starts to read its cells, in a job that survives a restart."""
    return app.folder_grids.create(
        owner, body.folder_id, body.document_ids, body.aspects, body.title
    )


@router.post("/grids/estimate")
def estimate_grid(app: AppDep, owner: Owner, body: NewGrid) -> Estimate:
    """The most that this grid would ask of the language model. Nothing is saved, read or sent."""
    ids = app.folders.scope(owner, body.document_ids, body.folder_id)
    change = PlanChange(add_documents=ids, add_aspects=body.aspects)
    return app.grids.estimate(owner, change)


@router.post("/grids/suggestions")
async def suggest_columns(
    app: AppDep, owner: Owner, body: SuggestionRequest
) -> Listing[GridColumn]:
    """Columns for these documents, going by what a few of them state. Nothing is saved."""
    return Listing(tuple(await in_thread(app.suggester.columns, owner, body.document_ids)))


@router.get("/grids")
def list_grids(
    app: AppDep, owner: Owner, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Listing[Grid]:
    """The newest first."""
    return app.grids.list(owner, cursor, limit)


@router.get("/grids/{grid_id}")
def get_grid(app: AppDep, owner: Owner, grid_id: str) -> Grid:
    """Its documents, aspects and progress, without the cells."""
    return app.grids.get(owner, grid_id)


@router.patch("/grids/{grid_id}")
def change_grid(app: AppDep, owner: Owner, grid_id: str, body: GridChange) -> Grid:
    """Only new cells are read. What is removed takes its cells and corrections with it."""
    if body.add_documents or body.add_aspects or body.change_columns:
        app.backlog.check_room(owner, "grids", besides=grid_id)
    return app.grids.change(owner, grid_id, PlanChange(**dict(body)))


@router.post("/grids/{grid_id}/estimate")
def estimate_change(app: AppDep, owner: Owner, grid_id: str, body: GridChange) -> Estimate:
    """The most that the cells which this change adds would ask of the language model."""
    return app.grids.estimate(owner, PlanChange(**dict(body)), grid_id)


@router.delete("/grids/{grid_id}", status_code=204)
def delete_grid(app: AppDep, owner: Owner, grid_id: str) -> None:
    """Also stops its reading. The documents stay."""
    app.grids.delete(owner, grid_id)


@router.post("/grids/{grid_id}/retry", status_code=202, dependencies=queue_limit("grids"))
def retry_grid(app: AppDep, owner: Owner, grid_id: str) -> Grid:
    """Reads again the cells that have a `warning`, unless they were corrected or reviewed."""
    return app.grids.retry(owner, grid_id)


@router.get(
    "/grids/{grid_id}/events",
    responses=stream_responses("Grid", _GRID_EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def follow_grid(app: AppDep, owner: Owner, grid_id: str) -> EventSourceResponse:
    """The cells as they are read. Closing the connection does not stop the reading."""
    await in_thread(app.grids.get, owner, grid_id)
    events = _grid_events(app.grids.follow(owner, grid_id))
    return event_stream(ending_on_error(events), mostly_waits=True)


@router.get("/grids/{grid_id}/comparison")
def grid_as_comparison(app: AppDep, owner: Owner, grid_id: str) -> Comparison:
    """Every cell as it stands, with its citation."""
    return app.grids.comparison(owner, grid_id)


@router.get(
    "/grids/{grid_id}/export",
    responses=file_responses(*get_args(ComparisonFormat)),
    response_class=Response,
)
def export_grid(
    app: AppDep,
    owner: Owner,
    grid_id: str,
    format: ComparisonFormat = "xlsx",
    documents_as_rows: DocumentsAsRows = True,
) -> Response:
    """The whole grid as a file, with its corrections."""
    title = app.grids.get(owner, grid_id).title
    comparison = app.grids.comparison(owner, grid_id)
    reviewed = app.grids.reviewed(owner, grid_id)
    return download(
        export_comparison(comparison, format, documents_as_rows, title=title, reviewed=reviewed)
    )


@router.get(
    "/grids/{grid_id}/issues",
    responses=file_responses(*get_args(IssuesFormat)),
    response_class=Response,
)
def export_issues_list(
    app: AppDep, owner: Owner, grid_id: str, format: IssuesFormat = "docx"
) -> Response:
    """The cells that do not meet their column's standard, by document, with their clauses."""
    title = app.grids.get(owner, grid_id).title
    comparison = app.grids.comparison(owner, grid_id)
    reviewed = app.grids.reviewed(owner, grid_id)
    return download(export_issues(comparison, format, title=title, reviewed=reviewed))


@router.get("/grids/{grid_id}/review")
def review_order(
    app: AppDep, owner: Owner, grid_id: str, limit: Limit = DEFAULT_LIMIT
) -> Listing[GridCell]:
    """The next cells to review: of those neither ticked nor corrected, the least confident."""
    return Listing(tuple(app.grids.review_order(owner, grid_id)[:limit]))


@router.get("/grids/{grid_id}/cell")
def get_cell(app: AppDep, owner: Owner, grid_id: str, document_id: str, aspect: str) -> GridCell:
    """One cell as it stands and as it was read, with citations and candidates."""
    return app.grids.cell(owner, grid_id, document_id, aspect)


@router.patch("/grids/{grid_id}/cell")
def change_cell(
    app: AppDep, owner: Owner, grid_id: str, document_id: str, aspect: str, body: CellChange
) -> ChangedCell:
    """Corrects a cell or ticks it as reviewed, and gives its aspect's new summary."""
    cell = app.grids.amend(owner, grid_id, document_id, aspect, body.correction(), body.reviewed)
    summary = app.grids.summary(owner, grid_id, aspect)
    return ChangedCell(**vars(cell), summary=summary, version=app.grids.version(owner, grid_id))


@router.get("/aspect-lists")
def list_aspect_lists(app: AppDep, owner: Owner) -> Listing[AspectList]:
    """Your own lists, then the starters."""
    return Listing(tuple(app.aspect_lists.all(owner)))


@router.post("/aspect-lists", status_code=201)
def save_aspect_list(app: AppDep, owner: Owner, body: NewAspectList) -> AspectList:
    """Replaces your list of the same name, if you have one."""
    return app.aspect_lists.save(owner, body.name, body.aspects)


@router.get(
    "/aspect-lists/{list_id}/export", responses=file_responses("json"), response_class=Response
)
def export_aspect_list(app: AppDep, owner: Owner, list_id: str) -> Response:
    """The list or playbook as a file. To import one, post it to `/v1/aspect-lists`."""
    name, content = app.aspect_lists.file(owner, list_id)
    return download(Exported.named(content, name, "json"))


@router.delete("/aspect-lists/{list_id}", status_code=204)
def delete_aspect_list(app: AppDep, owner: Owner, list_id: str) -> None:
    """Grids that were made from it stay as they are."""
    app.aspect_lists.delete(owner, list_id)


@router.put("/grids/{grid_id}/cell/selection")
async def select_for_cell(
    app: AppDep, owner: Owner, grid_id: str, document_id: str, aspect: str, body: SelectedWords
) -> ChangedCell:
    """Corrects a cell to words on its page, which become its citation. The code `value_needed`
    says to send them again with `text`."""
    parts = [Part(own.page, tuple(own.boxes)) for own in body.parts]
    selection = Selection(parts, body.quote, body.page, body.text)
    cell = await in_thread(app.teaching.select, owner, grid_id, document_id, aspect, selection)
    summary = await in_thread(app.grids.summary, owner, grid_id, aspect)
    return ChangedCell(**vars(cell), summary=summary)


@router.get(
    "/grids/{grid_id}/offers",
    responses=stream_responses("Offers", _OFFER_EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def offer_changes(
    app: AppDep, owner: Owner, grid_id: str, aspect: str
) -> EventSourceResponse:
    """Reads a column again by its edited and reviewed cells, and offers changes to the others.
    Nothing is saved, and closing the connection stops it."""
    await in_thread(app.teaching.column, owner, grid_id, aspect)
    return event_stream(ending_on_error(_offer_events(app.teaching.offers(owner, grid_id, aspect))))


@router.post("/grids/{grid_id}/offers")
async def approve_offers(
    app: AppDep, owner: Owner, grid_id: str, aspect: str, body: ApprovedOffers
) -> Approved:
    """Sets these cells, except any that has been edited or reviewed in the meantime."""
    approvals = [Approval(**dict(own)) for own in body.offers]
    return await in_thread(app.teaching.approve, owner, grid_id, aspect, approvals)


def _grid_events(updates: Iterator[Update]) -> Iterator[Event]:
    for update in updates:
        yield from (event("update", part) for part in _parts(update))
    yield event("done", update.grid)


def _parts(update: Update) -> Iterator[Update]:
    yield replace(update, cells=update.cells[:_CELLS_IN_EVENT])
    for start in range(_CELLS_IN_EVENT, len(update.cells), _CELLS_IN_EVENT):
        yield Update(update.grid, update.cells[start : start + _CELLS_IN_EVENT], (), is_whole=False)


def _offer_events(steps: Iterator[TeachingProgress]) -> Iterator[Event]:
    for step in steps:
        yield event("progress", step)
    yield event("done", TeachingProgress(step.examples, step.rows_read, step.rows_total))
