import docx
import openpyxl
import pytest
from playwright.sync_api import expect

# Draws one chart for each list of cells, and gives where its bars start and how long they are.
BARS = """async (rows) => {
    const { barChart } = await import("/static/js/answer/charts.js");
    const sources = { colour: () => "doc-0", letter: () => "A" };
    const measure = ({ style }) => [parseFloat(style.marginLeft), parseFloat(style.width)];
    return rows.map((cells) =>
        [...(barChart(cells, sources)?.querySelectorAll(".bar") ?? [])].map(measure));
}"""


def test_a_table_has_bars_and_is_saved_as_a_workbook_and_a_memo(compared, tmp_path):
    page = compared.page
    first, second = (bar.bounding_box() for bar in compared.cells("Cap rate").locator(".bar").all())
    assert first["x"] == second["x"]
    assert second["width"] / first["width"] == pytest.approx(6.4 / 7.1, abs=0.01)

    compared.button("Export table").click()
    expect(page.get_by_role("menu", name="Export table")).to_be_in_viewport(ratio=1)
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name="Excel workbook").click()
    assert saved.value.suggested_filename == "Alder vs Birch.xlsx"
    saved.value.save_as(tmp_path / "table.xlsx")
    _, rate, *_ = openpyxl.load_workbook(tmp_path / "table.xlsx").active.values
    assert rate[1:4] == (0.071, 0.064, 0.7)

    page.reload()
    compared.button("Export answer").press("Enter")
    for name in ("Word document", "Markdown"):
        expect(page.get_by_role("menuitem", name=name)).to_be_focused()
        page.keyboard.press("ArrowDown")
    with page.expect_download() as saved:
        page.keyboard.press("Enter")
    assert docx.Document(str(saved.value.path())).tables[0].cell(1, 1).text == "7.1% [DocA:p2]"
    expect(compared.button("Export answer")).to_be_focused()


def test_bars_start_at_zero_and_are_left_out_where_they_would_mislead(app):
    def cell(value, unit="USD", **more):
        return {"status": "found", "value": value, "unit": unit} | more

    misleading = [
        [cell(5), cell(9, "EUR")],
        [cell(5, per="month"), cell(9, per="year")],
        [cell(5), cell(9, status="unsure")],
        [cell(5), cell(7, range=[7, 9])],
        [cell(1890, "calendar year"), cell(2020, "calendar year")],
        [cell("2020-01-01", "date"), cell("2025-01-01", "date")],
        [cell(0), cell(0)],
    ]
    loss, *others = app.page.evaluate(BARS, [[cell(-10), cell(30)], *misleading])
    assert loss == [[0, 25], [25, 75]]
    assert others == [[]] * len(misleading)


def test_the_api_page_works_with_nothing_but_its_own_server(app, site):
    page, asked = app.page, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/docs")
    page.get_by_text("/v1/chats/{chat_id}/messages", exact=True).click()
    expect(page.get_by_role("cell", name="paragraph", exact=True)).to_be_visible()
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []
