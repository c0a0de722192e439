"""Chromium, and the things that a person does in the web app."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.server import PATIENCE

ROOT = Path(__file__).parents[2]
# Without a GPU, a pulsing cursor takes a whole core.
DESKTOP = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}

TRANSFER = """files => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


@contextmanager
def chromium():
    """ABREAST_TEST_CHROMIUM, else one on the PATH, else Playwright's own."""
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    path = os.environ.get("ABREAST_TEST_CHROMIUM") or installed
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
        browser = playwright.chromium.launch(executable_path=path, args=[*quiet, "--disable-gpu"])
        yield browser
        browser.close()


class App:
    """One tab. `errors` collects what a console would show in red."""

    def __init__(self, page, url):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.goto(url)
        self.question = page.get_by_role("textbox", name="Question")
        self.answer = page.locator(".answer").last
        self.viewer = page.get_by_role("complementary", name="Source page")
        self.library = page.get_by_role("region", name="Documents")
        self.history = page.get_by_role("navigation", name="Chats")
        self.attached = page.get_by_role("list", name="Documents in this chat").locator("li")
        self.question.wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def drop(self, files):
        """Drag `{name: content}` over the page and let go."""
        listed = [[name, list(content)] for name, content in files.items()]
        transfer = {"dataTransfer": self.page.evaluate_handle(TRANSFER, listed)}
        self.page.dispatch_event("main", "dragenter", transfer)
        expect(self.page.get_by_text("Drop to add to this chat")).to_be_visible()
        self.page.dispatch_event("main", "drop", transfer)

    def point_at(self, name):
        """Show a document's buttons. An upload has a row too, and the rest move when it goes."""
        expect(self.library.get_by_role("progressbar", name="Uploading")).to_have_count(0)
        self.library.get_by_text(name).hover()

    def send(self, question):
        self.question.fill(question)
        self.question.press("Enter")

    def ask(self, question):
        self.send(question)
        self.wait_for_answer()

    def wait_for_answer(self):
        ended = self.answer.and_(self.page.locator('[aria-busy="false"]'))
        ended.wait_for(timeout=PATIENCE * 1000)
        assert self.answer.get_attribute("data-status") == "done", self.answer.inner_text()

    def cells(self, aspect):
        """The values of one row of the last table, then their difference."""
        header = self.page.get_by_role("rowheader", name=aspect)
        return self.answer.get_by_role("row").filter(has=header).first.get_by_role("cell")

    def highlights(self, selector=".highlight"):
        """Where the highlights are drawn, as fractions of the page's picture."""
        marks = self.viewer.locator(selector)
        expect(marks.first).to_be_visible()
        page = marks.first.locator("..").bounding_box()
        return [
            (
                (box["x"] - page["x"]) / page["width"],
                (box["y"] - page["y"]) / page["height"],
                (box["x"] + box["width"] - page["x"]) / page["width"],
                (box["y"] + box["height"] - page["y"]) / page["height"],
            )
            for box in (mark.bounding_box() for mark in marks.all())
        ]


def delete_all(site, kind):
    for item in site.get(f"/v1/{kind}")["items"]:
        site.http.delete(f"/v1/{kind}/{item['id']}").raise_for_status()


def sign_in(page, key):
    page.get_by_label("Your key").fill(key)
    page.get_by_role("button", name="Sign in").click()


def open_grid(app, site, ids, aspects):
    id = site.post("/v1/grids", document_ids=ids, aspects=aspects)["id"]
    app.page.goto(f"{site.url}/#/grids/{id}")
    expect(app.page.get_by_text("cells reviewed")).to_be_visible()
    return id


def row_names(page):
    return page.get_by_role("rowheader")


def cell(page, name, column=0):
    return page.get_by_role("row").filter(has_text=name).locator("td").nth(column)


def word(app, text):
    return app.viewer.locator(".text-layer span", has_text=text).first


def drag(app, first, last):
    """From just outside one word to just outside another, as a hand does."""
    expect(word(app, last)).to_be_visible()
    start, end = word(app, first).bounding_box(), word(app, last).bounding_box()
    app.page.mouse.move(start["x"] - 1, start["y"] + 3)
    app.page.mouse.down()
    app.page.mouse.move(end["x"] + end["width"] + 9, end["y"] + 3, steps=3)
    app.page.mouse.up()
