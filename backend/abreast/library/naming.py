"""Finding a document by what a person or a program calls it."""

import unicodedata
from collections.abc import Callable, Iterable
from pathlib import PurePath

from abreast.errors import InvalidError, NotFoundError

SHORT_ID = 8
"""The start of an id that is enough to name a document."""


def find_document(reference: str, documents: Iterable[tuple[str, str]]) -> str:
    """The id of the one `(id, name)` meant. There is no guessing: the wrong file's figures would
    look just as sure."""
    wanted, documents = _plain(reference), list(documents)
    tests: list[Callable[[str, str], bool]] = [
        lambda id, name: len(reference) >= SHORT_ID and id.startswith(reference),
        lambda id, name: name == reference,
        lambda id, name: wanted in (_plain(name), _plain(PurePath(name).stem)),
    ]
    for test in tests:
        found = [(id, name) for id, name in documents if test(id, name)]
        if len(found) == 1:
            return found[0][0]
        if found:
            choices = ", ".join(f"{id[:SHORT_ID]} ({name})" for id, name in found)
            raise InvalidError(
                f"Several documents are called “{reference}”. Give one's id: {choices}.",
                "ambiguous_name",
            )
    raise NotFoundError(
        f"The library has no document “{reference}”. Check its name or id in the list.",
        "document_not_found",
    )


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())
