import csv
import io
import json
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from markdown_it import MarkdownIt

from abreast.engine.compare.comparison import Column
from abreast.engine.reading.cell import Cell
from abreast.errors import InvalidError, Notice
from abreast.features.export.comparison import export_comparison
from abreast.interfaces.api.responses import download
from tests.features.export.examples import COLUMNS, MEMOS, cell, comparison

LIKE_FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1+1"]


def workbook(compared, **options):
    content = export_comparison(compared, "xlsx", **options).content
    return openpyxl.load_workbook(io.BytesIO(content))


def lines(compared, **options):
    text = export_comparison(compared, "csv", **options).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def saying(text):
    """The text as a document's name, an aspect, a value and a label."""
    columns = (Column("a", text, "DocA"), COLUMNS[1])
    return comparison({text: [cell("a", text, label=text), cell("b", "plain")]}, columns)


def test_a_workbook_holds_real_numbers_and_dates():
    header, noi, rate, closing, *_ = workbook(MEMOS)["Comparison"].values
    assert header == ("Aspect", "Alder", "Birch", "Difference (Alder minus Birch)", "Notes")
    assert noi[:4] == ("NOI", 1_200_000, 1_100_000, 100_000)
    assert rate[1:4] == (0.058, 0.0625, -0.45)
    assert closing[1:4] == (datetime(2025, 3, 1), datetime(2025, 3, 11), -10)


@pytest.mark.parametrize(
    ("value", "unit", "more", "format"),
    [
        ("6.25", "%", {}, "#,##0.00%"),
        ("2.5", "USD", {"per": "share"}, '"$"#,##0.00"/share"'),
        ("900", "CHF", {"qualifier": "up to"}, '"up to CHF "#,##0'),
        ("5", "day", {"qualifier": "business days"}, '#,##0" business days"'),
        ("1998", "calendar year", {}, "0"),
    ],
)
def test_a_number_is_shown_with_its_unit_and_its_qualifier(value, unit, more, format):
    row = [cell(id, "words", value, unit, **more) for id in "ab"]
    assert (
        workbook(comparison({"x": row}))["Comparison"]["B2"].number_format.split(";")[0] == format
    )


@pytest.mark.parametrize(
    ("unit", "more", "format"),
    [
        ("USD", {"per": "month"}, '"+$"#,##0"/month"'),
        ("day", {"qualifier": "business days"}, '"+"#,##0" business days"'),
    ],
)
def test_a_difference_is_shown_with_its_basis(unit, more, format):
    row = [cell("a", "5", "5", unit, **more), cell("b", "3", "3", unit, **more)]
    difference = workbook(comparison({"x": row}))["Comparison"]["D2"]
    assert (difference.value, difference.number_format.split(";")[0]) == (2, format)


def test_the_words_of_a_typed_value_are_shown_with_its_number():
    typed = Cell("a", "found", "first 5% of sales", Decimal(5), "%", origin="edited")
    shown = workbook(comparison({"x": [typed, cell("b", "y")]}))["Comparison"]["B2"]
    assert shown.value == 0.05
    assert shown.number_format.split(";")[0] == '"first "#,##0%" of sales (edited)"'


@pytest.mark.parametrize(
    "odd",
    [
        cell("a", "$5–$7", "5", "USD", range=(Decimal(5), Decimal(7))),
        cell("a", "May 1, 1850", date(1850, 5, 1), "date"),
        cell("a", "1234567890123456789", "1234567890123456789"),
    ],
)
def test_what_a_spreadsheet_would_falsify_stays_in_words(odd):
    assert workbook(comparison({"x": [odd, cell("b", "y")]}))["Comparison"]["B2"].value == odd.text


def test_a_workbook_shows_doubts_gaps_and_corrections_in_words_and_colour():
    sheet = workbook(MEMOS)["Comparison"]
    plain, edited, unsure, missing = sheet["B4"], sheet["C4"], sheet["B5"], sheet["C5"]
    assert unsure.value == 48 and "Could not tell (perhaps " in unsure.number_format
    assert "(edited)" in edited.number_format
    assert len({one.fill.fgColor.rgb for one in (plain, edited, unsure)}) == 3
    assert missing.value == "Not stated" and missing.font.italic
    assert "no exchange rate" in sheet["E7"].value


@pytest.mark.parametrize(("documents_as_rows", "birch_noi"), [(False, "C2"), (True, "B3")])
def test_a_value_links_to_its_source_on_the_second_sheet(documents_as_rows, birch_noi):
    table, sources = workbook(MEMOS, documents_as_rows=documents_as_rows).worksheets
    assert table[birch_noi].value == 1_100_000
    name, _, address = table[birch_noi].hyperlink.location.partition("!")
    source = {top.value: c.value for top, c in zip(sources[1], sources[address[1:]], strict=True)}
    assert name == sources.title
    assert (source["Document"], source["Aspect"], source["Page"]) == ("Birch", "NOI", 6)
    assert source["Quote"] == "It is $1.1M."


