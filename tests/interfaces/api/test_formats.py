import docx
import pymupdf

from tests.documents.reading import saved
from tests.pdfs import pdf
from tests.server import until


def rent_cell(server, id, other):
    comparison = server.post("/v1/compare", document_ids=[id, other], aspects=["monthly rent"])
    return comparison["rows"][0]["cells"][0]


def test_a_word_file_is_compared_shown_and_given_back_unchanged(server, leases):
    document = docx.Document()
    document.add_paragraph("The tenant shall pay a monthly rent of $3,150.")
    id = server.upload("lease.docx", content := saved(document))
    cell = rent_cell(server, id, leases[0])
    assert (cell["value"], cell["origin"], cell["citation"]["ocr"]) == (3150, "text", False)
    assert server.http.get(f"/v1/documents/{id}/pages/1.png").content.startswith(b"\x89PNG")
    original = server.http.get(f"/v1/documents/{id}/file")
    assert original.content == content
    assert original.headers["content-type"] == "application/octet-stream"


def test_a_cell_from_a_spreadsheet_has_its_address(server, leases):
    id = server.upload("terms.csv", b'Deposit,$500\n\nMonthly rent,"$1,275"\n')
    cell = rent_cell(server, id, leases[0])
    assert (cell["value"], cell["citation"]["locator"]) == (1275, "B3")


def test_a_partly_scanned_file_shows_progress_and_marks_what_ocr_read(server, leases):
    document = pymupdf.open(stream=pdf("<p>This cover is typed.</p>"))
    for text in ("The premises are clean.", "The monthly rent is $2,850.", "Both have signed."):
        strip = pymupdf.open(stream=pdf(text))[0].get_pixmap(dpi=150, clip=(0, 30, 595, 100))
        page = document.new_page(height=70)
        page.insert_image(page.rect, pixmap=strip)
    id = server.send("scan.pdf", document.tobytes(deflate=True)).json()["id"]
    seen = until(lambda: (found := server.get(f"/v1/documents/{id}"))["progress"] and found)
    assert seen["status"] == "queued"
    cell = rent_cell(server, id, leases[0])
    assert (cell["value"], cell["origin"]) == (2850, "ocr")
    assert (cell["citation"]["page"], cell["citation"]["ocr"]) == (3, True)
    assert server.settled(id)["warnings"] == ["Read by OCR, which can misread: pages 2–4."]
    assert len(list(server.data_dir.glob(f"files/*/{id}/ocr-*.json"))) == 3
