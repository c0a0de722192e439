"""Answers whose prose comes from a language model."""

import time
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS
from tests.commands import run
from tests.scripted_model import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedModel, event
from tests.server import PATIENCE, Server

HIGHER = "Alder Court has the higher cap rate, at 7.1% [DocA:p2]."


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def site(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    with Server(folder, ABREAST_LLM_BASE_URL=model.url, ABREAST_LLM_MODEL="scripted") as server:
        yield server


@pytest.fixture(autouse=True)
def memos_dropped(app, model):
    model.status, model.hang = 200, False
    model.hung_up.clear()
    app.drop(MEMOS)


def written(app):
    return app.answer.locator(".prose:visible", has_text="the higher cap rate, at 7.1%")


def test_stop_ends_the_model_and_keeps_what_was_written(app, model, monkeypatch):
    def endless():
        yield event(content=f"{HIGHER}\n\n")
        for number in count(1):
            time.sleep(0.3)
            yield event(content=f"This is remark {number}.\n\n")

    monkeypatch.setattr(model, "events", endless)
    app.send("Compare the cap rates")
    expect(written(app)).to_be_visible()
    app.button("Stop").click()
    expect(app.answer.get_by_text("Stopped")).to_be_visible()
    expect(app.button("Ask")).to_be_visible()
    assert model.hung_up.wait(PATIENCE)

    app.page.reload()
    expect(app.answer.get_by_text("Stopped")).to_be_visible()
    expect(written(app)).to_be_visible()


def test_a_grid_asks_before_it_sends_anything_and_shows_what_it_used(app, model, site):
    page, model.reply = app.page, '{"cells": []}'
    ids = [site.upload(name, content) for name, content in MEMOS.items()]
    model.requests.clear()
    page.get_by_role("link", name="Grids").click()
    for name in MEMOS:
        page.get_by_role("group", name="Documents").get_by_label(name).check()
    page.get_by_label("Aspects, one a line").fill("Helipad fee")
    question = page.get_by_role("dialog", name="Read with the language model?")

    app.button("Start the grid").click()
    expect(question).to_contain_text("At most 2 requests")
    question.get_by_role("button", name="Cancel").click()
    assert (model.requests, site.get("/v1/grids")["items"]) == ([], [])

    app.button("Start the grid").click()
    app.button("Start reading").click()
    status = page.locator(".status-text")
    expect(status).to_contain_text(f"{2 * INPUT_TOKENS} tokens in, {2 * OUTPUT_TOKENS} out")

    app.button("Add or remove").click()
    page.get_by_label("Aspects, one a line").fill("Helipad fee\nMooring fee")
    app.button("Apply").click()
    app.button("Start reading").click()
    expect(status).to_contain_text(f"4 cells reviewed · {4 * INPUT_TOKENS} tokens in")

    result = run(site.data_dir, "grid", *ids, "--aspect=Helipad fee")
    assert "language model: at most 2, with about" in result.stderr


def test_repeated_paragraphs_are_hidden_until_opened(app, model):
    model.reply = "\n\n".join([HIGHER] * 3)
    app.ask("Compare the cap rates")
    shown = written(app)
    expect(shown).to_have_count(1)
    app.answer.get_by_text("2 repeated paragraphs hidden").click()
    expect(shown).to_have_count(3)


def test_a_figure_that_no_document_states_is_marked_unverified(app, model):
    model.reply = f"{HIGHER}\n\nBirch House was sold for $48 million [DocB:p1]."
    app.ask("Compare the cap rates")
    marked = app.answer.locator(".prose", has_text="Unverified")
    expect(marked).to_contain_text(["$48 million"])


def test_a_figure_that_its_page_states_is_not_marked(app, model):
    model.reply = HIGHER
    app.ask("Compare the cap rates")
    assert "Unverified" not in app.answer.inner_text()


def test_a_failed_model_leaves_a_warning_and_an_answer(app, model):
    model.reply, model.status = "", 400
    app.ask("Compare the cap rates")
    expect(app.answer.get_by_role("note")).to_contain_text("language model")
    expect(app.answer.locator(".prose").first).to_contain_text("by 0.7 percentage points")


def test_stop_ends_a_model_that_has_fallen_silent(app, model):
    model.reply, model.hang = f"{HIGHER}\n\nBirch House, on the other", True
    app.send("Compare the cap rates")
    expect(written(app)).to_be_visible()
    app.button("Stop").click()
    assert model.hung_up.wait(5)


def test_a_model_from_the_settings_can_be_tested_in_the_page_but_not_changed(app, model):
    model.reply = "Paris."
    app.page.get_by_role("link", name="Language model").click()
    expect(app.page.get_by_text("it cannot be changed here")).to_be_visible()
    expect(app.page.get_by_label("Address")).to_be_disabled()
    expect(app.button("Save")).to_be_hidden()
    app.button("Test").click()
    expect(app.page.locator(".model-findings .callout").first).to_contain_text("scripted answered")
