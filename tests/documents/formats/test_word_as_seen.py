"""What counts in a Word file is what Word shows."""

import io
from zipfile import ZipFile

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.documents.reading import entries, saved, text_of

STRUCK, HIDDEN = "Struck-out text was left out.", "Hidden text was left out."
WHITE = "Text in the colour of its background was left out."
WHITE_INK = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="1F3864"/>'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def elements(xml):
    return list(parse_xml(f"<w:x {nsdecls('w', 'w14', 'r')}>{xml}</w:x>"))


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def cell(content, settings=""):
    content = content if content.startswith("<") else paragraph(run(content))
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{content}</w:tc>"


def table(*rows):
    cells = ("".join(own if own.startswith("<w:tc>") else cell(own) for own in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def style(name, kind, looks="", base="none"):
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}"><w:basedOn w:val="{base}"/>'
        f"<w:rPr>{looks}</w:rPr></w:style>"
    )


def field(settings, result=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def word_file(body, styles="", numbering="", inserted=None):
    document = docx.Document()
    document.styles.element.extend(elements(styles))
    document.part.numbering_part.element[:] = elements(numbering)
    if inserted:
        name, content = inserted
        part = Part(PackURI(f"/word/{name}"), "application/octet-stream", content)
        body += f'<w:altChunk r:id="{document.part.relate_to(part, f"{RELATIONS}/aFChunk")}"/>'
    document.element.body.extend(elements(body))
    return saved(document)


@pytest.mark.parametrize(
    ("looks", "warning"),
    [
        ("<w:strike/>", STRUCK),
        ("<w:dstrike/>", STRUCK),
        ('<w:rStyle w:val="Older"/>', STRUCK),
        ('<w:rStyle w:val="Secret"/>', HIDDEN),
        (WHITE_INK, WHITE),
        ('<w:color w:val="000000"/><w:highlight w:val="black"/>', WHITE),
    ],
)
def test_text_that_does_not_count_is_left_out_with_a_warning(read, looks, warning):
    styles = style("Old", "character", "<w:strike/>") + style("Older", "character", base="Old")
    styles += style("Secret", "character", "<w:vanish/>")
    body = paragraph(run("The fee is "), run("$610 ", looks), run("$640."))
    contents = read(word_file(body, styles), "a.docx")
    assert (text_of(contents), contents.warnings) == ("The fee is $640.", (warning,))


def test_a_struck_paragraph_style_is_undone_by_the_run_or_by_a_second_style(read):
    styles = style("Gone", "paragraph", "<w:strike/>") + style("Old", "character", "<w:strike/>")
    body = paragraph(
        run("It was $610. "),
        run("It is ", '<w:strike w:val="0"/>'),
        run("$640.", '<w:rStyle w:val="Old"/>'),
        settings='<w:pStyle w:val="Gone"/>',
    )
    assert text_of(read(word_file(body, styles), "a.docx")) == "It is $640."


def test_white_text_on_a_colour_is_read(read):
    body = paragraph(run("It is let.", WHITE_INK), settings=NAVY)
    body += table([cell(paragraph(run("Rent", WHITE_INK)), NAVY), "$640"])
    contents = read(word_file(body), "a.docx")
    assert text_of(contents) == "It is let.\nRent $640" and not contents.warnings


@pytest.mark.parametrize(
    ("empty", "ticked"),
    [
        (field("<w:checkBox/>"), field('<w:checkBox><w:default w:val="1"/></w:checkBox>')),
        (
            field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'),
            field("<w:checkBox><w:checked/></w:checkBox>"),
        ),
        (
            control('<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>', run("○")),
            control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("●")),
        ),
        (
            '<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>',
            '<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>',
        ),
        (run("o", '<w:rFonts w:ascii="Wingdings"/>'), run("þ", '<w:rFonts w:ascii="Wingdings"/>')),
    ],
    ids=["default", "legacy", "control", "symbol", "font"],
)
def test_every_kind_of_box_is_read_as_ticked_or_not(read, empty, ticked):
    body = paragraph(run("Term: "), empty, run(" 1 year "), ticked, run(" 3 years"))
    assert text_of(read(word_file(body), "a.docx")) == "Term: ☐ 1 year ☒ 3 years"


def test_boxes_that_are_bullets_are_options_only_if_one_is_ticked(read):
    def lists(*marks):
        rules = "".join(
            f'<w:abstractNum w:abstractNumId="{n}"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>'
            f'<w:lvlText w:val="{mark}"/><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl>'
            f'</w:abstractNum><w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
            for n, mark in enumerate(marks, 1)
        )
        body = "".join(
            paragraph(run(f"{n} years"), settings=f'<w:numPr><w:numId w:val="{n}"/></w:numPr>')
            for n in (1, 2)
        )
        return text_of(read(word_file(body, numbering=rules), "a.docx"))

    assert lists("\uf06f", "\uf0fe") == "☐ 1 years\n☒ 2 years"
    assert lists("\uf06f", "\uf0fc") == "• 1 years\n• 2 years"


