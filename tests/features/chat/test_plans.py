"""Whole answers for each operation, on small documents of these tests' own."""

import pytest

from tests.answering import OWNER, document
from tests.pdfs import table

SUPPLY = """<h1>Supply Agreement</h1>
<p>This Agreement is made between Larch Mills Ltd (the "Supplier") and Tern Bakeries Inc. (the
"Buyer").</p>
<p>1. Definitions. "Flour" means stone-ground wheat flour with at most 14% moisture.</p>
<p>2. Term. This Agreement continues for a term of {term}.</p>
<p>3. Assignment. Neither party may assign this Agreement without the prior written consent of the
other party.</p>
<p>4. Late Delivery. If a delivery is late, the Supplier shall pay a penalty of 2% of its price for
each week. That penalty shall not exceed $4,000.</p>
<p>5. Governing Law. This Agreement is governed by the laws of the State of {state}.</p>"""


def report(name, latest, rows):
    years = [str(latest - n) for n in range(len(rows[0]) - 1)]
    return document(
        name,
        "<h2>Statement of income</h2><p>(in millions of dollars)</p>" + table(("", *years), *rows),
        "<h2>Results</h2><p>The fleet has nine vessels. Revenue increased primarily due to the new "
        "night crossing to Skerry. Net income fell because fuel prices doubled.</p>",
    )


@pytest.fixture(scope="module")
def ferries():
    def rows(tickets, freight, income):
        total = [f"{a + b:,}" for a, b in zip(tickets, freight, strict=True)]
        named = ("Tickets", tickets), ("Freight", freight), ("Net income", income)
        first, second, last = ((label, *(f"${n:,}" for n in own)) for label, own in named)
        return [first, second, ("Total revenue", *total), last]

    return [
        report("Ferries_2021", 2021, rows((900, 800, 700), (350, 300, 250), (140, 130, 120))),
        report("Ferries_2023", 2023, rows((1500, 1200, 900), (500, 400, 350), (110, 150, 140))),
        report("Trams_2023", 2023, rows((3300, 3000, 2800), (110, 100, 100), (220, 210, 205))),
    ]


@pytest.fixture(scope="module")
def contracts():
    terms = [
        ("Alder", "two (2) years", "Ohio"),
        ("Birch", "six (6) months", "Delaware"),
        ("Cedar", "five (5) years", "Texas"),
        ("Damson", "nine (9) months", "Ohio"),
        ("Elder", "seven (7) years", "Delaware"),
    ]
    return [document(name, SUPPLY.format(term=term, state=state)) for name, term, state in terms]


def plan_of(answer):
    return answer.events["route"][0]["plan"]


def test_a_formula_is_answered_with_its_working_and_says_what_was_understood(chat, ferries):
    answer = chat(ferries[1]).ask("whats the net margin")
    assert "**5.5%**" in answer.markdown and "Net income ÷ Revenue" in answer.markdown
    assert len(answer.events["paragraph"][0]["citations"]) == 2
    assert plan_of(answer)["text"] == "Net margin · Ferries 2023"


def test_which_grew_faster_names_the_winner(chat, ferries):
    answer = chat(*ferries[1:]).ask("which grew faster?")
    assert answer.values("Revenue growth") == [25, 10]
    assert "Ferries 2023 has the higher revenue growth" in answer.paragraphs[-1]


def test_a_follow_up_changes_the_year_and_then_asks_why(chat, ferries):
    talk = chat(ferries[1])
    assert "**$110M**" in talk.ask("What was net income in 2023?").markdown
    assert "**$150M**" in talk.ask("and the year before?").markdown
    assert "**$140M**" in talk.ask("what about 2021?").markdown
    talk.ask("What is the net income?")
    assert "fuel prices doubled" in talk.ask("why did it fall?").paragraphs[0]