@pytest.mark.parametrize("text", [*LIKE_FORMULAS, "#N/A"])
def test_text_like_a_formula_stays_text_in_a_workbook(text):
    cells = [c for sheet in workbook(saying(text)) for row in sheet for c in row if c.value == text]
    assert len(cells) == 3 + 5  # Among the sources, the aspect stands once for each document.
    assert {c.data_type for c in cells} == {"s"}


@pytest.mark.parametrize("text", LIKE_FORMULAS)
def test_text_like_a_formula_stays_text_in_csv(text):
    (line,) = lines(saying(text))
    assert line["Aspect"] == line[f"'{text}"] == f"'{text}"
    assert not [field for field in [*line, *line.values()] if field.startswith(text)]


def test_control_characters_do_not_break_a_workbook():
    assert workbook(saying("a\x00b\x0cc"))["Comparison"]["B2"].value == "a b c"


def test_csv_has_each_value_in_words_and_as_a_number():
    noi, _, closing, units, law, _ = lines(MEMOS)
    fields = [noi[f"Alder{part}"] for part in ("", ": value", ": unit", ": page")]
    assert fields == ["$1.2M", "1200000", "USD", "7"]
    assert (closing["Birch"], closing["Birch: value"]) == ("March 11, 2025 (edited)", "2025-03-11")
    assert (units["Alder"], units["Birch"], law["Alder"]) == (
        "Could not tell (perhaps 48)",
        "Not stated",
        "Québec",
    )


def test_a_loss_in_csv_is_a_negative_number():
    (line,) = lines(comparison({"x": [cell(id, "−$5", "-5", "USD") for id in "ab"]}))
    assert line["Alder: value"] == "-5"


def test_documents_can_be_the_rows():
    alder, birch, difference, _ = lines(MEMOS, documents_as_rows=True)
    assert (alder["Document"], alder["NOI"], birch["NOI"]) == ("Alder", "$1.2M", "$1.1M")
    assert difference["NOI"] == "'+$100K"


def test_markdown_cites_each_value_and_lists_the_quotes():
    text = export_comparison(MEMOS, "md").content.decode()
    assert "| NOI | $1.2M [DocA:p7] | $1.1M [DocB:p6] | +$100K |" in text
    assert "| Could not tell (perhaps 48) [DocA:p1] | Not stated |" in text
    assert "- [DocB:p6] Birch, page 6: “It is $1.1M.”" in text


def test_markup_in_a_document_stays_text_in_markdown():
    text = export_comparison(saying("<b>a|b</b>\n[c](d)"), "md").content.decode()
    page = MarkdownIt().enable("table").render(text)
    assert "<td>&lt;b&gt;a|b&lt;/b&gt; [c](d)</td>" in page
    assert "<b>" not in page and "<a" not in page


def test_warnings_go_with_the_table():
    warned = replace(MEMOS, warnings=(Notice("model_failed", "The reranker failed."),))
    assert b"The reranker failed." in export_comparison(warned, "md").content
    assert list(workbook(warned)["Comparison"].values)[-1][0] == "The reranker failed."


def test_json_has_numbers_and_iso_dates():
    noi, _, closing, *_ = json.loads(export_comparison(MEMOS, "json").content)["rows"]
    assert (noi["cells"][0]["value"], closing["cells"][0]["value"]) == (1_200_000, "2025-03-01")


@pytest.mark.parametrize("documents_as_rows", [False, True])
def test_a_comparison_with_no_rows_is_still_a_table(documents_as_rows):
    names = workbook(comparison({}), documents_as_rows=documents_as_rows)["Comparison"].values
    assert {"Alder", "Birch"} <= {name for line in names for name in line}


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(InvalidError, match="xlsx, csv, md, json"):
        export_comparison(MEMOS, "pdf")


def test_any_title_makes_a_harmless_file_name_and_header():
    exported = export_comparison(MEMOS, "csv", title='../Café "東"\r\nA: b')
    assert exported.filename == "Café 東 A b.csv"
    assert download(exported).headers["content-disposition"] == (
        'attachment; filename="Cafe _ A b.csv"; '
        "filename*=UTF-8''Caf%C3%A9%20%E6%9D%B1%20A%20b.csv"
    )
    assert len(export_comparison(MEMOS, "csv", title="東" * 500).filename.encode()) < 255
