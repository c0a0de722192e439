"""Putting words together again that a line break or the typesetter took apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from abreast.documents.page import Page, Word

_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_SOFT_HYPHEN = "\u00ad"
_HYPHENS = "-‐" + _SOFT_HYPHEN
# First halves whose hyphen is nearly always real.
KEEP_HYPHEN = frozenset(
    "non self third long short twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
)


class Mender:
    """Decides by the document's own vocabulary, so it works in any language."""

    def __init__(self, pages: Iterable[Page]) -> None:
        printed = Counter([word.text for page in pages for word in page.words])
        self._counts: Counter[str] = Counter()
        for text, count in printed.items():
            self._counts[text.strip(_PUNCTUATION).lower()] += count

    def mended(self, words: Sequence[Word]) -> list[Word]:
        """Words in reading order, with the second half of a broken one glued to the first."""
        result = list(words)
        for position in self._suspects(words):
            before, word = result[position - 1], result[position]
            if word.x0 < before.x0 and before.text[-1] in _HYPHENS:
                if len(before.text) > 1 and word.text[0].isalnum():
                    if not self._hyphen_is_real(before.text, word.text):
                        result[position - 1] = before._replace(text=before.text[:-1])
                    result[position] = word._replace(glued=True)
            elif word.x0 > before.x0 and self._is_split(before, word):
                result[position] = word._replace(glued=True)
        return result

    def _suspects(self, words: Sequence[Word]) -> list[int]:
        """The few that follow a hyphen, or make a known word with the one before."""
        pairs = enumerate(pairwise([word.text.lower() for word in words]), 1)
        return [
            position
            for position, (head, tail) in pairs
            if head[-1] in _HYPHENS or (head + tail).rstrip(_PUNCTUATION) in self._counts
        ]

    def _hyphen_is_real(self, first: str, second: str) -> bool:
        head, tail = first[:-1].strip(_PUNCTUATION).lower(), second.strip(_PUNCTUATION).lower()
        if first[-1] == _SOFT_HYPHEN or self._counts[head + tail] > self._counts[f"{head}-{tail}"]:
            return False
        if not (head.isalpha() and second[0].islower()) or head in KEEP_HYPHEN:
            return True
        both_are_words = self._counts[head] > 0 and self._counts[tail] > 1
        return self._counts[f"{head}-{tail}"] > 0 or both_are_words

    def _is_split(self, first: Word, second: Word) -> bool:
        """ "Incom e": the whole is a word of this document, and more common than a part."""
        if not (first.text.isalpha() and second.text[0].isalpha()):
            return False
        head, tail = first.text.lower(), second.text.rstrip(_PUNCTUATION).lower()
        whole = self._counts.get(head + tail)
        if not whole or (second.text[0].isupper() and not first.text.isupper()):
            return False
        touching = second.x0 - first.x1 < 0.1 * first.size
        return touching or whole > 3 * min(self._counts[head], self._counts[tail])
