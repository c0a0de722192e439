import pytest


def test_a_value_is_given_under_its_printed_label(chat):
    answer = chat("Property_A").ask("What is the purchase price?")
    assert "the asking price as **$19.35M** [DocA:p2]" in answer.markdown


@pytest.mark.parametrize(
    ("name", "question", "words"),
    [
        ("Property_A", "Is the building in a flood zone?", "coastal flood zone"),
        ("Property_A", "Who pays for heating?", "gives **residents** [DocA:p3]"),
        ("Lease_v2", "What happens if there is a fire?", "rent abates"),
        ("Lease_v2", "Summarize this document", "Suite 300"),
    ],
)
def test_a_question_is_answered_in_the_documents_words(chat, name, question, words):
    answer = chat(name).ask(question)
    assert not answer.warnings
    assert words in answer.markdown


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("Property_A", "How many employees does the seller have?"),
        ("Lease_v2", "How many parking spaces does the tenant get?"),
    ],
)
def test_a_question_with_no_answer_says_so(chat, name, question):
    answer = chat(name).ask(question)
    assert answer.warnings == ["not_found"]
    assert answer.markdown.startswith("No passage")


def test_a_question_that_a_clause_may_cover_is_not_called_unanswered(chat):
    answer = chat("Lease_v2").ask("Is smoking allowed on the premises?")
    assert answer.warnings == ["unsure"]
    assert answer.markdown.startswith("**Could not tell**.")
    assert "says “Tenant shall" in answer.markdown


def test_a_yes_or_no_that_the_document_leaves_open_is_not_stated(chat):
    answer = chat("Property_A").ask("Is there a swimming pool?")
    assert answer.warnings == ["not_found"]
    assert answer.markdown.startswith("**Not stated**.")
