from random import Random

import pymupdf
import pytest

from abreast.documents.pdf.reader import read_pdf
from tests.documents.reading import cite, entries, text_of
from tests.pdfs import pdf, table, words_under

SENTENCE = "The tenant shall pay a monthly rent of $4,175 in advance."
PAGE = pdf(
    f"<p>{SENTENCE}</p>"
    + table(("", "2025", "2024"), ("Rental income", "1,020", "990"), ("Net loss", "(41.7)", "600"))
)


def turned(degrees):
    """Only the top of the page, since the time that OCR takes goes by area."""
    document = pymupdf.open()
    top = pymupdf.Rect(0, 30, 595, 190)
    size = top * pymupdf.Matrix(degrees)
    page = document.new_page(width=size.width, height=size.height)
    page.show_pdf_page(page.rect, pymupdf.open(stream=PAGE), rotate=degrees, clip=top)
    return document.tobytes()


def scanned(content):
    document, original = pymupdf.open(), pymupdf.open(stream=content)[0]
    page = document.new_page(width=original.rect.width, height=original.rect.height)
    page.insert_image(page.rect, pixmap=original.get_pixmap(dpi=170))
    return document


@pytest.mark.parametrize("degrees", [2, 90, 180, 270])
def test_a_crooked_or_sideways_scan_gives_its_prose_table_and_boxes(read, degrees):
    original = turned(degrees)
    contents = read(scanned(original).tobytes(deflate=True))
    assert SENTENCE in text_of(contents)
    assert entries(contents)["Net loss", "2025"] == "(41.7)"
    assert entries(contents)["Net loss", "2024"] == "600"
    citation = cite(contents, "$4,175")
    assert citation.ocr and words_under(citation.boxes, original, 1) == "$4,175"


def test_only_pictures_of_print_go_to_ocr_whatever_is_stamped_on_them(tmp_path):
    document = pymupdf.open(stream=PAGE)
    for stamp_at in (None, 20, 400):
        document.insert_pdf(scanned(PAGE))
        if stamp_at:
            document[-1].insert_text((60, stamp_at), "Envelope 5521")
    document.new_page()
    icon = document[0].get_pixmap(dpi=5)
    document.new_page().insert_image(document[0].rect, pixmap=icon)
    photograph = pymupdf.Pixmap(pymupdf.csRGB, 200, 200, Random(1).randbytes(120_000), False)
    document[0].insert_image((60, 300, 500, 700), pixmap=photograph)
    document.save(tmp_path / "mixed.pdf", deflate=True)
    assert read_pdf(tmp_path / "mixed.pdf").scans == (2, 3, 4)


def test_a_photograph_is_read(read):
    picture = pymupdf.open(stream=turned(0))[0].get_pixmap(dpi=150).tobytes("jpeg")
    contents = read(picture, "photo.jpg")
    assert SENTENCE in text_of(contents)
    assert contents.warnings == ("Read by OCR, which can misread: page 1.",)
