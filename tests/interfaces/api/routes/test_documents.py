"""Uploading, reading, finding and deleting documents of each format, and their pages."""

from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage
from urllib.parse import unquote

import docx
import pymupdf
import pytest

from tests.documents.reading import saved
from tests.pdfs import pdf, words_under
from tests.server import until

FIRST = "The Café’s non\u2011solicitation covenant (a+b) costs $ 1,200 and binds the"
SECOND = "buyer until March 1, 2003. The buyer may renew."


def stored_anywhere(server, secret):
    files = (path for path in server.data_dir.rglob("*") if path.is_file())
    return any(secret in path.read_bytes() for path in files)


def found(server, query, **options):
    hits = server.post("/v1/search", query=query, **options)["items"]
    return [(hit["document_id"], hit["page"]) for hit in hits if query in hit["text"]]


@pytest.fixture(scope="module")
def content():
    document = pymupdf.open(stream=pdf(f"<p>{FIRST}</p>", f"<p>{SECOND}</p>", ""))
    document[1].set_rotation(90)
    return document.tobytes()


@pytest.fixture(scope="module")
def path(server, content):
    return f"/v1/documents/{server.upload('Covenant.pdf', content)}"


def rent_cell(server, id, other):
    comparison = server.post("/v1/compare", document_ids=[id, other], aspects=["monthly rent"])
    return comparison["rows"][0]["cells"][0]


def test_an_upload_is_read_indexed_and_found(server):
    content = pdf("<h1>Orchard Lease</h1><p>Terms follow.</p>", "<p>Grow only quince here.</p>")
    response = server.send("orchard.pdf", content)
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    id = response.json()["id"]
    assert found(server, "quince", document_ids=[id]) == found(server, "quince") == [(id, 2)]
    document = server.settled(id)
    assert (document["status"], document["progress"], document["pages"]) == ("indexed", 1, 2)
    assert (document["title"], document["error"]) == ("Orchard Lease", None)
    assert server.http.get(f"/v1/documents/{id}/file").content == content


def test_an_attachment_becomes_a_document_of_its_own(server):
    message, lease = EmailMessage(), pdf("<p>Grow only medlars here.</p>")
    message.set_content("The lease is attached.")
    message.add_attachment(lease, "application", "pdf", filename="medlars.pdf")
    sent = server.settled(server.send("offer.eml", message.as_bytes()).json()["id"])
    assert "medlars.pdf" in sent["warnings"][0]
    attached = server.get("/v1/documents")["items"][0]
    assert found(server, "medlars", document_ids=[attached["id"]]) == [(attached["id"], 1)]
    assert server.http.get(f"/v1/documents/{attached['id']}/file").content == lease


def test_the_same_bytes_sent_together_make_one_document(server):
    content = pdf("<p>Sent six times.</p>")
    with ThreadPoolExecutor(6) as threads:
        responses = list(threads.map(lambda n: server.send(f"{n}.pdf", content), range(6)))
    assert sorted(response.status_code for response in responses) == [200] * 5 + [202]
    assert len({response.json()["id"] for response in responses}) == 1


@pytest.mark.parametrize(
    "name", ["賃貸契約 (été) #2.PDF", "<b>lease</b>.html", "../up; type=text.pdf"]
)
def test_a_file_name_stays_text(server, name):
    id = server.upload(name, pdf(f"<p>A name of {len(name)} characters.</p>"))
    assert server.get(f"/v1/documents/{id}")["name"] == name
    headers = server.http.get(f"/v1/documents/{id}/file").headers
    disposition, parameter = headers["content-disposition"].split("; ")
    assert (disposition, unquote(parameter)) == ("attachment", f"filename*=utf-8''{name}")
    assert headers["content-type"] == "application/pdf"


def test_pages_are_pictures_and_count_from_one(server, leases):
    pages = f"/v1/documents/{leases[0]}/pages"
    assert pymupdf.Pixmap(server.http.get(f"{pages}/1.png").content).width == 1400
    for missing in (0, 2, -1):
        assert server.http.get(f"{pages}/{missing}.png").json()["code"] == "page_not_found"


def test_the_library_is_listed_newest_first_a_part_at_a_time(server, leases):
    newest = server.upload("newest.pdf", pdf("<p>The newest.</p>"))
    parts = [server.get("/v1/documents", limit=2)]
    while parts[-1]["next"]:
        parts.append(server.get("/v1/documents", limit=2, cursor=parts[-1]["next"]))
    ids = [document["id"] for part in parts for document in part["items"]]
    assert len(parts) > 1 and ids[0] == newest
    assert ids == [document["id"] for document in server.get("/v1/documents")["items"]]


