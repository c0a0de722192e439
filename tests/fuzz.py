"""Feeds changed and repetitive inputs to the project's own parsers. See docs/development.md.

A parser may give a result or raise an AbreastError, within the time limit. All else is a fault.
"""

import argparse
import io
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import atheris
import docx
import openpyxl

with atheris.instrument_imports(include=["abreast"] if "--repetitive" not in sys.argv else ["-"]):
    from abreast.documents.formats import (  # noqa: F401
        conversion,
        decoding,
        delimited,
        number_formats,
        plain,
        rtf,
        web,
        word,
        workbook,
    )
    from abreast.documents.pdf.page import Page, Word, cleaned
    from abreast.documents.pdf.structure import read_pages
    from abreast.engine.glossary.cue import parse_cue
    from abreast.engine.glossary.glossary import load_glossary
    from abreast.engine.overlap import claims, markup
    from abreast.engine.planning.scope.analyzer import Analyzer
    from abreast.engine.writing.markup import escape, inert
    from abreast.engine.writing.splitter import ParagraphSplitter
    from abreast.engine.writing.verifier.verify import verify
    from abreast.errors import AbreastError
    from abreast.features.memory import limits, statements
    from abreast.platform.llm.streaming import LateReasoningError, ReasoningFilter
    from abreast.platform.settings import Settings
    from abreast.text import words as wording
    from abreast.text.sentences import sentences as sentences_of
    from abreast.text.values.display import show
    from abreast.text.values.figures import find_scale, read_figure
    from abreast.text.values.prose import find_values
    from tests.documents.reading import saved
    from tests.engine.planning.scope.chats import chat
    from tests.engine.writing.verifier.test_verify import TWO

INPUT_SECONDS = 2
"""Of CPU time, so that a busy machine makes no difference."""
LONGEST_INPUT = 2_000
REPETITIVE_LENGTH = 20_000
"""The longest message by default."""
REPEATED = [
    *" \n\t.,-_*$(|<[#`0aA",
    *("1,", "1.", "1 ", "a ", "A ", ". ", "a.", "- ", "\n\n", " \n", "a|\n", "a:\n", "one "),
    *("[DocA:p1]", "DocA p1, ", "(a) ", "$1 - ", "I am ", "<b>", "%1", "```\n\n"),
]

GLOSSARY = load_glossary()
SETTINGS = Settings()
DOCUMENTS = chat("Property_A.pdf; Property_B.pdf; Lease v2 2021.pdf")
FOLDER = Path(tempfile.mkdtemp(prefix="abreast-fuzz-"))


def values(text):
    for mention in find_values(text):
        assert 0 <= mention.start < mention.end <= len(text)
        show(mention.value)
    read_figure(text), find_scale(text)


def sentences(text):
    sentences_of(text), wording.terms(text), wording.located_stems(text)


def glossary(text):
    cue, _, sentence = text.partition("\n")
    parse_cue(cue[:200]).find([*map(wording.stem, wording.words(sentence))])
    GLOSSARY.aspect(cue[:500]), GLOSSARY.aspects_in(text), GLOSSARY.topics_in(text)


def model_text(text):
    reasoning, splitter = ReasoningFilter(), ParagraphSplitter()
    with suppress(LateReasoningError):  # Its caller starts the answer again.
        for start in range(0, len(text), 7):
            splitter.feed(reasoning.feed(text[start : start + 7]))
    splitter.feed(reasoning.flush()), splitter.flush()


def marks(text):
    # It holds each figure against the others, in a text that the model's token limit keeps short.
    verify(inert(text[:1_000] + text[1_000:][-1_000:]), TWO)
    escape(text), markup.content_type_of(text), claims.claims_of(markup.plain(text))


def question(text):
    name, _, rest = text.partition("\n")
    documents = DOCUMENTS + chat(name[:255].replace("@", "").replace(";", "")) * bool(rest)
    Analyzer(GLOSSARY, SETTINGS).analyze(rest or text, documents)


def memory(text):
    statements.read(text), limits.limit_of(text)


def number_format(text):
    for value in (0, 7, -1234.5, 1e-300, 1e300, datetime(2031, 3, 31, 12)):
        number_formats.displayed(value, text[:255])  # Excel keeps no longer format.


def page_words(text):
    """Each character moves the pen, so spaces and line breaks make columns and tables."""
    pages = []
    for number, sheet in enumerate(text.split("\f"), 1):
        words = []
        for row, line in enumerate(sheet.split("\n")):
            size, x, y = 16 if line.startswith("#") else 10, 0, 13 * row
            for piece in line.split(" "):
                if word := cleaned(piece):
                    words.append(Word(word, x, y, x + 5 * len(word), y + size, size, "*" in line))
                x += 5 * len(piece) + 3
        pages.append(Page(number, 600, 800, words, (1 / 600, 0, 0, 1 / 800, 0, 0)))
    read_pages(pages)


def read_file(kind, content):
    (FOLDER / "file").write_bytes(content)
    # Drawing the pages is PyMuPDF's work, and would take nine tenths of the run.
    with patch.object(conversion, "write_typeset"):
        conversion.convert(FOLDER / "file", kind)


def text_file(kind, seed):
    return lambda text: read_file(kind, text.encode()), seed


def office_file(document, name, start, end):
    """Changes the XML between `start` and `end` in one part, since a changed ZIP only fails."""
    with ZipFile(io.BytesIO(saved(document))) as archive:
        parts = {part: archive.read(part) for part in archive.namelist() if "styles" not in part}
    before, _, rest = parts[name].decode().partition(start)
    seed, _, after = rest.partition(end)

    def read(text):
        with ZipFile(buffer := io.BytesIO(), "w") as archive:
            for part, content in (parts | {name: before + start + text + end + after}).items():
                archive.writestr(part, content)
        read_file("office", buffer.getvalue())

    return read, seed


