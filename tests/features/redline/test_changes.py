import pymupdf
import pytest

from abreast.features.redline.changes import Run
from abreast.features.redline.markdown import redline_markdown
from abreast.features.redline.materiality import is_material
from abreast.features.redline.redlines import find_changes
from tests.answering import SAMPLES, document, sample
from tests.features.redline.drafts import draft, placed, word_file
from tests.pdfs import table, words_under

TERMS = [
    "The Supplier shall deliver the goods to the warehouse named in each order.",
    "The Buyer shall pay every invoice in the currency in which it was issued.",
    "Either party may end this agreement by giving thirty (30) days written notice.",
    "Risk passes to the Buyer when the goods are unloaded.",
]


def summaries(before, after):
    return [change.summary for change in find_changes(before, after).changes]


def html(name, *pages):
    return document(name, *("".join(f"<p>{text}</p>" for text in page) for page in pages))


@pytest.fixture(scope="module")
def leases():
    return find_changes(sample("Lease_v1"), sample("Lease_v2"))


def test_the_sample_leases_differ_in_what_their_readme_lists_and_nothing_else(leases):
    assert [(c.kind, c.material, c.summary) for c in leases.changes] == [
        ("changed", True, "Draft: April 6, 2026 → May 4, 2026"),
        ("changed", True, "base rent: $12,500 → $13,250 per month"),
        ("changed", True, "security deposit: $25,000 → $39,750"),
        ("removed", True, "removed: Parking"),
        ("changed", True, "“may sublet” → “may not sublet”"),
        ("changed", True, "written notice: 90 → 180 days"),
        ("added", True, "added: Relocation"),
        ("moved", False, "moved: Insurance"),
    ]
    pages = [(c.before and c.before.page, c.after and c.after.page) for c in leases.changes]
    assert pages == [(1, 1), (1, 1), (1, 1), (2, None), (3, 3), (3, 3), (None, 4), (3, 2)]


def test_boxes_lie_on_the_sentence_and_on_the_edited_words(leases):
    rent = leases.changes[1]
    content = (SAMPLES / "Lease_v2.pdf").read_bytes()
    assert words_under(rent.after.boxes, content, 1).startswith("Tenant shall pay base rent of")
    assert words_under(rent.edits[-1].boxes, content, 1) == "$13,250"
    assert rent.section == "Base Rent"


def test_markdown_marks_the_words_and_keeps_a_documents_markup_as_text(leases):
    assert "rent of ~~$12,500~~ **$13,250** per month" in redline_markdown(leases)
    versions = draft("a", TERMS), draft("b", [*TERMS, "See <b>[this](page)</b> *now*."])
    assert r"**See \<b\>\[this\](page)\</b\> \*now\*.**" in redline_markdown(
        find_changes(*versions)
    )


@pytest.mark.parametrize("lines_a_page", [45, 7, 4])
def test_reflow_fonts_headers_and_page_numbers_are_not_changes(lines_a_page):
    reflowed = draft("b", TERMS, 38, lines_a_page, "tiro", header="Second draft of May 4")
    assert summaries(draft("a", TERMS), reflowed) == []


@pytest.mark.parametrize(
    ("wording", "was", "now"),
    [
        ("The margin is {}% for the year.", "-5", "5"),
        ("The Buyer chooses option ({}) for delivery.", "a", "b"),
        ("Section {} (Payment) survives this agreement.", "4", "7"),
    ],
)
def test_a_small_edit_that_looks_like_layout_is_a_change(wording, was, now):
    versions = (html(name, [*TERMS, wording.format(name)]) for name in (was, now))
    (change,) = find_changes(*versions).changes
    assert was in change.summary and now in change.summary
    assert change.material


@pytest.mark.parametrize(
    ("wording", "was", "now"),
    [
        ("Interest is subject to clause {}.", "(a)", "(b)"),
        ("Interest is subject to {} above.", "(b)", "(c)"),
        ("Interest is due under {} or (d), whichever is later.", "(b)", "(c)"),
        ("Interest is due under Section 4{} only.", "(a)", "(b)"),
        ("Interest is due under Section 4{} only.", "", "(a)"),
        ("Interest is due under paragraph {} only.", "(ii)", "(iv)"),
        ("Interest is due under Article {}.", "IV", "VI"),
        ("Interest is set out in Exhibit {}.", "B", "C"),
    ],
)
def test_a_reference_that_points_elsewhere_is_material(wording, was, now):
    versions = (draft("a", [*TERMS, wording.format(target)]) for target in (was, now))
    assert [change.material for change in find_changes(*versions).changes] == [True]


