"""Reading a PDF. PyMuPDF is not thread-safe and can hang, so call this in a child process."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten

import pymupdf

from abreast.documents.limits import UNLIMITED, FileLimits, is_out_of_memory
from abreast.documents.passage import Contents
from abreast.documents.pdf.canvas import Canvas
from abreast.documents.pdf.forms import needs_a_viewer
from abreast.documents.pdf.hidden_text import Omission, OmissionReason, mark_omitted
from abreast.documents.pdf.page import Page
from abreast.documents.pdf.rendering import can_draw
from abreast.documents.pdf.scans import (
    confirms,
    gibberish,
    has_scanned_part,
    is_scan,
    with_scanned_part,
)
from abreast.documents.pdf.structure import read_pages
from abreast.documents.pdf.text_layer import read_text
from abreast.errors import UnreadableError

MOST_QUOTES = 3
LONGEST_QUOTE = 60
_XFA = (
    "This is a dynamic (XFA) form, which only a viewer such as Adobe Reader can draw, so its "
    "fields were not read. Open it there, print it to a PDF and upload that."
)

pymupdf.TOOLS.mupdf_display_errors(False)


@dataclass
class _ExtractedPages:
    """A page may be in `pages` several times: once for each part that is read on its own."""

    pages: list[Page] = field(default_factory=list)
    broken: list[int] = field(default_factory=list)
    scans: list[int] = field(default_factory=list)
    omissions: list[tuple[int, Omission]] = field(default_factory=list)
    is_repaired: bool = False
    """MuPDF may find the damage only when it comes to a page."""

    def add(self, later: "_ExtractedPages") -> None:
        self.pages += later.pages
        self.broken += later.broken
        self.scans += later.scans
        self.omissions += later.omissions
        self.is_repaired |= later.is_repaired


def count_pages(path: Path, limits: FileLimits) -> int:
    with _open(path) as document:
        return len(_numbers(document, limits))


def read_part(path: Path, numbers: range, recognised: Sequence[Page], limits: FileLimits) -> bytes:
    """For `read_pdf`. It is pickled here, so that the server need not rebuild its words."""
    with _open(path) as document:
        return pickle.dumps(_read(document, numbers, recognised, limits))


def read_pdf(
    path: Path,
    recognised: Sequence[Page] = (),
    limits: FileLimits = UNLIMITED,
    parts: Sequence[bytes] = (),
) -> Contents:
    """If the result names `scans`, call this again with what OCR makes of those pages. `parts`,
    if any, hold all the pages in order."""
    with _open(path) as document:
        numbers = _numbers(document, limits)
        reading = _read(document, range(0) if parts else numbers, recognised, limits)
        for part in parts:
            reading.add(pickle.loads(part))
        pages, broken, scans = reading.pages, reading.broken, reading.scans
        oversized = [number for number in scans if not can_draw(document[number - 1], limits)]
        scans = [number for number in scans if number not in oversized]
        warnings = [limits.picture_refusal(f"on {_page_list(oversized)}")] if oversized else []
        title, passages = read_pages(pages)
        if oversized and not passages and not scans:
            raise UnreadableError(warnings[0], "too_large")
        if needs_a_viewer(document):
            if not passages:
                raise UnreadableError(_XFA, "no_text")
            warnings.append(_XFA)
        warnings += _left_out(reading.omissions)
        if not passages and not scans:
            if reading.omissions:
                raise UnreadableError(
                    f"The file shows no text that counts. {warnings[-1]}", "no_text"
                )
            raise _nothing_to_read(bool(reading.is_repaired or broken or not pages))
        if reading.is_repaired:
            warnings.append("The PDF is damaged or cut short, so parts of it may be missing.")
        if broken:
            warnings.append(f"Damaged, and left out: {_page_list(broken)}.")
        if by_ocr := [page.number for page in pages if page.ocr and page.words]:
            warnings.append(f"Read by OCR, which can misread: {_page_list(by_ocr)}.")
        worded = {page.number for page in pages if page.words}
        if pictured := [p.number for p in pages if p.ocr and not p.words and p.number in worded]:
            warnings.append(f"A picture could not be read on {_page_list(pictured)}.")
        blank = [page for page in pages if page.number not in worded]
        if unread := [p.number for p in blank if reading.is_repaired or p.ocr or p.number in scans]:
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


def _numbers(document: pymupdf.Document, limits: FileLimits) -> range:
    if document.needs_pass:
        raise UnreadableError(
            "The PDF is locked with a password. Enter the password, or upload an unlocked copy.",
            "locked",
        )
    limits.check_pages(len(document))
    return range(1, len(document) + 1)


def _read(
    document: pymupdf.Document, numbers: range, recognised: Sequence[Page], limits: FileLimits
) -> _ExtractedPages:
    reading, by_number = _ExtractedPages(), {page.number: page for page in recognised}
    for number in numbers:
        try:
            canvas = Canvas(document[number - 1], limits)
            omissions = mark_omitted(canvas)
            parts, garbled = read_text(canvas), gibberish(canvas)
            if seen := by_number.get(number):
                parts = _with_ocr(canvas, parts, garbled, seen)
            elif garbled or is_scan(canvas, parts) or has_scanned_part(canvas):
                reading.scans.append(number)
            reading.pages += parts
            reading.omissions += [(number, omission) for omission in omissions]
        except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
            if is_out_of_memory(error):
                raise
            reading.broken.append(number)
    reading.is_repaired = bool(document.is_repaired)
    return reading


def _with_ocr(canvas: Canvas, parts: list[Page], garbled: str, seen: Page) -> list[Page]:
    if garbled:
        return parts if confirms(seen, garbled) else [seen]
    if is_scan(canvas, parts):
        count = sum(len(page.words) for page in parts)
        return [seen] if len(seen.words) > count or not count else parts
    return with_scanned_part(canvas, parts, seen) if seen.words else [*parts, seen]


def _left_out(omissions: list[tuple[int, Omission]]) -> Iterator[str]:
    for reason in OmissionReason:
        if own := [(number, found.text) for number, found in omissions if found.reason is reason]:
            texts = list(dict.fromkeys(text for _, text in own))
            quotes = [
                f"“{shorten(text, LONGEST_QUOTE, placeholder='…')}”" for text in texts[:MOST_QUOTES]
            ]
            more = f" and {len(texts) - MOST_QUOTES} more" * (len(texts) > MOST_QUOTES)
            pages = _page_list([number for number, _ in own])
            yield f"{reason}, and left out, on {pages}: {', '.join(quotes)}{more}."


def _nothing_to_read(damaged: bool) -> UnreadableError:
    if damaged:
        return UnreadableError("The PDF is damaged or cut short. Get a new copy of it.", "damaged")
    return UnreadableError(
        "The file has no text, even by OCR. If it is a scan, make a sharper one.",
        "no_text",
    )


def _page_list(numbers: list[int]) -> str:
    numbers = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    listing = ", ".join("–".join(map(str, run)) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {listing}"
