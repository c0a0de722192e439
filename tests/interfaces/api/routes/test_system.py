"""Setting the language model up, through the API with no library behind it, and the metrics."""

import logging
import zipfile
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient

from abreast.errors import UnavailableError
from abreast.features.model_setup import ModelSetup
from abreast.interfaces.admin.doctor import examine
from abreast.interfaces.api.server import create_api
from abreast.platform.accounts import Accounts
from abreast.platform.llm.configuration import FILE, ActiveModel
from abreast.platform.llm.prompts import greeting_prompt
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.database import open_database
from tests.accounts import add_account, bearer
from tests.commands import complaint, run
from tests.scripted_model import ScriptedModel

PATH = "/v1/language-model"
KEY = "sk-quillfeather"


@pytest.fixture
def api(tmp_path):
    """Each call is another process of one library. `model` is what its features hold."""
    with ExitStack() as opened:
        database = opened.enter_context(closing(open_database(Settings(data_dir=tmp_path))))

        def api(**given):
            settings = Settings(data_dir=tmp_path, **given)
            model = opened.enter_context(closing(ActiveModel(settings)))
            app = SimpleNamespace(
                settings=settings,
                accounts=Accounts(AccountStore(database)),
                model_setup=ModelSetup(settings, model),
            )
            http = TestClient(create_api(app), base_url="http://localhost")
            http.model = model
            return http

        yield api


@pytest.fixture
def first():
    with ScriptedModel("First.") as server:
        yield server


@pytest.fixture
def second():
    with ScriptedModel("Second.") as server:
        yield server


def served(server, **fields):
    return {"provider": "openai", "base_url": server.url, "model": "scripted"} | fields


def said(model):
    return "".join(model.stream(greeting_prompt()))


