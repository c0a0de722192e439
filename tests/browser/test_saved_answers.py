"""Drawing alone: the chat is handed to the page, so that rare kinds of answer can be had."""

import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS


@pytest.fixture
def columns(app, site):
    return [
        {"document_id": site.upload(name, content), "name": name, "tag": tag}
        for (name, content), tag in zip(MEMOS.items(), ["DocA", "DocAA"], strict=True)
    ]


@pytest.fixture
def show(app, site, columns):
    def show(event, **data):
        events = [
            {"event": "route", "data": {"mode": "comparison", "columns": columns}},
            {"event": "from_a_newer_server", "data": {}},
            {"event": event, "data": data},
        ]
        answer = {"role": "assistant", "status": "done", "events": events}
        chat = {"id": "saved", "messages": [{"role": "user", "text": "Compare"}, answer]}
        app.page.route("**/v1/chats/saved", lambda route: route.fulfill(json=chat))
        app.page.goto(f"{site.url}/?#/chats/saved")
        return app.answer

    return show


def cite(column, page, quote):
    return {"document_id": column["document_id"], "page": page, "quote": quote, "boxes": []}


def test_markdown_is_set_but_never_makes_links_images_or_html(show):
    inert = "<u>x</u> [a](/b) ![c](/d.png) <mailto:e@f> ~1 to ~2 & g_h_i"
    blocks = ["## Title", rf"**bold** *slant* `code` \*star\* {inert}", "- one\n- two", "> said"]
    table = "| a | b |\n|---|--:|\n| 1 \\| 2 | 3 |"
    answer = show("paragraph", markdown="\n\n".join([*blocks, table]), citations=[])
    prose = answer.locator(".prose")
    expect(prose.locator("h3, strong, em, code, li, blockquote, td")).to_have_text(
        ["Title", "bold", "slant", "code", "one", "two", "said", "1 | 2", "3"]
    )
    expect(prose).to_contain_text(f"*star* {inert}")
    expect(prose.locator("a, img, u, del")).to_have_count(0)


def test_each_mark_opens_its_own_quote(app, show, columns):
    first, second = columns
    markdown = r"One [DocA:p2], two [DocAA:p1], three [DocA:p2], not \[DocA:p1\] or [DocZ:p1]."
    citations = [cite(first, 2, "one"), cite(second, 1, "two"), cite(first, 2, "three")]
    prose = show("paragraph", markdown=markdown, citations=citations).locator(".prose")
    expect(prose).to_contain_text("not [DocA:p1] or [DocZ:p1].")
    for chip, citation in zip(prose.get_by_role("button").all(), citations, strict=True):
        chip.click()
        expect(app.viewer.locator("blockquote")).to_have_text(citation["quote"])


def test_a_flagged_paragraph_gives_its_reason(show):
    answer = show("paragraph", markdown="More.", citations=[], flag={"reason": "Adds a date."})
    answer.get_by_text("Overlaps with earlier text").click()
    expect(answer.get_by_text("Adds a date.")).to_be_visible()


def test_doubts_about_a_row_are_shown_and_each_candidate_opens(app, show, columns):
    def cell(column, text, page, **more):
        found = {"document_id": column["document_id"], "status": "found", "text": text}
        return found | {"citation": cite(column, page, f"It is {text}.")} | more

    first, second = columns
    cells = [
        cell(first, "7.1%", 2, status="unsure", candidates=[cell(first, "8%", 3)]),
        cell(second, "6.4%", 1, origin="ocr", label="Yield", period="2024"),
    ]
    row = {"aspect": "cap rate", "cells": cells, "notes": ["The periods differ."]}
    answer = show("comparison", columns=columns, rows=[row])
    unsure, scanned = app.cells("Cap rate").first, app.cells("Cap rate").nth(1)
    expect(unsure).to_contain_text("Could not tell")
    expect(scanned).to_contain_text("Yield · 2024")
    expect(scanned).to_contain_text("OCR")
    expect(answer).to_contain_text("The periods differ.")
    unsure.get_by_role("button", name="8%").click()
    expect(app.viewer).to_contain_text("Page 3 of 3")


def test_a_minus_sign_stays_on_the_line_of_its_figure(show):
    prose = show("paragraph", markdown="It fell: −$14,750.", citations=[]).locator(".prose")
    prose.evaluate("node => { node.style.width = '1px'; }")
    assert prose.get_by_text("−$14,750", exact=True).evaluate("n => n.getClientRects().length") == 1