def test_a_reference_to_another_document_does_not_follow_a_clause_of_this_one():
    def numbered(terms, target):
        terms = [*terms, f"Section {target} of the Companies Act applies."]
        return draft("a", [f"{n}. {text}" for n, text in enumerate(terms, 1)])

    assert len(summaries(numbered(TERMS, 3), numbered(TERMS[1:], 2))) == 2


@pytest.mark.parametrize(("was", "now"), [("re-sign", "resign"), ("recover", "re-cover")])
def test_a_hyphen_inside_a_line_is_a_change_but_not_one_at_its_end(was, now):
    before, after = (html("a", [TERMS[0], f"The agent may {word} it."]) for word in (was, now))
    assert summaries(before, after) == [f"“may {was} it” → “may {now} it”"]
    broken = html("b", [TERMS[0], f"The agent may re-<br>{now.replace('-', '')[2:]} it."])
    assert summaries(before, broken) == summaries(broken, after) == []


START, REST = "The Buyer may return goods that were damaged on the way to", "Leeds within ten days."
NOTES = ["Prices are those of the spring list.", "Freight is charged at cost."]


@pytest.mark.parametrize(
    "foot",
    [
        [(72, 737, "1", 6), (90, 740, NOTES[0], 9), (72, 749, "2", 6), (90, 752, NOTES[1], 9)],
        [(72, 736, "1", 7), (79, 740, NOTES[0], 11), (72, 750, "2", 7), (79, 754, NOTES[1], 11)],
        [(72, 740, f"1 {NOTES[0]}", 9), (72, 752, f"2 {NOTES[1]}", 9)],
    ],
)
def test_footnotes_are_compared_wherever_the_pages_put_them(foot):
    body = [(72, 100 + 30 * n, text) for n, text in enumerate([*TERMS[:3], START])]
    body.append((72 + pymupdf.get_text_length(TERMS[0], fontsize=11) + 3, 97, "1", 7))
    printed = placed("a", body + foot, [(72, 100, REST), (72, 130, TERMS[3])])
    text = [*TERMS[:3], f"{START} {REST}", TERMS[3]]
    assert summaries(printed, word_file("b", *text, *NOTES)) == []
    edited = word_file("b", *text, NOTES[0], "Freight is not charged at cost.")
    assert summaries(printed, edited) == ["“is charged” → “is not charged”"]


def test_a_figure_that_opens_small_print_is_no_number_of_a_note():
    body = [(72, 100 + 30 * n, text) for n, text in enumerate(TERMS)]
    versions = (placed("a", [*body, (72, 740, f"{n} Pallets are free.", 8)]) for n in (1, 4))
    assert [change.material for change in find_changes(*versions).changes] == [True]


def test_quotation_marks_hyphenation_and_paragraph_breaks_are_not_changes():
    before = html("a", ["The “Goods” are sold without war-<br>ranty.", "Buyer’s risk is its own."])
    after = html("b", ['The "Goods" are sold without warranty. Buyer\'s risk is its own.'])
    assert summaries(before, after) == []


def test_an_edit_in_a_sentence_that_crosses_pages_is_cited_on_its_own_page():
    start, end = "Either party may end this agreement by giving the", "Buyer 45 days notice."
    before = html("a", [TERMS[0], f"{start} Buyer 30 days notice.", TERMS[1]])
    (change,) = find_changes(before, html("b", [TERMS[0], start], [end, TERMS[1]])).changes
    assert change.summary == "notice: 30 → 45 days"
    assert (change.after.page, change.after.quote) == (2, end)
    assert [(part.page, part.quote) for part in change.continued] == [(1, start)]


@pytest.mark.parametrize("label", ["{}.", "Section {}.", "({})", "{}", "4.{}"])
def test_renumbering_is_not_a_change(label):
    def numbered(name, terms):
        return draft(name, [f"{label.format(n)} {text}" for n, text in enumerate(terms, 1)])

    (change,) = find_changes(numbered("a", TERMS), numbered("b", TERMS[1:])).changes
    assert (change.kind, change.before.quote) == ("removed", f"{label.format(1)} {TERMS[0]}")


@pytest.mark.parametrize(("target", "count"), [(2, 1), (1, 2)])
def test_a_reference_may_follow_its_clause_but_not_point_to_another(target, count):
    def numbered(name, terms, target):
        terms = [*terms, f"Notice under Section {target} must be signed."]
        return draft(name, [f"{n}. {text}" for n, text in enumerate(terms, 1)])

    changes = find_changes(numbered("a", TERMS, 3), numbered("b", TERMS[1:], target)).changes
    assert [change.material for change in changes] == [True] * count


