"""A PDF is read as a person sees it, and what is left out is named."""

import codecs

import pymupdf
import pytest

from abreast.documents.pdf.reader import read_pdf
from abreast.errors import UnreadableError
from tests.documents.reading import cite, entries, text_of
from tests.pdfs import pdf, words_under

WHITE, BLACK, NAVY = (1, 1, 1), (0, 0, 0), (0, 0, 0.4)
MARKED = "The hire charge is $1,270 $1,315 for each week."
CLEAN = "The hire charge is $1,315 for each week."
PROSE = (
    "The hirer keeps the crane in good order and returns it clean.",
    "The owner insures the crane against fire, storm and theft.",
    "Either party may end the hire with thirty days of notice.",
)


@pytest.fixture
def page():
    return pymupdf.open().new_page()


def write(page, *lines, top=200, **style):
    for n, line in enumerate(lines):
        page.insert_text((60, top + 16 * n), line, **style)


def saved(page):
    return page.parent.tobytes(deflate=True)


def picture_of(*lines):
    source = pymupdf.open().new_page(width=420, height=30 + 16 * len(lines))
    write(source, *lines, top=24)
    return source.get_pixmap(dpi=170)


def plain(shade):
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 8, 8))
    picture.clear_with(shade)
    return picture


STRIKES = {
    "line": lambda page, box: page.draw_line((box.x0, 196.5), (box.x1, 196.5)),
    "bar": lambda page, box: page.draw_rect((box.x0, 196, box.x1, 196.7), None, BLACK),
    "double": lambda page, box: [page.draw_line((box.x0, y), (box.x1, y)) for y in (195.5, 197.5)],
    "slash": lambda page, box: page.draw_line((box.x0, 200), (box.x1, 193)),
    "annotation": lambda page, box: page.add_strikeout_annot(box),
    "pen": lambda page, box: page.add_ink_annot(
        [[(box.x0, 197), (box.x0 + 15, 195), (box.x1, 196)]]
    ),
}


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("strike", STRIKES)
def test_struck_words_are_left_out_and_named(read, page, strike, turn):
    write(page, MARKED)
    STRIKES[strike](page, page.search_for("$1,270")[0])
    page.set_rotation(turn)
    contents = read(saved(page))
    assert text_of(contents) == CLEAN and not entries(contents)
    assert contents.warnings == ("Struck out, and left out, on page 1: “$1,270”.",)
    assert words_under(cite(contents, "$1,315").boxes, saved(page), 1) == "$1,315"


def test_a_strike_takes_only_its_own_letters_of_a_word(read, page):
    write(page, "Payment is due in 3045 days, at OsloBergen.")
    for old in ("30", "Oslo"):
        STRIKES["bar"](page, page.search_for(old)[0])
    assert text_of(read(saved(page))) == "Payment is due in 45 days, at Bergen."


def test_underlines_rules_highlights_and_shading_take_nothing(read, page):
    page.draw_rect((50, 185, 400, 240), None, (0.9, 0.9, 0.9))
    write(page, *PROSE)
    page.add_underline_annot(page.search_for("hirer"))
    page.add_highlight_annot(page.search_for("insures"))
    page.draw_rect(page.search_for("thirty")[0], None, (1, 1, 0), fill_opacity=0.4)
    for x in range(10, 560, 50):  # A rule that misses its place, drawn a cell at a time.
        page.draw_line((x, 212.5), (x + 50, 212.5))
    contents = read(saved(page))
    assert text_of(contents).split() == " ".join(PROSE).split() and not contents.warnings


def test_thin_shading_and_a_line_behind_a_label_strike_nothing(read, page):
    page.draw_rect((60, 197.3, 125, 200.7), None, (0.8, 0.93, 1))
    write(page, CLEAN, fontsize=3)
    page.draw_line((58, 296.5), (92, 296.5))
    page.draw_rect((55, 285, 95, 305), None, (0.8, 0.8, 1))
    write(page, "Pump", top=300)
    contents = read(saved(page))
    assert text_of(contents).splitlines() == [CLEAN, "Pump"] and not contents.warnings


