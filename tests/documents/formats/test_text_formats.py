import random
import socket

import pytest

from abreast.documents.formats.decoding import decode
from abreast.errors import UnreadableError
from tests.documents.reading import cite, entries, passage_with, text_of
from tests.pdfs import words_under

FIGURES = {
    ("Revenue", "2025"): "1,250.5",
    ("Revenue", "2024"): "990",
    ("Net loss", "2025"): "(41.7)",
    ("Net loss", "2024"): "12.3",
}
ROWS = [("Item", "2025", "2024"), ("Revenue", "1,250.5", "990"), ("Net loss", "(41.7)", "12.3")]


def each_row(pattern):
    return "".join(pattern.format(*row) for row in ROWS)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
def test_text_is_read_in_any_usual_encoding(read, encoding):
    sentence = "The café pays “rent” of £900 or €1,050."
    assert text_of(read(sentence.encode(encoding), "lease.txt")) == sentence


@pytest.mark.parametrize(
    ("sentence", "encoding", "name"),
    [
        ("Арендатор платит за помещение каждый месяц, не позднее пятого числа.", "cp1251", "1251"),
        ("The monthly rent is 2,400 zł and the deposit is 4,800 zł.", "cp1250", "1250"),
        ("Nájemné činí 12 000 Kč měsíčně a je splatné předem.", "cp1250", "1250"),
        ("Kira bedeli aylık 5.000 TL olup peşin ödenir.", "cp1254", "1254"),
        ("The tenant’s rent is €900.", "cp1252", "1252"),
        ("賃料は月額十万円です。", "cp932", "932"),
    ],
)
def test_an_encoding_that_is_not_unicode_is_named(read, sentence, encoding, name):
    contents = read(sentence.encode(encoding), "lease.txt")
    assert text_of(contents) == sentence and name in contents.warnings[0]


@pytest.mark.parametrize("end", ["900", "900 zł"])
def test_unicode_has_no_warning_however_late_it_shows(end):
    text = "It is plain. " * 20_000 + end
    assert decode(text.encode()) == (text, ())