def test_a_series_is_stitched_across_reports_and_names_a_missing_year(chat, ferries):
    answer = chat(*ferries[:2]).ask("Show revenue for each year from 2018 to 2023")
    [line] = answer.events["series"][0]["lines"]
    points = {point["label"]: point["cell"]["value"] / 1e6 for point in line["points"]}
    assert points == {"2019": 950, "2020": 1100, "2021": 1250, "2022": 1600, "2023": 2000}
    assert "No figure was found for 2018." in answer.markdown


def test_a_breakdown_lists_the_rows_that_add_up_to_the_figure(chat, ferries):
    answer = chat(ferries[1]).ask("Break down revenue by segment")
    assert "| Tickets | $1.5B [DocA:p1] | 75.0% |" in answer.markdown
    assert "| Freight | $0.5B [DocA:p1] | 25.0% |" in answer.markdown


@pytest.mark.parametrize(
    ("question", "verdict", "words"),
    [
        ("Can we assign this agreement?", "No", "prior written consent"),
        ("Is consent needed for an assignment?", "Yes", "prior written consent"),
        ("Is the term longer than a year?", "Yes", "two (2) years"),
        ("Is it governed by Texas law?", "No", "Ohio"),
    ],
)
def test_a_yes_or_no_comes_first_and_then_its_clause(chat, contracts, question, verdict, words):
    answer = chat(contracts[0]).ask(question)
    assert answer.markdown.startswith(f"**{verdict}**.") and words in answer.markdown


@pytest.mark.parametrize(
    ("question", "words"),
    [("What does section 4 say?", "shall not exceed $4,000"), ('What does "Flour" mean?', "14%")],
)
def test_a_section_or_a_definition_is_quoted(chat, contracts, question, words):
    answer = chat(contracts[0]).ask(question)
    assert words in answer.markdown and "consent" not in answer.markdown


@pytest.mark.parametrize(
    ("question", "matches"),
    [
        ("Which ones are under Delaware law?", ["Birch", "Elder"]),
        ("which of these have a term longer than a year", ["Alder", "Cedar", "Elder"]),
    ],
)
def test_a_selection_reads_every_document(chat, contracts, question, matches):
    answer = chat(*contracts).ask(question)
    assert answer.events["selection"] == [{"matches": matches, "undecided": []}]
    assert answer.markdown.startswith(f"**{len(matches)} of the 5 documents**")
    assert len(answer.events["progress"]) == 5 and not answer.warnings


@pytest.mark.parametrize(
    ("attached", "question"),
    [
        ([], "Which contracts have a term longer than a year?"),
        (["Birch"], "Which contracts in my library have a term longer than a year?"),
    ],
)
def test_a_selection_and_its_follow_up_reach_the_library(chat, contracts, attached, question):
    talk = chat(*contracts)
    talk.store.update(OWNER, talk.id, document_ids=attached)
    assert talk.ask(question).events["selection"][0]["matches"] == ["Alder", "Cedar", "Elder"]
    assert talk.ask("and which of those are under Texas law?").events["selection"][0][
        "matches"
    ] == ["Cedar"]


def test_a_ranking_is_not_cut_to_three_and_its_follow_up_turns_it(chat, contracts):
    talk = chat(*contracts)
    assert talk.ask("Which has the longest term?").markdown.startswith("**Elder** has the longest")
    assert talk.ask("and the shortest?").markdown.startswith("**Birch** has the shortest")


def test_the_warning_of_too_many_documents_comes_again_with_a_follow_up(chat, contracts):
    talk = chat(*contracts)
    assert talk.ask("Compare the terms of governing law").warnings[0] == "too_many_documents"
    assert talk.ask("And the term?").warnings == ["too_many_documents"]


def test_a_summary_gives_the_parties_and_the_key_values(chat, contracts, ferries):
    contract = chat(contracts[0]).ask("give me the gist").markdown
    assert all(words in contract for words in ("Larch Mills", "Term: 2 years", "Ohio"))
    assert "$2B [DocA:p1] in 2023, +25% on 2022" in chat(ferries[1]).ask("Summarize it").markdown


