from abreast.documents.facts.clauses import abridged
from abreast.engine.reading.senses import aspect_in
from tests.answering import document
from tests.pdfs import table

TERMS = (
    "<p><b>1. Fees.</b> The Customer shall pay a fee of $90,000, in three instalments of $30,000 "
    "each.</p><p><b>2. Liability.</b> Neither party's liability under this Agreement shall exceed "
    "the fees paid, save for fraud.</p><p><b>3. Notices.</b> Notices of an assignment under "
    "Section 4 (Assignment) must be in writing.</p>"
    "<p><b>4. Assignment.</b> The Customer shall not:</p><p>(a) assign this Agreement; or</p>",
    "<p>(b) transfer any right under it,</p><p>except with the written consent of the Supplier.</p>"
    "<p><b>5. Governing law.</b> This Agreement is governed by the laws of Ohio.</p>",
)
BALANCE = "<h2>Balance Sheet</h2>" + table(
    ("", "2025", "2024"),
    ("Inventories", "$12", "$11"),
    ("Total assets", "$90", "$80"),
    ("Total liabilities", "$40", "$35"),
)


def test_a_clause_comes_with_its_items_and_its_exception_across_pages(cell_of):
    cell = cell_of("assignment", *TERMS)
    assert (cell.status, cell.text) == (
        "found",
        "The Customer shall not: (a) assign this Agreement; or (b) transfer any right under it, "
        "except with the written consent of the Supplier.",
    )
    assert (cell.citation.page, cell.citation.quote[-18:]) == (1, "this Agreement; or")
    assert [(more.page, more.quote[:12]) for more in cell.continued] == [(2, "(b) transfer")]


def test_a_shortened_clause_keeps_its_exception():
    ban = "The Tenant shall not assign, sublet, charge or share the premises or any part of them"
    shown = abridged(f"{ban} with anyone at any time, except with the Landlord's consent.", 12)
    assert shown.startswith("The Tenant shall not assign")
    assert shown.endswith("… except with the Landlord's consent.")


def test_one_instalment_is_not_the_fee(cell_of):
    cell = cell_of("fee", *TERMS)
    assert (cell.status, cell.value) == ("found", 90_000)


def test_the_kind_of_document_decides_between_senses(glossary):
    def title(*pages):
        return aspect_in("liability", [document("A", *pages)], glossary).title

    assert (title(*TERMS), title(BALANCE)) == ("Limitation of liability", "Total liabilities")


def test_an_overlong_clause_is_quoted_with_the_exception_that_ends_it(cell_of):
    ways = ", ".join(f"whether by deed number {n}" for n in range(100))
    page = f"<p><b>4. Assignment.</b> Tenant shall not assign, {ways}, except by consent.</p>"
    cell = cell_of("assignment", page)
    assert cell.text.endswith("… except by consent.")
    assert cell.citation.quote.endswith("except by consent.")
    assert len(cell.citation.quote.split()) <= 400


def test_a_formula_does_not_replace_the_value_beside_it(cell_of):
    page = "<p>The deposit is $500, and the late fee is the greater of $500 or 5% of the rent.</p>"
    assert cell_of("security deposit", page).text == "$500"
    assert cell_of("late fee", page).text == "the greater of $500 or 5% of the rent"
