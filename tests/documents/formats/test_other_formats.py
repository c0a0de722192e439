"""ODT, RTF, DOC, ODS, XLS, PPTX and HEIC.

LibreOffice wrote the files in `saved` from the flat XML beside them, which has their text:
`soffice --headless --convert-to rtf lease.fodt`.
"""

import io
import socket
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name
from zipfile import ZipFile

import pymupdf
import pytest
from extract_msg import OleWriter
from filelock import FileLock
from PIL import Image
from pillow_heif import from_pillow
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from abreast.documents.formats import libreoffice
from abreast.documents.formats.conversion import convert
from abreast.documents.formats.registry import FORMATS, kind_of
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError
from tests.documents.reading import cite, entries, saved, text_of

SAVED = Path(__file__).with_name("saved")
needs_libreoffice = pytest.mark.skipif(
    not libreoffice.find_libreoffice(), reason="LibreOffice is not installed"
)


def written(name):
    return (SAVED / name).read_bytes()


def edited(name, old, new, part="content.xml"):
    result = io.BytesIO()
    with ZipFile(SAVED / name) as source, ZipFile(result, "w") as target:
        assert old.encode() in source.read(part)
        for own in source.namelist():
            content = source.read(own)
            target.writestr(
                own, content.replace(old.encode(), new.encode()) if own == part else content
            )
    return result.getvalue()


def refusal(read, content, name, **settings):
    with pytest.raises(UnreadableError) as caught:
        read(content, name, **settings)
    return caught.value


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_every_format_has_its_reader(format):
    assert callable(resolve_name(f"abreast.documents.formats.{format.reader}"))


def test_the_manual_names_every_format():
    rows = (SAVED.parents[3] / "docs/documents.md").read_text("utf-8").splitlines()
    named = ", ".join(row.split("|")[1].strip() for row in rows if row.startswith("|"))
    assert {format.name for format in FORMATS} <= set(named.split(", "))


@pytest.mark.parametrize(
    "name", ["lease.odt", "lease.rtf", pytest.param("lease.doc", marks=needs_libreoffice)]
)
def test_a_text_document_is_read_as_its_page_shows_it(read, name):
    contents = read(written(name), "misnamed.txt")
    lines = text_of(contents).splitlines()
    assert contents.title == "Mill Lease"
    assert lines[1:6] == [
        "The rent is $3,450 a month.",
        "The term is five years.",
        "1. Opłata is 40 zł, or €9.",
        "(a) Pay it at the café 東京.",
        "2. See the plan.",
    ]
    # LibreOffice writes no tick into RTF.
    assert "Notice: ☐ 30 days ☒ 90 days" in lines or name == "lease.rtf"
    for line in ("Pay yearly.", "Keys are at the desk.", "It starts in May.", "Reference ML-77."):
        assert lines.count(line) == 1
    assert "Ask for less" not in text_of(contents)
    assert entries(contents) == {
        ("Heating", "Year 2025"): "410",
        ("Heating", "Year 2024"): "380",
        ("Water", "Year 2024"): "95",
    }
    for cause in ("tracked changes", "Struck-out", "Hidden", "colour of its background"):
        assert cause in " ".join(contents.warnings)


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ('<text:section text:display="none"><text:p>Old.</text:p></text:section>', []),
        ('<text:p>Old.<text:hidden-paragraph text:is-hidden="true"/></text:p>', []),
        (
            '<text:p>A <text:hidden-text text:is-hidden="true">B</text:hidden-text>c.</text:p>',
            ["A c."],
        ),
        (
            '<text:p>It is 9 m<text:span text:style-name="T4">2</text:span>.</text:p>',
            ["It is 9 m²."],
        ),
        (
            '<office:forms><form:form><form:checkbox form:id="c" form:current-state="checked" '
            'form:label="Pets"/></form:form></office:forms>'
            '<text:p><draw:control draw:control="c"/>allowed</text:p>',
            ["☒ Pets allowed"],
        ),
    ],
    ids=["section", "paragraph", "field", "power", "control"],
)
def test_odt_has_other_ways_to_hide_and_show(read, markup, seen):
    lines = text_of(read(edited("lease.odt", "<text:h ", markup + "<text:h "), "a.odt")).split("\n")
    assert lines[: lines.index("Mill Lease")] == seen


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        (r"a \v b\emdash \v0 c \strike d\plain e", "a c e"),
        (r"z{\f1 z\'b3} \'80 {\f2\'93\'8c}", "zzł € 東"),
        (r"{\f3\'fe} yes {\f3\u-3928\'a8} no", "☒ yes ☐ no"),
        (r'{\field{\*\fldinst SYMBOL 254 \\f "Wingdings" \\s 11}{\fldrslt\f3}} yes', "☒ yes"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}}a", "☒ a"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres0\ffdefres1}}}{\fldrslt}}a", "☐ a"),
        (r"{\cf1 white }{\cf1\highlight2 on black}", "on black"),
        (r"\trowd\clcbpat2\cellx900\pard\intbl{\cf1 in a cell}\cell\row", "in a cell"),
        (
            r"9 m\super 2\nosupersub  at 1,020{\super 1} on the 1{\super st}",
            "9 m² at 1,020 on the 1st",
        ),
        (r"a{\pict\bin3 }}{} b", "a b"),
        (r"{\header Page {\field{\*\fldinst PAGE}{\fldrslt 1}} of 3\par}text", "text"),
    ],
)
def test_rtf_as_word_and_wordpad_write_it(read, body, seen):
    head = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fswiss Arial;}{\f1\fcharset238 Arial CE;}"
        r"{\f2\fcharset128 Mincho;}{\f3\fnil\fcharset2{\*\panose 05}Wingdings;}}"
        r"{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}\pard "
    )
    assert text_of(read(head + body + r"\par}", "a.doc")) == seen


