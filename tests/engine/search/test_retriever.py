from types import SimpleNamespace

import pytest

from abreast.documents.library.index import DocumentIndex, KeywordIndex
from abreast.documents.pdf.reader import read_pdf
from abreast.engine.search.query import text_query
from abreast.engine.search.retriever import DocumentSearch, Retriever
from abreast.platform.work import working
from abreast.text.words import terms
from tests.answering import FailingModel
from tests.pdfs import pdf, table

PAGES = [
    "<h1>Harbor Tools</h1><p>Annual report of Harbor Tools, the maker of Harbor Tools.</p>",
    "<h2>Outlook</h2><p>Margins and ratios matter to us, and we explain each metric.</p>",
    "<h2>Balance Sheet</h2>"
    + table(("", "2025"), ("Total current assets", "$40"), ("Total current liabilities", "$25")),
    "<h2>Legal Proceedings</h2><p>No claim against us is expected to be material.</p>",
    "<h2>Premises</h2><p>The elevator broke down twice last winter.</p>",
]


@pytest.fixture(scope="module")
def report(models, tmp_path_factory):
    path = tmp_path_factory.mktemp("retrieval") / "report.pdf"
    path.write_bytes(pdf(*PAGES))
    contents = read_pdf(path)
    document = DocumentIndex("report", path.name, contents.title, contents.passages)
    document.vectors = models.embedder.embed([p.with_context for p in contents.passages])
    return document


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("What is Harbor Tools' quick ratio? If it is not a useful metric, explain why.", 3),
        ("Has Harbor Tools been sued?", 4),
        ("lift malfunction", 5),
    ],
)
def test_the_page_that_answers_comes_first(models, glossary, report, question, page):
    hits = Retriever(models.embedder, models.reranker, glossary).search(question, [report], 3)
    assert len(hits) == 3 and hits[0].passage.page == page


def test_hits_that_had_to_do_without_the_embedder_are_not_kept(models, glossary, report):
    embedder = SimpleNamespace(embed_query=FailingModel().embed_query)
    retriever = Retriever(embedder, models.reranker, glossary)
    query = text_query("lift malfunction", glossary)

    def hits():
        search = DocumentSearch(retriever, query, report, 5)
        search.shortlist()
        return [(hit.position, hit.score) for hit in search.hits()]

    by_keywords = hits()
    embedder.embed_query = models.embedder.embed_query
    expected = [(hit.position, hit.score) for hit in retriever.retrieve(query, [report], 5)]
    assert hits() == expected != by_keywords


def test_a_query_is_embedded_once_for_each_owner(models, glossary, report):
    embedded = []

    def embed_query(text):
        embedded.append(owner)
        return models.embedder.embed_query(text)

    retriever = Retriever(SimpleNamespace(embed_query=embed_query), models.reranker, glossary)
    for owner in ("ann", "ann", "bob"):
        with working(owner=owner):
            retriever.search("lift malfunction", [report], 1)
    assert embedded == ["ann", "bob"]


def test_a_query_leaves_out_instructions_and_the_documents_own_name(glossary):
    text = "You are an analyst. What was Harbor's wage bill in 2024? Answer in millions."
    query = text_query(text, glossary, "Harbor Tools")
    assert (query.text, query.years) == ("What was wage bill in 2024?", ("2024",))
    assert "Harbor" in text_query(text, glossary).text


def test_a_match_scores_above_zero_even_in_a_tiny_document():
    index = KeywordIndex([terms("Plan B pays 6.2%"), terms("賃貸契約")])
    for query, expected in [("B", 0), ("6.2%", 0), ("契約", 1)]:
        scores = index.scores(terms(query))
        assert scores[expected] > 0 == scores[1 - expected]
