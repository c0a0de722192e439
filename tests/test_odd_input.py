"""Small cases of the kinds of input that `fuzz.py` makes, which are hard on the parsers.

The long ones would take minutes if a parser's time grew much faster than its input.
"""

import io
from zipfile import ZipFile

import docx
import pytest
from docx.oxml.ns import qn
from openpyxl import Workbook

from abreast.documents.formats.number_formats import displayed
from abreast.engine.overlap.markup import plain, split_tables
from abreast.engine.writing.splitter import ParagraphSplitter
from abreast.errors import UnreadableError
from tests.documents.reading import read_file, saved, text_of


def test_a_model_that_sends_only_line_breaks_holds_nothing_up():
    splitter = ParagraphSplitter()
    assert not any(splitter.feed("\n\n") for _ in range(5_000))
    assert splitter.feed("At last.\n\n") == ["At last."]


def test_many_lines_with_bars_but_no_rule_are_prose():
    text = "\n".join(["A|"] * 20_000)
    assert split_tables(text) == (text, [])


def test_an_endless_character_reference_is_no_error():
    assert plain(f"R&amp;D &#{'9' * 5_000};").startswith("R&D ")


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (10**400, "General", "#NUM!"),
        (float("inf"), "0.00", "#NUM!"),
        (1e300, "0." + "0" * 200, "1" + "0" * 300 + "." + "0" * 200),
    ],
    ids=["too large", "infinite", "many digits"],
)
def test_an_outsize_number_in_a_cell_is_no_error(value, code, text):
    assert displayed(value, code) == text


@pytest.mark.parametrize("span", ["2.0", "wide", "-1"])
def test_a_word_table_with_an_odd_span_is_read(tmp_path, span):
    document = docx.Document()
    table = document.add_table(1, 3)
    table.cell(0, 2).text = "$2,400"
    merged = table.cell(0, 0).merge(table.cell(0, 1))
    merged.text = "Rent"
    merged._tc.tcPr.gridSpan.set(qn("w:val"), span)
    (path := tmp_path / "lease.docx").write_bytes(saved(document))
    assert {"Rent", "$2,400"} <= set(text_of(read_file(path)).split())


def test_a_workbook_with_a_broken_sheet_is_called_damaged(tmp_path):
    with ZipFile(io.BytesIO(saved(Workbook()))) as sound, ZipFile(tmp_path / "a.xlsx", "w") as file:
        for name in sound.namelist():
            file.writestr(name, sound.read(name).replace(b"<sheetData", b"<row><sheetData"))
    with pytest.raises(UnreadableError, match="damaged"):
        read_file(tmp_path / "a.xlsx")
