from tests.documents.reading import entries, passage_with
from tests.pdfs import pdf, ruled, table

YEARS = ("", "2025", "2024")


def test_each_figure_has_its_label_and_its_column(read):
    content = pdf(table(YEARS, ("Revenue", "$ 812.4", "$ 790.0"), ("Net loss", "(41.7)", "—")))
    assert entries(read(content)) == {
        ("Revenue", "2025"): "$ 812.4",
        ("Revenue", "2024"): "$ 790.0",
        ("Net loss", "2025"): "(41.7)",
        ("Net loss", "2024"): "—",
    }


def test_a_label_over_two_lines_is_one_label(read):
    rows = [("Sales", "90", "80"), ("Purchases of property and",), ("equipment", "12", "11")]
    assert (
        entries(read(pdf(table(YEARS, *rows))))["Purchases of property and equipment", "2024"]
        == "11"
    )


def test_rules_say_which_wrapped_lines_make_one_row(read):
    page = ruled(
        ("Term", "Standard<br>Plan", "Premium<br>Plan"),
        ("Rate for<br>Purchases", "19% from<br>March 2026", "17%"),
        ("Support", "By email", "By phone,<br>24 hours"),
    )
    assert entries(read(pdf(f"<p>Our plans:</p>{page}<p>Ask us.</p>"))) == {
        ("Rate for Purchases", "Standard Plan"): "19% from March 2026",
        ("Rate for Purchases", "Premium Plan"): "17%",
        ("Support", "Standard Plan"): "By email",
        ("Support", "Premium Plan"): "By phone, 24 hours",
    }


def test_figures_stacked_in_one_ruled_box_stay_rows_of_their_own(read):
    page = ruled(
        ("Item of the year", "Total in 2025"), ("Sales<br>Costs", "$90<br>$70"), ("Profit", "$20")
    )
    found = {label: text for (label, _), text in entries(read(pdf(page))).items()}
    assert found == {"Sales": "$90", "Costs": "$70", "Profit": "$20"}


def test_a_section_row_names_the_rows_down_to_its_total(read):
    rows = [
        ("Current assets:",),
        ("Cash", "5", "4"),
        ("Total current", "5", "4"),
        ("Land", "7", "7"),
    ]
    found = passage_with(read(pdf(table(YEARS, *rows))), "Cash").table.rows
    assert [(row.label, row.section) for row in found] == [
        ("Cash", "Current assets:"),
        ("Total current", "Current assets:"),
        ("Land", ""),
    ]


def test_headers_and_scale_carry_to_the_next_page_but_not_to_another_table(read):
    contents = read(
        pdf(
            "<h2>Costs</h2><p>(in thousands)</p>" + table(YEARS, ("Wages", "910", "870")),
            table(("Insurance", "310", "325"), ("Taxes", "1,020", "990")),
            "<h2>Staff</h2>" + table(("Drivers", "14", "12"), ("Clerks", "3", "4")),
        )
    )
    assert entries(contents)["Taxes", "2024"] == "990"
    assert passage_with(contents, "Taxes").table.scale_note == "(in thousands)"
    assert passage_with(contents, "Clerks").table.scale_note == ""
    assert ("Clerks", "2024") not in entries(contents)


def test_a_footnote_mark_takes_no_column(read):
    content = pdf(table(YEARS, ("Rent", "1,020", "990"), ("Fees", "40", "35")))
    marked = pdf(
        table(YEARS, ("Rent", "1,020!", "990"), ("Fees", "40", "35")).replace("!", "<sup>1</sup>")
    )
    assert entries(read(marked)) == entries(read(content))
    assert entries(read(marked))["Rent", "2025"] == "1,020"


def test_a_long_table_is_cut_between_rows_and_keeps_its_headers(read):
    rows = [(f"Account {n}", f"{1000 + n:,}", f"{2000 + n:,}") for n in range(30)]
    contents = read(pdf(table(YEARS, *rows)))
    assert len(contents.passages) > 1
    assert [entries(contents)[label, "2024"] for label, _, _ in rows] == [row[2] for row in rows]