def samples(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_saving_changing_and_removing_hold_at_once_in_another_process(api, first, second):
    http, other = api(), api().model
    assert not other and http.get(PATH).json()["source"] is None
    assert http.put(PATH, json=served(first)).json()["source"] == "page"
    assert other and said(other) == "First."

    room, begun = other.room, other.stream(greeting_prompt())
    opening = next(begun)
    http.put(PATH, json=served(second))
    assert said(other) == "Second." and opening + "".join(begun) == "First."

    assert http.delete(PATH).status_code == 204
    assert not other and other.room == room
    with pytest.raises(UnavailableError) as failure:
        said(other)
    assert failure.value.code == "model_failed" and len(second.requests) == 1


def test_listing_and_testing_save_nothing_and_name_fields_not_variables(api, first):
    http, body = api(), served(first, api_key=KEY)
    assert "small" in http.post(f"{PATH}/models", json=body).json()["items"]
    assert http.post(f"{PATH}/test", json=body).json()["items"][0]["state"] == "ok"
    first.status = 401
    (finding,) = http.post(f"{PATH}/test", json=body).json()["items"]
    assert finding["state"] == "failed" and "the key" in finding["text"]
    assert not http.model and http.post(f"{PATH}/test").json()["code"] == "no_language_model"


def test_a_key_goes_only_where_it_was_entered_for(api, first, second):
    http = api(llm_api_key="sk-of-the-settings")
    http.put(PATH, json=served(first, api_key=f" {KEY}\n"))
    assert http.put(PATH, json=served(first, model="larger")).json()["has_key"]
    http.post(f"{PATH}/test", json=served(first, base_url=f"{first.url}/"))
    assert {headers["Authorization"] for headers in first.headers} == {f"Bearer {KEY}"}

    first.headers.clear()
    elsewhere = served(first, provider="anthropic"), served(first, base_url=f"{first.url}/other")
    for body in (*elsewhere, served(second)):
        for action in ("models", "test"):
            http.post(f"{PATH}/{action}", json=body)
    assert not http.put(PATH, json=served(second)).json()["has_key"]
    said(http.model)
    sent = [value for headers in first.headers + second.headers for value in headers.values()]
    assert first.headers and second.headers and "sk-" not in " ".join(sent)


def test_a_key_is_in_no_answer_log_or_backup(api, first, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    http, body = api(), served(first, api_key=KEY)
    first.status, first.reply = 400, f"{KEY} is not allowed to."
    answers = [
        http.put(PATH, json=body),
        http.put(PATH, json=body | {"api_key": f"{KEY}\n{KEY}"}),
        http.get(PATH),
        http.post(f"{PATH}/models", json=body),
        http.post(f"{PATH}/test", json=body),
        http.post(f"{PATH}/test"),
    ]
    assert "is not allowed" in answers[-1].text
    assert KEY not in "".join(answer.text for answer in answers) + caplog.text
    assert (tmp_path / FILE).stat().st_mode & 0o777 == 0o600

    assert run(tmp_path, "backup", tmp_path / "backup").returncode == 0
    with zipfile.ZipFile(tmp_path / "backup") as backup:
        assert not any(KEY.encode() in backup.read(name) for name in backup.namelist())
    http.delete(PATH)
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_what_cannot_be_used_or_would_show_a_secret_is_refused(api, first):
    http, host = api(), first.url.removeprefix("http://")
    addresses = [host, f"ftp://{host}", f"http://me:{KEY}@{host}", f"{first.url}?key={KEY}"]
    faults = [{"provider": "local"}, {"model": " "}, {"model": "a\0"}, {"api_key": "é"}]
    for fault in [*faults, *({"base_url": address} for address in addresses)]:
        response = http.put(PATH, json=served(first, **fault))
        assert response.status_code == 422 and KEY not in response.text, fault
    assert not http.model
    assert http.put(PATH, json=served(first, base_url=f"{first.url}?api-version=1")).is_success


def test_the_settings_win_and_can_only_be_seen_and_tested(api, first, second):
    api().put(PATH, json=served(first))
    with_secrets = second.url.replace("//", f"//me:{KEY}@") + f"?key={KEY}"
    shown = api(llm_base_url=with_secrets, llm_model="fixed").get(PATH).json()
    assert (shown["source"], shown["base_url"]) == ("environment", second.url)

    http = api(llm_base_url=second.url, llm_model="fixed")
    for line in (f"PUT {PATH}", f"DELETE {PATH}", f"POST {PATH}/models", f"POST {PATH}/test"):
        response = http.request(*line.split(), json=served(first))
        assert (response.status_code, response.json()["code"]) == (409, "set_by_environment")
    assert http.post(f"{PATH}/test").json()["items"][0]["state"] == "ok"
    assert said(http.model) == "Second." and first.headers == []


def test_only_the_local_user_and_administrators_may(api, tmp_path):
    assert api().get(PATH).status_code == 200
    proxied = api(allowed_hosts=["deals.example"])
    assert proxied.get(PATH).json()["code"] == "admin_required"
    assert not proxied.get("/v1/session").json()["is_admin"]

    key, http = add_account(tmp_path, "ann"), api(require_login=True)
    assert http.get(PATH).status_code == 401
    assert api().get(PATH, headers=bearer(key)).status_code == 403
    http.post("/v1/session", json={"key": key})
    for options, status in (((), 200), (("--off",), 403)):
        assert run(tmp_path, "accounts", "admin", "ann", *options).returncode == 0
        assert http.get(PATH).status_code == status
        assert http.get("/v1/session").json()["is_admin"] == (status == 200)
    assert "no account" in complaint(run(tmp_path, "accounts", "admin", "bob"))


def test_a_damaged_file_means_no_model_until_one_is_saved_again(api, first, tmp_path):
    def doctor():
        findings = examine(Settings(data_dir=tmp_path, models_dir=tmp_path / "none"))
        return next(found.state for found in findings if found.part == "Language model")

    (tmp_path / FILE).write_text(f'{{"api_key": "{KEY}"')
    http = api()
    problem = http.get(PATH).json()["problem"]
    assert not http.model and "damaged" in problem and KEY not in problem and doctor() == "failed"
    http.put(PATH, json=served(first))
    assert said(http.model) == "First." and doctor() == "ok"


def test_metrics_count_stages_decisions_and_queues(server, leases):
    before = samples(server)
    server.post("/v1/compare", document_ids=leases, aspects=["rent"])
    server.post("/v1/repetition/check", paragraphs=[{"text": "The roof is new."}] * 3)
    after = samples(server)

    def rise(*key):
        return after[key] - before.get(key, 0)

    assert rise("abreast_stage_seconds_count", "compare") == 1
    assert rise("abreast_filter_decisions_total", "SKIP") == 2
    assert {("abreast_queued_jobs", queue) for queue in ("read", "embed", "report")} <= set(after)
