"""Short names for documents, as column headings and in sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from abreast.documents.library.index import DocumentIndex

# What fits a column heading on two lines.
LONGEST_NAME = 32

_EXTENSION = re.compile(r"\.[a-z][a-z\d]{1,4}$", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\s_]+|(?<!\d)-|-(?![\dKQ]\d?\b)(?!\d\d\b)|(?<!\d)\.|\.(?!\d)")
_MEANINGLESS = re.compile(
    r"(?:scan(?:ned)?|img|image|doc(?:ument)?|file|untitled|download|upload|attachment|new|copy"
    r"|te?mp|print|output|[\W\d_])*+|[\da-f-]{16,}",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(r"\(?(?:final|copy|signed|executed|compressed|om)\)?", re.IGNORECASE)


class Named(Protocol):
    """A document, opened or not."""

    @property
    def name(self) -> str: ...


def display_names(documents: Sequence[DocumentIndex]) -> list[str]:
    """One name for each document, no two alike."""
    titles = Counter(document.title.casefold() for document in documents)
    stems = Counter(file_stem(document).casefold() for document in documents)
    full = [
        document.title.split()
        if document.title.strip()
        and titles[document.title.casefold()] == 1
        and (stems[stem.casefold()] > 1 or _MEANINGLESS.fullmatch(stem))
        else _words(stem)
        for document, stem in zip(documents, map(file_stem, documents), strict=True)
    ]
    tidy = [[w for w in name if not _HOUSEKEEPING.fullmatch(w)] or name for name in full]
    choices = [
        [_clipped(short), _clipped(_own_words(short, tidy)), _clipped(name), " ".join(name)]
        for short, name in zip(_without_shared_ending(tidy), full, strict=True)
    ]
    names = [options[0] for options in choices]
    for step in range(1, 4):
        counts = Counter(name.casefold() for name in names)
        names = [
            options[step] if counts[name.casefold()] > 1 else name
            for name, options in zip(names, choices, strict=True)
        ]
    return _numbered(names)


def file_stem(document: Named) -> str:
    return _EXTENSION.sub("", document.name)


def _words(stem: str) -> list[str]:
    words = [word for word in _SEPARATOR.split(stem) if word] or ["Document"]
    if stem.islower():
        return [w if re.fullmatch(r"v[\d.]+", w) else w[0].upper() + w[1:] for w in words]
    return words


def _without_shared_ending(names: list[list[str]]) -> list[list[str]]:
    """ "Property A Offering Memo" is "Property A" among other offering memos."""
    while len({tuple(name) for name in names}) > 1 and len({n[-1].casefold() for n in names}) == 1:
        if any(len(name) <= 2 for name in names):
            break
        names = [name[:-1] for name in names]
    return names


def _own_words(name: list[str], names: list[list[str]]) -> list[str]:
    """Long names that differ only near the end, without the middle that they share."""
    if len(" ".join(name)) <= LONGEST_NAME:
        return name
    twins = [other for other in names if _clipped(other) == _clipped(name)]
    return [name[0], "…", *(w for w in name[1:] if not all(w in twin for twin in twins))]


def _clipped(words: list[str]) -> str:
    name = " ".join(words)
    if len(name) <= LONGEST_NAME:
        return name
    return name[:LONGEST_NAME].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def _numbered(names: list[str]) -> list[str]:
    counts = Counter(name.casefold() for name in names)
    taken = set(counts)
    numbered = []
    for name in names:
        number = 1
        if counts[name.casefold()] > 1:
            while f"{name} ({number})".casefold() in taken:
                number += 1
            name = f"{name} ({number})"
            taken.add(name.casefold())
        numbered.append(name)
    return numbered