def test_a_dropdown_gives_its_choice_once_and_a_prompt_gives_nothing(read):
    options = '<w:listEntry w:val="Net 15"/><w:listEntry w:val="Net 45"/>'
    rows = [
        ("First", field(f"<w:ddList>{options}</w:ddList>")),
        ("Second", field(f'<w:ddList><w:result w:val="1"/>{options}</w:ddList>', "Net 45")),
        ("Typed", field("<w:textInput/>", "Net 60")),
        ("Filled", control("<w:showingPlcHdr/>", run("Net 90"))),
        ("Open", control("<w:showingPlcHdr/><w:dropDownList/>", run("Choose an item."))),
    ]
    body = "".join(paragraph(run(f"{label}: "), content) for label, content in rows)
    assert text_of(read(word_file(body), "a.docx")).splitlines() == [
        "First: Net 15",
        "Second: Net 45",
        "Typed: Net 60",
        "Filled: Net 90",
        "Open:",
    ]


def test_a_table_inside_another_keeps_its_rows_and_the_outer_one_its_header(read):
    inner = table(["Item", "2025", "2026"], ["Hosting", "$70", "$75"], ["Backup", "$9", "$11"])
    body = table(["Topic", "Answer"], ["Vendor", "Tern"], ["Prices", inner], ["Term", "2 years"])
    contents = read(word_file(table([body])), "a.docx")
    assert entries(contents) == {
        ("Vendor", "Answer"): "Tern",
        ("Hosting", "2025"): "$70",
        ("Hosting", "2026"): "$75",
        ("Backup", "2025"): "$9",
        ("Backup", "2026"): "$11",
        ("Term", "Answer"): "2 years",
    }
    assert "Prices" in text_of(contents)


def test_options_in_a_table_of_their_own_answer_the_cell_beside_them(read):
    body = table(["Term", table(["☐", "1 year"], ["☒", "3 years"])], ["Rent", "$640"])
    assert entries(read(word_file(body), "a.docx"))["Term", ""] == "☐ 1 year ☒ 3 years"


def test_a_cell_that_is_merged_down_belongs_to_each_row(read):
    first, rest = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    body = table(
        ["Site", "Charge", "Amount"],
        [cell("North", first), "Rent", "$640"],
        [cell("", rest), "Parking", cell("$30", first)],
        ["South", "Storage", cell("", rest)],
    )
    assert text_of(read(word_file(body), "a.docx")).splitlines()[1:] == [
        "North Rent $640",
        "North Parking $30",
        "South Storage $30",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("part.htm", b"<p>The fee is <s>$610</s> $640.</p>"),
        ("part.txt", b"The fee is $640."),
        (
            "part.mht",
            b"MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: "
            b"quoted-printable\n\n<p>The fee is $6=\n40.</p>",
        ),
        ("part.docx", word_file(paragraph(run("The fee is $640.")))),
        ("part.rtf", rb"{\rtf1\ansi The fee is {\strike $610 }$640.\par}"),
    ],
    ids=["html", "text", "web archive", "word", "rtf"],
)
def test_an_inserted_file_is_read_in_its_place(read, name, content):
    content = word_file(paragraph(run("Terms follow.")), inserted=(name, content))
    assert text_of(read(content, "a.docx")) == "Terms follow.\nThe fee is $640."


@pytest.mark.parametrize("content", [bytes(range(32)) * 9, b"PK\x03\x04 cut"], ids=["noise", "cut"])
def test_an_inserted_file_that_cannot_be_read_is_named(read, content):
    contents = read(word_file(paragraph(run("See.")), inserted=("part.bin", content)), "a.docx")
    assert text_of(contents) == "See." and "(part.bin)" in contents.warnings[0]


@pytest.mark.parametrize(
    ("before", "mark", "shown"),
    [
        ("1,020", "1,2", "1,020"),
        ("$75", "(a)", "$75"),
        ("$75", "99", "$75.99"),
        ("40 m", "3", "40 m³"),
        ("the 4", "th", "the 4th"),
    ],
)
def test_a_raised_mark_never_joins_a_figure(read, before, mark, shown):
    styles = style("Up", "character", '<w:vertAlign w:val="superscript"/>')
    letters = (run(letter, '<w:rStyle w:val="Up"/>') for letter in mark)
    assert text_of(read(word_file(paragraph(run(before), *letters), styles), "a.docx")) == shown


def test_a_note_goes_with_the_text_that_holds_its_mark(read):
    marks = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    marks += '<w:r><w:rPr><w:strike/></w:rPr><w:footnoteReference w:id="2"/></w:r>'
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(run(text))}</w:footnote>'
        for n, text in ((1, "Tax is extra."), (2, "Tax is included."))
    )
    with ZipFile(
        buffer := io.BytesIO(word_file(paragraph(run("It is $640."), marks))), "a"
    ) as file:
        file.writestr("word/footnotes.xml", f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>")
    assert text_of(read(buffer.getvalue(), "a.docx")) == "It is $640.\nTax is extra."
