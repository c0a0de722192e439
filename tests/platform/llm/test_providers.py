"""Where servers, models and networks differ."""

import json
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, repeat

import pytest
from pydantic import BaseModel

from abreast.engine.answers.events import with_usage
from abreast.errors import UnavailableError
from abreast.platform.llm.configuration import list_models
from abreast.platform.llm.language import WrongFormError, ask_json
from abreast.platform.llm.providers import remote
from abreast.platform.llm.providers.provider import THINKING_TOKENS
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks, working
from tests.platform.llm.asking import KEY, QUESTION, answer, connect, every_format, failure
from tests.scripted_model import MODELS, ScriptedModel, anthropic_event, event, ollama_line

DEPOSIT = '{"amount": 5}'


class Deposit(BaseModel):
    amount: int
    currency: str = "USD"


def deposit(model):
    return ask_json(model, QUESTION, Deposit).amount


def limit_of(request):
    return request.get("max_tokens") or request["options"]["num_predict"]


def schema_in(request):
    openai = request.get("response_format", {}).get("json_schema", {})
    anthropic = request.get("output_config", {}).get("format", {})
    schema = (openai or anthropic).get("schema") or request.get("format")
    return schema if isinstance(schema, dict) else None


def dripping(line):
    while True:
        time.sleep(0.01)
        yield line


@every_format
def test_data_is_asked_for_by_a_strict_schema_at_temperature_zero(provider):
    with ScriptedModel(DEPOSIT) as server:
        assert deposit(connect(server.url, llm_provider=provider)) == 5
    (request,) = server.requests
    schema = schema_in(request)
    assert (schema["required"], schema["additionalProperties"]) == (["amount", "currency"], False)
    assert "default" not in json.dumps(schema)
    temperature = request.get("options", request).get("temperature")
    assert temperature == (None if provider == "anthropic" else 0)


@every_format
@pytest.mark.parametrize("complaint", ["This schema is not supported.", "Invalid argument."])
def test_a_refused_schema_is_left_out_from_then_on(provider, complaint):
    with ScriptedModel(DEPOSIT, objects=lambda sent: schema_in(sent) and complaint) as server:
        model = connect(server.url, llm_provider=provider)
        assert [deposit(model), deposit(model)] == [5, 5]
    assert [bool(schema_in(sent)) for sent in server.requests] == [True, False, False]


def test_a_refusal_that_names_no_field_costs_only_the_field_at_fault():
    with ScriptedModel(DEPOSIT, objects=lambda sent: "temperature" in sent and "No.") as server:
        model = connect(server.url)
        assert [deposit(model), deposit(model)] == [5, 5]
    assert schema_in(server.requests[-1]) and "temperature" not in server.requests[-1]


def test_nothing_is_learnt_from_a_server_that_refuses_everything():
    with ScriptedModel("No credit.", status=400) as server:
        model = connect(server.url)
        assert "No credit" in failure(model)
        server.status = 200
        answer(model)
        assert server.requests[-1] == server.requests[0]
        server.status, asked = 400, len(server.requests)
        failure(model)
    assert len(server.requests) == asked + 1


@every_format
def test_a_model_that_must_think_thinks_little_and_gets_room_for_it(provider):
    def objects(sent):
        is_off = sent.get("reasoning_effort") == "none" or sent.get("think") is False
        return (is_off or "thinking" in sent) and "This model only works in thinking mode."

    with ScriptedModel("Yes.", objects=objects) as server, working(long_answer_tokens=2000):
        assert answer(connect(server.url, llm_provider=provider)) == "Yes."
    assert '"low"' in json.dumps(server.requests[-1])
    assert limit_of(server.requests[-1]) == 2000 + THINKING_TOKENS


