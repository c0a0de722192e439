"""Scrolling, selecting and finding in the viewer."""

import pymupdf
import pytest
from playwright.sync_api import expect

from tests.browser.documents import ALDER
from tests.browser.driver import PHONE, drag, word
from tests.pdfs import words_under

PAGES = 120
COVENANT = "The lessee shall keep the\norchard free of brambles."

OFFER = """async () => {
    const { viewer } = await import("/static/js/viewer/viewer.js");
    window.offer = new AbortController();
    viewer.offerSelection("Use these words", (words) => (window.used = words), offer.signal);
}"""


@pytest.fixture(scope="module")
def ledger():
    """Pages of three shapes. Every fourth is shown on its side, and two have the covenant."""
    document = pymupdf.open()
    for number in range(1, PAGES + 1):
        width, height = ((612, 792), (842, 400), (400, 900))[number % 3]
        page = document.new_page(width=width, height=height)
        text = COVENANT if number in (2, 100) else f"Plot {number * 7} yields quinces."
        page.insert_text((72, 200), text, fontsize=14)
        page.set_rotation(0 if number % 4 else 90)
    return document.tobytes()


@pytest.fixture
def reading(app, ledger):
    read(app, "Ledger.pdf", ledger)
    app.page.evaluate(OFFER)
    return app


def read(app, name, content):
    app.drop({name: content})
    if app.button("Documents and chats").is_visible():
        app.button("Documents and chats").click()
    app.point_at(name)
    app.button(f"Read {name}").click()
    expect(app.viewer.get_by_role("img", name=f"Page 1 of {name}")).to_be_visible()


def test_a_long_document_scrolls_with_few_pages_and_keeps_its_place(reading):
    scroller = reading.viewer.get_by_role("group", name="Pages")
    height = scroller.evaluate("node => node.scrollHeight")
    reading.page.keyboard.press("End")
    expect(reading.viewer).to_contain_text(f"Page {PAGES} of {PAGES}")
    expect(word(reading, str(PAGES * 7))).to_be_in_viewport()

    reading.button(f"Page {PAGES} of {PAGES}").click()
    reading.page.keyboard.type("61\n")
    picture = reading.viewer.get_by_role("img", name="Page 61 of")
    expect(picture).to_be_in_viewport(ratio=1)
    box = picture.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(842 / 400, rel=0.01)
    assert reading.viewer.locator(".page").count() < 10
    assert scroller.evaluate("node => node.scrollHeight") == height

    reading.page.set_viewport_size({"width": 1000, "height": 900})
    reading.button("Zoom in").click()
    expect(picture).to_be_in_viewport()


def test_dragged_words_are_copied_and_offered_until_the_offer_ends(reading, ledger):
    page = reading.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reading.button("Next page").click()
    drag(reading, "lessee", "brambles")
    page.keyboard.press("Control+c")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "lessee shall keep the orchard free of brambles."

    reading.button("Use these words").click()
    used = page.evaluate("used")
    ((number, boxes),) = (part.values() for part in used["parts"])
    assert (used["text"], number, len(boxes)) == (copied, 2, 8)
    assert words_under(boxes, ledger, 2) == copied

    drag(reading, "keep", "brambles")
    expect(reading.button("Use these words")).to_be_in_viewport()
    page.evaluate("offer.abort()")
    expect(reading.button("Use these words")).to_be_hidden()


def test_find_steps_through_the_whole_document_from_the_keyboard(reading, ledger):
    keyboard, find = reading.page.keyboard, reading.viewer.get_by_role("search")
    keyboard.press("Control+f")
    keyboard.type("KEEP the orch")
    expect(find).to_contain_text("1 of 2")
    keyboard.press("Enter")
    expect(reading.viewer).to_contain_text(f"Page 100 of {PAGES}")
    expect(reading.viewer.locator(".hit.current").first).to_be_in_viewport()
    assert words_under(reading.highlights(".hit.current"), ledger, 100) == "keep the orchard"
    # The page is on its side, and so are the words that can be selected.
    assert (
        words_under(reading.highlights(".text-layer span:has-text('lessee')"), ledger, 100)
        == "lessee"
    )

    expect(reading.button("Use these words")).to_be_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        keyboard.press(key)
    used = reading.page.evaluate("used")
    assert (used["text"], used["parts"][0]["page"]) == ("keep the orchard", 100)

    keyboard.press("F3")
    expect(reading.viewer).to_contain_text(f"Page 2 of {PAGES}")
    keyboard.press("Control+f")
    keyboard.type("medlars")
    expect(find).to_contain_text("No matches")
    keyboard.press("Escape")
    expect(find.get_by_role("searchbox")).to_be_empty()
    expect(reading.viewer).to_be_visible()


def test_another_citation_of_the_document_does_not_fetch_it_again(compared):
    compared.cells("Cap rate").first.get_by_role("button").click()
    picture = compared.viewer.get_by_role("img", name="Page 2 of").element_handle()
    compared.answer.locator(".prose").get_by_role("button", name="page 2").first.click()
    expect(compared.viewer.locator(".highlight").first).to_be_in_viewport()
    assert picture.evaluate("node => node.isConnected")


def test_on_a_phone_back_closes_it_and_its_button_leaves_no_entry(browser, open_app):
    app = open_app(browser.new_context(**PHONE))
    page = app.page
    place = "navigation.currentEntry.index"
    before, address = page.evaluate(place), page.url
    read(app, "Alder.pdf", ALDER)
    page.evaluate(OFFER)
    word(app, "Portland").evaluate("node => getSelection().selectAllChildren(node)")
    app.button("Use these words").tap()
    assert page.evaluate("used.text") == "Portland."
    page.go_back()
    expect(app.viewer).to_be_hidden()
    assert (page.evaluate(place), page.url) == (before, address)

    for leave in (app.button("Close the page").tap, page.reload):
        read(app, "Alder.pdf", ALDER)
        leave()
        page.wait_for_function(f"() => {place} === {before}")
        expect(app.viewer).to_be_hidden()
