"""Proximity graphs, and the map of the library."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from abreast.features.proximity.graph import Graph, GraphHead, Item, Task, TaskResult, TaskType
from abreast.interfaces.api.dependencies import (
    MAX_RESULTS,
    NO_NUL,
    AppDep,
    Cursor,
    Id,
    Label,
    Limit,
    Owner,
    queue_limit,
)
from abreast.interfaces.api.limits import in_thread
from abreast.platform.storage.graphs import Clustering, Purpose
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing

router = APIRouter(prefix="/v1", tags=["proximity"])

Prose = Annotated[str, StringConstraints(strip_whitespace=True), NO_NUL]
Goal = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000), NO_NUL]
ItemId = Annotated[Id, NO_NUL]


class NewItem(BaseModel):
    id: ItemId
    summary: Prose | None = Field(None, description="Without it, the item is flagged `incomplete`.")
    description: Prose | None = None
    protocol: Prose | None = Field(None, description="How it is to be done or tested.")
    generation_method: Prose | None = Field(None, description="How the item came about.")
    parents: list[ItemId] | None = Field(None, description="The items that it was derived from.")

    def item(self) -> Item:
        texts = (self.summary or "", self.description or "", self.protocol or "")
        return Item(self.id, *texts, self.generation_method or None, tuple(self.parents or ()))


class NewItems(BaseModel):
    items: list[NewItem] = []
    document_ids: list[Id] = []


class NewGraph(NewItems):
    goal: Goal | None = Field(None, description="What the graph is for, in a sentence.")
    domain: Goal | None = Field(None, description="The field of work, such as `oncology`.")
    constraints: list[Annotated[Label, NO_NUL]] | None = None
    clustering: Clustering | None = None


class MapChange(BaseModel):
    goal: Goal | None = Field(None, description="An empty text takes the goal away.")
    clustering: Clustering | None = None


class NewTask(BaseModel):
    task_type: TaskType
    item_ids: list[ItemId] = []
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    max_results: Annotated[int, Field(ge=1, le=MAX_RESULTS)] | None = None

    def task(self) -> Task:
        most = self.max_results or Task.max_results
        return Task(self.task_type, tuple(self.item_ids), self.threshold, most)


@router.post("/graphs", status_code=201, dependencies=queue_limit("graphs"))
def create_graph(app: AppDep, owner: Owner, body: NewGraph) -> GraphHead:
    """Saves a graph and starts to place its items, in a job that survives a restart."""
    purpose = Purpose(
        body.goal or "",
        body.domain or "",
        tuple(body.constraints or ()),
        body.clustering or app.settings.proximity_clustering,
    )
    return app.graphs.create(owner, purpose, [new.item() for new in body.items], body.document_ids)


@router.get("/graphs")
def list_graphs(
    app: AppDep, owner: Owner, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Listing[GraphHead]:
    """The newest first, without the map of the library."""
    return app.graphs.list(owner, cursor, limit)


@router.get("/graphs/{graph_id}")
def get_graph(app: AppDep, owner: Owner, graph_id: str) -> Graph:
    """While it is `updating`, it shows the items that have been placed so far."""
    return app.graphs.get(owner, graph_id)


@router.delete("/graphs/{graph_id}", status_code=204)
def delete_graph(app: AppDep, owner: Owner, graph_id: str) -> None:
    """Its items go with it. Documents stay."""
    app.graphs.delete(owner, graph_id)


@router.post("/graphs/{graph_id}/items", status_code=202, dependencies=queue_limit("graphs"))
def add_items(app: AppDep, owner: Owner, graph_id: str, body: NewItems) -> GraphHead:
    """They join in the background. An id that the graph already has refuses the whole request."""
    return app.graphs.add(owner, graph_id, [new.item() for new in body.items], body.document_ids)


@router.post("/graphs/{graph_id}/tasks")
async def run_task(app: AppDep, owner: Owner, graph_id: str, body: NewTask) -> TaskResult:
    """Answers a question about some items. Only the task's own list is filled."""
    return await in_thread(app.graphs.run, owner, graph_id, body.task())


@router.get("/map")
def get_map(app: AppDep, owner: Owner) -> Graph:
    """The graph of the whole library, made on first use. Its id works with the graph routes."""
    return app.graphs.map(owner)


@router.patch("/map")
def change_map(app: AppDep, owner: Owner, body: MapChange) -> Graph:
    """Gives the map another goal, or another way to cluster."""
    return app.graphs.change_map(owner, body.goal, body.clustering)
