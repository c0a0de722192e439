import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.documents.library.file_names import display_names
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.platform.settings import Settings
from tests.engine.planning.scope.chats import chat, document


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


ANALYZER = Analyzer(load_glossary(), Settings())
LETTERS = st.sampled_from("BCDEFGHJK")
SERIES = st.one_of(
    st.tuples(st.just(word), st.lists(labels.map(str), min_size=3, max_size=3, unique=True))
    for word, labels in (
        ("Property", LETTERS),
        ("Tower", st.integers(1, 120)),
        ("Acme", st.integers(1990, 2030)),
    )
)
SEPARATORS = st.sampled_from(" _-")
CASES = st.sampled_from([str.lower, str.upper, str.title])


def ask_about(name, files):
    question = ANALYZER.analyze(f"What is the price of {name}?", [*map(document, files)])
    return [id.partition("|")[0] for id in question.route.document_ids], question.notices


@settings(derandomize=True, deadline=None, database=None)
@given(SERIES, SEPARATORS, CASES, SEPARATORS, CASES)
def test_case_and_separators_do_not_matter(series, saved_gap, saved_case, typed_gap, typed_case):
    word, labels = series
    files = [saved_case(f"{word}{saved_gap}{label}") + ".pdf" for label in labels]
    assert ask_about(typed_case(f"{word}{typed_gap}{labels[1]}"), files) == ([files[1]], ())


@settings(derandomize=True, deadline=None, database=None)
@given(SERIES, SEPARATORS)
def test_a_letter_number_or_year_is_never_taken_for_a_near_one(series, gap):
    word, (*labels, absent) = series
    files = [f"{word}{gap}{label}.pdf" for label in labels]
    assert ask_about(f"{word} {absent}", files)[0] == files
