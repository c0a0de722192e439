from playwright.sync_api import expect

from tests.browser.documents import LEASES
from tests.browser.driver import cell
from tests.server import until


def test_a_grid_is_asked_with_its_corrections(site, app):
    ids = [site.upload(name, content) for name, content in LEASES.items()]
    aspects = ["Rent", "Security deposit"]
    grid = site.post("/v1/grids", document_ids=ids, aspects=aspects, title="Four houses")["id"]
    until(lambda: site.get(f"/v1/grids/{grid}")["status"] == "done")
    place = {"document_id": ids[2], "aspect": "Rent"}
    site.http.patch(f"/v1/grids/{grid}/cell", params=place, json={"text": "$2,100"})
    page = app.page
    page.goto(f"{site.url}/#/grids/{grid}")
    app.button("Ask").click()
    expect(page.get_by_role("heading", name="Ask the grid")).to_be_visible()

    app.ask("which have a rent under $2,150 and a deposit?")
    expect(app.answer).to_contain_text("Rent: under $2,150 and Security deposit: yes")
    expect(app.answer).to_contain_text("2 of the 4 documents match: Dogwood and Fir.")
    rows = app.answer.get_by_role("row")
    expect(rows.filter(has_text="Fir")).to_contain_text("$2,100/month (edited)")
    rows.filter(has_text="Dogwood").get_by_role("button").first.click()
    expect(app.viewer).to_contain_text("monthly rent of $1,900")

    page.reload()
    page.get_by_role("link", name="Four houses").click()
    expect(cell(page, "Fir")).to_contain_text("Edited")
    page.close()  # Or it might ask for the grid that has gone.
    site.http.delete(f"/v1/grids/{grid}").raise_for_status()
