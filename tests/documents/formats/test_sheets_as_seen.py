"""Spreadsheets as people lay them out, and what of them is on the screen."""

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import MAC_EPOCH

from abreast.documents.formats.number_formats import displayed
from tests.documents.reading import cite, entries, saved, text_of

PAIRS = {"Landlord": "Pine Court", "Rent": "$640", "Deposit": "$1,280"}


def sheet_of(*rows):
    sheet = Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def by_label(contents):
    return {label: text for (label, _), text in entries(contents).items()}


def test_hidden_rows_and_columns_are_left_out_and_named(read):
    sheet = sheet_of(
        ["Item", "Draft", "Older", "Amount"],
        ["Rent", 1, 2, 640],
        ["Rent", 3, 4, 5],
        ["Tax", 6, 7, 8],
    )
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[3].hidden = True
    contents = read(saved(sheet.parent), "a.xlsx")
    assert entries(contents) == {("Rent", "Amount"): "640", ("Tax", "Amount"): "8"}
    assert cite(contents, "8").locator == "Sheet!D4"
    assert contents.warnings == (
        "Hidden rows and columns were left out: Sheet!B:B, Sheet!C:C, Sheet!3:3.",
    )


def test_a_merged_header_outlives_its_hidden_first_column(read):
    sheet = sheet_of([None, "2025", None, None], ["Item", "Old", "Plan", "Real"], ["Rent", 1, 2, 3])
    sheet.merge_cells("B1:D1")
    sheet.column_dimensions["B"].hidden = True
    found = entries(read(saved(sheet.parent), "a.xlsx"))
    assert found == {("Rent", "2025 Plan"): "2", ("Rent", "2025 Real"): "3"}


def test_struck_white_and_blanked_cells_are_left_out_and_named(read):
    changed = CellRichText(TextBlock(InlineFont(strike=True), "$1,220"), " $1,280")
    noted = CellRichText("12", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    sheet = sheet_of(["Rent", 610, 640], ["Deposit", changed], ["Tax", 1, 2, 3], ["Keys", noted])
    sheet["B1"].font = Font(strike=True)
    sheet["B3"].font = sheet["A3"].font = Font(color="FFFFFF")
    sheet["A3"].fill = PatternFill("solid", fgColor="1F3864")
    sheet["C3"].number_format = ";;;"
    contents = read(saved(sheet.parent), "a.xlsx")
    assert by_label(contents) == {"Rent": "640", "Deposit": "$1,280", "Tax": "3", "Keys": "12"}
    assert contents.warnings == (
        "Struck-out text was left out: Sheet!B1, Sheet!B2.",
        "Text in the colour of its background was left out: Sheet!B3.",
        "Hidden text was left out: Sheet!C3.",
    )


def test_tables_side_by_side_keep_their_own_labels_and_headers(read):
    contents = read(
        "Line,2024,2025,,Loan,Value\nSales,70,80,,Rate,5%\nCosts,50,55,,Years,9\nTax,4,5,,,\n",
        "a.csv",
    )
    found = entries(contents)
    assert len(found) == 8 and found["Tax", "2025"] == "5"
    assert (found["Rate", "Value"], found["Years", "Value"]) == ("5%", "9")


def test_an_empty_column_inside_a_table_does_not_part_it(read):
    found = entries(read("Line,,2024,,2025,Note\nSales,,70,,80,Up\nCosts,,50,,55,Flat\n", "a.csv"))
    assert (found["Costs", "2025"], found["Sales", "Note"]) == ("55", "Up")


@pytest.mark.parametrize(
    "content",
    [
        "Amount;Field\nPine Court;Landlord\n$640;Rent\n$1,280;Deposit\n",
        "$640;Rent\n$1,280;Deposit\nPine Court;Landlord\n",
        "Landlord:;Pine Court;Rent:;$640\nDeposit:;$1,280\n",
        "Exported by;Ann\nField;Entry\nLandlord;Pine Court\nRent;$640\nDeposit;$1,280\n",
        "```csv\nItem;Value\nLandlord;Pine Court\nRent;$640\nDeposit;$1,280\n```\n",
    ],
    ids=["reversed", "reversed and bare", "two to a line", "preamble", "fenced"],
)
def test_a_value_has_its_label_wherever_that_stands(read, content):
    found = {label.rstrip(":"): text for label, text in by_label(read(content, "a.csv")).items()}
    assert found.items() >= PAIRS.items()


def test_full_width_digits_are_digits(read):
    assert by_label(read("Item,Value\nRent,６４０．５\n", "a.csv")) == {"Rent": "640.5"}


def test_numbers_before_words_stay_where_they_are(read):
    text = text_of(read("1.1,Scope\n1.2,Fees\n", "a.csv"))
    assert text.splitlines() == ["1.1 Scope", "1.2 Fees"]


@pytest.mark.parametrize(
    ("content", "rent"),
    [
        ("Tenant,Floor,Rent,Keys\nTotal Care,,640,3\n", "Rent"),
        ("Tenant,Floor,Rent,Keys\nTotal Care,,640,3\nTotal,,640,3\n", "Rent"),
        ("Tenant,Floor,Rent,Keys\n,,€/month,-\nTotal Care,,640,3\n", "Rent (€/month)"),
        ("Tenant,Floor,Rent,Keys\n,,per year,sets\nTotal Care,,640,3\n", "Rent (per year)"),
        ("Who,Who,Cost,Cost\nTenant,Floor,Rent,Keys\nTotal Care,,640,3\n", "Cost Rent"),
    ],
    ids=["empty cell", "total", "units", "units in words", "groups"],
)
def test_a_single_record_is_read_by_its_headers_whatever_stands_around_it(read, content, rent):
    record = {
        name: text for (label, name), text in entries(read(content, "a.csv")).items() if not label
    }
    assert list(record.values()) == ["Total Care", "640", "3"] and record[rent] == "640"
    assert next(iter(record)).endswith("Tenant")


def test_a_count_of_days_is_a_date_only_under_a_date_s_name(read):
    contents = read("Tenant,start_date,Paid to date\nTern,45658,45658\n", "a.csv")
    found = entries(contents)
    assert (found["", "start_date"], found["", "Paid to date"]) == ("January 1, 2025", "45658")
    assert "45658 in B2" in contents.warnings[0]


def test_days_are_counted_from_the_workbook_s_own_first_day(read):
    sheet = sheet_of(["Closing date", 45658 - 1462], ["Price", 45658])
    sheet.parent.epoch = MAC_EPOCH
    found = by_label(read(saved(sheet.parent), "a.xlsx"))
    assert found == {"Closing date": "January 1, 2025", "Price": "45658"}


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2_500_000, '[>=1000000]$0.0,,"M";[>=1000]$0,"K";$0', "$2.5M"),
        (25_000, '[>=1000000]$0.0,,"M";[>=1000]$0,"K";$0', "$25K"),
        (-25, '[>=1000000]$0.0,,"M";[>=1000]$0,"K";$0', "-$25"),
        (250_000, r'"₹"##\,##\,##0', "₹250000"),
        (0, '#,##0;(#,##0);"nil"', "nil"),
        (5, "", "5"),
    ],
)
def test_a_format_s_conditions_and_words_are_followed(value, code, shown):
    assert displayed(value, code) == shown


def test_a_figure_at_a_date_is_no_date(read):
    rows = "Value at maturity,24500\nBalance on statement date,31000\nSigned on,45658\n"
    found = by_label(read(f"Item,Value\n{rows}", "a.csv"))
    assert list(found.values()) == ["24500", "31000", "January 1, 2025"]