def test_a_direct_answer_is_given_again_when_asked_again(chat, contracts):
    talk = chat(*contracts[:2])
    talk.ask("What is the term of Alder?")
    answer = talk.ask("What is the term?")
    assert "2 years" in answer.markdown and "6 months" in answer.markdown


@pytest.mark.parametrize(
    ("message", "warnings"),
    [
        ("thanks!", []),
        ("what can you do?", []),
        ("Draft an email to the supplier", ["not_understood"]),
    ],
)
def test_a_message_that_asks_nothing_of_the_documents_is_not_searched_for(
    chat, contracts, message, warnings
):
    answer = chat(contracts[0]).ask(message)
    assert answer.warnings == warnings and not answer.events["route"][0]["document_ids"]


def test_a_wrong_plan_can_be_corrected(chat, ferries):
    answer = chat(ferries[1]).ask("net income", "series")
    assert plan_of(answer)["operation"] == "series" and "| 2021 | $140M" in answer.markdown


def test_a_typo_in_a_known_word_is_forgiven(chat, ferries):
    assert "**$2B**" in chat(ferries[1]).ask("what is the reveneu").markdown


def test_a_document_keeps_the_letter_of_its_name(chat):
    answer = chat("Property_B", "Property_A").ask("Compare the cap rates")
    assert "| Cap rate | 5.8% [DocB:p3] | 6.2% [DocA:p5] |" in answer.markdown


def test_a_quarter_is_not_answered_with_the_year(chat, ferries):
    assert "**5.5%**" not in chat(ferries[1]).ask("What was the Q4 2023 net margin?").markdown


def test_whether_a_figure_was_higher_in_one_year_is_answered_with_both(chat, ferries):
    answer = chat(ferries[1]).ask("Was net income in 2023 higher than 2022?")
    assert "**fell** from $150M [DocA:p1] in 2022 to $110M" in answer.markdown


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("did net income go up?", "No"),
        ("has revenue grown since 2021?", "Yes"),
        ("did net income rise in 2022?", "Yes"),
        ("was net income lower in 2021 than in 2023?", "No"),
    ],
)
def test_whether_a_figure_moved_is_computed_from_its_years(chat, ferries, question, verdict):
    assert chat(ferries[1]).ask(question).markdown.startswith(f"**{verdict}**.")


@pytest.mark.parametrize(("word", "verdict"), [("longer", "No"), ("shorter", "Yes")])
def test_a_yes_or_no_between_documents_is_about_the_first_named(chat, contracts, word, verdict):
    answer = chat(*contracts[:2]).ask(f"does Birch have a {word} term than Alder?")
    assert answer.paragraphs[0].startswith(f"**{verdict}**.")


@pytest.mark.parametrize("question", ["as a % of revenue", "what share of revenue is that?"])
def test_a_follow_up_takes_the_last_figure_as_a_share_of_another(chat, ferries, question):
    talk = chat(ferries[1])
    talk.ask("freight?")
    assert "**25%**" in talk.ask(question).markdown


def test_growth_between_two_reports_of_one_issuer_runs_across_them(chat, ferries):
    answer = chat(*ferries[:2]).ask("what was the revenue growth between the two reports?")
    assert "+$750M" in answer.paragraphs[0] and "+60%" in answer.paragraphs[0]


def test_what_leads_up_to_a_question_is_no_part_of_its_subject(chat, ferries):
    answer = chat(ferries[1]).ask("got a meeting in ten minutes. what was net income")
    assert plan_of(answer)["aspects"] == ["net income"] and "$110M" in answer.markdown


def test_a_long_word_of_a_document_is_found_though_misspelt(chat, contracts):
    assert "14%" in chat(contracts[0]).ask("moistture limit?").markdown


