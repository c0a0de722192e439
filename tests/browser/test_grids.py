import json
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.documents import LEASES
from tests.browser.driver import cell, row_names


@pytest.fixture
def lease_ids(site):
    return [site.upload(name, content) for name, content in LEASES.items()]


def test_a_grid_is_sorted_corrected_extended_and_exported(lease_ids, app):
    page = app.page
    page.get_by_role("link", name="Grids").click()
    for name in LEASES:
        page.get_by_role("group", name="Documents").get_by_label(name).check()
    page.get_by_label("Aspects, one a line").fill("Rent")
    app.button("Start the grid").click()
    expect(page.get_by_text("0 of 4 cells reviewed")).to_be_visible()

    app.button("Rent").click()
    expect(row_names(page)).to_have_text(["Dogwood", "Hazel", "Cedar", "Fir"])
    page.get_by_label("Show", exact=True).select_option("Outliers")
    expect(row_names(page)).to_have_text(["Fir"])
    page.get_by_label("Show", exact=True).select_option("All rows")

    cell(page, "Fir").click()
    expect(app.viewer).to_contain_text("monthly rent of $21,000")
    assert app.highlights()
    page.get_by_label("Correction").fill("$2,100")
    page.keyboard.press("Enter")
    expect(cell(page, "Fir")).to_have_text("$2,100/monthEdited")
    expect(row_names(page)).to_have_text(["Dogwood", "Fir", "Hazel", "Cedar"])
    expect(page.get_by_role("columnheader").last).to_contain_text("median $2,150")
    page.get_by_role("checkbox", name="Reviewed").check()
    expect(page.get_by_text("1 of 4 cells reviewed")).to_be_visible()

    app.button("Add or remove").click()
    page.get_by_label("Aspects, one a line").fill("Rent\nSecurity deposit")
    app.button("Apply").click()
    expect(cell(page, "Hazel", 1)).to_have_text("$800")
    page.reload()
    expect(page.get_by_text("1 of 8 cells reviewed")).to_be_visible()

    app.button("Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Excel workbook").click()
    with download.value.path().open("rb") as file:
        rows = {row[0]: row[1:] for row in openpyxl.load_workbook(file).worksheets[0].values}
    assert {2100, 800} <= set(rows["Fir"])
    assert {2400, 800} <= set(rows["Cedar"])

    cell(page, "Dogwood").click()
    expect(app.viewer).to_contain_text("$1,900")
    page.keyboard.press("ArrowDown")
    app.button("Undo").click()
    expect(cell(page, "Fir")).to_have_text(re.compile(r"^\$21K.*Outlier$"))

    page.get_by_label("Correction").fill("$2,050")
    page.get_by_role("checkbox", name="Reviewed").check()
    expect(cell(page, "Fir")).to_have_text("$2,050/monthEdited")
    expect(page.get_by_text("1 of 8 cells reviewed")).to_be_visible()


def test_a_chat_with_too_many_documents_offers_a_grid(lease_ids, app):
    app.drop(LEASES)
    expect(app.attached).to_have_count(4)
    app.ask("Compare the security deposits")
    app.button("Compare all 4 in a grid").click()
    expect(app.page.get_by_role("gridcell")).to_have_text(["$800"] * 4)


def test_a_grid_of_500_by_50_draws_only_the_rows_in_view(app, site):
    documents = [{"id": f"d{n}", "name": f"Lease {n}", "status": "ready"} for n in range(500)]
    aspects = [f"Fee {n}" for n in range(50)]
    grid = {"title": "Large", "status": "done", "documents": documents, "aspects": aspects}
    grid |= {"columns": [{"name": aspect} for aspect in aspects], "version": 1}
    cells = [
        {"aspect": a, "reviewed": False, "cell": {"document_id": f"d{n}", "text": f"${n}"}}
        for n in range(500)
        for a in aspects
    ]
    counts = {"cells_read": len(cells), "cells_total": len(cells)}
    update = {"grid": grid | counts, "cells": cells, "summaries": []}
    body = f"event: update\ndata: {json.dumps(update)}\n\nevent: done\ndata: {{}}\n\n"
    app.page.route("**/v1/grids/large/events", lambda route: route.fulfill(body=body))
    app.page.route("**/v1/grids/large", lambda route: route.fulfill(json=grid | counts))
    app.page.goto(f"{site.url}/#/grids/large")
    expect(row_names(app.page).first).to_have_text("Lease 0")
    app.page.locator(".grid-scroll").evaluate("node => node.scrollTo(0, node.scrollHeight)")
    expect(app.page.locator("tbody th").last).to_have_text("Lease 499")
    expect(app.page.locator("tbody th").last).to_be_in_viewport()
    assert app.page.locator("tbody th").count() < 30
    app.page.get_by_role("searchbox", name="Filter", exact=True).fill("$123")
    expect(app.page.locator("tbody th")).to_have_text(["Lease 123"])
