import json

import pytest
from pydantic import BaseModel

from abreast.errors import UnavailableError
from abreast.platform.llm.configuration import language_model
from abreast.platform.llm.language import PromptMessage, WrongFormError, ask_json
from abreast.platform.settings import Settings
from tests.scripted_model import ScriptedModel


class Rent(BaseModel):
    amount: int


class Line(BaseModel):
    quote: str | None
    pages: list[int] = []


class Lines(BaseModel):
    lines: list[Line]


def ask(reply, shape=Rent, **script):
    with ScriptedModel(reply, **script) as server:
        model = language_model(Settings(llm_base_url=server.url, llm_model="scripted"))
        return ask_json(model, [PromptMessage("user", "The rent?")], shape)


@pytest.mark.parametrize(
    "reply",
    [
        '{"amount": 5}',
        'Say {"amount": 4}.\n\nNo.\n\n</think>{"amount": 5}',
        '<thinking>{"amount": 4}</thinking>{"amount": 5}',
        'Sure {thing}!\n```json\n{\n "amount": 5\n}\n```',
        '<think>{"amount": 4}</think>{"note": "first"} {"amount": 5}',
    ],
)
def test_json_is_found_among_other_words(reply):
    assert ask(reply) == Rent(amount=5)


@pytest.mark.parametrize("reply", ["Five.", '{"amount": "many"}', '{"was": {"amount": 4}, "now'])
def test_anything_else_is_a_failure(reply):
    with pytest.raises(WrongFormError, match="form that was asked for"):
        ask(reply)


@pytest.mark.parametrize(
    "script", [{"reply": " "}, {"reply": "{", "finish_reason": "length"}, {"reply": "and " * 500}]
)
def test_an_empty_cut_or_looping_answer_is_in_the_wrong_form(script):
    with pytest.raises(WrongFormError):
        ask(**script)


def test_a_server_that_fails_is_not_a_matter_of_form():
    with pytest.raises(UnavailableError) as caught:
        ask("", status=401)
    assert not isinstance(caught.value, WrongFormError)


def test_null_or_nothing_leaves_a_field_at_its_default():
    reply = '{"lines": [{"quote": null, "pages": null}, {"quote": null}]}'
    assert ask(reply, Lines).lines == [Line(quote=None)] * 2


def test_one_long_quote_in_several_places_is_no_loop():
    lines = [{"quote": " ".join(map(str, range(100)))}] * 6
    assert len(ask(json.dumps({"lines": lines}), Lines).lines) == 6
