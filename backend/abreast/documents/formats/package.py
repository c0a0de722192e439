"""The container that an office file is: a ZIP archive or, in older formats, a compound file."""

import re
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from abreast.documents.formats.registry import Kind
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

XML_SHARE = 0.2
"""Of the limit. Parsed, XML takes ten times its size in memory, or more."""
_WHOLE = re.compile(r"\s*(\d{1,9})(?:\.0*)?\s*")


def parts_of(path: Path, kind: Kind, limits: FileLimits) -> Collection[str]:
    """The names in a container. Any other file has none."""
    if kind == "office":
        with open_package(path, limits) as archive:
            return archive.namelist()
    streams = streams_of(path) if kind == "compound" else ()
    if "encryptedpackage" in streams:
        raise protected()
    return streams


@contextmanager
def open_package(path: Path, limits: FileLimits) -> Iterator[ZipFile]:
    """Refuses an archive that is too large, or that turns out damaged while it is read."""
    try:
        with ZipFile(path) as archive:
            _check_size(archive, limits.unpacked_mb)
            yield archive
    except (BadZipFile, etree.XMLSyntaxError, zlib.error) as error:
        raise damaged() from error


def damaged() -> UnreadableError:
    return UnreadableError("The file is damaged or cut short. Get a new copy of it.", "damaged")


def protected() -> UnreadableError:
    return UnreadableError(
        "The file has a password. Save a copy without one and upload that.", "unsupported"
    )


def streams_of(file: Path | BinaryIO) -> set[str]:
    """The names at the top of a compound file, in lower case."""
    from olefile import OleFileIO

    try:
        with OleFileIO(file) as compound:
            return {entry.name.lower() for entry in compound.root.kids}
    except (OSError, ValueError, LookupError) as error:
        raise damaged() from error


def read_part(archive: ZipFile, name: str) -> Element:
    """Without namespaces, which differ between Office's two dialects. A missing part is empty."""
    if name not in archive.namelist():
        return etree.Element("missing")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    root = etree.fromstring(archive.read(name), parser)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
        for key, value in element.items():
            element.set(key.rpartition("}")[2], value)
    return root


def setting(element: Element | None, path: str) -> str | None:
    """The value of a property. One that is present without a value is on."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "1")


def whole(value: str | None, default: int) -> int:
    """Programs other than Word also write "2.0", or nothing that is a number."""
    found = _WHOLE.fullmatch(value or "")
    return int(found[1]) if found else default


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def _check_size(archive: ZipFile, most_mb: int) -> None:
    """The sizes that an archive declares can be trusted: `zipfile` reads no further."""
    parts = archive.infolist()
    xml = [part for part in parts if part.filename.lower().endswith((".xml", ".rels"))]
    for counted, limit, what in ((parts, most_mb, ""), (xml, most_mb * XML_SHARE, " of XML")):
        if sum(part.file_size for part in counted) > limit * 2**20:
            raise UnreadableError(
                f"The file unpacks to more than {limit:g} MB{what}. "
                "Split it, save it as a PDF, or raise ABREAST_MAX_UNPACKED_MB.",
                "too_large",
            )
