"""What documents are called, and finding one by what a person or a program calls it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePath

from abreast.documents.formats.registry import BY_SUFFIX, suffix_of
from abreast.errors import InvalidError, NotFoundError

SHORT_ID = 8
"""The start of an id that is enough to name a document."""
NAME_LENGTH = 255
"""What file systems allow, so that a download can keep the name."""
_NAMED_PARTS = 12
"""Of a path. More would hardly fit in a name, and the work grows with their square."""

# Control characters, lone surrogates, and the marks that make a name read backwards.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# The last two cannot be read, but are documents: the user must hear that they were left out.
_SUFFIXES = frozenset({*BY_SUFFIX, ".ppt", ".odp"})
_HIDDEN = (".", "~$", "__MACOSX")
"""The second is the lock file that Office keeps beside an open document."""
_SYSTEM = frozenset({"thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"})


def tidy_name(name: str) -> str:
    """macOS spells "é" as two characters, where a keyboard gives one."""
    name = unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", name)).strip()
    ending = name[name.rfind(".") :] if is_document_name(name) else ""
    return name.removesuffix(ending)[: NAME_LENGTH - len(ending)] + ending or "Untitled"


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is the system's, and not the user's."""
    return name.startswith(_HIDDEN) or name.lower() in _SYSTEM


def is_document_name(name: str) -> bool:
    return suffix_of(name) in _SUFFIXES


def names_from(path: PurePath) -> list[str]:
    """What its document may be called, the shortest first: "Lease.pdf", "Elm - Lease.pdf"."""
    parts = path.parts[-_NAMED_PARTS:]
    return [tidy_name(" - ".join(parts[-n:])) for n in range(1, len(parts) + 1)]


def distinct_names(paths: Iterable[PurePath]) -> dict[PurePath, str]:
    """Files of one name take as many of their subfolders' names as tell them apart."""
    choices = {path: names_from(path) for path in paths}
    counts = Counter(name for names in choices.values() for name in names)
    return {
        path: next((name for name in names if counts[name] == 1), names[-1])
        for path, names in choices.items()
    }


def has_words(name: str, words: str) -> bool:
    """Whether each is somewhere in the name, whatever their order, case and accents."""
    name = _bare(name)
    return all(word in name for word in _bare(words).split())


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


def _bare(text: str) -> str:
    letters = unicodedata.normalize("NFD", _plain(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())
