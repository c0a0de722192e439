import anyio

from abreast.api.slow import event_stream
from abreast.chat.events import Event


def test_the_answer_is_closed_when_its_reader_disconnects():
    closed = []

    def endless():
        try:
            while True:
                yield Event("paragraph", {"markdown": "More."})
        finally:
            closed.append(True)

    async def read_one_event():
        got_one = anyio.Event()

        async def send(message):
            if b"More." in message.get("body", b""):
                got_one.set()

        async def receive():
            await got_one.wait()
            return {"type": "http.disconnect"}

        await response({"type": "http", "method": "POST"}, receive, send)

    response = event_stream(endless())
    anyio.run(read_one_event)
    assert closed == [True]