@pytest.mark.parametrize("line", ["{} Units", "{}.5 Acres", "Total of {}."])
def test_a_figure_that_looks_like_a_clause_number_is_still_a_figure(line):
    before, after = (draft("a", [TERMS[0], line.format(n), TERMS[1]]) for n in (48, 52))
    assert [change.material for change in find_changes(before, after).changes] == [True]


def test_page_numbers_in_a_table_of_contents_are_not_changes():
    def with_contents(name, *pages):
        where = {title: n for n, titles in enumerate(pages, 2) for title in titles}
        contents = table(*((title, str(page)) for title, page in where.items()))
        texts = dict(zip(where, TERMS, strict=True))
        body = ("".join(f"<h3>{t}</h3><p>{texts[t]}</p>" for t in titles) for titles in pages)
        return document(name, contents, *body)

    before = with_contents("a", ["Delivery", "Payment", "Ending"], ["Risk"])
    after = with_contents("b", ["Delivery"], ["Payment"], ["Ending", "Risk"])
    assert summaries(before, after) == []


HEAD = ("Item", "2025", "2026")
ROWS = [("Cleaning", "$1,200", "$1,250"), ("Security", "$900", "$950"), ("Lifts", "$400", "$410")]


def test_a_table_changes_by_row_and_cell():
    rows = [("Cleaning", "$1,200", "$1,400"), ROWS[2], ("Gardening", "$75", "$80")]
    assert summaries(document("a", table(HEAD, *ROWS)), document("b", table(HEAD, *rows))) == [
        "Cleaning, 2026: $1,250 → $1,400",
        "removed: “Security $900 $950”",
        "added: “Gardening $75 $80”",
    ]


DUTIES = [["Duty", "Owner", "Tenant"], ["Roof", "X", ""], ["Glass", "", "X"], ["Drains", "X", ""]]


def printed_table(name, rows):
    cells = ((n, at, text) for n, row in enumerate(rows) for at, text in enumerate(row) if text)
    return placed(name, [(72 + 150 * at, 100 + 15 * n, text) for n, at, text in cells])


@pytest.mark.parametrize("first", [word_file, printed_table])
@pytest.mark.parametrize("second", [word_file, printed_table])
def test_a_tick_in_another_column_is_a_material_change_that_names_both(first, second):
    assert summaries(first("a", DUTIES), second("b", DUTIES)) == []
    edited = second("b", [*DUTIES[:3], ["Drains", "", "X"]])
    (change,) = find_changes(first("a", DUTIES), edited).changes
    assert (change.material, change.summary) == (True, "Drains: “X” moved from Owner to Tenant")
    struck, put = (citation.boxes[0][0] for citation in change.edits)
    assert first is not second or struck < put


@pytest.mark.parametrize(
    ("row", "summary"),
    [
        (["Glass", "X", "X"], "Glass, Owner: empty → “X”"),
        (["Glass", "", "Only where a guest broke it"], "Glass, Tenant: “X” → “Only where a guest"),
    ],
)
def test_a_cell_is_named_by_its_row_and_column(row, summary):
    (found,) = summaries(word_file("a", DUTIES), word_file("b", [*DUTIES[:2], row, DUTIES[3]]))
    assert found.startswith(summary)


def test_columns_are_known_by_their_names():
    def changed(rows):
        return summaries(word_file("a", DUTIES), word_file("b", rows))

    assert changed([["Duty", "Lessor", "Tenant"], *DUTIES[1:]]) == ["“Owner” → “Lessor”"]
    wider = [["Duty", "Agent", *DUTIES[0][1:]], *([row[0], "", *row[1:]] for row in DUTIES[1:])]
    assert changed(wider) == ["added column “Agent”"]
    assert len(changed([[label, b, a] for label, a, b in DUTIES])) == 1


def test_a_borderless_cell_may_wrap_anywhere_and_be_edited_too():
    head = ["Party", "Address", "Contact"]
    whole = [
        head,
        ["Buyer", "4 Mill Lane, Austin TX 73301-0001", "Ann Lee"],
        ["Agent", "Hull", "Bo"],
    ]
    wrapped = [
        head,
        ["Buyer", "4 Mill Lane,", "Ann"],
        ["", "Austin TX 73301-", "Lee"],
        ["", "0001", ""],
        whole[2],
    ]
    assert summaries(printed_table("a", wrapped), word_file("b", whole)) == []
    whole[1][1] = whole[1][1].replace("4", "9")
    assert summaries(printed_table("a", wrapped), word_file("b", whole)) == [
        "Buyer, Address: “4” → “9”"
    ]


