"""The review queue, in the browser and through its routes."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS
from tests.browser.driver import PHONE
from tests.scripted_model import ScriptedModel
from tests.server import Server

QUESTION = "Compare the <b>cap rates</b>"
FIRST = "Alder Court has the higher cap rate, at 7.1% [DocA:p2]."
MORE = f"{FIRST} That is on current income."
REWORDED = "Alder Court has a higher cap rate, of 7.1% [DocA:p2]."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        ScriptedModel("\n\n".join([FIRST, FIRST, REWORDED, MORE])) as model,
        Server(
            tmp_path_factory.mktemp("review"),
            ABREAST_LLM_BASE_URL=model.url,
            ABREAST_LLM_MODEL="scripted",
        ) as server,
    ):
        yield server


@pytest.fixture
def reviewing(app):
    app.drop(MEMOS)
    app.ask(QUESTION)
    app.page.get_by_role("link", name="Repetition review").click()
    expect(entries(app)).to_have_count(3)
    return app


def entries(app):
    return app.page.locator(".review-entry")


def rule(app, words, ruling):
    entry = entries(app).filter(has_text=words)
    entry.get_by_role("button", name=ruling).click()
    expect(entry).to_have_count(0)


def test_keeping_and_dropping_show_in_the_saved_answer(reviewing):
    app = reviewing
    rule(app, "of 7.1%", "Keep")
    rule(app, "current income", "Drop")
    entries(app).get_by_role("link", name=QUESTION).click()
    shown = app.answer.locator(".answer-body > .prose")
    expect(shown).to_contain_text(["at 7.1%", "of 7.1%"])
    expect(shown).to_have_count(4)  # With the composed lead and conclusion.
    shown.nth(2).locator(".cite").click()
    assert app.highlights()

    app.page.go_back()
    app.button("Dropped 1").click()
    rule(app, "current income", "Undo")
    app.history.get_by_role("link").click()
    expect(shown.nth(3)).to_contain_text("Overlaps with earlier text")


def test_clear_cases_are_resolved_counted_and_exported(reviewing):
    app = reviewing
    app.page.reload()
    expect(app.page.get_by_role("definition")).to_contain_text(["1", "1", "2", "ms"])
    app.button("Resolve clear cases").click()
    expect(app.page.get_by_text("1 kept, 1 dropped, 1 left")).to_be_visible()
    expect(entries(app)).to_contain_text(["of 7.1%"])
    with app.page.expect_download() as download:
        app.page.get_by_role("link", name="Export JSON").click()
    export = json.loads(download.value.path().read_text())
    statuses = {entry["text"]: entry["status"] for entry in export["items"]}
    assert statuses == {FIRST: "dropped", REWORDED: "pending", MORE: "kept"}
    assert export["statistics"]["actions"] == {"ACCEPT": 1, "FLAG": 1, "SKIP": 2}


def test_a_phone_reaches_the_empty_queue_from_the_drawer(open_app, browser):
    app = open_app(browser.new_context(**PHONE))
    app.button("Documents and chats").click()
    app.page.get_by_role("link", name="Repetition review").click()
    expect(app.page.get_by_text("Nothing is waiting for review.")).to_be_visible()


def test_a_bad_ruling_is_refused(site):
    missing = site.http.patch("/v1/reviews/missing", json={"status": "kept"})
    assert (missing.status_code, missing.json()["code"]) == (404, "review_not_found")
    unknown = site.http.patch("/v1/reviews/missing", json={"status": "maybe"})
    assert unknown.is_client_error and "status" in unknown.json()["detail"]