COVERS = {
    "white": lambda page, box: page.draw_rect(box, None, WHITE),
    "rounded": lambda page, box: page.draw_rect(box, None, (1, 1, 0.8), radius=0.1),
    "picture": lambda page, box: page.insert_image(box, pixmap=plain(255), keep_proportion=False),
    "note": lambda page, box: page.add_freetext_annot(box, " ", fill_color=WHITE),
}


@pytest.mark.parametrize("cover", COVERS)
def test_a_value_typed_over_a_covered_one_replaces_it(read, page, cover):
    write(page, "The hire charge is $1,270 for each week.")
    box = page.search_for("$1,270")[0]
    COVERS[cover](page, box)
    page.parent.bake()
    page = page.parent.reload_page(page)
    page.insert_text((box.x0, 200), "$1,315")
    contents = read(saved(page))
    assert text_of(contents) == CLEAN
    assert contents.warnings == ("Covered over, and left out, on page 1: “$1,270”.",)


@pytest.mark.parametrize("turn", [0, 270])
def test_words_under_a_black_bar_are_left_out(read, page, turn):
    write(page, MARKED)
    page.draw_rect(page.search_for("$1,270")[0], None, BLACK)
    page.set_rotation(turn)
    assert text_of(read(saved(page))) == CLEAN


@pytest.mark.parametrize("top", [200, 300])
@pytest.mark.parametrize("style", [{"color": WHITE}, {"render_mode": 3}, {"fill_opacity": 0}])
def test_invisible_words_are_left_out(read, page, style, top):
    write(page, "It is free of charge.", top=top, **style)
    write(page, CLEAN)
    contents = read(saved(page))
    assert text_of(contents) == CLEAN
    assert contents.warnings == ("Invisible, and left out, on page 1: “It is free of charge.”.",)


def test_a_colour_is_seen_or_not_by_what_is_behind_it(read, page):
    page.draw_rect((50, 185, 400, 240), None, NAVY)
    page.insert_image((50, 285, 400, 310), pixmap=plain(40), keep_proportion=False)
    write(page, PROSE[0], color=WHITE)
    write(page, PROSE[1], top=230, color=NAVY)
    write(page, PROSE[2], top=300, color=WHITE)
    assert text_of(read(saved(page))).splitlines() == [PROSE[0], PROSE[2]]


@pytest.mark.parametrize("style", [{"render_mode": 3}, {}])
@pytest.mark.parametrize("height", [78, 842])
def test_the_text_layer_of_a_scan_counts(read, page, style, height):
    source = pymupdf.open().new_page(height=height)
    for own in (source, page):
        write(own, *PROSE, top=24, **({} if own is source else style))
    page.insert_image(source.rect, pixmap=source.get_pixmap())
    write(page, "Received.", top=400)
    contents = read(saved(page))
    assert all(line in text_of(contents) for line in PROSE) and not contents.warnings


def test_a_file_with_only_hidden_text_says_so(read, page):
    write(page, CLEAN, color=WHITE)
    with pytest.raises(UnreadableError, match="shows no text that counts"):
        read(saved(page))


def square(page, box):
    page.draw_rect(box)


def ring(page, box):
    page.draw_oval(box)


def dingbat(page, box, code="o"):
    page.insert_text((box.x0, 200), code, fontname="zadb")


