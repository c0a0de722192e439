from tests.documents.reading import entries, passage_with
from tests.pdfs import pdf, table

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
