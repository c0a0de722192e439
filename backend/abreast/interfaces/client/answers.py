"""An `Answer`, from the chat completion that holds it."""

import json

from pydantic import TypeAdapter

from abreast.interfaces.client.shapes import Answer

_ANSWER = TypeAdapter(Answer)


def answer_in(completion: bytes) -> Answer:
    reply = json.loads(completion)

    def data_of(name: str) -> list[dict[str, list[object]]]:
        return [happened["data"] for happened in reply["events"] if happened["event"] == name]

    fields = {
        "markdown": reply["choices"][0]["message"]["content"],
        "citations": [cited for data in data_of("paragraph") for cited in data["citations"]],
        "comparison": next(iter(data_of("comparison")), None),
        "warnings": data_of("warning"),
    }
    return _ANSWER.validate_json(json.dumps(fields))
