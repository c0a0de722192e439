import html

import pymupdf
import pytest
from playwright.sync_api import expect

from tests.browser.documents import ALDER, MEMOS
from tests.pdfs import pdf
from tests.server import until


@pytest.fixture
def app(first_visit):
    return first_visit


def test_a_picked_file_is_indexed_and_joins_the_chat(app):
    with app.page.expect_file_chooser() as chooser:
        app.button("Add documents").click()
    chooser.value.set_files({"name": "Alder.pdf", "mimeType": "application/pdf", "buffer": ALDER})
    expect(app.library).to_contain_text("3 pages")
    expect(app.library.get_by_role("progressbar")).to_have_count(0)
    expect(app.library.get_by_label("Use Alder.pdf in this chat")).to_be_checked()


def test_a_dropped_file_shows_its_upload_and_then_its_indexing(app):
    # A small file passes both stages between two frames, so each is held open.
    def partly_indexed(route):
        route.fulfill(json=route.fetch().json() | {"status": "searchable", "progress": 0.4})

    held = []
    app.page.route("**/v1/documents/*", partly_indexed)
    app.page.route("**/v1/documents", lambda route: held.append(route), times=1)
    app.drop({"Alder.pdf": ALDER})
    expect(app.library.get_by_role("progressbar", name="Uploading Alder.pdf")).to_be_visible()

    until(lambda: app.page.title() and held, "the upload")[0].continue_()
    bar = app.library.get_by_role("progressbar", name="Indexing Alder.pdf")
    expect(bar).to_have_js_property("value", 0.4)
    expect(app.library).to_contain_text("40%")

    app.page.unroute_all(behavior="wait")
    expect(app.library.get_by_role("progressbar")).to_have_count(0)
    expect(app.library).to_contain_text("3 pages")


def test_bad_files_name_their_cause_and_disturb_no_other(app):
    bad = {"one.pdf": b"", "two.pdf": b"Dear reader", "three.pdf": b"%PDF-1.7\nnothing more"}
    app.drop(bad | {"Alder.pdf": ALDER})
    rows = app.library.get_by_role("listitem")
    for name, cause in zip(bad, ["empty", "not a PDF", "damaged"], strict=True):
        expect(rows.filter(has_text=name)).to_contain_text(cause)
    expect(rows.filter(has_text="Alder.pdf")).to_contain_text("3 pages")
    expect(rows.filter(has_text="not a PDF").get_by_text("Try again")).to_have_count(0)
    # Chromium logs a refused upload, whatever the page does about it.
    app.errors[:] = [error for error in app.errors if "status of 4" not in error]


def test_a_locked_file_opens_with_its_password(app):
    locked = pymupdf.open(stream=ALDER).tobytes(
        encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame"
    )
    app.drop({"locked.pdf": locked})
    app.library.get_by_label("Password for locked.pdf").fill("sesame")
    app.button("Unlock").click()
    expect(app.library).to_contain_text("3 pages")
    expect(app.button("Unlock")).to_have_count(0)


def test_a_partly_readable_file_shows_its_warning(app, site):
    document = pymupdf.open(stream=ALDER)
    scan = document.new_page(height=60)
    scan.insert_image(scan.rect, pixmap=document[0].get_pixmap(clip=(0, 0, 400, 40)))
    app.drop({"scan.pdf": document.tobytes(deflate=True)})
    app.library.get_by_text("1 warning").click()
    (warning,) = site.get("/v1/documents")["items"][0]["warnings"]
    expect(app.library.get_by_text(warning)).to_be_visible()


def test_a_document_is_deleted_only_after_confirmation(compared, site):
    for choice in ("Cancel", "Delete"):
        assert len(site.get("/v1/documents")["items"]) == len(MEMOS)
        compared.point_at("Alder.pdf")
        compared.button("Delete Alder.pdf").click()
        compared.button(choice).click()
    expect(compared.attached).to_have_text(["Birch.pdf"])
    assert [document["name"] for document in site.get("/v1/documents")["items"]] == ["Birch.pdf"]
    compared.cells("Cap rate").first.get_by_role("button").click()
    expect(compared.viewer).to_contain_text("This document was deleted")


def test_a_document_that_is_being_indexed_is_deleted_without_an_error(app):
    polls = []

    def hold_polls(route):
        if route.request.method == "GET":
            polls.append(route)
        else:
            route.fulfill(response=route.fetch())

    app.page.route("**/v1/documents/*", hold_polls)
    app.drop({"Alder.pdf": ALDER})
    until(lambda: app.page.title() and polls, "the page to ask how far the indexing is")
    app.point_at("Alder.pdf")
    app.button("Delete Alder.pdf").click()
    app.button("Delete").click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    with app.page.expect_response(polls[0].request.url) as poll:
        polls[0].continue_()
    expect(app.library).not_to_contain_text("Alder.pdf")
    assert (poll.value.request.method, poll.value.status) == ("GET", 200)


def test_markup_in_names_documents_and_questions_stays_text(app):
    name = "<img src=x onerror=alert(1)>.pdf"
    markup = "<img src=x> <u>net</u> **gross** [terms](x.html)"
    marked = pdf(f"<p>The cap rate is 5.5% {html.escape(markup)} at closing.</p>")
    app.drop({name: marked, "Alder.pdf": ALDER})
    app.ask("Compare the cap rates <u>now</u>")
    expect(app.library).to_contain_text(name)
    expect(app.page.locator(".question")).to_have_text("Compare the cap rates <u>now</u>")
    app.cells("Cap rate").first.get_by_role("button").click()
    expect(app.viewer.locator("blockquote")).to_contain_text(markup)
    expect(app.viewer.get_by_role("heading")).to_contain_text(name)

    app.button("Remove Alder.pdf from this chat").click()
    app.ask("What is the cap rate at closing?")
    expect(app.answer).to_contain_text("<img src=x", ignore_case=True)
    expect(app.page.locator("img[src=x], u, main a:not(.report-offer)")).to_have_count(0)


def test_an_upload_waits_for_room_in_the_queue_and_other_refusals_are_shown(app):
    def refusal(seconds):
        body = {"detail": "You already have 10,000 documents in progress.", "code": "queue_full"}
        return lambda route: route.fulfill(status=429, headers={"Retry-After": seconds}, json=body)

    app.page.route("**/v1/documents", refusal("1"), times=1)
    app.drop({"Alder.pdf": ALDER})
    expect(app.library).to_contain_text("3 pages")

    app.page.route("**/v1/documents", refusal("3600"), times=1)
    app.drop({"Birch.txt": b"Rent is due."})
    expect(app.library).to_contain_text("You already have 10,000 documents in progress.")
    assert ["429" in error for error in app.errors] == [True, True]
    app.errors.clear()
