import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.errors import InvalidError
from abreast.platform.llm import streaming
from abreast.platform.llm.configuration import language_model
from abreast.platform.llm.streaming import ReasoningFilter
from abreast.platform.settings import Settings
from abreast.platform.work import Cancellation, Cancelled, Usage, counted, working
from tests.platform.llm.asking import KEY, QUESTION, answer, connect, every_format, failure
from tests.scripted_model import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ScriptedModel,
    anthropic_event,
    event,
)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each wait before a retry, which is noted instead of waited."""
    noted, sleep = [], Cancellation.sleep

    def note(self, seconds):
        noted.extend([seconds] if seconds else [])
        sleep(self, 0)

    monkeypatch.setattr(Cancellation, "sleep", note)
    return noted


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
            "reasoning_effort": "none",
            "stream_options": {"include_usage": True},
        }
    ]
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_no_key_means_no_authorization_header():
    with ScriptedModel("Yes.") as server:
        answer(connect(server.url, llm_api_key=None))
    assert "Authorization" not in server.headers[0]


@every_format
def test_text_arrives_before_the_end_and_closing_the_stream_hangs_up(provider):
    with ScriptedModel("It is A.\n\nMore", hang=True) as server:
        stream = connect(server.url, llm_provider=provider).stream(QUESTION)
        assert next(filter(None, stream)) == "It is A.\n\n"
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
        ({"body": event(content="A.\n\nB is") + "data: [DONE]\n\n"}, "cut off"),
        ({"body": event(content="A.\n\nB is") + 'data: {"choi'}, "cut off"),
        ({"reply": "A is", "finish_reason": "length"}, "ABREAST_LLM_MAX_TOKENS"),
        ({"reply": "A is", "finish_reason": "content_filter"}, "content_filter"),
        ({"reply": " \n"}, "empty"),
        ({"reply": "<think>Hm."}, "empty"),
        ({"status": 402, "reply": f"No credit for {KEY}"}, "HTTP 402: “No credit"),
        ({"status": 401, "reply": f"Bad key {KEY}"}, "ABREAST_LLM_API_KEY"),
        ({"status": 404}, "ABREAST_LLM_MODEL"),
        ({"status": 400, "reply": "Context length exceeded"}, "ABREAST_LLM_CONTEXT_TOKENS"),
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


def test_anthropic_gets_its_key_header_and_the_rules_apart():
    with ScriptedModel("Yes.") as server:
        answer(connect(server.url, llm_provider="anthropic", llm_max_tokens=77))
    assert server.requests == [
        {
            "model": "scripted",
            "system": "Be brief.",
            "messages": [{"role": "user", "content": "Which is higher?"}],
            "max_tokens": 77,
            "thinking": {"type": "disabled"},
            "stream": True,
        }
    ]
    assert server.headers[0]["x-api-key"] == KEY
    assert server.headers[0]["anthropic-version"]


def test_ollama_is_told_the_context_size_and_not_to_truncate():
    with ScriptedModel("Yes.") as server:
        address = server.url.removesuffix("/v1")
        answer(connect(address, llm_provider="ollama", llm_max_tokens=77, llm_context_tokens=999))
    assert server.requests[0]["options"] == {"num_ctx": 999, "num_predict": 77}
    assert server.requests[0]["truncate"] is False


@every_format
def test_the_answer_comes_without_reasoning_and_with_the_servers_token_count(provider):
    usage = Usage()
    with ScriptedModel("<think>Hm.</think>It is A.\n\nSurely.", reasoning="Well.") as server:
        stream = connect(server.url, llm_provider=provider).stream(QUESTION)
        assert "".join(counted(stream, usage)) == "It is A.\n\nSurely."
    assert usage == Usage(INPUT_TOKENS, OUTPUT_TOKENS, estimated=False)


def test_tokens_are_estimated_for_a_server_that_gives_no_count():
    usage = Usage()
    with ScriptedModel(
        body=event("stop", content="It is A"), refuses_stream_options=True
    ) as server:
        assert "".join(counted(connect(server.url).stream(QUESTION), usage)) == "It is A"
    assert (usage.output_tokens, usage.estimated) == (3, True)
    assert usage.input_tokens > 0


@every_format
def test_a_busy_server_is_tried_again_after_longer_and_longer_waits(provider, waits):
    with ScriptedModel("Yes.", stumbles=[429, 503, 529]) as server:
        assert answer(connect(server.url, llm_provider=provider)) == "Yes."
    assert len(waits) == 3 and waits == sorted(waits)


@every_format
def test_three_retries_are_all(provider):
    with ScriptedModel(f"Overloaded for {KEY}", status=500) as server:
        assert "HTTP 500: “Overloaded" in failure(connect(server.url, llm_provider=provider))
    assert len(server.requests) == 4


@pytest.mark.parametrize(("asked", "waited"), [("4", 4), ("3600", streaming.LONGEST_RETRY_AFTER)])
def test_retry_after_is_obeyed_up_to_a_limit(asked, waited, waits):
    with ScriptedModel("Yes.", stumbles=[429], retry_after=asked) as server:
        answer(connect(server.url))
    assert waits == [waited]


@every_format
@pytest.mark.parametrize(("reply", "attempts"), [("A is", 4), ("It is A.\n\nB is", 1)])
def test_a_cut_stream_is_retried_only_if_nothing_was_passed_on(provider, reply, attempts):
    with ScriptedModel(reply, cut=True) as server:
        assert "cut off" in failure(connect(server.url, llm_provider=provider))
    assert len(server.requests) == attempts


@every_format
def test_an_answer_that_reaches_the_length_limit_is_not_whole(provider):
    with ScriptedModel("A is", finish_reason="length") as server:
        assert "ABREAST_LLM_MAX_TOKENS" in failure(connect(server.url, llm_provider=provider))


def test_an_error_inside_a_stream_is_reported():
    with ScriptedModel() as server:
        server.anthropic_events = lambda: [
            anthropic_event("error", error={"message": "Overloaded"})
        ]
        assert "Overloaded" in failure(connect(server.url, llm_provider="anthropic"))


def test_pings_do_not_keep_a_silent_server_alive():
    with ScriptedModel() as server:
        server.anthropic_events = lambda: repeat(anthropic_event("ping"))
        model = connect(server.url, llm_provider="anthropic", llm_timeout=0.2)
        assert "ABREAST_LLM_TIMEOUT" in failure(model)


@every_format
@pytest.mark.parametrize("unit", ["It is A.\n\n", "very ", "好", "A is higher. B is lower. "])
def test_a_loop_is_stopped(provider, unit):
    with ScriptedModel(unit * 1000, hang=True) as server:
        assert "repeat itself" in failure(connect(server.url, llm_provider=provider))
        assert server.hung_up.wait(30)


def test_an_endless_answer_that_never_repeats_is_stopped_too():
    with ScriptedModel() as server:
        server.events = lambda: (event(reasoning=f"Step {number}. ") for number in count())
        assert "length limit" in failure(connect(server.url, llm_max_tokens=50))


def test_a_prompt_that_cannot_fit_is_not_sent():
    with ScriptedModel("Yes.") as server:
        model = connect(server.url, llm_max_tokens=90, llm_context_tokens=100)
        assert "ABREAST_LLM_CONTEXT_TOKENS" in failure(model)
    assert server.requests == []


@pytest.mark.parametrize("script", [{"mute": True}, {"hang": True}], ids=["no headers", "no text"])
def test_cancelling_hangs_up_on_a_silent_server_and_is_not_retried(script):
    cancellation, asked = Cancellation(), threading.Event()

    class Requests(list):
        def append(self, request):
            super().append(request)
            asked.set()

    def ask():
        with working(cancellation=cancellation), pytest.raises(Cancelled):
            answer(connect(server.url))

    with ScriptedModel(requests=Requests(), **script) as server, ThreadPoolExecutor() as pool:
        asking = pool.submit(ask)
        assert asked.wait(30)
        cancellation.cancel()
        asking.result(30)
        assert server.hung_up.wait(30)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("stream", "kept"),
    [
        ("<think>One.\n\nTwo.</think>\n\nA is higher.", "A is higher."),
        ("Perhaps B.\n</think>\n\nA is higher.", "A is higher."),
        ("A is higher.\n\n<think>Is it?</think>B is lower.", "A is higher.\n\nB is lower."),
        ("A is higher.<think>Is it", "A is higher."),
        (
            "5 < 6, <thin> and <b>bold</b>.\n\nAt last <",
            "5 < 6, <thin> and <b>bold</b>.\n\nAt last <",
        ),
    ],
)
def test_reasoning_is_dropped_wherever_the_stream_is_split(stream, kept):
    for size in range(1, len(stream) + 1):
        reasoning = ReasoningFilter()
        pieces = [reasoning.feed(stream[at : at + size]) for at in range(0, len(stream), size)]
        assert "".join(pieces) + reasoning.flush() == kept


TEXTS = st.lists(st.sampled_from(["a", " ", "\n\n", "<", "</", "<thin", ">"])).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, TEXTS, st.integers(1, 9))
def test_only_the_reasoning_is_dropped_whatever_stands_around_it(before, thought, after, size):
    stream, reasoning = f"{before}<think>{thought}</think>{after}", ReasoningFilter()
    pieces = [reasoning.feed(stream[at : at + size]) for at in range(0, len(stream), size)]
    assert "".join(pieces) + reasoning.flush() == (before + after).lstrip()
