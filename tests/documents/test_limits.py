"""Files past the default limits, each read in a child whose memory and CPU time are capped."""

import io
import resource
import struct
import sys
import zlib
from contextlib import closing
from zipfile import ZIP_DEFLATED, ZipFile

import pymupdf
import pytest
from openpyxl import Workbook
from PIL import Image

from abreast.documents.formats.conversion import convert
from abreast.documents.formats.registry import kind_of
from abreast.documents.formats.typeset_pdf import read_typeset
from abreast.documents.limits import UNLIMITED, FileLimits
from abreast.documents.pdf.reader import read_pdf
from abreast.documents.pdf.rendering import render_page
from abreast.documents.sandbox import Sandbox
from abreast.errors import TooLargeError, UnreadableError
from tests.documents.reading import saved, text_of
from tests.server import PATIENCE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The cap is for Linux.")

MEMORY_MB = 400
CPU_SECONDS = 20
SIDE = 20_000
"""Of a picture of 400 megapixels."""


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox(1, PATIENCE, memory_mb=MEMORY_MB)) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox):
    """Past its CPU time the system ends the child, which the sandbox reports as a crash."""
    used = sandbox.run(resource.getrusage, resource.RUSAGE_SELF)
    seconds = int(used.ru_utime + used.ru_stime) + CPU_SECONDS
    sandbox.run(resource.setrlimit, resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
    sandbox.run(resource.setrlimit, resource.RLIMIT_CORE, (0, 0))
    return sandbox.run


@pytest.fixture
def limits(settings):
    return FileLimits.of(settings)


@pytest.fixture
def read(run, tmp_path, limits):
    def read(name, content, limits=limits):
        (path := tmp_path / name).write_bytes(content)
        if (kind := kind_of(path, name)) != "pdf":
            path.write_bytes(run(convert, path, kind, limits))
        is_typeset = kind not in ("pdf", "image")
        return run(read_typeset, path) if is_typeset else run(read_pdf, path, (), limits)

    return read


def deflated(block, times):
    """The raw stream of a block repeated. Each is packed alone, so it is packed only once."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH)) * times + packer.flush()


def zeros(size):
    """As a zlib stream. `size` is a multiple of 100,000."""
    return (
        b"\x78\x9c"
        + deflated(bytes(100_000), size // 100_000)
        + struct.pack(">HH", size % 65521, 1)
    )


def huge_png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", SIDE, SIDE, 8, 0, 0, 0, 0)
    chunks = header, b"IDAT" + zeros(SIDE * (SIDE + 1) // 100_000 * 100_000 + 100_000), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def pdf_with_huge_picture(*texts):
    """A page for each text, and the picture on the last."""
    with pymupdf.open() as document:
        for text in texts:
            (page := document.new_page()).insert_text((72, 300), text)
        picture = page.insert_image(page.rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 1, 1)))
        document.update_stream(picture, zeros(SIDE * SIDE), compress=False)
        for key, value in (("Width", SIDE), ("Height", SIDE), ("Filter", "/FlateDecode")):
            document.xref_set_key(picture, key, str(value))
        return document.tobytes()


def office_file(path, name, megabytes):
    """One part of that many megabytes of spaces, which is put in already packed."""
    with ZipFile(path, "w") as archive:
        archive.writestr(name, deflated(b" " * 2**20, megabytes))
        archive.filelist[0].compress_type = ZIP_DEFLATED
        archive.filelist[0].file_size = megabytes * 2**20
    return path.read_bytes()


def workbook(far_cell=None, merged=None):
    sheet = Workbook().active
    sheet.append(["Rent", 2400])
    if far_cell:
        sheet[far_cell] = "The last cell"
    if merged:
        sheet.merged_cells.add(merged)
    return saved(sheet.parent)


def test_a_pdf_with_too_many_pages_is_refused(read, limits):
    with pymupdf.open() as document:
        document.new_page().insert_text((72, 72), "One of many")
        source = document.xref_object(document.page_xref(0))
        tree = int(document.xref_get_key(document.page_xref(0), "Parent")[1].split()[0])
        pages = [document.get_new_xref() for _ in range(limits.pages + 1)]
        for page in pages:  # Far quicker than `new_page`.
            document.update_object(page, source)
        document.xref_set_key(tree, "Kids", f"[{' '.join(f'{page} 0 R' for page in pages)}]")
        document.xref_set_key(tree, "Count", str(len(pages)))
        with pytest.raises(UnreadableError, match=r"10,001 pages.*ABREAST_MAX_PAGES"):
            read("long.pdf", document.tobytes())


def test_a_huge_page_is_read_and_drawn_small(read, run, tmp_path, limits):
    with pymupdf.open() as document:
        document.new_page(width=500_000, height=500_000).insert_text((72, 200_000), "Rent is due.")
        assert text_of(read("wide.pdf", document.tobytes())) == "Rent is due."
    picture = pymupdf.Pixmap(run(render_page, tmp_path / "wide.pdf", 1, limits))
    assert picture.width == pytest.approx(1400, abs=1)


@pytest.mark.parametrize(
    ("name", "make"), [("a.png", huge_png), ("a.pdf", lambda: pdf_with_huge_picture(""))]
)
def test_a_huge_picture_is_refused(read, name, make):
    with pytest.raises(UnreadableError, match="ABREAST_MAX_MEGAPIXELS"):
        read(name, make())


def test_a_huge_scanned_page_is_left_out_of_a_file_that_has_others(read):
    contents = read("a.pdf", pdf_with_huge_picture("Rent is due.", ""))
    assert (text_of(contents), contents.scans) == ("Rent is due.", ())
    assert "250 megapixels on page 2" in contents.warnings[0]


def test_the_text_beside_a_huge_picture_is_read_but_not_drawn(read, run, tmp_path, limits):
    assert text_of(read("a.pdf", pdf_with_huge_picture("Rent is due."))) == "Rent is due."
    with pytest.raises(TooLargeError, match="ABREAST_MAX_MEGAPIXELS"):
        run(render_page, tmp_path / "a.pdf", 1, limits)


@pytest.mark.parametrize(
    ("name", "part"), [("a.docx", "word/document.xml"), ("a.xlsx", "xl/workbook.xml")]
)
def test_an_office_file_that_unpacks_to_gigabytes_is_refused(read, tmp_path, name, part):
    with pytest.raises(UnreadableError, match=r"500 MB.*ABREAST_MAX_UNPACKED_MB"):
        read(name, office_file(tmp_path / "made", part, 3_000))


def test_a_far_away_cell_is_read(read):
    text = text_of(read("a.xlsx", workbook(far_cell="XFD1048576")))
    assert "Rent" in text and "The last cell" in text


def test_a_range_merged_to_the_end_of_the_sheet_is_refused(read):
    with pytest.raises(UnreadableError, match=r"merges.*ABREAST_MAX_UNPACKED_MB"):
        read("a.xlsx", workbook(merged="A2:XFD1048576"))


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md"])
def test_an_endless_line_is_refused(read, limits, name):
    with pytest.raises(UnreadableError, match="ABREAST_MAX_TEXT_MB"):
        read(name, b"x" * (limits.text_mb * 2**20 + 1))


def test_a_tiff_with_too_many_pages_is_refused(read):
    frame, buffer = Image.new("1", (8, 8)), io.BytesIO()
    frame.save(buffer, "TIFF", save_all=True, append_images=[frame] * 2)
    with pytest.raises(UnreadableError, match=r"3 pages.*ABREAST_MAX_PAGES"):
        read("a.tif", buffer.getvalue(), FileLimits(pages=2))


def test_a_long_line_is_typeset_no_further_than_the_last_page(read):
    contents = read("a.txt", b"rent " * 1_500_000, FileLimits(typeset_pages=2))
    assert contents.pages == 2 and "ABREAST_MAX_TYPESET_PAGES" in contents.warnings[0]


def test_a_file_that_needs_too_much_memory_fails_alone(read, run, tmp_path):
    run(resource.setrlimit, resource.RLIMIT_DATA, (MEMORY_MB * 2**20,) * 2)  # Whatever the cores.
    with pytest.raises(UnreadableError, match=r"400 MB.*ABREAST_MAX_READER_MEMORY_MB"):
        read("a.png", huge_png(), UNLIMITED)
    assert text_of(read("b.txt", b"Rent is due.")) == "Rent is due."


def test_the_child_caps_its_own_memory(run):
    cap, _ = run(resource.getrlimit, resource.RLIMIT_DATA)
    assert cap >= MEMORY_MB * 2**20
    with pytest.raises(UnreadableError, match="ABREAST_MAX_READER_MEMORY_MB"):
        run(bytearray, cap)
