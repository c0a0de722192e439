from playwright.sync_api import expect

from tests.features.redline.drafts import accepted, rejected
from tests.pdfs import pdf, words_under

OPENING = "<p>The Supplier delivers the goods to the warehouse that is named in each order.</p>"
NOTICE = "<p>Either party may end this agreement on {} days notice.</p>"
RISK = "<p>Risk passes to the Buyer when the goods are unloaded.</p>"
ADDED = "Nobody may use <b>the logo</b> for publicity."
OLD = pdf(OPENING + NOTICE.format(30) + RISK)
NEW = pdf(OPENING + NOTICE.format(45), f"{RISK}<p>{ADDED.replace('<', '&lt;')}</p>")


def marked(app, pane, content, page):
    app.viewer = pane
    return words_under(app.highlights(".highlight:not(.context, .aside)"), content, page)


def test_a_redline_steps_through_both_versions_and_saves_as_tracked_changes(app):
    app.drop({"Supply v1.pdf": OLD, "Supply v2.pdf": NEW})
    app.ask("What changed between v1 and v2?")
    expect(app.answer).to_contain_text("Notice: 30 → 45 days")
    app.button("View side by side").click()
    redline = app.page.get_by_role("dialog", name="Redline")
    earlier, later = (redline.get_by_role("region", name=n) for n in ("Earlier", "Later"))
    expect(redline.get_by_role("status")).to_have_text("Change 1 of 2")
    expect(app.button("Previous change")).to_be_disabled()
    assert (marked(app, earlier, OLD, 1), marked(app, later, NEW, 1)) == ("30", "45")

    app.button("Next change").click()
    expect(later).to_contain_text("Page 2 of 2")
    expect(earlier.get_by_text("Not in this version")).to_be_visible()
    expect(redline.locator("ins")).to_have_text(ADDED)
    assert marked(app, later, NEW, 2) == ADDED
    app.page.keyboard.press("ArrowLeft")
    expect(redline.locator("del")).to_have_text("30")

    redline.get_by_role("button", name="Export redline").click()
    with app.page.expect_download() as download:
        redline.get_by_role("menuitem", name="Word document").click()
    content = download.value.path().read_bytes()
    assert (accepted(content)[-1], rejected(content)[-1]) == (ADDED, RISK[3:-4])

    app.page.keyboard.press("Escape")
    expect(redline).to_have_count(0)
    expect(app.button("View side by side")).to_be_focused()
