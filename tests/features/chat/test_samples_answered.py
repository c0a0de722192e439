"""The questions that a first visit offers. The true figures are in sample_docs/README.md."""

import pytest

from abreast.engine.writing.markup import MARK

MEMOS = ("Property_A", "Property_B")
THREE = (*MEMOS, "Property_C")
LEASES = ("Lease_v1", "Lease_v2")


@pytest.fixture
def ask(chat):
    def checked(names, question):
        answer = chat(*names).ask(question)
        assert not answer.warnings
        assert not answer.events["skipped"]
        assert answer.paragraphs[-1].startswith("**In short:**")
        for paragraph in answer.events["paragraph"]:
            cited = [
                ("Doc" + "ABC"[names.index(citation["document_id"])], str(citation["page"]))
                for citation in paragraph["citations"]
            ]
            assert MARK.findall(paragraph["markdown"]) == cited
        return answer

    return checked


def test_cap_rates_come_with_the_income_behind_them(ask):
    answer = ask(MEMOS, "Compare the cap rates")
    assert "| Cap rate | 6.2% [DocA:p5] | 5.8% [DocB:p3] | +0.4 pp |" in answer.markdown
    assert "| NOI | $1.2M [DocA:p7] | $1.1M [DocB:p6] | +$100K |" in answer.markdown
    assert "Property A has the higher cap rate" in answer.paragraphs[-1]


def test_rows_come_in_the_order_asked(ask):
    answer = ask(MEMOS, "Compare the price, NOI and occupancy")
    assert [(aspect, row["difference"]["value"]) for aspect, row in answer.rows.items()] == [
        ("Price", 19_350_000 - 18_950_000),
        ("NOI", 1_200_000 - 1_100_000),
        ("Occupancy", 2),
    ]


def test_risks_open_into_shared_and_unshared_topics(ask):
    answer = ask(MEMOS, "How do the risks differ?")
    stated = {
        aspect: [cell["status"] == "found" for cell in row["cells"]]
        for aspect, row in answer.rows.items()
    }
    assert stated["Property Taxes / Reassessment"] == [True, True]
    assert stated["Regulation"] == [True, False]
    assert stated["Refinancing"] == [False, True]
    assert "Confidentiality" not in stated


def test_key_differences_of_memos_lead_with_what_a_buyer_looks_at(ask):
    answer = ask(MEMOS, "What are the key differences?")
    assert set(list(answer.rows)[:6]) == {
        *("Price", "Cap rate", "NOI", "Occupancy", "Units", "Year built")
    }
    assert answer.values("Year built") == [1928, 2016]
    assert not {"Net income", "Expiration date"} & set(answer.rows)
    assert "Only Property A covers “Rent Stabilization”" in answer.markdown
    assert "Only Property B covers “Solar array”" in answer.markdown


def test_three_memos_show_the_outlier(ask):
    answer = ask(THREE, "Compare the occupancy of all three properties")
    assert answer.values("Occupancy") == [95.8, 93.8, 78]
    assert answer.rows["Occupancy"]["spread"]["outliers"] == ["Property_C"]
    assert "Property C stands far apart" in answer.paragraphs[-1]


def test_three_memos_are_read_in_their_own_scales(ask):
    answer = ask(THREE, "Compare the price, cap rate and NOI")
    assert answer.values("NOI") == [1_200_000, 1_100_000, 1_050_000]
    assert not any(row["spread"]["outliers"] for row in answer.rows.values())


def test_a_question_for_the_lowest_is_answered_with_the_lowest(ask):
    answer = ask(THREE, "Which has the lowest interest rate?")
    assert "Property B has the lowest interest rate" in answer.paragraphs[-1]


def test_the_prose_has_the_percentage_of_the_table(ask):
    answer = ask(LEASES, "Compare the base rent and the security deposit")
    assert answer.values("Security deposit") == [25_000, 39_750]
    assert "Lease v2 has the higher rent (by $750/month)" in answer.paragraphs[0]
    assert answer.rows["Rent"]["difference"]["percent"] == round(-750 / 13_250 * 100, 2)
    assert f"Lease v1 is {750 / 13_250:.1%} below Lease v2 on rent" in answer.paragraphs[1]


def test_an_edited_clause_shows_its_edit(ask):
    answer = ask(LEASES, "How do the subletting rights differ?")
    assert answer.rows["Subletting"]["difference"]["text"] == "“may sublet” → “may not sublet”"
    assert "Lease v2 adds “not”" in answer.paragraphs[-1]


def test_key_differences_of_drafts_are_their_changes(ask):
    answer = ask(LEASES, "What are the key differences?")
    changed = [a for a, row in answer.rows.items() if row["difference"]["kind"] != "same"]
    assert changed == list(answer.rows)[: len(changed)]
    assert [aspect for aspect in changed if "date" not in aspect] == [
        *("Rent", "Security deposit", "Termination notice", "Subletting")
    ]
    unpaired = answer.events["comparison"][0]["unpaired"]
    assert [(own["document_id"], own["topic"]) for own in unpaired] == [
        ("Lease_v1", "Parking"),
        ("Lease_v2", "Relocation"),
    ]
