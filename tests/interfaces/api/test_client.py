from datetime import date
from decimal import Decimal

import pytest

import abreast


@pytest.fixture(scope="module")
def library(server):
    with abreast.Client(server.data_dir) as client:
        yield client


def test_the_public_names_are_these():
    names = ["AbreastError", "Answer", "Client", "Comparison", "Document", "Estimate", "Folder"]
    assert abreast.__all__ == [*names, "GridColumn", "Hit", "Offer", "Redline", "Report"]


def test_values_come_as_decimals_and_dates(library, leases, versions):
    comparison = library.compare(["Birch_v1", leases[0]], ["rent", "expiration date"])
    rent, end = (row for row in comparison.rows if not row.related)
    assert isinstance(rent.difference.value, Decimal) and rent.difference.value == 3100 - 2400
    assert end.cells[0].value == date(2031, 3, 31)


def test_an_answer_has_its_table_and_citations(library, leases):
    answer = library.ask("Compare the rent", leases)
    assert [cell.value for cell in answer.comparison.rows[0].cells] == [2400, 1900]
    assert {citation.document_id for citation in answer.citations} == set(leases)


def test_an_empty_choice_of_documents_is_not_the_whole_library(library, leases):
    assert library.search("rent", []) == []
    with pytest.raises(abreast.AbreastError):
        library.ask("What is the rent?", [])


def test_a_bad_file_is_named_and_does_not_stop_the_others(library, tmp_path):
    (tmp_path / "a.pdf").touch()
    (tmp_path / "Cedar.txt").write_text("The cedar house has a slate roof.")
    shares = []
    with pytest.raises(abreast.AbreastError, match=r"a\.pdf") as refusal:
        library.add(tmp_path, progress=shares.append)
    assert refusal.value.code == "empty"
    assert shares == sorted(shares) and shares[-1] == 1
    assert "slate" in library.search("roof", "Cedar")[0].text