def test_hard_wrapped_lines_are_joined_and_fields_are_not(read):
    text = (
        "Tenant: Acme\r\nRent: $900\r\n\r\n"
        "This agreement is governed by the laws of the State of New\r\n"
        "York, and either party may end it after a written notifi-\r\ncation.\r\n"
    )
    assert text_of(read(text, "a.txt")).splitlines() == [
        "Tenant: Acme",
        "Rent: $900",
        "This agreement is governed by the laws of the State of New York, "
        "and either party may end it after a written notification.",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", each_row('{},"{}",{}\n')),
        ("a.csv", "Results, as audited;;\n\n" + each_row("{};{};{}\r\n;;\r\n")),
        ("a.csv", "Exported by;Finance\nRows;2\n" + each_row("{};{};{}\n")),
        ("a.csv", "sep=|\n" + each_row("|{}|{}|{}|\n")),
        ("a.csv", "Item;2025;2024\nRevenue;1.250,5;990\nNet loss;(41,7);12,3\n"),
        ("a.txt", each_row("{}\t{}\t{}\n")),
        ("a.txt", "Results\n\n" + each_row("{:<12}{:>10}{:>10}\n")),
        ("a.md", each_row("|{}|{}|{}|\n").replace("\n", "\n|-|-|-|\n", 1)),
        ("a.html", "<table>" + each_row("<tr><td>{}<td>{}<td>{}")),
        ("a.xls", "<table>" + each_row("<tr><td>{}<td>{}<td>{}")),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(read, name, content):
    assert {key: text for key, text in entries(read(content, name)).items() if key[1]} == FIGURES


def test_a_name_over_several_columns_joins_their_headers(read):
    contents = read("Unit,,Rent,\nName,Floor,2025,2024\nElm,2,1.25E+03,80-\nOak,3,7,6\n", "a.csv")
    assert entries(contents)["Elm", "Rent 2025"] == "1250"
    assert entries(contents)["Elm", "Rent 2024"] == "-80"


def test_a_figure_that_could_be_either_is_named(read):
    (warning,) = read("Item;Value\nRent;1.250\n", "a.csv").warnings
    assert "1.250 in B2" in warning


def test_fields_and_their_values_have_no_header(read):
    contents = read("Tenant,Acme\nRent,$900\nTerm,5 years\n", "a.csv")
    assert entries(contents) == {
        ("Tenant", ""): "Acme",
        ("Rent", ""): "$900",
        ("Term", ""): "5 years",
    }


def test_a_single_record_is_read_by_its_headers(read):
    contents = read("Tenant,Rent,Deposit\nAcme,900,500\n", "a.csv")
    assert entries(contents) == {
        ("", "Tenant"): "Acme",
        ("", "Rent"): "900",
        ("", "Deposit"): "500",
    }


def test_a_filing_s_table_joins_its_signs_and_spanning_headers(read):
    contents = read(
        "<table><tr><td><td colspan=6>Year ended<tr><td><td colspan=3>2025<td colspan=3>2024"
        "<tr><td>Costs:<tr><td>Interest<sup>1</sup><td>$<td>(41<td>)<td>$<td>12<td></table>",
        "a.htm",
    )
    assert entries(contents) == {
        ("Interest", "Year ended 2025"): "$(41)",
        ("Interest", "Year ended 2024"): "$12",
    }
    assert contents.passages[0].table.rows[0].section == "Costs:"


def test_a_long_wide_table_loses_no_cell_and_boxes_the_right_one(read, tmp_path):
    rows = [["Unit", *(f"Field {c}" for c in range(40))]]
    rows += [[f"Unit {r}", *(f"{r}.{c:02}" for c in range(40))] for r in range(60)]
    contents = read("\n".join(map(",".join, rows)), "a.csv")
    assert len(entries(contents)) == 60 * 40 and entries(contents)["Unit 59", "Field 39"] == "59.39"
    citation = cite(contents, "59.39")
    assert citation.locator == "AO61" and citation.page == contents.pages > 2
    assert (
        words_under(citation.boxes, (tmp_path / "working.pdf").read_bytes(), citation.page)
        == "59.39"
    )


def test_markdown_gives_headings_and_list_numbers(read):
    contents = read(
        "# Mill Lease\n\n## Rent\n\n3. It is ~~$800~~ **$900**.\n4. It is due.\n", "a.md"
    )
    assert contents.title == "Mill Lease"
    assert text_of(contents).splitlines()[2:] == ["3. It is $900.", "4. It is due."]
    assert passage_with(contents, "due").heading.endswith("Rent")


def test_html_fetches_nothing_and_shows_only_what_a_reader_would_see(read, tmp_path):
    (tmp_path / "other.txt").write_text("other")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        contents = read(
            f"<link rel=stylesheet href={url}><script src={url}>var a</script><img src={url}>"
            f"<iframe src={tmp_path}/other.txt></iframe><div hidden>Old rent</div>"
            "<p>The <b>rent</b> is &lt;$9<span>00</span>&gt;.</p>",
            "a.html",
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert text_of(contents) == "The rent is <$900>."


def test_other_scripts_and_endless_words_are_set_inside_the_page(read, tmp_path):
    text = "賃料は月額十万円です。" * 20
    contents = read(text, "a.txt")
    assert "".join(text_of(contents).split()) == text
    boxes = contents.passages[0].cite("id").boxes
    assert len(boxes) > 1 and max(box[2] for box in boxes) < 0.95


def test_pages_past_the_limit_are_left_out_with_a_warning(read):
    contents = read("It is a short paragraph.\n\n" * 200, "a.txt", max_typeset_pages=2)
    assert contents.pages == 2 and "first 2 pages" in contents.warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.txt", random.Random(1).randbytes(4000), "unsupported"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(500), "unsupported"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged"),
        ("a.html", b"<script>app()</script>", "no_text"),
        ("a.txt", b" \r\n", "no_text"),
        ("a.csv", b",,\n", "no_text"),
    ],
    ids=["noise", "old Word", "cut", "script", "blank", "no cells"],
)
def test_an_unusable_file_names_its_cause(read, name, content, code):
    with pytest.raises(UnreadableError) as caught:
        read(content, name)
    assert caught.value.code == code


def test_html_needs_no_body_tag(read):
    contents = read("<!doctype html><title>Tab</title><section><p>It is let.</section>", "a.html")
    assert text_of(contents) == "It is let."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name,Fee\nMüller,£30\nJosé,£40", "cp1252"),
        ("Café René charges £45 per visit.", "cp1252"),
        ("Lokal Ł12, czynsz 1200 zł miesięcznie.", "cp1250"),
    ],
)
def test_a_pound_sign_among_accents_is_no_letter(text, encoding):
    assert decode(text.encode(encoding))[0] == text


def test_one_bad_byte_does_not_garble_unicode():
    text = "The café pays “rent” of £900. " * 5
    read, warnings = decode(text.encode() + b"\xe9.")
    assert read == f"{text}\ufffd." and "not valid UTF-8" in warnings[0]
