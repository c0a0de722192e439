"""Setting a language model up in the page, on a server that started without one."""

import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS
from tests.scripted_model import ScriptedModel

KEY = "sk-quillfeather"
WRITTEN = "Alder Court has the higher cap rate, at 7.1% [DocA:p2]."


@pytest.fixture
def model(site):
    with ScriptedModel(WRITTEN) as model:
        yield model
    site.http.delete("/v1/language-model").raise_for_status()


def test_a_weak_answer_leads_to_a_model_that_then_writes_until_it_is_removed(app, model):
    page = app.page
    found, key = page.locator(".model-findings"), page.get_by_label("Key", exact=True)
    app.drop(MEMOS)
    app.ask("Translate this into French")
    chat = page.url
    page.get_by_role("link", name="Set one up").click()

    key.fill("meant for another provider")
    page.get_by_label("Provider").select_option("openai")
    expect(key).to_have_value("")
    expect(page.locator(".model-disclosure")).to_contain_text("This goes to api.openai.com")
    page.get_by_label("Address").fill(model.url)
    expect(page.locator(".model-disclosure")).to_contain_text("Nothing, unless 127.0.0.1")
    key.fill(KEY)
    app.button("List models").click()
    page.get_by_label("Models on this server").select_option("small")

    model.status = 401
    app.button("Test").click()
    expect(found).to_contain_text("Check the key")
    model.status = 200
    app.button("Test").click()
    expect(found).to_contain_text("small answered")
    key.press("Enter")
    expect(found).to_contain_text("Saved.")
    expect(key).to_have_value("")

    page.goto(chat)
    app.ask("Compare the cap rates")
    expect(app.answer).to_contain_text("Alder Court has the higher cap rate, at 7.1%")
    expect(page.locator(".model-hint")).to_have_count(0)
    assert "7.1%" in str(model.requests[-1])
    assert {headers["Authorization"] for headers in model.headers} == {f"Bearer {KEY}"}

    page.get_by_role("link", name="Language model").click()
    expect(key).to_have_attribute("placeholder", "Saved, and not shown")
    app.button("Remove").click()
    app.button("Delete").click()
    expect(found).to_contain_text("Removed.")
    model.requests.clear()
    page.goto(chat)
    app.ask("Compare the cap rates")
    assert model.requests == []
