"""What counts in a web page is what a browser shows."""

import pytest

from tests.documents.reading import entries, text_of

SHEET = """<style>/* .new { display: none } */ p .was, #first { text-decoration: line-through }
.draft { display: none } .draft.new { display: inline } div > .new { display: none }
@media print { .new { display: none } } @media screen { .faint { color: #FFF } }</style>"""


@pytest.mark.parametrize(
    ("old", "warning"),
    [
        ("<del>$610</del>", "Struck-out"),
        ("<span style='TEXT-DECORATION: red line-through'><b>$610</b></span>", "Struck-out"),
        ("<span class='price was'>$610</span>", "Struck-out"),
        ("<span id=first>$610</span>", "Struck-out"),
        ("<span class=draft>$610</span>", "Hidden"),
        ("<span hidden>$610</span>", "Hidden"),
        ("<span style='font-size:0px'>$610</span>", "Hidden"),
        ("<span style='opacity:0 !important'>$610</span>", "Hidden"),
        ("<span class=faint>$610</span>", "colour of its background"),
        ("<font color=white>$610</font>", "colour of its background"),
    ],
)
def test_text_that_does_not_count_is_left_out_with_a_warning(read, old, warning):
    page = f"{SHEET}<div><p>The fee is {old} <span class='draft new'>$640</span>.</div>"
    contents = read(page, "a.html")
    assert text_of(contents) == "The fee is $640."
    assert len(contents.warnings) == 1 and warning in contents.warnings[0]


@pytest.mark.parametrize(
    "page",
    [
        "<div style='background:navy'><p style='color:white'>It is let.</div>",
        "<link rel=stylesheet href=a.css><p style='color:white'>It is let.",
        "<div style='font-size:0'><p style='font-size:12px'>It is let.</div>",
        "<body style='display:none'><p>It is let.",
        "<table>It is let.<tr><td></table>",
    ],
)
def test_text_that_only_seems_hidden_is_read(read, page):
    contents = read(page, "a.html")
    assert text_of(contents) == "It is let." and not contents.warnings


def test_a_form_gives_its_values(read):
    contents = read(
        "<p>Term: <input type=radio>1 year<input type=radio checked hidden>3 years"
        "<p>Pay in <select><option>15<option selected>45</select> days."
        "<p>Site: <select><option value=''>Choose<option>North</select>"
        "<p>The fee is <input value='$640'><input type=hidden value=7>.",
        "a.html",
    )
    assert text_of(contents).splitlines() == [
        "Term: ☐ 1 year ☒ 3 years",
        "Pay in 45 days.",
        "Site:",
        "The fee is $640.",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "- [ ] 1 year\n- [x] 3 years\n"),
        ("a.txt", "[ ] 1 year\n[X] 3 years\n"),
    ],
)
def test_typed_boxes_are_boxes(read, name, content):
    assert text_of(read(content, name)).splitlines() == ["☐ 1 year", "☒ 3 years"]


def test_a_blank_to_fill_in_is_no_box(read):
    assert text_of(read("Pay within [X] days.", "a.txt")) == "Pay within [X] days."


def test_a_note_s_mark_in_markdown_joins_no_figure(read):
    text = text_of(read("It is $640[^1].\n\n[^1]: Tax is extra.\n", "a.md"))
    assert text == "It is $640.\nTax is extra."


def test_a_table_that_lays_out_a_page_gives_up_its_headings_and_tables(read):
    inner = "<table><tr><th>Item<th>Amount<tr><td>Hosting<td>$70<tr hidden><td>Fax<td>$1</table>"
    contents = read(
        f"<table><tr><td><h1>Tern prices</h1><p>They hold for a year.<tr><td>Menu<td>{inner}"
        "<tr><td>Term<td>2 years</table>",
        "a.html",
    )
    found = {label: text for (label, _), text in entries(contents).items()}
    assert contents.title == "Tern prices" and found == {"Hosting": "$70", "Term": "2 years"}


def test_tables_nested_without_end_lose_no_text(read):
    assert text_of(read("<table><tr><td>" * 300 + "It is let.", "a.html")) == "It is let."


@pytest.mark.parametrize(
    "sheet",
    [
        ":root { background: #111 } p { color: #fff }",
        "div:first-child { background: navy } p { color: white }",
        "[data-theme=dark] { background: black } p { color: white }",
        "p { opacity: 0; animation: appear 1s forwards }",
    ],
)
def test_text_that_other_rules_bring_to_light_is_read(read, sheet):
    page = f"<style>{sheet}</style><div data-theme=dark><p>It is let.</div>"
    assert text_of(read(page, "a.html")) == "It is let."