TICKS = {
    "cross": (square, lambda p, b: [p.draw_line(b.tl, b.br), p.draw_line(b.bl, b.tr)]),
    "check": (square, lambda p, b: p.draw_polyline([(b.x0, 196), (b.x0 + 4, 200), (b.x1, 189)])),
    "filled": (square, lambda p, b: p.draw_rect(b, fill=BLACK)),
    "typed": (square, lambda p, b: p.insert_text((b.x0 + 1, 200), "X")),
    "dot": (ring, lambda p, b: p.draw_circle((b.x0 + 5, 196), 3, fill=BLACK)),
    "dingbat": (dingbat, lambda p, b: dingbat(p, b, "4")),
    "dingbat in a square": (square, lambda p, b: dingbat(p, b, "8")),
    "cross on a dingbat": (dingbat, lambda p, b: p.draw_line(b.tl, b.br)),
}


@pytest.mark.parametrize("kind", TICKS)
def test_ticks_become_characters(read, page, kind):
    draw_box, tick = TICKS[kind]
    write(page, "Billing:")
    for x, option in ((120, "Weekly"), (200, "Monthly"), (280, "Yearly")):
        draw_box(page, pymupdf.Rect(x, 191, x + 10, 201))
        page.insert_text((x + 15, 200), option)
    tick(page, pymupdf.Rect(200, 191, 210, 201))
    assert text_of(read(saved(page))) == "Billing: ☐ Weekly ☒ Monthly ☐ Yearly"


def test_wingdings_boxes_are_read_by_their_font(read, page):
    for x, code, option in ((60, "¨", "Weekly"), (140, "þ", "Monthly")):
        page.insert_text((x, 200), code, fontname="cour")
        page.insert_text((x + 7, 200), option)
    courier = next(font[0] for font in page.get_fonts() if font[3] == "Courier")
    page.parent.xref_set_key(courier, "BaseFont", "/ABCDEF+Wingdings-Regular")
    assert text_of(read(saved(page))) == "☐ Weekly ☒ Monthly"


def test_square_bullets_are_no_empty_boxes(read, page):
    for n, line in enumerate(PROSE):
        page.insert_text((45, 200 + 16 * n), "q", fontname="zadb")
        write(page, line, top=200 + 16 * n)
    text = text_of(read(saved(page)))
    assert PROSE[1] in text and "☐" not in text


@pytest.mark.parametrize("rise", [0, 3, 7])
@pytest.mark.parametrize("blank", ["_" * 14, "." * 28, " " * 28])
def test_a_value_typed_on_a_blank_joins_its_sentence(read, page, blank, rise):
    write(page, f"The hirer pays a charge of {blank}, and a bond of {blank} on delivery.")
    for words, value in (("charge of", "$1,315"), ("bond of", "$400")):
        x = page.search_for(words)[0].x1 + 3
        if blank.isspace():
            page.draw_line((x, 201), (x + 85, 201))
        page.insert_text((x + 20, 200 - rise), value, fontname="cour", fontsize=10)
    contents = read(saved(page))
    assert text_of(contents) == "The hirer pays a charge of $1,315, and a bond of $400 on delivery."
    assert not entries(contents)


@pytest.mark.parametrize("turn", [90, 270])
def test_a_sideways_table_is_read_under_upright_prose(read, page, turn):
    write(page, *PROSE, top=120)
    source = pymupdf.open().new_page(width=400, height=100)
    for n, row in enumerate([("", "2025", "2024"), ("Hire", "812", "790"), ("Fuel", "95", "88")]):
        for x, text in zip((20, 200, 300), row, strict=True):
            source.insert_text((x, 30 + 16 * n), text)
    page.show_pdf_page(pymupdf.Rect(200, 300, 300, 700), source.parent, rotate=turn)
    contents = read(saved(page))
    assert PROSE[0] in contents.passages[0].text
    assert entries(contents)["Fuel", "2024"] == "88"
    assert words_under(cite(contents, "812").boxes, saved(page), 1) == "812"


