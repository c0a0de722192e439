"""From a file that is not a PDF to one that is. Call this through a `Sandbox`.

The library of a format is imported only once a file needs it, since some take a second.
"""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

import pymupdf

from abreast.documents.formats.blocks import ParsedFile
from abreast.documents.formats.package import parts_of
from abreast.documents.formats.registry import Kind, format_of
from abreast.documents.formats.typeset_pdf import layout_of, set_layout, write_typeset
from abreast.documents.formats.typesetting import SetPage, SetText, TypesetLayout, typeset
from abreast.documents.limits import UNLIMITED, FileLimits
from abreast.errors import UnreadableError


def convert(path: Path, kind: Kind, limits: FileLimits = UNLIMITED) -> bytes:
    reader = format_of(path, kind, parts_of(path, kind, limits)).reader
    parsed: ParsedFile | bytes = resolve_name(f"{__package__}.{reader}")(path, limits)
    if isinstance(parsed, bytes):
        return parsed
    layout = typeset(parsed, limits.typeset_pages)
    if not layout.pages:
        causes = " ".join(layout.warnings) or "If it holds pictures of pages, save it as a PDF."
        raise UnreadableError(f"The file has no text. {causes}", "no_text")
    return write_typeset(layout)


def copy_pdf(path: Path, limits: FileLimits) -> bytes:
    return path.read_bytes()


def renew(original: Path, kind: Kind, working: Path, limits: FileLimits) -> bytes | None:
    """The working copy as a newer reader makes it, or None if the old one will do.

    Citations point into its pages, so no word ever moves. Where some would, the old pages stay to
    be shown but are no longer read, and the new ones follow them.
    """
    with (
        pymupdf.open(working, filetype="pdf") as copy,
        pymupdf.open(stream=convert(original, kind, limits), filetype="pdf") as fresh,
    ):
        old, new = layout_of(copy), layout_of(fresh)
        retired = next(number for number, page in enumerate(old.pages) if page.blocks)
        current, pages = old.pages[retired:], new.pages
        if _reading(current) == _reading(pages):
            pages = current
        elif [page.words for page in current] != [page.words for page in pages]:
            retired = len(old.pages)
            copy.insert_pdf(fresh)
        blank = [replace(page, blocks=[], rules=[]) for page in old.pages[:retired]]
        note = (
            f"The file was read again after an upgrade, and now starts on page {retired + 1}. "
            "What comes before is kept only for saved citations."
        )
        layout = TypesetLayout(blank + pages, (note,) * bool(retired) + new.warnings)
        if layout == old:
            return None
        set_layout(copy, layout)
        return bytes(copy.tobytes(deflate=True, garbage=1))


def _reading(pages: list[SetPage]) -> list[object]:
    """The text and what it is a part of, without its place."""
    parts: list[object] = []
    for page in pages:
        parts += [word.text for word in page.words]
        for block in page.blocks:
            if isinstance(block, SetText):
                parts.append((len(block.words), block.is_heading))
            else:
                parts += [(len(row.label), row.headers, row.section) for row in block.rows]
    return parts
