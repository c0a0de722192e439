import html
import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pymupdf
import pytest

SAMPLES = Path(__file__).parent.parent / "sample_docs"
NAMES = ["Property_A", "Property_B", "Property_C", "Lease_v1", "Lease_v2"]


def pages(name, folder=SAMPLES):
    with pymupdf.open(folder / f"{name}.pdf") as document:
        texts = [unicodedata.normalize("NFKC", page.get_text()) for page in document]
    return [" ".join(text.split()) for text in texts]


def stated_figures():
    """Each `text` (pN) in the README's tables, with the file that heads its column."""
    for line in (SAMPLES / "README.md").read_text(encoding="utf-8").splitlines():
        cells = line.split("|")
        if ".pdf |" in line:
            names = [cell.strip().removesuffix(".pdf") for cell in cells]
        for column, cell in enumerate(cells):
            for text, page in re.findall(r"`([^`]+)` \(p(\d+)\)", cell):
                yield names[column], text, int(page)


def test_each_figure_in_the_readme_is_first_stated_on_its_page():
    figures = list(stated_figures())
    texts = {name: pages(name) for name in NAMES}
    assert {name for name, _, _ in figures} == set(NAMES)
    for name, text, page in figures:
        whole = re.compile(rf"(?<![\w,.]){re.escape(text)}(?!\w|[,.]\d)")
        found = [number for number, words in enumerate(texts[name], 1) if whole.search(words)]
        assert found[:1] == [page], (name, text)


@pytest.mark.parametrize("name", NAMES)
def test_every_page_is_marked_as_fictional(name):
    assert all("Fictional sample" in page for page in pages(name))


@pytest.mark.parametrize("name", NAMES)
def test_typesetting_loses_no_text(name):
    source = (SAMPLES / "source" / f"{name}.html").read_text(encoding="utf-8")
    printed = "".join(pages(name)).replace(" ", "").casefold()
    for text in re.split(r"<[^>]+>", source.partition("</style>")[2]):
        assert "".join(html.unescape(text).split()).casefold() in printed


def test_the_script_makes_the_committed_documents(tmp_path):
    subprocess.run([sys.executable, SAMPLES / "make.py", tmp_path], check=True)
    for name in NAMES:
        assert pages(name, tmp_path) == pages(name)


@pytest.mark.parametrize(("name", "page"), [("Property_A", 7), ("Property_C", 3)])
def test_income_statements_add_up(name, page):
    statement = re.split("Gross Potential Rent|Scheduled rent", pages(name)[page - 1])[1]
    amounts = [
        int(digits.replace(",", "")) * (-1 if bracket else 1)
        for bracket, digits in re.findall(r"(\(?)\$?(\d[\d,]*)", statement)
    ]
    rows, columns = 13, 3
    for column in range(columns):
        rent, vacancy, other, revenue, *costs, expenses, income = amounts[column::columns][:rows]
        assert rent + vacancy + other == revenue
        assert sum(costs) == expenses
        assert revenue - expenses == income


def test_the_sample_sets_offer_every_document_with_questions():
    sets = json.loads((SAMPLES / "samples.json").read_text(encoding="utf-8"))
    offered = {name for sample in sets for name in sample["files"]}
    assert offered == {path.name for path in SAMPLES.glob("*.pdf")}
    assert len({sample["id"] for sample in sets}) == len(sets)
    assert all(sample["title"] and sample["description"] and sample["questions"] for sample in sets)
