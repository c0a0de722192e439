"""Streams when the server is told to stop."""

import threading

import anyio
import pytest
from sse_starlette.sse import AppStatus

from abreast.engine.answers.events import event
from abreast.interfaces.api.limits import AccountLimits, OpenRequest, current_request
from abreast.interfaces.api.responses import event_stream
from abreast.platform.settings import Settings


def names_sent_while_stopping(events, mostly_waits):
    sent = []

    async def send(message):
        sent.append(message.get("body", b"").decode())

    async def respond():
        current_request.set(OpenRequest(AccountLimits(Settings()), anyio.sleep_forever))
        scope = {"type": "http", "method": "GET"}
        await event_stream(events, mostly_waits=mostly_waits)(scope, anyio.sleep_forever, send)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(AppStatus, "should_exit", True)
        anyio.run(respond)
    return [body.split()[1] for body in sent if body]


def test_an_answer_gets_to_finish():
    def answer():
        yield event("route")
        threading.Event().wait(0.1)
        yield event("done")

    assert names_sent_while_stopping(answer(), mostly_waits=False) == ["route", "done"]


def test_a_watcher_is_told_why_its_stream_ends():
    def watch():
        while True:
            threading.Event().wait(0.01)
            yield event("progress")

    names = names_sent_while_stopping(watch(), mostly_waits=True)
    assert (names[-1], names.count("error")) == ("error", 1)
