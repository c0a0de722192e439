import pytest

from abreast.config import Settings
from abreast.errors import InvalidError, UnavailableError
from abreast.models.language import Message, language_model
from tests.scripted_model import ScriptedModel, event

KEY = "sk-secret-123"
QUESTION = [Message("system", "Be brief."), Message("user", "Which is higher?")]


def connect(url, **overrides):
    values = {"llm_base_url": url, "llm_model": "scripted", "llm_api_key": KEY} | overrides
    return language_model(Settings(**values))


def answer(model):
    return "".join(model.stream(QUESTION))


def failure(model):
    with pytest.raises(UnavailableError) as caught:
        answer(model)
    assert caught.value.code == "model_failed"
    assert KEY not in caught.value.message
    return caught.value.message


def test_there_is_no_model_unless_one_is_configured():
    assert language_model(Settings(llm_base_url=None, llm_model=None)) is None


def test_the_request_carries_the_settings_and_the_answer_comes_back_whole():
    reply = "A is higher: 6.2% > 5.8%.\n\nB is\u2028lower, at €5 < €6."
    with ScriptedModel(reply) as server:
        assert answer(connect(server.url + "/", llm_max_tokens=77)) == reply
    assert server.requests == [
        {
            "model": "scripted",
            "messages": [
                {"role": "system", "content": "Be brief."},
                {"role": "user", "content": "Which is higher?"},
            ],
            "stream": True,
            "max_tokens": 77,
        }
    ]
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_no_key_means_no_authorization_header():
    with ScriptedModel("Yes.") as server:
        answer(connect(server.url, llm_api_key=None))
    assert "Authorization" not in server.headers[0]


def test_text_arrives_before_the_end_and_closing_the_stream_hangs_up():
    with ScriptedModel("It is A.\n\nMore", hang=True) as server:
        stream = connect(server.url).stream(QUESTION)
        assert next(stream) == "It is A.\n\n"
        stream.close()
        assert server.hung_up.wait(30)


def test_a_server_that_refuses_max_tokens_gets_the_newer_field_from_then_on():
    with ScriptedModel("Yes.", refuses_max_tokens=True) as server:
        model = connect(server.url)
        assert [answer(model), answer(model)] == ["Yes.", "Yes."]
    assert ["max_completion_tokens" in sent for sent in server.requests] == [False, True, True]


def test_reasoning_comments_and_usage_are_not_the_answer():
    body = (
        ": ping\r\n\r\n"
        + 'data: {"choices": [], "usage": {}}\r\n\r\n'
        + event(reasoning="Hm.", content=None)
        + event(reasoning_content="Hm.")
        + event(content="<think>Hm.</think>\n\n")
        + event("stop", content="Yes.")
    )
    with ScriptedModel(body=body) as server:
        assert answer(connect(server.url)) == "Yes."


def test_long_reasoning_with_no_opening_tag_fails_once_and_is_then_held_back():
    with ScriptedModel("Let me see.\n\nPerhaps B.\n</think>\n\nIt is A.") as server:
        model = connect(server.url)
        assert "reasoning" in failure(model)
        assert answer(model) == "It is A."


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"reply": "A is", "cut": True}, "cut off"),
        ({"body": event(content="A is") + "data: [DONE]\n\n"}, "cut off"),
        ({"body": event(content="A is") + 'data: {"choi'}, "cut off"),
        ({"reply": "A is", "finish_reason": "length"}, "ABREAST_LLM_MAX_TOKENS"),
        ({"reply": "A is", "finish_reason": "content_filter"}, "content_filter"),
        ({"reply": " \n"}, "empty"),
        ({"reply": "<think>Hm."}, "empty"),
        ({"status": 500, "reply": f"Overloaded for {KEY}"}, "HTTP 500: Overloaded"),
        ({"status": 401, "reply": f"Bad key {KEY}"}, "ABREAST_LLM_API_KEY"),
        ({"status": 404}, "ABREAST_LLM_MODEL"),
        ({"body": 'data: {"error": {"message": "Out of memory"}}\n\n'}, "Out of memory"),
        ({"body": "<html>Welcome</html>"}, "other than a chat stream"),
        ({"body": "data: [1, 2\n\n"}, "other than a chat stream"),
        ({"body": 'data: {"choices": 3}\n\n'}, "other than a chat stream"),
    ],
)
def test_a_failure_names_its_cause_and_is_not_retried(script, cause):
    with ScriptedModel(**script) as server:
        assert cause in failure(connect(server.url))
    assert len(server.requests) == 1


def test_a_silent_server_is_given_up():
    with ScriptedModel(hang=True) as server:
        assert "ABREAST_LLM_TIMEOUT" in failure(connect(server.url, llm_timeout=0.1))


def test_a_server_that_has_stopped_is_named():
    with ScriptedModel() as server:
        model = connect(server.url)
    assert "could not be reached at 127.0.0.1" in failure(model)


@pytest.mark.parametrize("url", ["localhost/v1", "ftp://localhost", "http://", "http://[::1"])
def test_a_malformed_address_is_refused_at_the_start(url):
    with pytest.raises(InvalidError, match="ABREAST_LLM_BASE_URL"):
        connect(url)


def test_a_key_that_cannot_be_sent_is_refused_without_being_shown():
    with ScriptedModel() as server, pytest.raises(InvalidError, match="API_KEY") as caught:
        connect(server.url, llm_api_key=f"{KEY}\nmore")
    assert KEY not in caught.value.message