def test_a_party_in_lower_case_chooses_its_document(chat, contracts):
    other = document("Fir", SUPPLY.format(term="a year", state="Utah").replace("Larch", "Quillon"))
    answer = chat(contracts[0], other).ask("what penalty applies if a quillon delivery is late")
    assert plan_of(answer)["document_ids"] == ["Fir"]


@pytest.mark.parametrize(("volts", "verdict"), [("3.3 V", "Yes"), ("5v", "No"), ("1.2 V", "No")])
def test_a_measure_is_held_against_the_printed_limits(chat, volts, verdict):
    limits = table(
        ("Parameter", "Min", "Typ", "Max", "Unit"),
        ("Supply voltage", "1.7", "3.0", "3.6", "V"),
        ("Supply current", "0.2", "0.4", "0.9", "mA"),
        ("Operating temperature", "-40", "25", "85", "°C"),
    )
    sensor = document("Sensor", f"<h1>HX20 humidity sensor</h1><h2>Specifications</h2>{limits}")
    assert chat(sensor).ask(f"can I power it at {volts}?").markdown.startswith(f"**{verdict}**.")


def test_a_comparison_quotes_the_nearest_words_where_no_value_was_read(chat, contracts):
    answer = chat(*contracts[:2]).ask("compare them on what it costs if the flour shows up late")
    assert "2% of its price" in answer.markdown and "Not stated" not in answer.markdown


def lease(name, rent, deposit, term, law, *clauses):
    opening = f"""<h1>Lease Agreement</h1><p>This Lease Agreement is made between {name} Holdings
    LLC (the “Landlord”) and Tern Bakeries Inc. (the “Tenant”).</p>"""
    clauses = (
        ("Term", f"The term of this Lease is {term}."),
        ("Rent", f"Tenant shall pay rent of {rent}."),
        ("Security Deposit", f"Tenant shall pay a security deposit of {deposit}."),
        *clauses,
        ("Governing Law", f"This Lease is governed by the laws of the State of {law}."),
    )
    parts = (f"<h3>{n}. {title}</h3><p>{text}</p>" for n, (title, text) in enumerate(clauses, 1))
    return document(name, opening + "".join(parts))


@pytest.fixture(scope="module")
def leases():
    bound = (
        ("Insurance", "Tenant shall maintain general liability insurance of at least $1,000,000."),
        ("Termination", "Landlord may terminate this Lease at any time for any reason on notice."),
    )
    free = (
        ("Assignment", "Tenant may freely assign this Lease without the consent of Landlord."),
        ("Renewal", "This Lease shall not renew automatically at the end of its term."),
        ("Insurance", "Tenant is not required to carry any insurance."),
        ("Audit", "Tenant shall have no right to audit the books and records of Landlord."),
    )
    return [
        lease("Elm", "$4,000 per month", "$8,000", "three (3) years", "Ohio", *bound),
        lease("Oak", "$60,000 per year", "$5,000", "twelve (12) months", "West Virginia", *free),
        lease("Ash", "$3,500 per month", "$12,000", "eighteen (18) months", "Texas"),
        lease("Fir", "$7,000 per month", "$14,000", "five (5) years", "Texas"),
    ]


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Does it renew automatically?", "No"),
        ("Do we need insurance?", "No"),
        ("Do we have audit rights?", "No"),
        ("Can we assign the lease?", "Yes"),
        ("Can the lessee assign the lease?", "Yes"),
        ("Is the rent over $10,000 a month?", "No"),
        ("Is it governed by Virginia law?", "No"),
    ],
)
def test_what_a_lease_denies_is_not_taken_as_granted(chat, leases, question, verdict):
    assert chat(leases[1]).ask(question).markdown.startswith(f"**{verdict}**.")


@pytest.mark.parametrize(
    "question",
    ["can the tenant terminate for convenience?", "Does the Landlord have to carry insurance?"],
)
def test_one_partys_clause_is_no_yes_for_the_other(chat, leases, question):
    assert not chat(leases[0]).ask(question).markdown.startswith("**Yes**")


