"""`/v1/models` and `/v1/chat/completions`."""

from collections.abc import Generator

from fastapi import APIRouter, Response

from abreast.app import App
from abreast.errors import NotFoundError
from abreast.features.chat.events import Event
from abreast.features.chat.unsaved import TEXT
from abreast.interfaces.api.completions.chores import chore_reply
from abreast.interfaces.api.completions.errors import OpenAIRoute
from abreast.interfaces.api.completions.reply import chunks, completion, encoded
from abreast.interfaces.api.completions.request import CompletionRequest
from abreast.interfaces.api.completions.shapes import MODEL, Completion, ModelCard, ModelList
from abreast.interfaces.api.parameters import Owner, TheApp
from abreast.interfaces.api.reference import EventStream
from abreast.interfaces.api.sse import event_stream, slowly

router = APIRouter(prefix="/v1", tags=["openai"], route_class=OpenAIRoute)

_CHUNK = {"$ref": "#/components/schemas/CompletionChunk"}
_REPLY = {
    "description": "A chat completion. With `stream`, unnamed server-sent events instead: "
    "OpenAI's `chat.completion.chunk` objects, and then `[DONE]`.",
    "content": {EventStream.media_type: {"schema": _CHUNK}},
}


@router.get("/models")
def list_models() -> ModelList:
    """For OpenAI's clients. There is one model, `abreast`."""
    return ModelList(data=[ModelCard()])


@router.get("/models/{model:path}")
def get_model(model: str) -> ModelCard:
    """Describes the model `abreast`."""
    if model != MODEL:
        raise NotFoundError(f"There is no model “{model}”. Ask for “{MODEL}”.", "model_not_found")
    return ModelCard()


@router.post("/chat/completions", response_model=Completion, responses={200: _REPLY})
async def complete(app: TheApp, owner: Owner, body: CompletionRequest) -> Completion | Response:
    """Answers the last message from the library, as OpenAI's API would. Nothing is saved."""
    get_model(body.model)
    events = await slowly(_answer, app, owner, body)
    if not body.stream:
        return await slowly(completion, events)
    with_usage = bool(body.stream_options and body.stream_options.include_usage)
    return event_stream(chunks(events, with_usage), encoded)


def _answer(app: App, owner: str, body: CompletionRequest) -> Generator[Event, None, None]:
    *earlier, question = body.questions()
    if reply := chore_reply(body.messages[-1].text):
        return (Event(TEXT, text) for text in [reply])
    return app.unsaved.ask(
        owner, question, body.references(), earlier, body.notices(), body.attached(), body.grid
    )
