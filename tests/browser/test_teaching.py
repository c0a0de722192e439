from playwright.sync_api import expect

from tests.browser.driver import cell, drag, open_grid
from tests.tickets import TICKETS, ticket


def test_words_selected_on_one_page_teach_the_other_rows(app, site):
    ids = [site.upload(f"{name} ticket.pdf", ticket(*own)) for name, own in TICKETS.items()]
    open_grid(app, site, ids, [{"name": "Our share", "type": "money"}])
    page, offers = app.page, app.page.get_by_role("region", name="Offers")
    cell(page, "Aspen").click()
    drag(app, "Freight", "$310.00")
    app.button("Use for “Our share”").click()
    expect(page.get_by_role("form", name="What the words mean")).to_contain_text("no one amount")
    # Chromium logs the refusal, whatever the page does about it.
    app.errors[:] = [error for error in app.errors if "status of 422" not in error]

    drag(app, "Levy", "$310.00")
    app.button("Use for “Our share”").click()
    expect(cell(page, "Aspen")).to_have_text("$310Edited")
    expect(offers.locator("li b")).to_have_text(["$95.50", "$412.25", "$18"])
    expect(offers).to_contain_text("3 rows read by 1 example")

    app.button("Beech ticket, page 1").click()
    expect(app.viewer.locator("blockquote")).to_contain_text("$95.50")
    app.button("Skip for Damson ticket").click()
    app.button("Approve all 2").click()
    expect(cell(page, "Beech")).to_have_text("$95.50Taught")
    expect(cell(page, "Cedar")).to_have_text("$412.25Taught")
    expect(cell(page, "Damson")).not_to_contain_text("Taught")

    cell(page, "Cedar").click()
    app.button("Undo").click()
    expect(cell(page, "Cedar")).not_to_contain_text("Taught")
