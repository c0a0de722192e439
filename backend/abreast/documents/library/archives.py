"""The documents in a ZIP. No path in it is ever written to: a member only lends its name."""

import re
import shutil
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from abreast.documents.library.names import distinct_names, is_clutter, is_document_name, tidy_name
from abreast.errors import TooLargeError, UnreadableError, is_store_fault
from abreast.platform.settings import Settings

_MOST_LISTED_BYTES = 10 * 2**20
"""Of a ZIP's list of entries, which `zipfile` reads whole. It fits 50,000 of the usual length."""
_ENTRY = re.compile(rb"PK\x01\x02(?=.{24}(.{4}))", re.DOTALL)
"""One entry of that list, with the lengths of its name and of its extra fields."""
_ENTRY_BYTES = 46

_LOCKED, _UTF8 = 0x1, 0x800
_UNICODE_PATH = 0x7075
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_DAMAGE = BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, NotImplementedError
_OTHER_SCRIPTS = "cp866", "cp932", "gb18030", "cp949", "big5hkscs", "cp737", "cp862", "cp874"
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}|(?:[\x81-\xfe][\x40-\xfe]){2}[\x81-\xfe]")
"""Accents come alone or in pairs."""


@dataclass(frozen=True)
class ArchiveMember:
    path: str
    name: str
    entry: ZipInfo


class Archive:
    """What is wrong with the whole is raised at once, before anything has been unpacked."""

    def __init__(self, name: str, content: BinaryIO, settings: Settings) -> None:
        self._name, self._settings = tidy_name(name), settings
        self._zip = self._opened(content)
        self.is_document = not _OFFICE_PARTS.isdisjoint(self._zip.namelist())
        """A DOCX or an ODT is a ZIP too. It has no members."""
        self.members = [] if self.is_document else self._members(_files(self._zip.infolist()))

    @contextmanager
    def unpacked(self, member: ArchiveMember) -> Iterator[BinaryIO]:
        if refusal := self._refusal(member):
            raise refusal
        with TemporaryFile() as copy:
            try:
                with self._zip.open(member.entry) as source:  # It reads no more than is declared.
                    shutil.copyfileobj(source, copy)
            except _DAMAGE as error:
                if is_store_fault(error):
                    raise
                raise UnreadableError("It is damaged. Get a new copy.", "damaged") from error
            yield copy

    def _opened(self, content: BinaryIO) -> ZipFile:
        content.seek(0)
        blocks = iter(lambda: content.read(2**20), b"")
        lengths = (struct.unpack("<HH", e[1]) for block in blocks for e in _ENTRY.finditer(block))
        listed = accumulate(_ENTRY_BYTES + name + extra for name, extra in lengths)
        if any(size > _MOST_LISTED_BYTES for size in listed):
            raise TooLargeError(f"“{self._name}” holds too many files. Split it.", "too_many_files")
        try:
            return ZipFile(content)
        except _DAMAGE as error:
            raise UnreadableError(
                f"“{self._name}” is not a ZIP, or is damaged or cut short. Get a new copy of it.",
                "damaged",
            ) from error

    def _members(self, files: dict[PurePosixPath, ZipInfo]) -> list[ArchiveMember]:
        name, settings = self._name, self._settings
        if not files:
            raise UnreadableError(f"“{name}” holds no documents. Check the file.", "empty")
        if all(entry.flag_bits & _LOCKED for entry in files.values()):
            raise UnreadableError(
                f"“{name}” has a password. Unpack it with that, and upload the folder.", "locked"
            )
        if len(files) > settings.max_items:
            raise TooLargeError(
                f"“{name}” holds {len(files):,} files, and a ZIP may hold "
                f"{settings.max_items:,}. Split it, or raise ABREAST_MAX_ITEMS.",
                "too_many_files",
            )
        names = distinct_names(files)
        members = [ArchiveMember(str(path), names[path], files[path]) for path in sorted(files)]
        size = sum(member.entry.file_size for member in members if not self._refusal(member))
        if size > settings.max_unpacked_mb * 2**20:
            raise TooLargeError(
                f"“{name}” unpacks to more than {settings.max_unpacked_mb} MB. "
                "Split it, or raise ABREAST_MAX_UNPACKED_MB.",
                "too_large",
            )
        return members

    def _refusal(self, member: ArchiveMember) -> UnreadableError | None:
        entry, most = member.entry, self._settings.max_upload_mb
        if member.path.lower().endswith(".zip"):
            return UnreadableError("It is a ZIP in a ZIP. Upload it by itself.", "unsupported")
        if not is_document_name(member.path):
            return UnreadableError("It is not a kind of file that can be read.", "unsupported")
        if entry.flag_bits & _LOCKED:
            return UnreadableError("It has a password. Unpack it and upload that.", "locked")
        # `zipfile` sets no bound on the memory that the other methods take.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            text = "It is packed in an unusual way. Unpack it and upload that."
            return UnreadableError(text, "unsupported")
        if entry.file_size > most * 2**20:
            text = f"It is larger than {most} MB. Split it, or raise ABREAST_MAX_UPLOAD_MB."
            return UnreadableError(text, "too_large")
        return None


def _files(entries: Sequence[ZipInfo]) -> dict[PurePosixPath, ZipInfo]:
    """Of two with one path the later counts, as it does on unpacking."""
    code_page = _code_page(b" ".join(_raw_name(e) for e in entries if _unicode_path(e) is None))
    files = {}
    for entry in entries:
        text = _unicode_path(entry) or _raw_name(entry).decode(code_page, errors="replace")
        text = text.replace("\\", "/")
        parts = [part for part in text.split("/") if part not in ("", ".", "..")]
        if parts and not text.endswith("/") and not any(map(is_clutter, parts)):
            files[PurePosixPath("/".join(parts))] = entry
    return files


def _raw_name(entry: ZipInfo) -> bytes:
    return entry.orig_filename.encode("cp437")


def _unicode_path(entry: ZipInfo) -> str | None:
    """macOS writes UTF-8 without saying so. WinZip and WinRAR put it in a field of its own."""
    if entry.flag_bits & _UTF8:
        return entry.filename
    raw, at = _raw_name(entry), 0
    while at + 4 <= len(entry.extra):
        kind, size = struct.unpack_from("<HH", entry.extra, at)
        if kind == _UNICODE_PATH:
            raw = entry.extra[at + 9 : at + 4 + size]  # After its version and checksum.
        at += 4 + size
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return None


def _code_page(names: bytes) -> str:
    """Windows Explorer writes names in the DOS code page of its language, and not which it is."""
    if not _OTHER_SCRIPT.search(names):
        return "cp850"
    import chardet

    pages = "cp850", *_OTHER_SCRIPTS
    guess = chardet.detect(names, include_encodings=pages, no_match_encoding="cp850")
    return guess["encoding"] or "cp850"
