import pytest

from tests.answering import comparer_with, document
from tests.pdfs import table


@pytest.fixture(scope="module")
def rows(models, glossary, settings):
    comparer = comparer_with(models, glossary, settings)

    def of(*pages):
        documents = [document(f"D{n}", page) for n, page in enumerate(pages)]
        found = comparer.compare(documents, []).rows
        return {row.aspect: [cell.text for cell in row.cells] for row in found}

    return of


def fields(*pairs):
    return "".join(f"<p>{label}: {value}</p>" for label, value in pairs)


def catering(caterer, number, dishes, total, notice):
    items = [
        (name, "80", f"${price:,}")
        for name, price in zip(("Soup", "Fish", "Tart"), dishes, strict=True)
    ]
    return (
        fields(("Caterer", caterer), ("Order no", number), ("Phone", f"555 010 {number}"))
        + table(("Dish", "Qty", "Amount"), *items)
        + fields(total, ("Cancellation window", notice))
    )


def test_the_total_and_the_term_come_before_most_line_items(rows):
    found = rows(
        catering("Fennel Ltd", "4471", (400, 1600, 560), ("Total", "$2,560"), "14 days"),
        catering("Sorrel Inc.", "9020", (480, 1840, 640), ("Grand total", "$2,960"), "30 days"),
    )
    assert list(found.values())[:3] == [
        ["$2,560", "$2,960"],
        ["$400", "$480"],
        ["14 days", "30 days"],
    ]
    assert found["Caterer"] == ["Fennel Ltd", "Sorrel Inc."]
    assert len(found) == 6, "no order number, phone or second total"


def test_a_field_lines_up_with_a_table_row_and_a_sentence(rows):
    found = rows(
        fields(("Mooring fee", "$310"), ("Winter storage", "$95")),
        table(("Mooring charge", "$280"), ("Slipway", "$20"), ("Showers", "$2"))
        + "<p>For members who stay on, winter storage is $120.</p>",
    )
    assert found == {"Mooring fee": ["$310", "$280"], "Winter storage": ["$95", "$120"]}


def test_what_one_leaves_out_in_words_stands_beside_the_others_figure(rows):
    plans = [
        table(("Benefit", "Limit"), ("Lost baggage", "$900"), ("Winter sports", sports))
        for sports in ("$400", "Not covered")
    ]
    assert rows(*plans)["Winter sports"] == ["$400", "Not covered"]


def test_a_minimum_is_not_set_against_a_maximum(rows):
    sheets = [
        table(("Property", end), ("Burst pressure", pressure), ("Bend radius", "40 mm"))
        for end, pressure in (("Min", "30 bar"), ("Max", "45 bar"))
    ]
    assert "Burst pressure" not in rows(*sheets)


def test_page_numbers_in_a_table_of_contents_are_no_rows(rows):
    titles = ("Unpacking", "Assembly", "Cleaning", "Storage", "Recycling")
    assert not rows(*(table(*((title, n) for title in titles)) for n in "11"))