@every_format
@pytest.mark.parametrize("in_tags", [False, True])
def test_a_model_that_thinks_although_told_not_to_starts_again_with_room(provider, in_tags):
    thought = " ".join(f"Step {number}." for number in range(150))
    reply, reasoning = (f"<think>{thought}</think>Yes.", "") if in_tags else ("Yes.", thought)
    with ScriptedModel(reply, reasoning=reasoning) as server:
        model = connect(server.url, llm_provider=provider, llm_max_tokens=100)
        assert [answer(model), answer(model)] == ["Yes.", "Yes."]
    assert [*map(limit_of, server.requests)] == [100, *[100 + THINKING_TOKENS] * 2]


def test_hidden_thinking_gets_as_much_room_as_the_context_has():
    def events():
        has_room = limit_of(server.requests[-1]) > 100
        return [event("stop", content="Yes.") if has_room else event("length")]

    with ScriptedModel(objects=lambda sent: limit_of(sent) > 900 and "Over the context.") as server:
        server.events = events
        assert answer(connect(server.url, llm_max_tokens=100, llm_context_tokens=900)) == "Yes."


def test_content_may_be_a_list_of_parts():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    body = event(content=[thinking, {"type": "text", "text": "It is"}]) + event(
        "stop", content=" A"
    )
    with ScriptedModel(body=body) as server:
        assert answer(connect(server.url)) == "It is A"


@pytest.mark.parametrize(
    ("pasted", "asked"),
    [
        ("/openai/deployments/mine/chat/completions?api-version=2025-01-01", None),
        ("/openai/responses?api-version=2025-04-01", "/openai/v1/chat/completions"),
    ],
)
def test_azures_target_uri_is_understood(pasted, asked):
    with ScriptedModel("Yes.") as server:
        assert answer(connect(server.url.removesuffix("/v1") + pasted)) == "Yes."
    assert (server.paths, server.headers[0]["api-key"]) == ([asked or pasted], KEY)


@pytest.mark.parametrize(
    ("provider", "path"),
    [("openai", "/v1/chat/completions"), ("anthropic", "/v1/messages"), ("ollama", "/api/chat")],
)
def test_a_whole_address_works_and_the_name_holds_none_of_its_secrets(provider, path):
    with ScriptedModel("Yes.") as server:
        base = server.url.removesuffix("/v1")
        address = base.replace("//", "//me:secret@") + path + "?code=secret"
        model = connect(address, llm_provider=provider, llm_api_key=None)
        assert answer(model) == "Yes."
    assert server.paths == [path + "?code=secret"]
    assert server.headers[0]["Authorization"].startswith("Basic")
    assert model.name == f"{provider} {base}{'/v1' * (provider == 'openai')} scripted"