@pytest.mark.parametrize(
    ("question", "matches"),
    [
        ("Which have rent under $6,000 a month?", ["Elm", "Oak", "Ash"]),
        ("Which have a deposit of $10,000 or more?", ["Ash", "Fir"]),
        ("Which have a deposit between $6,000 and $13,000?", ["Elm", "Ash"]),
        ("Which ones run longer than a year?", ["Elm", "Ash", "Fir"]),
        ("Which ones have a five year term?", ["Fir"]),
        ("Which have a term over a year and a deposit under $13,000?", ["Elm", "Ash"]),
        ("Which have a deposit under $6,000 or a term over four years?", ["Oak", "Fir"]),
        ("Which have a deposit over $6,000 and are not under Texas law?", ["Elm"]),
    ],
)
def test_a_bound_may_be_worded_in_many_ways(chat, leases, question, matches):
    assert chat(*leases).ask(question).events["selection"][0]["matches"] == matches


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Which has the second highest deposit?", "**Ash** has the second highest"),
        ("Which is cheapest?", "**Ash** has the lowest rent"),
        ("What is the average deposit across all of them?", "**$9,750**"),
        (
            "Which have a deposit over $6,000 and a term under 2 years?",
            "matches: Ash.",
        ),
    ],
)
def test_a_question_on_the_whole_set_leads_with_its_answer(chat, leases, question, said):
    assert said in chat(*leases).ask(question).paragraphs[0]


def test_growth_in_every_year_is_judged_by_every_year(chat, ferries):
    assert chat(ferries[1]).ask("Did net income fall every year?").markdown.startswith("**No**.")


@pytest.mark.parametrize("part", ["Q3 2023", "the first half of 2023"])
def test_a_printed_year_is_not_given_for_a_part_of_it(chat, ferries, part):
    assert chat(ferries[1]).ask(f"What was revenue in {part}?").warnings == ["unsure"]


def test_a_rate_between_two_years_takes_them_from_any_report(chat, ferries):
    assert "+22.05% a year" in chat(*ferries[:2]).ask("revenue CAGR from 2020 to 2023").markdown


def test_whether_one_grew_faster_than_another(chat, ferries):
    answer = chat(*ferries[1:]).ask("Did Trams grow faster than Ferries?")
    assert answer.paragraphs[0].startswith("**No**.")


@pytest.mark.parametrize(
    "question",
    ["I don't need the rent, just show the deposits", "Never mind the rent. What is the deposit?"],
)
def test_what_is_waved_aside_is_not_asked(chat, leases, question):
    said = chat(*leases[:2]).ask(question).markdown
    assert "$8,000" in said and "$5,000" in said and "$4,000" not in said


def test_a_word_of_one_title_may_be_the_whole_question(chat):
    terms = "<p>The Recipient shall keep the Discloser's information confidential.</p>"
    both = document("Elm", f"<h1>Reciprocal Secrecy Agreement</h1>{terms}")
    one = document("Oak", f"<h1>Secrecy Agreement</h1>{terms}")
    [route] = chat(both, one).ask("are these reciprocal?").events["route"]
    assert list(route["document_ids"]) == ["Elm", "Oak"]
    assert list(route["plan"]["aspects"]) == ["are these reciprocal?"]


def test_a_bare_name_gets_what_the_document_is(chat, leases):
    [route] = chat(*leases).ask("which of these is the Oak one").events["route"]
    assert (route["plan"]["operation"], list(route["document_ids"])) == ("summarize", ["Oak"])


@pytest.mark.parametrize(
    ("question", "operation"),
    [
        ("What are the terms?", "summarize"),
        ("key terms of the lease", "summarize"),
        ("What is the term?", "read"),
    ],
)
def test_the_terms_are_not_the_term(chat, leases, question, operation):
    assert chat(leases[0]).ask(question).events["route"][0]["plan"]["operation"] == operation
