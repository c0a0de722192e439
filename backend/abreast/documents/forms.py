"""Filled-in forms. MuPDF reads the text of their fields, but not what a tick or a comb means."""

import pymupdf

from abreast.documents.page import Word, cleaned

_TICKED = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


def with_fields(words: list[Word], page: pymupdf.Page, turn: pymupdf.Matrix) -> list[Word]:
    """`turn` maps the page's coordinates to the words'."""
    for field in page.widgets():
        if field.field_type in _TICKED:
            state = page.parent.xref_get_key(field.xref, "AS")[1]
            state = str(field.field_value) if state == "null" else state
            text = "☐" if state.lstrip("/") in ("Off", "", "False", "None") else "☒"
        elif field.field_flags & pymupdf.mupdf.PDF_TX_FIELD_IS_COMB and field.field_value:
            text = str(field.field_value)  # It is printed one letter to a box.
        else:
            continue
        box = field.rect * turn
        size = min(box.height, 11)
        top = (box.y0 + box.y1 - size) / 2
        words = [word for word in words if not _is_inside(word, box)]
        parts = [part for part in map(cleaned, text.split()) if part]
        for position, part in enumerate(parts):
            x0, x1 = (box.x0 + box.width * n / len(parts) for n in (position, position + 1))
            words.append(Word(part, x0, top, x1, top + size, size))
    return words


def _is_inside(word: Word, box: pymupdf.Rect) -> bool:
    return bool(box.contains(((word.x0 + word.x1) / 2, (word.y0 + word.y1) / 2)))
