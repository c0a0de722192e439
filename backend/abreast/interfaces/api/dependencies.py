"""What routes have in common: the app, the owner, and the types of their fields."""

from typing import Annotated

from fastapi import Depends, Query, Request, params
from pydantic import AfterValidator, BeforeValidator, StringConstraints

from abreast.app import App
from abreast.interfaces.api.limits import current_request
from abreast.platform.storage.backlog import Work

MAX_RESULTS = 1_000
"""The longest list that an answer may be asked to hold."""


async def _app(request: Request) -> App:
    app: App = request.app.state.app
    return app


async def _owner(request: Request) -> str:
    owner: str | None = request.state.owner
    if owner is None:
        raise RuntimeError("A public path has no owner.")
    return owner


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("remove the NUL character, which not every database can store")
    return text


def _not_too_many(items: object) -> object:
    """A 422 and not a 413, as programs have always got for this."""
    if isinstance(items, list) and len(items) > (
        most := current_request.get().limits.settings.max_items
    ):
        raise ValueError(f"send at most {most:,} items at a time, or raise ABREAST_MAX_ITEMS")
    return items


NO_NUL = AfterValidator(_without_nul)
NOT_TOO_MANY = BeforeValidator(_not_too_many)

AppDep = Annotated[App, Depends(_app)]
Owner = Annotated[str, Depends(_owner)]

Cursor = Annotated[str | None, Query(description="The `next` of the previous answer.")]
Limit = Annotated[int, Query(ge=1, le=MAX_RESULTS)]

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Question = Annotated[Text, NO_NUL]
Label = Annotated[Text, StringConstraints(max_length=500)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Ids = Annotated[list[Id], NOT_TOO_MANY]


def queue_limit(work: Work) -> list[params.Depends]:
    """The `dependencies` of a route that queues such work. A full queue refuses it."""

    def check(app: AppDep, owner: Owner) -> None:
        app.backlog.check_room(owner, work)

    return [Depends(check)]
