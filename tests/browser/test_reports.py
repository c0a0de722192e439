import docx
from playwright.sync_api import expect

from tests.pdfs import pdf
from tests.server import PATIENCE

QUESTION = "What should a <i>keeper</i> know?"
# Just enough sentences for a chapter, and so for contents.
GUIDES = {
    "Hives.pdf": pdf(
        """<h2>Swarming</h2><p>A crowded colony raises new queens in late spring and then divides.
        Scouts search hollow trees for several days before the cluster moves. A keeper can prevent
        the loss by splitting strong hives early. Adding an empty box gives the workers room to
        store nectar.</p>"""
    ),
    "Queens.pdf": pdf(
        """<h2>Swarming</h2><p>Clipped wings will keep an old queen close to her own entrance.
        A young queen seldom leaves her hive in the first summer. Most swarms settle on a low
        branch within sight of the apiary.</p>"""
    ),
}


def test_a_report_is_asked_for_in_a_chat_resumed_read_saved_and_deleted(app, site):
    page = app.page
    app.drop(GUIDES)
    expect(app.attached.get_by_role("button")).to_have_count(2)
    app.question.fill(QUESTION)
    page.get_by_role("link", name="Write a report").click()
    expect(app.question).to_have_value(QUESTION)
    expect(page.get_by_text("2 chosen")).to_be_visible()

    def cancel_at_once(route):
        response = route.fetch()
        site.http.post(f"/v1/reports/{response.json()['id']}/cancel").raise_for_status()
        route.fulfill(response=response)

    page.route("**/v1/reports", cancel_at_once, times=1)
    app.button("Write the report").click()
    expect(page.get_by_text("This report was cancelled.")).to_be_visible()

    # The first stream ends before the report does, as when a proxy drops it.
    page.route("**/events", lambda route: route.fulfill(body=""), times=1)
    app.button("Resume").click()
    expect(page.get_by_text("broke off")).to_be_visible()
    report = page.get_by_role("group", name="Report")
    expect(report).to_have_attribute("data-status", "done", timeout=PATIENCE * 1000)
    expect(page.get_by_text("broke off")).to_be_hidden()

    page.reload()
    expect(report).to_contain_text(QUESTION)
    contents = report.get_by_role("navigation", name="Contents")
    contents.get_by_role("button", name="Sources").press("Enter")
    expect(report.get_by_role("heading", name="Sources", exact=True)).to_be_in_viewport()
    report.locator(".prose .cite").first.click()
    assert app.highlights()

    app.button("Export").click()
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name="Word document").click()
    paragraphs = docx.Document(str(saved.value.path())).paragraphs
    entries = [paragraph.text for paragraph in paragraphs if paragraph.style.name.startswith("toc")]
    assert entries == contents.get_by_role("button").all_inner_texts()

    app.button("Delete the report").click()
    app.button("Delete").click()
    expect(app.button("Write the report")).to_be_visible()
    assert site.get("/v1/reports")["items"] == []