def test_rtf_that_is_cut_short_says_so(read):
    contents = read(r"{\rtf1\ansi The rent is {\b $900", "a.rtf")
    assert text_of(contents) == "The rent is $900" and "cut short" in contents.warnings[0]


@needs_libreoffice
def test_a_doc_file_s_links_are_not_followed(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("Another file.")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        fields = "".join(
            '<field:fieldmark-start text:name="{0}" '
            'field:type="vnd.oasis.opendocument.field.UNHANDLED">'
            "<field:param field:name=\"vnd.oasis.opendocument.field.code\" field:value='{1}'/>"
            '<field:param field:name="vnd.oasis.opendocument.field.id" field:value="{0}"/>'
            "</field:fieldmark-start>saved<field:fieldmark-end/>".format(*field)
            for field in ((67, f'INCLUDEPICTURE "{url}" \\d'), (68, f'INCLUDETEXT "{other}"'))
        )
        source = tmp_path / "links.fodt"
        source.write_bytes(written("lease.fodt").replace(b"Signed below.", fields.encode()))
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [libreoffice.find_libreoffice(), profile, "--convert-to", "doc", source]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        content = source.with_suffix(".doc").read_bytes()
        assert url.encode("utf-16-le") in content
        text = text_of(read(content, "a.doc", parse_timeout=60))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "Mill Lease" in text and "Another file" not in text


def test_doc_without_libreoffice_says_what_to_do(read, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: None)
    error = refusal(read, written("lease.doc"), "a.doc")
    assert error.code == "needs_libreoffice" and "DOCX" in error.message


def test_a_libreoffice_that_hangs_is_ended_with_its_children(read, monkeypatch, tmp_path):
    program, lock = tmp_path / "soffice", tmp_path / "lock"
    hold = f"import fcntl, time; f = open('{lock}', 'w'); fcntl.flock(f, 2); time.sleep(60)"
    program.write_text(f'#!/bin/sh\n"{sys.executable}" -S -c "{hold}" &\nwait\n')
    program.chmod(0o700)
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: str(program))
    with pytest.raises(UnreadableError, match="LibreOffice took more than"):
        convert(SAVED / "lease.doc", "compound", FileLimits(seconds=0.4))
    with FileLock(lock, timeout=20) as free:
        assert free.is_locked


@pytest.mark.parametrize("name", ["rents.ods", "rents.xls"])
def test_a_spreadsheet_is_read_without_what_is_hidden_or_struck(read, name):
    contents = read(written(name), name)
    assert entries(contents) == {
        ("Elm", "Rent"): "$12,500",
        ("Elm", "Yield"): "6.2%",
        ("Elm", "Start"): "April 1, 2025",
        ("Elm", "Area"): "2,380",
        ("Oak", "Yield"): "5.0%",
    }
    assert cite(contents, "5.0%").locator == "'Rent roll'!D4"
    for cause in ("Workings", "Hidden rows and columns", "Struck-out"):
        assert cause in " ".join(contents.warnings)


@pytest.mark.parametrize(
    ("value", "shown", "read_as"),
    [
        ("2380.5", "2.380,50 €", "2,380.50 €"),
        ("2.38", "2.380", "2.380"),
        ("2380", "2,380", "2,380"),
        ("-1234567.8", "-1 234 568", "-1,234,568"),
        ("0.125", "12,5 %", "12.5 %"),
    ],
)
def test_an_ods_cell_s_value_settles_what_its_text_means(read, value, shown, read_as):
    cell = '"{}" calcext:value-type="float"><text:p>{}<'.format
    content = edited("rents.ods", cell("2380", "2.380"), cell(value, shown))
    assert entries(read(content, "a.ods"))["Elm", "Area"] == read_as


