import io
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook

from abreast.documents.formats.number_formats import displayed
from abreast.errors import UnreadableError
from tests.documents.reading import cite, entries, passage_with, saved, text_of


def element(xml):
    return parse_xml(f"<w:x {nsdecls('w')}>{xml}</w:x>")[0]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(*paragraphs, numbering=()):
    document = docx.Document()
    document.part.numbering_part.element.extend(map(element, numbering))
    for xml in paragraphs:
        document.element.body.append(element(f"<w:p>{xml}</w:p>"))
    return saved(document)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(row)
    return book


def test_a_word_file_gives_its_headings_tables_and_footer(read):
    document = docx.Document()
    document.add_heading("Mill Lease", 0)
    document.add_heading("Costs", 1)
    cells = document.add_table(2, 3)._cells
    for cell, text in zip(cells, ["", "2025", "2024", "Rent", "900", "850"], strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "It is a private paper."
    contents = read(saved(document), "a.docx")
    assert contents.title == "Mill Lease"
    assert entries(contents) == {("Rent", "2025"): "900", ("Rent", "2024"): "850"}
    assert passage_with(contents, "900").heading.endswith("Costs")
    assert text_of(contents).endswith("It is a private paper.")


def test_clauses_get_the_numbers_that_word_shows(read):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (style, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
        )
    )
    scheme = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = [
        f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num w:numId="90">{scheme}</w:num>',
        f'<w:num w:numId="91">{scheme}{restart}</w:num>',
    ]
    clauses = [
        f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{id}"/></w:numPr></w:pPr>'
        + run("It applies.")
        for id, depth in [(90, 0), (90, 1), (90, 2), (90, 2), (90, 0), (90, 1), (91, 0), (91, 0)]
    ]
    lines = text_of(read(word_file(*clauses, numbering=numbering), "a.docx")).splitlines()
    assert [line.split()[0] for line in lines] == [
        "1.",
        "1.1",
        "(i)",
        "(ii)",
        "2.",
        "2.1",
        "7.",
        "8.",
    ]


def test_tracked_changes_are_read_as_accepted_with_a_warning(read):
    change = f"<w:del><w:r><w:delText>$800</w:delText></w:r></w:del><w:ins>{run('$900')}</w:ins>"
    content = word_file(
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("The rent is ") + change,
        f"<w:moveFrom>{run(' at once')}</w:moveFrom><w:sdt><w:sdtContent>{run(' a month.')}"
        "</w:sdtContent></w:sdt>",
    )
    contents = read(content, "a.docx")
    assert text_of(contents) == "The rent is $900 a month."
    assert "tracked changes" in contents.warnings[0]


def test_each_sheet_is_read_with_its_titles_headers_and_addresses(read):
    book = workbook(
        Sheet1=[
            ["Mill accounts"],
            ["(in thousands)"],
            [],
            [None, 2025, 2024],
            ["Rent", 900, 850],
            [],
            ["Costs"],
            ["Wages", 70, 65],
            [],
            ["Staff"],
            ["Role", "Day", "Night"],
            ["Clerks", 3, 1],
            ["Guards", 2],
        ],
        Deal_terms=[[], [None, "Cap rate", 0.0625], [None, "Closing", datetime(2025, 2, 1)]],
        Old=[["Rent", 1]],
    )
    book["Deal terms"]["C2"].number_format = "0.00%"
    book["Sheet1"]["XFD1048576"].number_format = "0.00"
    book["Old"].sheet_state = "hidden"
    contents = read(saved(book), "a.xlsx")
    assert entries(contents) == {
        ("Rent", "2025"): "900",
        ("Rent", "2024"): "850",
        ("Wages", "2025"): "70",
        ("Wages", "2024"): "65",
        ("Clerks", "Day"): "3",
        ("Clerks", "Night"): "1",
        ("Guards", "Day"): "2",
        ("Cap rate", ""): "6.25%",
        ("Closing", ""): "February 1, 2025",
    }
    assert passage_with(contents, "Wages").table.scale_note == "(in thousands)"
    assert cite(contents, "850").locator == "Sheet1!C5"
    assert cite(contents, "Rent 900 850").locator == "Sheet1!B5:C5"
    rate = cite(contents, "Cap rate 6.25%")
    assert (rate.page, rate.locator) == (2, "'Deal terms'!C2")
    assert contents.warnings == ("Hidden sheets were left out: Old.",)


def test_a_formula_gives_its_saved_value_or_a_warning(read):
    bare = saved(workbook(Sums=[["Rent", 900], ["Yearly", "=B1*12"]]))
    assert "no saved value" in read(bare, "a.xlsx").warnings[0]
    with ZipFile(io.BytesIO(bare)) as source, ZipFile(buffer := io.BytesIO(), "w") as target:
        for name in source.namelist():
            part = source.read(name).replace(b"<v/>", b"<v></v>")
            target.writestr(name, part.replace(b"<v></v>", b"<v>10800</v>"))
    contents = read(buffer.getvalue(), "a.xlsx")
    assert entries(contents)["Yearly", ""] == "10800" and not contents.warnings


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-1e16, "General", "-10000000000000000"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)', "$(1,235)"),
        (0, r'_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_)', "-"),
        (-5, "0;[Red]0", "-5"),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
        (1_250_000, '$0.0#,,"M"', "$1.25M"),
        (1_250_000, "#,##0,", "1,250"),
        (501, "00000", "00501"),
        (12345, "0.00E+00", "12345"),
        (12, "@", "12"),
        (datetime(2025, 3, 1), "mmm-yy", "March 2025"),
    ],
)
def test_a_number_is_shown_as_its_format_says(value, code, shown):
    assert displayed(value, code) == shown


def test_a_file_that_unpacks_to_too_much_is_refused(read):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(100 * 2**20 + 1))
    with pytest.raises(UnreadableError, match="more than 100 MB"):
        read(buffer.getvalue(), "a.docx")
