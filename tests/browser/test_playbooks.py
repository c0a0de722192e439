import json

import docx
import pytest
from playwright.sync_api import expect

from tests.browser.driver import cell, open_grid, row_names
from tests.pdfs import pdf

TERMS = {
    "Alder": ("$2,000", "12 months", "Delaware"),
    "Birch": ("$3,000", "3 years", "New York"),
    "Larch": ("$1,500", "5 years", "Texas"),
}
PLAYBOOK = [
    {"name": "Term", "type": "duration", "standard": "at most 2 years", "fallback": "3 years"},
    {"name": "Governing law", "standard": "Delaware or New York"},
]
LEASES = {
    f"{name} lease.pdf": pdf(
        f"<p>The tenant shall pay a monthly rent of {rent}.</p>"
        f"<p>The term of this lease is {term}.</p>"
        f"<p>This lease is governed by the laws of the State of {law}.</p>"
    )
    for name, (rent, term, law) in TERMS.items()
}


@pytest.fixture
def lease_ids(site):
    return [site.upload(name, content) for name, content in LEASES.items()]


def choose_leases(page):
    page.get_by_role("link", name="Grids").click()
    for name in LEASES:
        page.get_by_role("group", name="Documents").get_by_label(name).check()


def test_typed_columns_are_made_computed_renamed_and_reordered(lease_ids, app):
    page, rows = app.page, app.page.locator(".grid-columns > li")
    choose_leases(page)
    page.get_by_label("Aspects, one a line").fill("Rent\nLength\nIn all")
    page.keyboard.press("Enter")
    rows.nth(1).get_by_label("Type").select_option("Duration")
    rows.nth(1).get_by_label("Question and standard").click()
    rows.nth(1).get_by_label("Question or instructions").fill("What is the term?")
    rows.nth(2).get_by_label("Type").select_option("Formula")
    rows.nth(2).get_by_role("textbox", name="Formula").fill("{rent} × {length}")
    app.button("Start the grid").click()
    expect(cell(page, "Birch", 2)).to_have_text("$108K")

    cell(page, "Birch").click()
    page.get_by_label("Correction").fill("1,000")
    page.keyboard.press("Enter")
    expect(cell(page, "Birch", 2)).to_have_text("$36K")

    app.button("Add or remove").click()
    rows.nth(1).get_by_label("Column name").fill("Years")
    rows.nth(1).get_by_label("Move earlier").click()
    app.button("Apply").click()
    expect(page.get_by_role("columnheader").nth(1)).to_contain_text("Years")
    expect(cell(page, "Birch", 1)).to_contain_text("$1,000/monthEdited")
    expect(cell(page, "Birch", 2)).to_have_text("$36K")


def test_an_imported_playbook_marks_deviations_and_gives_an_issues_list(lease_ids, app):
    page = app.page
    choose_leases(page)
    content = json.dumps({"name": "Our leases", "aspects": PLAYBOOK}).encode("utf-8-sig")
    file = {"name": "ours.json", "mimeType": "application/json", "buffer": content}
    page.get_by_label("Playbook file").set_input_files(file)
    with page.expect_download() as exported:
        app.button("Export list").click()
    assert json.loads(exported.value.path().read_text())["aspects"] == PLAYBOOK
    app.button("Start the grid").click()

    expect(page.locator(".row-standing")).to_have_text(["Meets all", "1 fallback", "2 deviate"])
    page.get_by_label("Show", exact=True).select_option("Deviates")
    expect(row_names(page)).to_have_count(1)
    cell(page, "Larch").click()
    expect(page.get_by_role("region", name="Cell")).to_contain_text("Standard: at most 2 years")
    page.get_by_label("Correction").fill("18 months")
    page.keyboard.press("Enter")
    expect(cell(page, "Larch")).to_contain_text("Meets")

    app.button("Issues list").click()
    with page.expect_download() as issues:
        page.get_by_role("menuitem", name="Word document").click()
    lines = [paragraph.text for paragraph in docx.Document(str(issues.value.path())).paragraphs]
    assert [line for line in lines if line.startswith(("Term:", "Governing law:"))] == [
        "Term: fallback",
        "Governing law: deviates",
    ]
    assert any("laws of the State of Texas" in line for line in lines)


def test_ticks_and_typing_go_only_where_they_were_meant(lease_ids, app, site):
    page = app.page
    id = open_grid(app, site, lease_ids, ["Rent", "Term"])
    page.get_by_label("Show", exact=True).select_option("Not reviewed")
    page.get_by_label("In column").select_option("Term")
    cell(page, "Alder", 1).click()
    expect(page.get_by_label("Correction")).to_have_value("12 months")
    for ticked in (1, 0, 1):
        page.keyboard.press("Space")
        expect(page.get_by_text(f"{ticked} of 6 cells reviewed")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(row_names(page)).to_have_text(["Birch lease", "Larch lease"])

    expect(page.get_by_label("Correction")).to_have_value("3 years")
    page.get_by_label("Correction").fill("30 mon")
    cell(page, "Larch", 1).click()
    expect(page.get_by_label("Correction")).to_have_value("5 years")
    cell(page, "Birch", 1).click()
    expect(page.get_by_label("Correction")).to_have_value("30 mon")

    page.route("**/cell?*", lambda route: route.abort(), times=1)
    page.get_by_role("checkbox", name="Reviewed").click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Reviewed")).not_to_be_checked()
    expect(page.get_by_label("Correction")).to_have_value("30 mon")
    app.errors.clear()

    elsewhere = {"document_id": lease_ids[2], "aspect": "Rent"}
    site.http.patch(f"/v1/grids/{id}/cell", params=elsewhere, json={"text": "$1,750"})
    expect(cell(page, "Larch")).to_contain_text("$1,750")
    expect(page.get_by_label("Correction")).to_have_value("30 mon")


def test_a_review_goes_through_every_cell(lease_ids, app, site):
    open_grid(app, site, lease_ids[:2], ["Rent"])
    heading = app.page.get_by_role("region", name="Cell").get_by_role("heading", level=2)
    app.button("Review next").click()
    first = heading.inner_text()
    app.button("Tick and next").click()
    expect(heading).not_to_have_text(first)
    app.button("Tick and next").click()
    expect(app.page.get_by_text("2 of 2 cells reviewed")).to_be_visible()
    expect(app.page.get_by_text("Every cell that has been read")).to_be_visible()