@pytest.mark.parametrize(
    ("size", "status", "cause"), [(0, 422, "empty"), (2**20 + 1, 413, "1 MB"), (2**22, 413, "1 MB")]
)
def test_an_empty_or_oversized_file_is_refused(server, size, status, cause):
    response = server.send("refused.pdf", b"x" * size)
    assert response.status_code == status and cause in response.json()["detail"]
    assert "refused.pdf" not in [item["name"] for item in server.get("/v1/documents")["items"]]


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"Dear reader,", "not_pdf"), (b"%PDF-1.7\nnothing more", "damaged"), (pdf(""), "no_text")],
    ids=["not a PDF", "damaged", "blank"],
)
def test_an_unusable_file_fails_alone_and_says_why(server, leases, content, code):
    document = server.settled(server.send("bad.pdf", content).json()["id"])
    assert (document["status"], document["error_code"]) == ("failed", code)
    refusal = server.http.post("/v1/compare", json={"document_ids": [leases[0], document["id"]]})
    assert refusal.status_code == 409 and document["error"] in refusal.json()["detail"]
    assert (leases[0], 1) in found(server, "$2,400")


def test_a_locked_file_is_read_with_its_password_which_is_not_kept(server):
    locked = pymupdf.open(stream=pdf("<p>The vault holds saffron.</p>")).tobytes(
        encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open sesame"
    )
    id = server.send("vault.pdf", locked).json()["id"]
    path = f"/v1/documents/{id}"
    assert server.settled(id)["error_code"] == "locked"
    assert server.http.post(f"{path}/retry").status_code == 202
    assert server.settled(id)["error_code"] == "locked"
    assert server.http.post(f"{path}/retry", json={"password": "wrong"}).status_code == 422
    assert server.post(f"{path}/retry", password="open sesame")["error"] is None
    assert server.settled(id)["status"] == "indexed"
    assert found(server, "saffron") == [(id, 1)]
    assert server.http.get(f"{path}/pages/1.png").is_success
    assert server.http.get(f"{path}/file").content == locked
    assert server.http.post(f"{path}/retry").status_code == 409
    assert not stored_anywhere(server, b"open sesame")


def test_a_deleted_document_is_gone_from_search_and_from_disk(server):
    content = pdf("<p>The gate code is kumquat.</p>")
    id = server.upload("gate.pdf", content)
    assert found(server, "kumquat") and stored_anywhere(server, b"kumquat")
    assert server.http.delete(f"/v1/documents/{id}").status_code == 204
    assert not found(server, "kumquat")
    assert not stored_anywhere(server, b"kumquat") and not stored_anywhere(server, content)
    for route in ("", "/file", "/pages/1.png"):
        assert server.http.get(f"/v1/documents/{id}{route}").status_code == 404
    assert server.send("gate.pdf", content).status_code == 202


def test_a_sample_adds_its_files_once(server):
    sample = server.get("/v1/samples")["items"][0]
    added, again = (server.post(f"/v1/samples/{sample['id']}")["items"] for _ in range(2))
    assert [document["name"] for document in added] == sample["files"]
    assert [document["id"] for document in added] == [document["id"] for document in again]


def test_sizes_and_words_are_those_of_the_page_as_displayed(server, path, content):
    sizes = [(size["width"], size["height"]) for size in server.get(f"{path}/pages")["items"]]
    assert sizes == [(595, 842), (842, 595), (595, 842)]
    words = server.get(f"{path}/pages/2/words")["items"]
    assert "".join(word["text"] + word["after"] for word in words) == f"{SECOND}\n"
    assert [words_under([word["box"]], content, 2) for word in words] == SECOND.split()
    assert {word["turn"] for word in words} == {90}
    assert server.get(f"{path}/pages/3/words")["items"] == []
    assert server.http.get(f"{path}/pages/4/words").json()["code"] == "page_not_found"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("BUYER", ["buyer", "buyer"]),
        ("cafe's non-solicit", ["Café’s non\u2011solicit"]),
        ("non  solicitation", ["non\u2011solicitation"]),
        ("(a+b)", ["(a+b)"]),
        ("$1,200", ["$ 1,200"]),
        ("1,200", ["1,200"]),
        ("binds the buyer", ["binds the\nbuyer"]),
        (".*", []),
    ],
)
def test_a_phrase_is_found_however_it_is_typeset(server, path, text, printed):
    pages = {1: f"{FIRST}\n", 2: f"{SECOND}\n"}

    def words(page, start, last_page, end):
        before = sum(len(pages[number]) for number in range(page, last_page))
        return "".join(pages[number] for number in range(page, last_page + 1))[start : before + end]

    found = server.http.get(f"{path}/find", params={"text": text}).json()
    assert ([words(**item) for item in found["items"]], found["total"]) == (printed, len(printed))


def test_nothing_to_find_is_refused(server, path):
    assert server.http.get(f"{path}/find", params={"text": " \n"}).status_code == 422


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
