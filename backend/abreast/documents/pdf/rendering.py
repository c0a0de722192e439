"""Pictures and sizes of pages. Call this through a `Sandbox`."""

from pathlib import Path

import pymupdf

from abreast.documents.limits import UNLIMITED, FileLimits
from abreast.errors import TooLargeError

WIDTH = 1400
"""Pixels: sharp in a 700-point panel on a high-density screen."""
MAX_HEIGHT = 4200
"""A page more than three times as tall as wide is drawn narrower, which bounds the memory."""


_LETTER = 612.0, 792.0


def render_page(path: Path, number: int, limits: FileLimits = UNLIMITED) -> bytes:
    """A PNG of the page as displayed. Pages start at 1."""
    with pymupdf.open(path, filetype="pdf") as document:
        page = document[number - 1]
        if not can_draw(page, limits):
            raise TooLargeError(limits.picture_refusal(f"on page {number}"), "too_large")
        zoom = min(WIDTH / page.rect.width, MAX_HEIGHT / page.rect.height)
        return bytes(page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png"))


def can_draw(page: pymupdf.Page, limits: FileLimits) -> bool:
    """However small a page is drawn, its pictures may be decoded at their full size."""
    return all(limits.allows_picture(p["width"], p["height"]) for p in page.get_image_info())


def page_sizes(path: Path) -> list[tuple[float, float]]:
    """Width and height as displayed, in points. A damaged page counts as a letter page."""
    with pymupdf.open(path, filetype="pdf") as document:
        return [_size(document, index) for index in range(len(document))]


def _size(document: pymupdf.Document, index: int) -> tuple[float, float]:
    try:
        rect = document[index].rect
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase):
        return _LETTER
    return _LETTER if rect.is_empty else (round(rect.width, 2), round(rect.height, 2))