@pytest.mark.parametrize("step", [52, 80])
def test_a_wide_table_has_both_lines_of_its_header(read, page, step):
    rows = [
        ("", "Daily", "Weekly", "Damage", "Delivery", "Minimum"),
        ("Crane", "rate", "rate", "waiver", "charge", "term"),
        ("K40", "$310", "$1,315", "$45", "$220", "3 days"),
    ]
    for n, row in enumerate(rows):
        for column, text in enumerate(row):
            font = "helv" if n == 2 else "hebo"
            page.insert_text((40 + step * column, 200 + 12 * n), text, fontsize=9, fontname=font)
    found = entries(read(saved(page)))
    assert found["K40", "Weekly rate"] == "$1,315" and found["K40", "Minimum term"] == "3 days"


@pytest.mark.parametrize("first", ["Acme", "$90"])
def test_a_wrapped_header_names_a_record_of_words(read, page, first):
    rows = [("Hired", "Home", "Hire"), ("for", "port", "term"), (first, "Oslo", "6 weeks")]
    for n, row in enumerate(rows):
        for column, text in enumerate(row):
            page.insert_text((60 + 120 * column, 200 + 13 * n), text)
    found = {header: text for (_, header), text in entries(read(saved(page))).items()}
    assert found["Home port"] == "Oslo" and found["Hire term"] == "6 weeks"
    assert found.get("Hired for") == (first if first == "$90" else None)


def test_a_row_ruled_out_in_red_is_left_out(read, page):
    for n, row in enumerate([("Hire", "$310"), ("Fuel", "$45"), ("Crew", "$600")]):
        for x, text in zip((60, 250), row, strict=True):
            page.insert_text((x, 200 + 16 * n), text)
    page.draw_line((20, 212.5), (560, 212.5), (1, 0, 0))
    assert entries(read(saved(page))) == {("Hire", ""): "$310", ("Crew", ""): "$600"}


@pytest.mark.parametrize("rise", [3, 6])
def test_a_footnote_mark_printed_afterwards_is_left_out(read, page, rise):
    write(page, "The yard holds 640", PROSE[0])
    page.insert_text((page.search_for("640")[0].x1 + 1, 200 - rise), "2", fontsize=6.5)
    assert text_of(read(saved(page))).split() == f"The yard holds 640 {PROSE[0]}".split()


def test_a_box_whose_outline_is_drawn_over_it_is_still_empty(read, page):
    dingbat(page, box := pymupdf.Rect(60, 192, 68, 200))
    dingbat(page, pymupdf.Rect(150, 192, 158, 200), "4")
    inner = pymupdf.Rect(61, 193, 67, 199)
    around = [box.tl, box.tr, box.br, box.bl, (60, 193)]
    back = [inner.tl, inner.bl, inner.br, inner.tr, (60, 193)]
    page.draw_polyline(around + back, fill=BLACK, color=None)
    for x, option in ((75, "Weekly"), (165, "Monthly")):
        page.insert_text((x, 200), option)
    assert text_of(read(saved(page))) == "☐ Weekly ☒ Monthly"


def test_raised_marks_are_no_part_of_a_figure(read):
    content = pdf("<p>We hold 640<sup>2,3</sup>, let 75<sup>a</sup> and dug 9 m<sup>3</sup>.</p>")
    assert text_of(read(content)) == "We hold 640, let 75 and dug 9 m³."


@pytest.mark.parametrize("degrees", [0, 20, 45])
def test_a_watermark_stays_out_of_the_lines_it_crosses(read, page, degrees):
    write(page, *PROSE)
    for at in [pymupdf.Point(90, 235 + 70 * n) for n in range(8 if degrees else 1)]:
        morph = at, pymupdf.Matrix(degrees)
        page.insert_text(at, "NOT FOR USE", fontsize=50, fill_opacity=0.2, morph=morph)
    assert text_of(read(saved(page))).split() == " ".join(PROSE).split()


@pytest.mark.parametrize("shift", [0.3, 1.3])
def test_overprinted_bold_is_read_once(read, page, shift):
    for x in (60, 60 + shift):
        page.insert_text((x, 200), CLEAN)
    assert text_of(read(saved(page))) == CLEAN


