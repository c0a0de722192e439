import pytest

from abreast.engine.search.rewording import widened, with_roles, without_parties
from tests.answering import document


@pytest.fixture(scope="module")
def lease():
    return document(
        "Lease",
        """<p>This Lease is made between Quillon Estates Ltd (the "Landlord") and Tern Bakeries Inc.
        (the "Tenant").</p>""",
        *(
            f"<h2>{n}. Duties</h2><p>The Tenant shall vacate bay {n} and remove all waste.</p>"
            for n in range(4)
        ),
    )


def test_a_party_is_called_by_its_role_where_the_text_does_so(lease, glossary):
    assert with_roles("Must tern bakeries pay?", lease, glossary) == "Must Tenant pay?"
    assert with_roles("Must Quillon pay?", lease, glossary) == "Must Quillon pay?"


def test_any_other_party_is_left_out_of_a_search(lease, glossary):
    assert without_parties("Can Quillon enter the bays?", lease, glossary) == "Can enter the bays?"
    assert without_parties("Who is Quillon?", lease, glossary) == "Who is Quillon?"


def test_everyday_words_bring_those_that_the_document_prints(lease, glossary):
    question = "Who takes the trash when we move out?"
    assert widened(question, lease, glossary) == f"{question} (waste, vacate)"


@pytest.mark.parametrize("question", ["Who removes the waste?", "Is there a flu shot?"])
def test_a_question_is_left_alone_if_there_is_nothing_to_add(lease, glossary, question):
    assert widened(question, lease, glossary) == question
