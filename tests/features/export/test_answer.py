import io
from datetime import UTC, datetime

import docx
from docx.enum.section import WD_ORIENT
from markdown_it import MarkdownIt

from abreast.documents.passage import Citation
from abreast.engine.answers.events import event
from abreast.engine.writing.markup import Paragraph
from abreast.engine.writing.table import markdown_table
from abreast.errors import Notice
from abreast.features.export.answer import SavedAnswer, export_answer
from abreast.features.export.word import markdown_docx
from abreast.platform.storage.chats import StoredEvent, StoredMessage
from tests.features.export.examples import COLUMNS, MEMOS


def answer(prose="**Alder** earns more [DocA:p9].", question="Which is *best*?", status="done"):
    events = [
        event("route", columns=COLUMNS),
        event("warning", Notice("unknown_name", "No document is called Cedar.")),
        event("comparison", MEMOS),
        event("paragraph", Paragraph(prose, (Citation("a", 9, "Income rose\x0cagain.", ()),))),
    ]
    stored = tuple(StoredEvent(happened.name, happened.data) for happened in events)
    text = f"{markdown_table(MEMOS)}\n\n{prose}"
    return SavedAnswer(
        question, StoredMessage("m", "assistant", text, status, stored, datetime.now(UTC))
    )


def opened(content):
    return docx.Document(io.BytesIO(content))


def test_a_saved_table_is_read_back_exactly():
    assert answer().comparison() == MEMOS


def test_a_word_memo_has_the_question_warnings_table_prose_and_sources():
    memo = opened(export_answer(answer(), "docx").content)
    title, key, warning, _, prose, heading, *sources = memo.paragraphs
    assert (title.text, title.style.name) == ("Which is *best*?", "Heading 1")
    assert key.text == "DocA Alder · DocB Birch"
    assert warning.text == "No document is called Cedar."
    assert prose.text == "Alder earns more [DocA:p9]."
    assert [run.text for run in prose.runs if run.bold] == ["Alder"]
    assert heading.text == "Sources"
    assert "[DocA:p9] Alder, page 9: “Income rose again.”" in [line.text for line in sources]
    _, noi, _, closing, units, _, rent = ([c.text for c in r.cells] for r in memo.tables[0].rows)
    assert noi[:4] == ["NOI", "$1.2M [DocA:p7]", "$1.1M [DocB:p6]", "+$100K"]
    assert "(edited)" in closing[2] and "Could not tell" in units[1] and units[2] == "Not stated"
    assert "no exchange rate" in rent[4]


def test_an_unfinished_answer_says_so():
    assert b"incomplete" in export_answer(answer(status="stopped"), "md").content
    assert b"incomplete" not in export_answer(answer(), "md").content


def test_links_images_and_html_stay_text_in_both_formats():
    prose = "See <u>x</u> [a](/b) ![c](/d.png) and 1 \\< 2."
    said = prose.replace("\\", "")
    page = MarkdownIt().render(export_answer(answer(prose), "md").content.decode())
    assert said.replace("<", "&lt;").replace(">", "&gt;") in page
    assert said in [p.text for p in opened(export_answer(answer(prose), "docx").content).paragraphs]


def test_a_very_long_question_is_kept_whole():
    question = "why " * 2000 + "not\x00?"
    memo = opened(export_answer(answer(question=question), "docx").content)
    assert memo.paragraphs[0].text == question.replace("\x00", "\ufffd")


def test_lists_keep_their_numbers_and_depth():
    paragraphs = opened(markdown_docx("3. c\n4. d\n   - e\n\nx\n\n1. a", "")).paragraphs
    assert [p.text for p in paragraphs] == ["3.\tc", "4.\td", "e", "x", "1.\ta"]
    assert paragraphs[2].style.name == "List Bullet 2"


def test_a_wide_table_turns_the_page():
    page = opened(markdown_docx("|a" * 7 + "|\n" + "|-" * 7 + "|", "")).sections[0]
    assert page.orientation == WD_ORIENT.LANDSCAPE and page.page_width > page.page_height