def test_short_lines_of_labels_and_values_stay_apart(read, page):
    write(page, *(lines := ["Hire: $310", "Damage waiver: $45", "Paid in cash."]))
    assert text_of(read(saved(page))).splitlines() == lines


@pytest.mark.parametrize("before", ["", f"<p>{PROSE[0]}</p>"])
@pytest.mark.parametrize(
    "line", ["החוזה עם Acme Crane Hire נחתם על 1,315 שקלים בחודש.", "قيمة عقد 1,315 درهم كل شهر"]
)
def test_right_to_left_text_keeps_its_order(read, line, before):
    contents = read(content := pdf(f"{before}<p dir='rtl'>{line}</p>"))
    assert line in text_of(contents)
    assert words_under(cite(contents, "1,315").boxes, content, 1) == "1,315"


def test_a_dynamic_form_says_that_it_was_not_read(read, page):
    write(page, "Open this form in another viewer.")
    page.parent.xref_set_key(page.parent.pdf_catalog(), "AcroForm", "<</Fields[]/XFA[]>>")
    assert "dynamic (XFA) form" in read(saved(page)).warnings[0]


def mapped(page, change):
    """Gives the page's font a table from its letters to other characters."""
    document = page.parent
    pairs = "".join(f"<{n:02x}><{ord(change(chr(n))):04x}>" for n in range(33, 127))
    table = document.get_new_xref()
    document.update_object(table, "<<>>")
    space = "1 begincodespacerange <00><ff> endcodespacerange"
    document.update_stream(table, f"{space} 94 beginbfchar {pairs} endbfchar".encode())
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{table} 0 R")


@pytest.mark.parametrize(
    "change",
    [
        lambda letter: chr(ord(letter) + 1),
        lambda letter: chr(max(ord(letter) - 29, 33)),
        lambda letter: chr(ord(letter) + 0xE000),
        lambda letter: chr(ord(letter) + 128),
        lambda letter: codecs.encode(letter, "rot13"),
    ],
)
def test_a_page_of_gibberish_goes_to_ocr(tmp_path, page, change):
    write(page, *PROSE)
    mapped(page, change)
    page.parent.save(tmp_path / "a.pdf")
    assert read_pdf(tmp_path / "a.pdf").scans == (1,)


def test_other_languages_are_no_gibberish(tmp_path):
    lines = [
        "Wynajmujący może wypowiedzieć umowę, jeżeli najemca zwleka z zapłatą czynszu.",
        "Pronajímatel může vypovědět smlouvu, pokud nájemce nezaplatí nájemné včas a v plné výši.",
        "A bérbeadó felmondhatja a szerződést, ha a bérlő nem fizeti meg időben a bérleti díjat.",
        "Арендодатель может расторгнуть договор, если арендатор не вносит плату вовремя.",
    ]
    (tmp_path / "a.pdf").write_bytes(pdf(*lines))
    assert read_pdf(tmp_path / "a.pdf").scans == ()


def test_gibberish_is_replaced_by_what_the_page_shows(read):
    page = pymupdf.open().new_page(height=100)
    write(page, *PROSE, top=30)
    mapped(page, lambda letter: chr(ord(letter) + 2))
    assert text_of(read(saved(page))).split() == " ".join(PROSE).split()


def test_a_scanned_part_is_read_between_the_real_text(read):
    page = pymupdf.open().new_page(height=200)
    write(page, PROSE[0], top=40)
    page.insert_image((0, 60, 420, 122), pixmap=picture_of(CLEAN, "Deposit:"))
    page.insert_text((110, 100), "$400")
    write(page, PROSE[1], top=160)
    contents = read(saved(page))
    assert text_of(contents).splitlines() == [PROSE[0], CLEAN, "Deposit: $400", PROSE[1]]
    assert cite(contents, "$1,315").ocr and not cite(contents, "insures").ocr