@every_format
def test_the_clients_own_keys_in_the_environment_are_not_sent(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    with ScriptedModel("Yes.") as server:
        answer(connect(server.url, llm_provider=provider, llm_api_key=None))
    assert KEY not in str(server.headers[0])


@pytest.fixture
def proxied(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return lambda address: monkeypatch.setenv("ALL_PROXY", address)


@every_format
def test_loopback_goes_past_the_proxy(provider, proxied):
    with ScriptedModel("Yes.") as server, ScriptedModel("No.") as proxy:
        proxied(proxy.url.removesuffix("/v1"))
        assert answer(connect(server.url, llm_provider=provider)) == "Yes."


@every_format
def test_any_other_server_is_reached_through_a_socks_proxy(provider, proxied, monkeypatch):
    def serve():
        connection, address = proxy.accept()
        with connection:
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                connection.recv(100)
                connection.sendall(reply)
            server._server.finish_request(connection, address)

    monkeypatch.setattr(remote, "is_loopback", lambda _: False)
    with ScriptedModel("Yes.") as server, socket.create_server(("127.0.0.1", 0)) as proxy:
        proxied(f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        (serving := threading.Thread(target=serve, daemon=True)).start()
        assert answer(connect(server.url, llm_provider=provider)) == "Yes."
        serving.join(30)
        assert not serving.is_alive()


@every_format
def test_a_certificate_must_be_one_that_the_machine_trusts(provider, tmp_path, monkeypatch):
    pem, key = tmp_path / "own.pem", tmp_path / "own.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", pem, "-keyout", key]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    with ScriptedModel("Yes.") as server:
        server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
        address = server.url.replace("http", "https")
        assert "CERTIFICATE" in failure(connect(address, llm_provider=provider, llm_retries=0))
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        assert answer(connect(address, llm_provider=provider)) == "Yes."


def test_pings_before_the_first_word_may_outlast_the_time_out(monkeypatch):
    def pings():
        end = time.monotonic() + 1.3
        while time.monotonic() < end:
            yield next(dripping(":\n\n"))

    monkeypatch.setattr(remote, "FIRST_WORD_TIMEOUTS", 60)
    with ScriptedModel() as server:
        server.events = lambda: chain(pings(), [event("stop", content="Yes.")])
        assert answer(connect(server.url, llm_timeout=1)) == "Yes."


@pytest.mark.parametrize(
    ("provider", "line"),
    [
        ("openai", ":\n\n"),
        ("openai", event(content="")),
        ("openai", event(content="\n")),
        ("openai", " "),
        ("anthropic", anthropic_event("content_block_delta", delta={"text": ""})),
        ("ollama", ollama_line()),
    ],
)
def test_a_stream_that_drips_no_words_is_given_up(provider, line):
    with ScriptedModel() as server:
        server.events = server.anthropic_events = server.ollama_events = lambda: dripping(line)
        model = connect(server.url, llm_provider=provider, llm_timeout=0.1)
        with pytest.raises(UnavailableError, match="ABREAST_LLM_TIMEOUT"):
            deposit(model)


def test_a_line_without_end_is_not_read_without_end(monkeypatch):
    monkeypatch.setattr(remote, "MOST_BYTES", 100_000)
    with ScriptedModel() as server:
        server.events = lambda: chain(["data: "], repeat("x" * 100))
        assert "other than a chat stream" in failure(connect(server.url))


@pytest.mark.parametrize("script", [{"hang": True}, {"status": 503}])
def test_one_answer_waits_for_a_failed_model_once_in_whichever_thread(script):
    def steps():
        for _ in range(3):
            with collect_fallbacks():
                cause = failure(model)
            yield cause

    with ScriptedModel(**script) as server:
        model = connect(server.url, llm_timeout=0.5 if "hang" in script else 30, llm_retries=0)
        answering = with_usage(steps())
        for _ in range(3):
            with ThreadPoolExecutor() as pool:
                pool.submit(next, answering).result()
        assert len(server.requests) <= 1
        server.hang, server.status, server.reply = False, 200, "Yes."
        assert answer(connect(server.url)) == "Yes."


def test_a_wrong_form_or_a_refused_prompt_does_not_end_the_asking():
    with ScriptedModel(DEPOSIT, replies=[" ", "Five."]) as server, collect_fallbacks():
        model = connect(server.url)
        for _ in range(2):
            with suppress(WrongFormError):
                deposit(model)
        server.stumbles = [413]
        failure(model)
        assert deposit(model) == 5


def unnamed(provider, address):
    return Settings().model_copy(update={"llm_provider": provider, "llm_base_url": address})


@every_format
def test_models_are_listed_before_one_is_named(provider):
    with ScriptedModel() as server:
        assert list_models(unnamed(provider, server.url)) == sorted(MODELS)


@every_format
@pytest.mark.parametrize(
    ("script", "cause"), [({"status": 401}, "API_KEY"), ({"body": "<html>"}, "other than")]
)
def test_a_list_that_cannot_be_had_names_the_cause(provider, script, cause):
    with ScriptedModel(**script) as server, pytest.raises(UnavailableError, match=cause):
        list_models(unnamed(provider, server.url))


def test_no_list_is_sought_without_an_address():
    with pytest.raises(UnavailableError, match="BASE_URL"):
        list_models(unnamed("openai", None))
