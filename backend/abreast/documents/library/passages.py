"""Passages to their stored form and back."""

from hashlib import blake2b

from pydantic import TypeAdapter

from abreast.documents.passage import Passage
from abreast.platform.storage.documents import StoredPassage

_PASSAGE = TypeAdapter(Passage)
_COLUMNS = {"page", "heading", "text", "word_boxes"}


def stored(passage: Passage) -> StoredPassage:
    details = _PASSAGE.dump_python(passage, mode="json", exclude=_COLUMNS)
    digest = digest_of(passage.to_embed)
    return StoredPassage(
        passage.page, passage.heading, passage.text, passage.word_boxes, details, digest
    )


def digest_of(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=16).digest()


def restored(row: StoredPassage) -> Passage:
    """A field that was added since the row was stored gets its default."""
    return _PASSAGE.validate_python(row.details | {name: getattr(row, name) for name in _COLUMNS})
