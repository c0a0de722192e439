"""Reading a PDF. PyMuPDF is not thread-safe and can hang, so call this in a child process."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pymupdf

from abreast.documents.drawings import rules_of
from abreast.documents.forms import with_fields
from abreast.documents.limits import UNLIMITED, FileLimits, is_out_of_memory
from abreast.documents.page import Page, Word, cleaned
from abreast.documents.passage import Contents
from abreast.documents.rendering import can_draw
from abreast.documents.structure import read_pages
from abreast.errors import UnreadableError

STAMP_MARGIN = 0.1
"""The share of a scan's height, at the top and the bottom, where a program may stamp a line."""
LEAST_PICTURE = 0.5
"""The share of a stamped page that pictures must cover for it to be a scan."""
LEAST_PIXELS = 10_000
"""A smaller picture is an icon or a rule."""
LEAST_OUTLINE_BYTES = 20_000
"""Some printer drivers draw letters as curves, which makes far more drawing than a border does."""

# The boxes of drawings come almost free with the text. "Lazy" ones never split a line.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_LAZY_VECTORS
_UPRIGHT = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}

pymupdf.TOOLS.mupdf_display_errors(False)


def read_pdf(
    path: Path, recognised: Sequence[Page] = (), limits: FileLimits = UNLIMITED
) -> Contents:
    """If the result names `scans`, call this again with what OCR makes of those pages."""
    with _open(path) as document:
        if document.needs_pass:
            raise UnreadableError(
                "The PDF is locked with a password. "
                "Enter the password, or upload an unlocked copy.",
                "locked",
            )
        limits.check_pages(len(document))
        pages, broken, scans = _read_all(document, {page.number: page for page in recognised})
        oversized = [number for number in scans if not can_draw(document[number - 1], limits)]
        scans = [number for number in scans if number not in oversized]
        warnings = [limits.picture_refusal(f"on {_page_list(oversized)}")] if oversized else []
        title, passages = read_pages(pages)
        if oversized and not passages and not scans:
            raise UnreadableError(warnings[0], "too_large")
        if not passages and not scans:
            raise _nothing_to_read(bool(document.is_repaired or broken or not pages))
        if document.is_repaired:
            warnings.append("The PDF is damaged or cut short, so parts of it may be missing.")
        if broken:
            warnings.append(f"Damaged, and left out: {_page_list(broken)}.")
        if by_ocr := [page.number for page in pages if page.ocr and page.words]:
            warnings.append(f"Read by OCR, which can misread: {_page_list(by_ocr)}.")
        blank = [page for page in pages if not page.words]
        if unread := [
            p.number for p in blank if document.is_repaired or p.ocr or p.number in scans
        ]:
            warnings.append(f"No text could be read on {_page_list(unread)}.")
        return Contents(title, len(document), passages, tuple(warnings), tuple(scans))


def unlock_pdf(path: Path, password: str, target: Path) -> None:
    """Write a copy that needs no password."""
    with _open(path) as document:
        if document.needs_pass and not document.authenticate(password):
            raise UnreadableError("That password does not open the PDF. Try another.", "locked")
        document.save(target, encryption=pymupdf.mupdf.PDF_ENCRYPT_NONE)


def _open(path: Path) -> pymupdf.Document:
    with path.open("rb") as file:
        head = file.read(1024)
    if not head:
        raise UnreadableError("The file is empty. Save it again and upload it.", "empty")
    if b"%PDF-" not in head:
        raise UnreadableError("The file is not a PDF. Save it as one and upload that.", "not_pdf")
    try:
        return pymupdf.open(path, filetype="pdf")
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise _nothing_to_read(damaged=True) from error


def _read_all(
    document: pymupdf.Document, recognised: dict[int, Page]
) -> tuple[list[Page], list[int], list[int]]:
    """The pages, then the numbers of those that are damaged and of those that need OCR."""
    pages, broken, scans = [], [], []
    for number in range(1, len(document) + 1):
        try:
            source = document[number - 1]
            page = _read_page(source)
            if number not in recognised:
                scans += [number] * _is_scan(source, page)
            elif len(recognised[number].words) > len(page.words) or not page.words:
                page = recognised[number]
            pages.append(page)
        except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
            if is_out_of_memory(error):
                raise
            broken.append(number)
    return pages, broken, scans


def _is_scan(source: pymupdf.Page, page: Page) -> bool:
    """It shows something, and has no text but a stamp such as an envelope id or a page number."""
    top, bottom = STAMP_MARGIN * page.height, (1 - STAMP_MARGIN) * page.height
    if any(top < word.y1 and word.y0 < bottom for word in page.words):
        return False
    images = source.get_image_info()
    pixels = sum(image["width"] * image["height"] for image in images)
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in images)
    if page.words:
        return bool(covered > LEAST_PICTURE * abs(source.rect))
    return pixels >= LEAST_PIXELS or len(source.read_contents()) > LEAST_OUTLINE_BYTES


