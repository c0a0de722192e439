"""The sizes and words of pages, and finding a phrase."""

import pymupdf
import pytest

from tests.pdfs import pdf, words_under

FIRST = "The Café’s non\u2011solicitation covenant (a+b) costs $ 1,200 and binds the"
SECOND = "buyer until March 1, 2003. The buyer may renew."


@pytest.fixture(scope="module")
def content():
    document = pymupdf.open(stream=pdf(f"<p>{FIRST}</p>", f"<p>{SECOND}</p>", ""))
    document[1].set_rotation(90)
    return document.tobytes()


@pytest.fixture(scope="module")
def path(server, content):
    return f"/v1/documents/{server.upload('Covenant.pdf', content)}"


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
