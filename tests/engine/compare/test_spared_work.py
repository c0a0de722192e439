import weakref
from dataclasses import replace
from types import SimpleNamespace

import pytest

from abreast.errors import UnavailableError
from abreast.platform.work import Cancellation, Cancelled, collect_fallbacks, working
from tests.answering import comparer_with, document
from tests.pdfs import table

STATEMENT = "<h2>Consolidated Statements of Income</h2>" + table(
    ("", "2024", "2023"), ("Revenue", "$5,200", "$4,800"), ("Net income", "$310", "$290")
)
LAW = "<p>This agreement is governed by the laws of the State of Ohio.</p>"
ASSIGNMENT = "<h2>Assignment</h2><p>Neither party may assign this agreement without consent.</p>"
LAUNCH = "<p>The fund's inception date is 12 June 2019.</p>"


@pytest.fixture
def reranker(models):
    """The real one, counting its calls. It fails while `is_down`."""

    def score(pairs):
        spy.calls += 1
        if spy.is_down:
            raise UnavailableError("The reranker is down.", "model_failed")
        return models.reranker.score(pairs)

    spy = SimpleNamespace(score=score, calls=0, is_down=False)
    return spy


@pytest.fixture
def comparer(models, reranker, glossary, settings):
    return comparer_with(replace(models, reranker=reranker), glossary, settings)


@pytest.mark.parametrize(
    ("aspect", "text"),
    [("revenue", "$5,200"), ("governing law", "Ohio"), ("assignment", "Neither party may")],
)
def test_a_plain_statement_needs_no_reranker(comparer, reranker, aspect, text):
    documents = [document(name, STATEMENT, LAW, ASSIGNMENT) for name in "AB"]
    comparison = comparer.compare(documents, [aspect])
    assert all(cell.text.startswith(text) for cell in comparison.rows[0].cells)
    assert (len(comparison.matches), reranker.calls) == (1, 0)


def test_a_cell_is_read_again_only_after_a_model_failed_or_vectors_came(comparer, reranker, models):
    fund = document("Fund", LAUNCH)
    reranker.is_down = True
    with collect_fallbacks() as fallbacks:
        comparer.cell(fund, "maiden voyage date")
    assert (len(fallbacks), reranker.calls) == (1, 1)

    reranker.is_down = False
    assert comparer.cell(fund, "maiden voyage date") is comparer.cell(fund, "maiden voyage date")
    assert reranker.calls == 2

    fund.vectors = models.embedder.embed([passage.with_context for passage in fund.passages])
    comparer.cell(fund, "maiden voyage date")
    assert reranker.calls == 3


def test_what_was_read_does_not_keep_its_document_in_memory(comparer):
    fund = document("Fund", LAUNCH)
    comparer.cell(fund, "maiden voyage date")
    held = weakref.ref(fund)
    del fund
    assert held() is None


def test_a_comparison_that_is_cancelled_reads_no_further_cell(models, glossary, settings):
    cancellation, asked = Cancellation(), []

    def score(pairs):
        cancellation.cancel()
        asked.extend(query for query, _ in pairs)
        return models.reranker.score(pairs)

    reranker = SimpleNamespace(score=score)
    comparer = comparer_with(replace(models, reranker=reranker), glossary, settings)
    documents = [document(name, LAUNCH) for name in "AB"]
    with working(cancellation=cancellation), pytest.raises(Cancelled):
        comparer.compare(documents, ["maiden voyage date", "mascot"])
    assert asked and not any("mascot" in query for query in asked)