def word_document():
    document = docx.Document()
    paragraph = document.add_paragraph("The rent is $2,400.")._p.get_or_add_pPr()
    paragraph.get_or_add_numPr().get_or_add_ilvl().val = 0
    paragraph.numPr.get_or_add_numId().val = 5
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "2024"
    table.cell(1, 0).text, table.cell(1, 1).text = "Rent", "2,400"
    return document


def spreadsheet():
    book = openpyxl.Workbook()
    for row in (["", 2023, 2024], ["Rent", 2400.5, "=B2"], ["Paid", True, -3]):
        book.active.append(row)
    book.active.merge_cells("A4:B4")
    return book


PROSE = (
    "Mr. Lee of Acme Inc. pays $1.2M–$3 million (USD), or (4,500.25) per sq ft, on May 3rd, 2011. "
    "Up to twenty-five (25) business days, 1/2 of 6.2%, 2011-05-03, 31/12/99, (in thousands) 3e5."
)
TABLE = (
    "# Rents\n\n(in thousands)\nItem      2023     2024\nRent    $ 1,200    (1,350)\n\n1. A b-\nc."
)
PARSERS = {
    "values": (values, PROSE),
    "sentences": (sentences, PROSE),
    "glossary": (glossary, "governed|run ... laws of * _ $\nmonthly rent 2021 governed by laws"),
    "model text": (model_text, "<think>a</think># Rent\n\nTwo:\n\n```\na\n\nb\n```\n\n$$\nx\n$$"),
    "marks": (marks, "**5%** Rent Property A (DocA, pp. 2-6). [DocA:p5]\n|a|b|\n|-|-|\n|1|[c](d)|"),
    "question": (
        question,
        "Acme 10-K FY21 (2).pdf\nIs A's NOI above the 2nd one in Q3 2021, vs B?",
    ),
    "memory": (memory, "I'm a buyer and my budget is under $5M. Remember that I don't like pools."),
    "number format": (number_format, '[$€-407]#,##0.00,_);[Red]\\(0.0%\\);"-"??;mmm yy h'),
    "page words": (page_words, f"{TABLE}\f{TABLE}"),
    "encoding": (lambda text: decoding.decode(text.encode("latin-1", "replace")), "ÿþR\0é\0"),
    "csv": text_file("csv", 'sep=;\nItem;2023;2024\n"Rent";1.200,5;="007"\nTax;1.5E+03;12-\n'),
    "text": text_file("text", TABLE),
    "markdown": text_file("markdown", "---\na: b\n---\n# A\n\n1. ~~b~~\n\n|a|1|\n|-|-|\n|c|2|"),
    "html": text_file(
        "html",
        '<h1>A</h1><ol type="i" start="3"><li>m<sup>2</sup></ol><pre>a  1</pre><table><caption>C'
        '</caption><tr><th colspan="2">2024<tr><td rowspan="2">Rent<td>$<td>5</table>',
    ),
    "docx": office_file(word_document(), "word/document.xml", "<w:body>", "<w:sectPr"),
    "xlsx": office_file(spreadsheet(), "xl/worksheets/sheet1.xml", "<sheetData>", "<pageMargins"),
}
faults = set()


class TooSlow(BaseException):
    """Not an Exception, which a parser might catch."""


def _interrupt(*_):
    raise TooSlow


def attempt(name, text):
    """Prints each fault once, with the input that showed it."""
    signal.setitimer(signal.ITIMER_VIRTUAL, INPUT_SECONDS)
    try:
        PARSERS[name][0](text)
    except AbreastError:
        pass
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if f"{os.sep}abreast{os.sep}" in frame.filename] or frames
        fault = f"{name}: {type(error).__name__} at {own[-1].filename}:{own[-1].lineno}"
        if fault not in faults:
            faults.add(fault)
            print(f"FAULT {fault}\n  {error}\n  {text[:LONGEST_INPUT]!r}", flush=True)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def finish(inputs):
    print(f"{inputs} inputs, {len(faults)} faults.", flush=True)
    shutil.rmtree(FOLDER)
    os._exit(bool(faults))  # libFuzzer gives no other way out.


def repeat(names):
    """A pattern that backtracks shows it on a long run that then fails to match.

    Each run is tried alone, and in the parser's seed in place of the word "Rent".
    """
    for name in names:
        for piece in REPEATED:
            run = f"x {piece * (REPETITIVE_LENGTH // len(piece))}x!"
            attempt(name, run)
            attempt(name, PARSERS[name][1].replace("Rent", run, 1))
    finish(2 * len(names) * len(REPEATED))


def mutate(names, seconds):
    """The first byte of an input chooses the parser."""
    corpus, inputs = FOLDER / "corpus", 0
    corpus.mkdir()
    for number, name in enumerate(names):
        (corpus / name).write_bytes(bytes([number]) + PARSERS[name][1].encode())
    end = time.process_time() + seconds

    def one(data):
        nonlocal inputs
        if data:
            attempt(names[data[0] % len(names)], data[1:].decode(errors="replace"))
        inputs += 1
        if time.process_time() > end:
            finish(inputs)

    atheris.Setup([sys.argv[0], str(corpus), f"-max_len={LONGEST_INPUT}", "-verbosity=0"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=int, default=180, help="of CPU time")
    options.add_argument("--repetitive", action="store_true", help="try long runs instead")
    options.add_argument("--only", nargs="+", choices=PARSERS, default=[*PARSERS])
    chosen = options.parse_args()
    signal.signal(signal.SIGVTALRM, _interrupt)
    repeat(chosen.only) if chosen.repetitive else mutate(chosen.only, chosen.seconds)
