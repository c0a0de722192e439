from playwright.sync_api import expect

from tests.browser.documents import ALDER, MEMOS
from tests.browser.driver import PHONE
from tests.pdfs import pdf, words_under


def test_two_dropped_memos_give_a_cited_table(compared):
    expect(compared.answer.get_by_text("Document comparison")).to_be_visible()
    expect(compared.cells("Cap rate")).to_contain_text(["7.1% p. 2", "6.4% p. 1", "+0.7 pp"])
    expect(compared.answer.locator(".prose").first).to_contain_text("by 0.7 percentage points")
    expect(compared.answer).not_to_contain_text("[Doc")


def test_a_first_visit_offers_samples_that_answer_in_one_click(first_visit):
    app = first_visit
    app.button("Compare the cap rates").click()
    app.wait_for_answer()
    expect(app.cells("Cap rate")).to_contain_text(["6.2%", "5.8%", "+0.4 pp"])
    expect(app.attached).to_contain_text(["Property_A.pdf", "Property_B.pdf"])


def test_a_value_opens_its_page_with_its_words_highlighted_and_in_view(compared):
    compared.page.set_viewport_size({"width": 1440, "height": 600})
    compared.cells("Cap rate").first.get_by_role("button").click()
    expect(compared.viewer).to_contain_text("Page 2 of 3")
    sentence = "The cap rate is 7.1% on current income."
    expect(compared.viewer.locator("blockquote")).to_have_text(sentence)
    assert words_under(compared.highlights(), ALDER, 2) == sentence
    expect(compared.viewer.locator(".highlight").first).to_be_in_viewport()

    compared.button("Zoom in").click()
    assert words_under(compared.highlights(), ALDER, 2) == sentence


def test_the_viewer_works_from_the_keyboard_and_links_to_the_original(compared, site):
    chip = compared.answer.locator(".prose").get_by_role("button", name="page 2").first
    chip.press("Enter")
    expect(compared.viewer.locator(".highlight").first).to_be_visible()
    compared.page.keyboard.press("ArrowRight")
    expect(compared.viewer).to_contain_text("Page 3 of 3")
    expect(compared.viewer.get_by_role("img", name="Page 3 of")).to_be_in_viewport(ratio=0.9)
    expect(compared.button("Next page")).to_be_disabled()
    original = compared.viewer.get_by_role("link", name="Original").get_attribute("href")
    assert site.http.get(original).content == ALDER

    compared.page.keyboard.press("Escape")
    expect(compared.viewer).to_be_hidden()
    expect(chip).to_be_focused()


def test_a_missing_value_says_where_it_was_looked_for(app):
    app.drop(MEMOS)
    app.ask("Compare the occupancy")
    missing = app.cells("Occupancy").nth(1)
    expect(missing).to_contain_text("Not stated")
    missing.get_by_role("button", name="page 1").click()
    expect(app.viewer.get_by_role("img", name="Page 1 of Birch.pdf")).to_be_visible()


def test_three_documents_show_their_spread_and_its_outlier(app):
    cedar = pdf(
        "<h1>Cedar Row</h1><p>Cedar Row is an apartment building in Boise.</p>"
        "<h2>Pricing</h2><p>The cap rate is 14.5% on current income.</p>"
    )
    app.drop(MEMOS | {"Cedar.pdf": cedar})
    app.ask("Compare the cap rates")
    expect(app.answer.get_by_role("columnheader").last).to_have_text("Spread")
    expect(app.cells("Cap rate").filter(has_text="Outlier")).to_contain_text(["14.5%"])


def test_paired_passages_open_side_by_side(compared):
    quotes = compared.answer.locator(".match", has_text="7.1%").first.locator("blockquote")
    expect(quotes.first).to_be_hidden()
    compared.answer.get_by_text("Passages side by side").click()
    expect(quotes).to_contain_text(["7.1%", "6.4%"])
    left, right = (quote.bounding_box() for quote in quotes.all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]


def test_a_question_about_one_document_is_cited_without_a_table(app):
    app.drop({"Alder.pdf": ALDER})
    app.ask("When was the roof replaced?")
    expect(app.answer).to_contain_text("2019")
    expect(app.answer.get_by_text("Document comparison")).to_have_count(0)
    app.answer.get_by_role("button", name="page 3").first.click()
    assert "2019" in words_under(app.highlights(), ALDER, 3)


def test_the_copied_answer_has_the_table_and_its_citations(compared):
    compared.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    compared.button("Copy answer").click()
    expect(compared.button("Copied")).to_be_visible()
    assert "| 7.1% [DocA:p2] |" in compared.page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_the_whole_row_fits_and_opens_its_page(browser, open_app):
    app = open_app(browser.new_context(**PHONE))
    app.drop(MEMOS)
    app.ask("Compare the cap rates")
    expect(app.cells("Cap rate")).to_have_count(3)
    for cell in app.cells("Cap rate").all():
        expect(cell).to_be_in_viewport(ratio=1)
    assert app.page.locator(".thread").evaluate("node => node.scrollWidth <= node.clientWidth")

    app.cells("Cap rate").first.get_by_role("button").tap()
    assert "7.1%" in words_under(app.highlights(), ALDER, 2)
    app.button("Close the page").tap()
    expect(app.library).to_be_hidden()
    app.button("Documents and chats").tap()
    expect(app.library.get_by_text("Alder.pdf")).to_be_in_viewport()
