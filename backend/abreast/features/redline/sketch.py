"""A kilobyte that stands for a document's text, to tell which others are worth opening."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from abreast.text.words import words

SIZE = 128
"""Hashes kept of each kind. A share that is estimated from so many is within 0.1 of the truth."""
PHRASE = 4
"""Words. Unrelated contracts share few phrases this long, and an edited word spoils only four."""

Hashes = NDArray[np.uint32]

# Amounts, years and percentages. Shorter numbers count clauses and pages as often as things.
_FIGURE = re.compile(r"\d{3}|\d%")
_MIXER = np.uint32(2654435761)
_STORED = np.dtype("<u4")


@dataclass(frozen=True)
class Sketch:
    """The smallest hashes of each kind: a random sample, but the same one in every document."""

    phrases: Hashes
    figures: Hashes

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Sketch":
        """Phrases run on from one text to the next, so page breaks make no difference."""
        found = words(" ".join(texts))
        singles = _hashed(found)
        phrases = np.zeros(max(len(singles) - PHRASE + 1, 0), np.uint32)
        for at in range(PHRASE):
            phrases = (phrases ^ singles[at : at + len(phrases)]) * _MIXER
        figures = _hashed(filter(_FIGURE.search, set(found)))
        return cls(np.unique(phrases)[:SIZE], np.unique(figures)[:SIZE])

    @classmethod
    def restored(cls, phrases: bytes, figures: bytes) -> "Sketch":
        return cls(np.frombuffer(phrases, _STORED), np.frombuffer(figures, _STORED))

    def stored(self) -> tuple[bytes, bytes]:
        return self.phrases.astype(_STORED).tobytes(), self.figures.astype(_STORED).tobytes()


def share(first: Hashes, second: Hashes) -> float:
    """How much of two documents' phrases, or figures, both have."""
    full = [hashes[-1] for hashes in (first, second) if len(hashes) == SIZE]
    if full:  # Beyond the end of a full sample, nothing is known of its document.
        first, second = first[first <= min(full)], second[second <= min(full)]
    common = len(np.intersect1d(first, second, assume_unique=True))
    return 2 * common / max(len(first) + len(second), 1)


def _hashed(found: Iterable[str]) -> Hashes:
    return np.fromiter((crc32(word.encode()) for word in found), np.uint32)
