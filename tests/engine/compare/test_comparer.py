from dataclasses import replace

import pytest

from abreast.platform.settings import Settings
from tests.answering import FailingModel, comparer_with, document, sample
from tests.pdfs import table

RETURN = "<p>On request, the recipient shall promptly return or destroy all copies it holds.</p>"


@pytest.fixture(scope="module")
def comparer(models, glossary, settings):
    return comparer_with(models, glossary, settings)


def report(name, year, revenue, costs, assets):
    figures = [("Revenue", revenue), ("Cost of sales", costs), ("Total assets", assets)]
    rows = [(label, *(f"${figure:,}" for figure in both)) for label, both in figures]
    heading = "<h2>Statement of Income</h2>"
    return document(name, heading + table(("", str(year), str(year - 1)), *rows))


@pytest.fixture(scope="module")
def earlier():
    return report("Acme 2021", 2021, (5200, 4800), (3110, 2900), (8450, 8000))


def test_a_restated_figure_is_noted(comparer, earlier):
    later = report("Acme 2022", 2022, (5900, 5050), (3400, 3110), (9100, 8450))
    revenue, assets = comparer.rows([earlier, later], ["revenue", "total assets"])
    periods = "The values are for different periods: 2021 and 2022."
    assert revenue.notes == (
        periods,
        "Acme 2022 restates the figure for 2021 as $5,050 (page 1); Acme 2021 gave $5,200.",
    )
    assert assets.notes == (periods,)


def test_another_companys_prior_year_is_no_restatement(comparer, earlier):
    other = report("Zenith 2022", 2022, (7900, 7050), (4400, 4210), (6100, 5450))
    (revenue,) = comparer.rows([earlier, other], ["revenue"])
    assert revenue.notes == ("The values are for different periods: 2021 and 2022.",)


def test_a_period_that_all_discovered_rows_share_is_noted_once(comparer, earlier):
    other = report("Zenith 2022", 2022, (7900, 7050), (4400, 4210), (6100, 5450))
    assert [len(row.notes) for row in comparer.compare([earlier, other], []).rows] == [1, 0, 0]


def test_documents_of_an_unknown_kind_are_compared_by_their_shared_labels(comparer):
    pumps = [
        document(name, table(("Impeller blades", blades), ("Seal rings", "2"), (own, "7")))
        for name, blades, own in [("P1", "6", "Mounting bolts"), ("P2", "9", "Spare gaskets")]
    ]
    rows = comparer.compare(pumps, []).rows
    assert [(row.aspect, row.difference.value) for row in rows] == [
        ("Impeller blades", -3),
        ("Seal rings", 0),
    ]


def test_a_known_clause_is_found_without_headings_and_a_look_alike_is_not(comparer):
    law = "<p>This agreement is governed by the laws of the State of {}.</p>"
    standstill = (
        "<p>For two years you will not acquire any voting securities of the company, "
        "or take part in a solicitation of proxies.</p>"
    )
    courts = "<p>The parties submit to the exclusive jurisdiction of the courts of that state.</p>"
    one = document("One", law.format("Ohio"), RETURN, standstill)
    other = document("Other", law.format("Texas"), RETURN, courts)
    comparison = comparer.compare([one, other], [])
    assert [cell.text for cell in comparison.rows[0].cells] == ["Ohio", "Texas"]
    assert [(own.document_id, own.topic) for own in comparison.unpaired] == [("One", "Standstill")]


def test_a_change_deep_in_a_clause_is_the_part_shown(comparer):
    clause = (
        "<h2>Garden</h2><p>The grounds are open to residents from dawn until dusk on every day "
        "of the year. Residents {} keep bees behind the northern hedge.</p>"
    )
    drafts = [document(n, "<h1>Rules</h1>", clause.format(n)) for n in ("may", "must")]
    (row,) = comparer.compare(drafts, []).rows
    assert row.cells[0].text.startswith("Residents may keep bees")
    assert row.difference.text == "“Residents may keep” → “Residents must keep”"


def test_passages_are_paired_by_shared_words_when_the_embedder_fails(models, glossary, settings):
    page = "<h1>Risks</h1><h3>{}</h3><p>{}</p><h3>{}</h3><p>{}</p>"
    flood = "The river may flood the basement and the garage {}."
    one = page.format(
        "Water", flood.format("in spring"), "Staff", "Good managers are hard to hire."
    )
    other = page.format(
        "Debt", "Lenders could refuse a new loan.", "River", flood.format("after a long storm")
    )
    documents = [document(n, "<p>Cover</p>", text) for n, text in (("A", one), ("B", other))]
    comparer = comparer_with(replace(models, embedder=FailingModel()), glossary, settings)
    comparison = comparer.compare(documents, ["risks"])
    assert [row.aspect for row in comparison.rows] == ["Water / River", "Staff", "Debt"]
    assert [warning.code for warning in comparison.warnings] == ["model_failed"]


def test_passages_behind_one_row_pair_without_the_embedder(models, glossary, settings):
    comparer = comparer_with(replace(models, embedder=FailingModel()), glossary, settings)
    comparison = comparer.compare([sample("Property_A"), sample("Property_B")], ["NOI"])
    assert [match.topic for match in comparison.matches] == ["NOI"]
    assert not comparison.warnings


def test_three_documents_cluster_within_the_limit(models, glossary):
    comparer = comparer_with(models, glossary, Settings(comparison_max_pairs=2))
    memos = [sample(f"Property_{letter}") for letter in "ABC"]
    comparison = comparer.compare(memos, ["risks"])
    assert len(comparison.matches) == len(comparison.unpaired) == 2
    assert [p.document_id for p in comparison.matches[0].passages] == [d.id for d in memos]


def test_a_minor_list_is_not_taken_for_risks_that_are_written_as_prose(comparer):
    prose = "<p>Customers may leave, suppliers may fail and costs may rise without warning.</p>"
    items = (
        "<h3>Rates</h3><p>Our debt has floating rates.</p><h3>Yen</h3><p>We also hold a yen.</p>"
    )
    pages = ["<p>Cover</p>", f"<h1>Risk Factors</h1>{prose * 4}", f"<h1>Market Risk</h1>{items}"]
    comparison = comparer.compare([document(name, *pages) for name in "AB"], ["risks"])
    assert comparison.rows
    assert not any(row.under for row in comparison.rows)