def test_a_row_is_known_when_all_of_its_figures_change():
    rows = [ROWS[0], ("Security", "$800", "$820"), ROWS[2]]
    assert summaries(document("a", table(HEAD, *ROWS)), document("b", table(HEAD, *rows))) == [
        "Security, 2025: $900 → $800; Security, 2026: $950 → $820"
    ]


def test_a_cell_that_wraps_is_not_a_change_but_figures_that_swap_columns_are():
    def costs(*row):
        return document("a", table(HEAD, ROWS[0], *row, *ROWS[1:]))

    whole = costs(("Repairs and Upkeep", "$60", "$70"))
    assert summaries(whole, costs(("Repairs and", "$60", "$70"), ("Upkeep", "", ""))) == []
    assert summaries(whole, costs(("Repairs and", "$70", "$60"), ("Upkeep", "", ""))) != []


def test_column_headers_that_repeat_on_a_new_page_are_not_a_change():
    more = [("Water", "$310", "$320"), ("Power", "$640", "$700"), ("Waste", "$90", "$95")]
    whole = document("a", table(HEAD, *ROWS, *more))
    split = document("b", table(HEAD, *ROWS), table(HEAD, *more))
    assert summaries(whole, split) == summaries(split, whole) == []


def test_figures_that_trade_places_have_changed_and_not_moved():
    def fees(name, first, second):
        fee = "The fee for this service is ${} a month."
        return draft(name, [TERMS[0], fee.format(first), *TERMS[1:], fee.format(second)])

    changes = find_changes(fees("a", 100, 200), fees("b", 200, 100)).changes
    assert [(change.kind, change.material) for change in changes] == [("changed", True)] * 2


def test_a_clause_that_moved_and_was_edited_says_both():
    edited = [TERMS[2].replace("thirty (30)", "sixty (60)"), *TERMS[:2], TERMS[3]]
    assert summaries(draft("a", TERMS), draft("b", edited)) == [
        "written notice: 30 → 60 days; also moved"
    ]


def test_a_sentence_that_was_split_is_one_minor_change():
    before = draft("a", ["The goods travel by road; the crates go back by rail.", *TERMS])
    after = draft("b", ["The goods travel by road. The crates go back by rail.", *TERMS])
    assert [(c.kind, c.material) for c in find_changes(before, after).changes] == [
        ("changed", False)
    ]


@pytest.mark.parametrize(
    ("start", "old", "new", "end", "material"),
    [
        ("", "Tenant", "Landlord", " pays the tax.", True),
        ("The ", "buyer", "seller", " pays the tax.", True),
        ("Tenant ", "shall", "may", " pay.", True),
        ("Pay within thirty ", "(30)", "(45)", " days.", True),
        ("Pay within ", "ten", "fifteen", " days.", True),
        ("Pay within ten ", "", "business ", "days.", True),
        ("It ends on ", "May", "June", " 1, 2027.", True),
        ("The licence is ", "transferable", "non-transferable", ".", True),
        ("The delay was ", "avoidable", "unavoidable", ".", True),
        ("Net loss ", "1,200", "(1,200)", "", True),
        ("Pets allowed ", "☐", "☒", "", True),
        ("Ohio ", "and", "or", " Iowa.", True),
        ("The deposit is ", "refundable", "final", ".", True),
        ("The lease ", "renews", "lapses", " each spring.", True),
        ("Repair the ", "roof", "ceiling", ".", True),
        ("For any ", "", "material ", "breach.", True),
        ("Paid ", "to", "by", " the agent.", True),
        ("The ", "mortgagor", "mortgagee", " insures.", True),
        ("Acts that the rules ", "prescribe", "proscribe", ".", True),
        ("Tax of the ", "county", "country", ".", True),
        ("See Section ", "5.1", "5.10", ".", True),
        ("See Schedule ", "A", "B", ".", True),
        ("Keep a ", "seperate", "separate", " account.", False),
        ("Keep ", "the", "such", " records.", False),
        ("The cap is ", "$1,000,000", "$1 million", ".", False),
        ("Tenant ", "shall", "must", " pay.", False),
        ("The term ", "commences", "begins", " on delivery.", False),
        ("Rent is ", "payabel", "payable", " by cheque.", False),
        ("If late", "", ",", " interest accrues.", False),
    ],
)
def test_what_is_material(start, old, new, end, material):
    runs = [Run("same", start), Run("removed", old), Run("added", new), Run("same", end)]
    assert is_material(runs) == material