def test_repeated_empty_rows_only_move_the_cells_below_them(read):
    row = '<table:table-row table:style-name="ro1" table:visibility="collapse">'
    gap = '<table:table-row table:number-rows-repeated="500"><table:table-cell/></table:table-row>'
    contents = read(edited("rents.ods", row, gap + row), "a.ods")
    assert cite(contents, "5.0%").locator == "'Rent roll'!D504" and "888" not in text_of(contents)


def test_slides_are_read_from_the_title_down_without_hidden_ones_or_notes(read):
    contents = read(written("offer.pptx"), "offer.pptx")
    assert (contents.title, contents.pages) == ("Mill Offer", 2)
    assert text_of(contents).splitlines()[1:4] == [
        "The rent is $3,450.",
        "The deposit is $9,000.",
        "Slide 3",
    ]
    assert entries(contents)["Water", "2024"] == "95"
    assert "Hidden slides were left out: slide 2." in contents.warnings
    assert "Speaker's notes were left out: slide 1." in contents.warnings


def test_groups_and_numbers_are_read_and_shapes_out_of_sight_are_not(read):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[1]).shapes
    shapes.title.text, shapes.placeholders[1].text = "Terms", "Pay first.\nThen move in."
    for paragraph in shapes.placeholders[1].text_frame.paragraphs:
        rules = paragraph._p.get_or_add_pPr()
        rules.append(
            rules.makeelement(rules.tag.replace("pPr", "buAutoNum"), type="alphaLcParenBoth")
        )
    shapes.add_group_shape().shapes.add_textbox(0, Cm(15), Cm(5), Cm(1)).text = "In a group."
    shapes.add_textbox(Cm(-9), 0, Cm(5), Cm(1)).text = "Beside the slide."
    hidden = shapes.add_textbox(0, 0, Cm(5), Cm(1))
    hidden.text = "Switched off."
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    figures = CategoryChartData()
    figures.categories = ["2025"]
    figures.add_series("Rent", [900])
    shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, Cm(5), Cm(5), figures)
    contents = read(saved(deck), "a.pptx")
    assert text_of(contents) == "Terms\n(a) Pay first.\n(b) Then move in.\nIn a group."
    assert "Charts" in contents.warnings[0] and "Hidden text" in contents.warnings[1]


def test_a_heic_photo_becomes_an_upright_page(tmp_path):
    photo = Image.new("RGB", (128, 64), "white")
    photo.paste("black", (0, 0, 64, 64))
    turned = Image.Exif()
    turned[0x0112] = 6  # Its left edge is its top.
    from_pillow(photo).save(path := tmp_path / "photo", exif=turned.tobytes())
    with pymupdf.open(stream=convert(path, kind_of(path, "photo"))) as document:
        page = document[0].get_pixmap()
    assert page.height == 2 * page.width
    assert page.pixel(5, 5)[0] < 20 and page.pixel(5, page.height - 5)[0] > 235
    with pytest.raises(UnreadableError, match="megapixels"):
        convert(path, "image", FileLimits(megapixels=0))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UnreadableError, match="damaged"):
        convert(path, "image")


@pytest.mark.parametrize("name", ["lease.odt", "rents.ods", "rents.xls", "offer.pptx"])
def test_a_file_that_is_cut_short_is_damaged(read, name):
    assert refusal(read, written(name)[:2000], name).code == "damaged"


@pytest.mark.parametrize(
    ("stream", "cause"), [("EncryptedPackage", "password"), ("PowerPoint Document", "PPTX")]
)
def test_other_compound_files_name_their_cause(read, stream, cause):
    writer, content = OleWriter(), io.BytesIO()
    writer.addEntry(stream, b"anything")
    writer.write(content)
    assert cause in refusal(read, content.getvalue(), "a.docx").message


def test_opendocument_with_a_password_says_so(read):
    end = "</manifest:manifest>"
    content = edited("lease.odt", end, "<manifest:encryption-data/>" + end, "META-INF/manifest.xml")
    assert "password" in refusal(read, content, "a.odt").message


def test_key_figures_side_by_side_keep_their_names(read):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for column, tile in enumerate([("$4.2M", "Revenue"), ("120", "Employees")]):
        for row, text in enumerate(tile):
            box = shapes.add_textbox(column * 2_500_000, row * 700_000, 2_000_000, 600_000)
            box.text_frame.text = text
    assert text_of(read(saved(deck), "a.pptx")).endswith("Revenue\n$4.2M\nEmployees\n120")