def _nothing_to_read(damaged: bool) -> UnreadableError:
    if damaged:
        return UnreadableError("The PDF is damaged or cut short. Get a new copy of it.", "damaged")
    return UnreadableError(
        "The file has no text, even by OCR. If it is a scan, make a sharper one.",
        "no_text",
    )


def _page_list(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    listing = ", ".join("–".join(map(str, run)) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {listing}"


def _read_page(page: pymupdf.Page) -> Page:
    text = page.get_textpage(flags=_FLAGS)
    blocks = text.extractDICT()["blocks"]
    runs = _runs(text.extractWORDS(), blocks)
    directions: Counter[tuple[int, int]] = Counter()
    for line, found in runs:
        directions[_direction(line)] += len(found)
    main = directions.most_common(1)[0][0] if runs else (1, 0)
    turn = pymupdf.Matrix(_UPRIGHT.get(main, 0))
    frame = page.rect * page.derotation_matrix * turn
    turn *= pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)

    words: list[Word] = []
    aside: list[Word] = []
    for line, found in runs:
        (words if _direction(line) == main else aside).extend(_words(found, line["spans"]))
    # A few words across the page are a watermark or a stamp, and would break the lines they cross.
    if len(aside) > max(20, len(words) / 10):
        words += aside
    if main != (1, 0):
        words = [_turned(word, turn) for word in words]
    if page.first_widget:
        words = with_fields(words, page, turn)

    display = (
        ~turn * page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
    )
    a, b, c, d, e, f = display
    number, rules = (page.number or 0) + 1, rules_of(page, blocks) if main == (1, 0) else ()
    return Page(number, frame.width, frame.height, words, (a, b, c, d, e, f), rules=rules)


def _words(found: list[Any], spans: list[dict[str, Any]]) -> list[Word]:
    """The words of one line, each in the style of its span."""
    if len(spans) == 1:
        size, bold = _style(spans[0])
        return [
            Word(text, x0, y0, x1, y1, size, bold)
            for x0, y0, x1, y1, letters, _, _, _ in found
            if (text := cleaned(letters))
        ]
    return [
        Word(text, x0, y0, x1, y1, *_style(_span_at(spans, (x0 + x1) / 2)))
        for x0, y0, x1, y1, letters, _, _, _ in found
        if (text := cleaned(_without_note_mark(letters, x1, spans)))
    ]


def _style(span: dict[str, Any]) -> tuple[float, bool]:
    return span["size"], bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)


def _turned(word: Word, turn: pymupdf.Matrix) -> Word:
    x0, y0, x1, y1 = pymupdf.Rect(word.x0, word.y0, word.x1, word.y1) * turn
    return word._replace(x0=x0, y0=y0, x1=x1, y1=y1)


def _runs(words: list[Any], blocks: list[Any]) -> list[tuple[dict[str, Any], list[Any]]]:
    """Each line with its words, which give the numbers of their block of text and their line."""
    lines = {
        (number, position): line
        for number, block in enumerate(block for block in blocks if "lines" in block)
        for position, line in enumerate(block["lines"])
    }
    runs = []
    for key, group in groupby(words if lines else (), itemgetter(5, 6)):
        run = list(group)
        line = lines.get(key)
        # A line with no area counts among the words but not here, which shifts those after it.
        if not line or not _holds(line, run[-1]):
            line = min(lines.values(), key=partial(_distance, run[-1]))
        runs.append((line, run))
    return runs


def _holds(line: dict[str, Any], word: Any) -> bool:
    x0, y0, x1, y1 = line["bbox"]
    return bool(x0 <= (word[0] + word[2]) / 2 <= x1 and y0 <= (word[1] + word[3]) / 2 <= y1)


def _distance(word: Any, line: dict[str, Any]) -> float:
    x0, y0, x1, y1 = line["bbox"]
    x, y = (word[0] + word[2]) / 2, (word[1] + word[3]) / 2
    return float(max(x0 - x, x - x1, 0) + max(y0 - y, y - y1, 0))


def _direction(line: dict[str, Any]) -> tuple[int, int]:
    return round(line["dir"][0]), round(line["dir"][1])


def _span_at(spans: list[dict[str, Any]], x: float) -> dict[str, Any]:
    for span in spans:
        if span["bbox"][2] >= x:
            return span
    return spans[-1]


def _without_note_mark(letters: str, x1: float, spans: list[dict[str, Any]]) -> str:
    """A raised footnote digit would otherwise turn 1,020¹ into 10,201."""
    if letters[-1].isdigit():
        span = _span_at(spans, x1 - 1)
        mark = span["text"].strip()
        raised = span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT
        if raised and mark.isdigit() and letters != mark and letters.endswith(mark):
            stem = letters.removesuffix(mark)
            return stem + "²" if (stem[-1], mark) == ("m", "2") and len(stem) < 3 else stem
    return letters
