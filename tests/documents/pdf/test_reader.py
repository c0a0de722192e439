from pathlib import Path

import pymupdf
import pytest
from tokenizers import Tokenizer

from abreast.documents.pdf.chunking import tokens
from abreast.documents.pdf.reader import read_pdf
from tests.documents.reading import cite, passage_with, text_of
from tests.pdfs import pdf, words_under

FILLER = "The parties keep records of every delivery and every payment that is made."


def placed(*pages):
    """A PDF from the (x, y, text) of each page."""
    document = pymupdf.open()
    for lines in pages:
        page = document.new_page()
        for x, y, text in lines:
            page.insert_text((x, y), text)
    return document.tobytes()


def test_two_columns_are_read_down_and_not_across(read):
    left = ["The buyer inspects the goods within", "ten days and tells the seller of any", "fault."]
    right = [
        "The seller repairs each faulty part",
        "at its own cost and returns it to the",
        "buyer.",
    ]
    lines = [
        (x, 100 + 14 * n, text)
        for x, column in ((60, left), (320, right))
        for n, text in enumerate(column)
    ]
    assert text_of(read(placed(lines))).split() == " ".join(left + right).split()


def test_running_headers_appear_once_and_page_numbers_never(read):
    pages = [
        [
            (60, 40, "Harbor Supply Agreement"),
            (60, 120, f"The {part} is sound."),
            (290, 800, f"{n}"),
        ]
        for n, part in enumerate(["roof", "wall", "floor", "gate"], 1)
    ]
    for n, page in enumerate(pages):
        page[1] = (60, 120 + 40 * n, page[1][2])
    text = text_of(read(placed(*pages)))
    assert text.count("Harbor Supply Agreement") == 1 and text.count("is sound.") == 4
    assert not any(map(str.isdigit, text))


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [("termi-", "nation", "termination"), ("non-", "renewal", "non-renewal")],
)
def test_a_word_broken_over_two_lines_is_whole_and_boxed_on_both(read, first, second, whole):
    content = placed([(60, 100, f"Either party gives notice of {first}"), (60, 114, f"{second}.")])
    citation = cite(read(content), whole)
    assert words_under(citation.boxes, content, 1) == f"{first} {second}."


def test_a_line_with_no_width_does_not_stop_the_page(read):
    document = pymupdf.open(stream=placed([(60, 100, "The set is open.")]))
    page = document[0]
    (font,) = page.get_fonts()
    widths = " ".join("0" if code == ord("/") else "500" for code in range(32, 127))
    for key, value in (("FirstChar", "32"), ("LastChar", "126"), ("Widths", f"[{widths}]")):
        document.xref_set_key(font[0], key, value)
    stream = f"BT /{font[4]} 11 Tf 13 TL 60 700 Td (The set) Tj (/) ' (is open.) ' ET"
    document.update_stream(page.get_contents()[0], stream.encode())
    text = text_of(read(document.tobytes()))
    assert "The set" in text and "is open." in text


def test_ligatures_become_letters(read):
    assert text_of(read(pdf("<p>The o\ufb03ce has a \ufb01xed fee.</p>"))) == (
        "The office has a fixed fee."
    )


def test_a_split_word_is_joined_if_the_document_knows_it_whole(read):
    text = text_of(
        read(pdf("<p>Net incom e rose in a year.</p>" + "<p>The income is taxed.</p>" * 4))
    )
    assert "Net income rose in a year." in text


@pytest.mark.parametrize("page_turn", [0, 90, 180, 270])
@pytest.mark.parametrize("text_turn", [0, 90, 180, 270])
def test_boxes_lie_over_the_words_however_page_and_text_are_turned(read, page_turn, text_turn):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((300, 400), "The deposit is $750 in all.", rotate=text_turn)
    page.set_rotation(page_turn)
    contents = read(content := document.tobytes())
    assert text_of(contents) == "The deposit is $750 in all."
    assert words_under(cite(contents, "$750").boxes, content, 1) == "$750"


def test_a_passage_stands_under_each_larger_heading(read):
    contents = read(
        pdf(
            f"<h1>Mill Lease</h1><p>{FILLER}</p>",
            f"<h2>Payments</h2><p>{FILLER}</p><h3>Rent</h3><p>It is due monthly.</p>"
            "<h3>Deposit</h3><p>It is held apart.</p><h2>Repairs</h2><p>They are prompt.</p>",
        )
    )
    assert contents.title == "Mill Lease"
    headings = [passage_with(contents, word).heading for word in ("monthly", "apart", "prompt")]
    assert headings == ["Payments › Rent", "Payments › Deposit", "Repairs"]


def test_a_raised_footnote_mark_is_no_digit_of_the_figure(read):
    text = text_of(
        read(pdf("<p>The site has 1,020<sup>1</sup> stalls on 90 m<sup>2</sup> each.</p>"))
    )
    assert text == "The site has 1,020 stalls on 90 m² each."


def test_passages_fit_the_embedder_and_their_size_is_estimated_well(settings):
    tokenizer = Tokenizer.from_pretrained(settings.embedder_model)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    samples = sorted((Path(__file__).parents[3] / "sample_docs").glob("*.pdf"))
    texts = [passage.with_context for path in samples for passage in read_pdf(path).passages]
    real = [len(tokenizer.encode(text, add_special_tokens=False).ids) for text in texts]
    assert max(real) <= 254
    assert sum(map(tokens, texts)) == pytest.approx(sum(real), rel=0.15)


def test_form_fields_are_read_beside_their_labels(read):
    document = pymupdf.open()
    page = document.new_page()
    fields = [
        ("Monthly rent:", pymupdf.PDF_WIDGET_TYPE_TEXT, "$1,450"),
        ("Pets allowed:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, True),
        ("Smoking allowed:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, False),
        ("Postal code:", pymupdf.PDF_WIDGET_TYPE_TEXT, "90210"),
    ]
    for n, (label, kind, value) in enumerate(fields):
        page.insert_text((60, 112 + 30 * n), label)
        field = pymupdf.Widget()
        field.field_name, field.field_type, field.field_value = label, kind, value
        field.rect = pymupdf.Rect(
            170, 100 + 30 * n, 186 + 100 * isinstance(value, str), 116 + 30 * n
        )
        if value == "90210":
            field.field_flags, field.text_maxlen = pymupdf.PDF_TX_FIELD_IS_COMB, 5
        page.add_widget(field)
    assert text_of(read(document.tobytes())).splitlines() == [
        "Monthly rent: $1,450",
        "Pets allowed: ☒",
        "Smoking allowed: ☐",
        "Postal code: 90210",
    ]
