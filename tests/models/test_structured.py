import pytest
from pydantic import BaseModel

from abreast.config import Settings
from abreast.errors import UnavailableError
from abreast.models.language import Message, language_model
from abreast.models.structured import ask_json
from tests.scripted_model import ScriptedModel


class Rent(BaseModel):
    amount: int


def ask(reply):
    with ScriptedModel(reply) as server:
        model = language_model(Settings(llm_base_url=server.url, llm_model="scripted"))
        return ask_json(model, [Message("user", "The rent?")], Rent)


@pytest.mark.parametrize(
    "reply",
    [
        '{"amount": 5}',
        'Sure {thing}!\n```json\n{\n "amount": 5\n}\n```',
        '<think>{"amount": 4}</think>{"note": "first"} {"amount": 5}',
    ],
)
def test_json_is_found_among_other_words(reply):
    assert ask(reply) == Rent(amount=5)


@pytest.mark.parametrize("reply", ["Five.", '{"amount": "many"}', '{"was": {"amount": 4}, "now'])
def test_anything_else_is_a_failure(reply):
    with pytest.raises(UnavailableError, match="form that was asked for"):
        ask(reply)
