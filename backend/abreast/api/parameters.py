"""What routes have in common: the app, the owner, and the types of their fields."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import AfterValidator, Field, StringConstraints

from abreast.app import App
from abreast.storage.owner import LOCAL_OWNER

MAX_ITEMS = 1_000
"""The longest list in a request or an answer: ten times a large comparison."""


async def _app(request: Request) -> App:
    app: App = request.app.state.app
    return app


async def _owner() -> str:
    return LOCAL_OWNER


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("remove the NUL character, which not every database can store")
    return text


NO_NUL = AfterValidator(_storable)

TheApp = Annotated[App, Depends(_app)]
Owner = Annotated[str, Depends(_owner)]

Cursor = Annotated[str | None, Query(description="The `next` of the previous answer.")]
Limit = Annotated[int, Query(ge=1, le=MAX_ITEMS)]

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Question = Annotated[Text, NO_NUL]
Label = Annotated[Text, StringConstraints(max_length=500)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Ids = Annotated[list[Id], Field(max_length=MAX_ITEMS)]
