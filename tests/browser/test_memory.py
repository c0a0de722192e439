import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS


@pytest.fixture(autouse=True)
def forget(site):
    """Other tests' answers must not end with these memories."""
    yield
    site.http.delete("/v1/memories").raise_for_status()
    site.http.put("/v1/memories/settings", json={"enabled": True}).raise_for_status()


def rows(app):
    return app.page.get_by_role("list", name="Memories").locator("> li")


def remember(app, text):
    field = app.page.get_by_role("textbox", name="A fact about you")
    field.fill(text)
    field.press("Enter")
    expect(field).to_be_empty()


def test_a_chat_shows_what_it_remembered_and_uses_it(app):
    app.drop(MEMOS)
    app.ask("My minimum cap rate is 7%")
    expect(app.answer.get_by_role("note")).to_contain_text("Remembered: My minimum cap rate is 7%")
    app.ask("Compare the cap rates")
    expect(app.answer.locator(".prose", has_text="From memory")).to_contain_text("0.6 pp below")
    app.page.get_by_role("link", name="Manage memory").click()
    expect(rows(app)).to_contain_text(["My minimum cap rate is 7%"])


def test_memories_are_added_edited_compacted_deleted_and_switched_off(app, site):
    for text in ("I love jazz", "I really enjoy jazz"):
        site.post("/v1/memories", text=text, verbatim=True)
    app.page.get_by_role("link", name="Memory", exact=True).click()
    app.button("Remove duplicates").click()
    expect(app.page.get_by_text("Checked 2 memories, removed 1 duplicate.")).to_be_visible()

    remember(app, "I live in Boston")
    remember(app, "I live in Austin")
    app.button("Edit I live in Austin").click()
    app.page.get_by_role("dialog").get_by_label("Fact").fill("I live in <b>Waco</b>")
    app.page.keyboard.press("Enter")
    app.page.get_by_text("2 earlier versions").click()
    expect(rows(app).first.get_by_role("listitem")).to_contain_text(["Austin", "Boston"])

    app.button("Delete I live in <b>Waco</b>").click()
    app.button("Delete").click()
    expect(rows(app)).to_contain_text(["I really enjoy jazz"])
    expect(rows(app)).to_have_count(1)

    app.page.get_by_role("switch", name="Use memory").click()
    expect(app.page.get_by_text("Memory is off.")).to_be_visible()
    app.page.reload()
    expect(app.page.get_by_text("Memory is off.")).to_be_visible()
    app.button("Delete all").click()
    app.button("Delete").click()
    expect(app.page.get_by_text("Nothing is remembered yet.")).to_be_visible()
