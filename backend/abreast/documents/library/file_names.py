"""What file names say: a short name for each document, and which are versions of one another."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, TypeVar

from abreast.documents.library.index import DocumentIndex
from abreast.text.grammar import word_set
from abreast.text.message_tokens import tokenize
from abreast.text.numbers import YEAR_IN_LABEL

# What fits a column heading on two lines.
LONGEST_NAME = 32
OLD_WORDS = word_set("old original earlier previous prior older oldest earliest")
NEW_WORDS = word_set("new revised amended updated later latest newer newest current")
Sorted = TypeVar("Sorted", bound="Named")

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


def file_stem(document: Named) -> str:
    return _EXTENSION.sub("", document.name)


def display_names(documents: Sequence[DocumentIndex]) -> list[str]:
    """One name for each document, no two alike."""
    titles = Counter(document.title.casefold() for document in documents)
    stems = Counter(file_stem(document).casefold() for document in documents)
    full = [
        document.title.split()
        if document.title.strip()
        and titles[document.title.casefold()] == 1
        and (stems[stem.casefold()] > 1 or _MEANINGLESS.fullmatch(stem))
        else _title_words(stem)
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


def are_versions(documents: Sequence[Named]) -> bool:
    """Whether the file names differ only by a year or a version, as "Lease v1" and "Lease v2"."""
    names = [tokenize(file_stem(document)) for document in documents]
    marks = {*OLD_WORDS, *NEW_WORDS, "draft", "final", "signed", "v", "version", "rev", "q", "fy"}
    subjects = {
        tuple(t.word for t in name if t.word.isalpha() and t.word not in marks) for name in names
    }
    has_mark = any(token.is_year or token.word in marks for name in names for token in name)
    return len(names) > 1 and len(subjects) == 1 and has_mark


def are_across_years(first: Named, second: Named) -> bool:
    years, others = (set(re.findall(YEAR_IN_LABEL, document.name)) for document in (first, second))
    return bool(years and others) and years != others


def oldest_first(documents: Sequence[Sorted]) -> list[Sorted]:
    return sorted(documents, key=version_age)


def version_age(document: Named) -> tuple[int, list[int], list[float]]:
    """Sorts versions by what their names say. Where they say nothing, the chat's order holds."""
    tokens = tokenize(file_stem(document))
    words = {token.word for token in tokens}
    stage = bool(words & {*NEW_WORDS, "final", "signed"}) - bool(words & {*OLD_WORDS, "draft"})
    figures = [float(t.word) for t in tokens if re.fullmatch(r"\d+(\.\d+)?", t.word)]
    return stage, [int(token.word) for token in tokens if token.is_year], figures


def _title_words(stem: str) -> list[str]:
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
    alike = [other for other in names if _clipped(other) == _clipped(name)]
    return [name[0], "…", *(w for w in name[1:] if not all(w in other for other in alike))]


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
