import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.questions.names import display_names
from tests.questions.chats import chat, document


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("Property_A.pdf; PropA.pdf", "Property A; PropA"),
        ("maple-court-om.pdf; Harbor View OM (final).pdf", "Maple Court; Harbor View"),
        ("Lease v1.pdf; lease_v2.1.PDF", "Lease v1; Lease v2.1"),
        ("Property_A_Offering_Memo.pdf; Property_B_Offering_Memo.pdf", "Property A; Property B"),
        ("ACME_2021_10K.pdf; Globex 10-K 2023-05-30.pdf", "ACME 2021 10K; Globex 10-K 2023-05-30"),
        ("Lease.pdf; Lease final.pdf", "Lease; Lease final"),
        ("scan001.pdf@Reno@Cedar Park; scan002.pdf@Reno@The Foundry", "Cedar Park; The Foundry"),
        ("scan001.pdf; scan002.pdf", "Scan001; Scan002"),
        ("Report.pdf; Report.pdf", "Report (1); Report (2)"),
        ("Report.pdf@Reno@Cedar Park; Report.pdf@Reno@The Foundry", "Cedar Park; The Foundry"),
        (
            "Master Services Agreement with schedules Acme.pdf; "
            "Master Services Agreement with schedules Globex.pdf",
            "Master … Acme; Master … Globex",
        ),
    ],
)
def test_a_name_is_short_and_tells_its_document_apart(files, names):
    assert "; ".join(display_names(chat(files))) == names


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA _-.(1)", max_size=6), min_size=1, max_size=6))
def test_no_name_is_blank_and_no_two_are_alike(files):
    names = display_names([document(name) for name in files])
    assert all(name.strip() for name in names)
    assert len({name.casefold() for name in names}) == len(files)
