"""Forms, datasheets and record tables: what names a value is where it stands."""

from decimal import Decimal

import pytest

from tests.pdfs import ruled, table

LIMITS = ruled(
    ("Parameter", "Min", "Typ", "Max", "Unit"),
    ("Supply voltage", "2.7", "3.3", "5.5", "V"),
    ("Standby current", "0.2", "0.6", "1.4", "µA"),
    ("Clock frequency", "1", "12", "48", "MHz"),
)
ORDER = (
    "<h1>Purchase order</h1><p><b>Order no.:</b> 1142830 &nbsp; &nbsp; &nbsp; &nbsp; "
    "<b>Order date:</b> 14 May 2026</p>"
    + table(("Ship via", "Payment terms", "Cost centre"), ("Rail freight", "Net 45", "00731"))
)
SEGMENTS = (
    "<p>(in millions)</p><table>"
    + "".join(
        f"<tr>{row}</tr>"
        for row in (
            "<td></td><th colspan=2>Marine</th><th colspan=2>Aviation</th>",
            "<td></td>"
            + "<th style='padding:0 18px'>2025</th><th style='padding:0 18px'>2024</th>" * 2,
            "<td>Orders</td><th>$410</th><th>$380</th><th>$905</th><th>$860</th>",
            "<td>Backlog</td><th>$120</th><th>$115</th><th>$330</th><th>$290</th>",
        )
    )
    .replace("<th>$", "<td align=center>$")
    .replace("0</th>", "0</td>")
    + "</table>"
)
ROLL = table(
    ("Unit", "Tenant", "Rent"),
    *(
        (f"{100 + n}", f"{name} Ltd", f"${900 + 35 * n:,}")
        for n, name in enumerate(["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse"])
    ),
)


@pytest.mark.parametrize(
    ("aspect", "value", "unit"),
    [
        ("maximum supply voltage", Decimal("5.5"), "V"),
        ("min supply voltage", Decimal("2.7"), "V"),
        ("typical standby current", Decimal("0.6"), "µA"),
        ("What is the maximum clock frequency?", 48, "MHz"),
    ],
)
def test_a_row_and_a_column_name_a_cell_together(cell_of, aspect, value, unit):
    cell = cell_of(aspect, LIMITS)
    assert (cell.status, cell.value, cell.unit) == ("found", value, unit)


def test_a_header_of_two_rows_is_one_path(cell_of):
    cell = cell_of("Aviation backlog in 2024", SEGMENTS)
    assert (cell.status, cell.value) == ("found", 290_000_000)


@pytest.mark.parametrize(
    ("aspect", "text"),
    [
        ("order number", "1142830"),
        ("order date", "May 14, 2026"),
        ("cost centre", "00731"),
        ("ship via", "Rail freight"),
    ],
)
def test_a_field_is_named_from_its_left_or_from_above(cell_of, aspect, text):
    cell = cell_of(aspect, ORDER)
    assert (cell.status, cell.text) == ("found", text)


def test_an_identifier_is_no_number(cell_of):
    assert cell_of("order number", ORDER).value is None


def test_a_column_of_many_values_is_not_one_value(cell_of):
    cell = cell_of("rent", ROLL)
    assert (cell.status, cell.text, cell.value) == ("unsure", "Could not tell", None)
    assert "column of many values" in cell.why[0]


@pytest.mark.parametrize(("aspect", "value"), [("rent of Cedar", 970), ("rent of unit 105", 1075)])
def test_a_named_record_gives_its_field(cell_of, aspect, value):
    cell = cell_of(aspect, ROLL)
    assert (cell.status, cell.value) == ("found", value)


def test_a_name_comes_whole(cell_of):
    page = "<p>This Agreement is governed by the laws of the Province of British Columbia.</p>"
    assert cell_of("governing law", page).text == "British Columbia"


def test_a_cell_says_how_sure_it_is_and_why(cell_of):
    cell = cell_of("maximum supply voltage", LIMITS)
    assert 0.5 < cell.confidence <= 1
    assert "It is labelled “Supply voltage”." in cell.why


GERMAN = (
    "<p>Vielen Dank für Ihren Auftrag. Wir liefern die Ware in der kommenden Woche und berechnen "
    "Ihnen dafür die folgenden Beträge, die innerhalb von zwei Wochen zu zahlen sind.</p>"
) + table(("Versandkosten", "12,50 €"), ("Gesamtbetrag", "1.318,40 €"))


def test_a_label_is_read_in_its_own_language(cell_of):
    cell = cell_of("Gesamtbetrag", GERMAN)
    assert (cell.status, cell.value) == ("found", Decimal("1318.40"))


@pytest.mark.parametrize(
    ("aspect", "page", "language"),
    [
        ("What is the customer's name?", GERMAN, "German"),
        (
            "Quelle est la durée de la garantie ?",
            "<p>The pump is guaranteed for two years.</p>",
            "English",
        ),
    ],
    ids=["of German", "in French"],
)
def test_a_question_in_another_language_is_not_called_not_stated(cell_of, aspect, page, language):
    cell = cell_of(aspect, page)
    assert cell.status == "unsure"
    assert cell.why[0].endswith(f"Ask it in {language}.")


def test_a_word_of_the_documents_language_is_not_taken_for_a_foreign_one(cell_of):
    assert not any("Ask it in" in why for why in cell_of("Kaution", GERMAN).why)
