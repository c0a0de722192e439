import io
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import docx
import pymupdf
import pytest

from abreast.documents.sandbox import Sandbox
from abreast.engine.compare.comparison import Column
from abreast.errors import AbreastError, Notice
from abreast.features.export.report import export_report
from abreast.features.reports.report import Chapter, Metadata, Report, Section

TITLE = "Rents in Москва & 東京 <b>now</b>"
SENTENCE = "The tenant pays a monthly rent of $2,400, which rises by 3% each year [DocA:p2]. "
LINK = "See <img src=x> and [this](https://example.com)."
WIDE = "\n".join(
    [
        "| Item | " + " | ".join(f"Lease{n}" for n in range(8)) + " |",
        "|---" * 9 + "|",
        *(f"| Row{row} | " + "$1,250,000 [DocB:p7] | " * 8 for row in range(25)),
        f"| {'W' * 90} |",
    ]
)
HEADINGS = ["Executive summary", "Money", "Rent", "Every lease", "Conclusion", "Sources"]


SOURCES = "## Sources\n\n**Money**\n\n- DocA: Elm\\_Street, page 2"
RENT = Section("Rent", "\n\n".join([*[SENTENCE * 6] * 8, LINK]))
REPORT = Report(
    id="r",
    question="Which lease is better?",
    title=TITLE,
    document_ids=("a", "b"),
    status="done",
    progress=1,
    activity="",
    created_at=datetime(2031, 3, 4, tzinfo=UTC),
    warnings=(Notice("thin_evidence", "Little was found on parking."),),
    columns=(Column("a", "Elm_Street", "DocA"), Column("b", "Oak", "DocB")),
    markdown=f"# Rents\n\n{RENT.markdown}\n\n{SOURCES}",
    summary=Section("Executive summary", f"{SENTENCE}\n\n- Ελλάδα\n- עברית"),
    chapters=(Chapter("Money", "financial", (RENT, Section("Every lease", WIDE))),),
    conclusion=Section("Conclusion", "Oak is the more efficient first floor."),
    metadata=Metadata(words=1200, citations=4),
)


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox(1, 60)) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def pdf(sandbox):
    return pymupdf.open("pdf", export_report(REPORT, "pdf", sandbox).content)


def word_of(report):
    return docx.Document(io.BytesIO(export_report(report, "docx", None).content))


def markdown_of(report):
    return export_report(report, "md", None).content.decode()


def test_the_bookmarks_and_the_contents_of_a_pdf_lead_to_its_headings(pdf):
    bookmarks = pdf.get_toc()
    assert [title for _, title, _ in bookmarks] == HEADINGS
    assert [level for level, _, _ in bookmarks] == [1, 1, 2, 2, 1, 1]
    for (_, title, number), link in zip(bookmarks, pdf[0].get_links(), strict=True):
        assert title in pdf[number - 1].get_text().splitlines()
        assert link["page"] == number - 1
        assert pdf[0].get_text(clip=link["from"]).split() == [*title.split(), str(number)]
    assert all(f"{n} of {len(pdf)}" in page.get_text() for n, page in enumerate(pdf, 1))


def test_a_pdf_loses_no_text_in_any_script_and_makes_no_link_of_it(pdf):
    text = " ".join(" ".join(page.get_text().split()) for page in pdf)
    assert TITLE in text and LINK in text and "Ελλάδα" in text
    assert "Little was found" in text and "Elm_Street, page 2" in text
    assert REPORT.conclusion.markdown in text  # Without ligatures.
    assert text.count("$2,400") == 6 * 8 + 1
    assert text.count("$1,250,000") == 25 * 8
    assert {link["kind"] for page in pdf for link in page.get_links()} == {pymupdf.LINK_GOTO}


def test_a_wide_table_stays_in_the_margins_and_has_its_header_on_every_page(pdf):
    for page in pdf:
        assert max(word[2] for word in page.get_text("words")) <= page.rect.width - 71
        assert ("Row" in page.get_text()) <= ("Item" in page.get_text())


def test_word_gets_heading_styles_and_contents_that_link_to_them():
    word = word_of(REPORT)
    styled = [(p.style.name, p.text) for p in word.paragraphs]
    assert styled[0] == ("Title", TITLE)
    assert {("Heading 1", "Money"), ("Heading 2", "Rent"), ("Normal", LINK)} <= set(styled)
    entries = [p.hyperlinks[0] for p in word.paragraphs if p.style.name.startswith("toc")]
    assert [entry.text for entry in entries] == HEADINGS
    for entry in entries:
        (heading,) = word.element.xpath(f"//w:p[w:bookmarkStart/@w:name='{entry.fragment}']")
        assert heading.text == entry.text
    assert word.tables[0].cell(1, 1).text == "$1,250,000 [DocB:p7]"


def test_an_unfinished_report_says_so_and_leaves_out_what_is_not_written():
    chapter = Chapter("Money", "financial", (RENT, Section("Parking")))
    failed = replace(REPORT, status="failed", chapters=(chapter,), conclusion=None)
    text = "\n".join(paragraph.text for paragraph in word_of(failed).paragraphs)
    assert "incomplete" in text and "Parking" not in text
    assert "incomplete" in markdown_of(failed) and markdown_of(REPORT) == f"{REPORT.markdown}\n"


def test_a_report_in_one_pass_has_no_contents(sandbox):
    short = replace(REPORT, chapters=(), conclusion=None, metadata=Metadata(structured=False))
    (page,) = pymupdf.open("pdf", export_report(short, "pdf", sandbox).content)
    for text in (page.get_text(), "\n".join(p.text for p in word_of(short).paragraphs)):
        assert "$2,400" in text and "Sources" in text and "Contents" not in text


def test_a_report_with_no_text_is_refused():
    with pytest.raises(AbreastError, match="no finished section"):
        markdown_of(replace(REPORT, status="queued", summary=None, chapters=(), conclusion=None))
