"""Words and search terms: the same everywhere, so that every layer agrees on them."""

import re
import sys
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

from abreast.text.grammar import STOP_WORDS
from abreast.text.numbers import NUMBER
from abreast.text.tokens import Span, tokenizer

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = tokenizer(number=f"{NUMBER}%?", word=rf"[{_CJK}]|[^\W\d_{_CJK}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_KNOWN = 40
_stemmers = threading.local()


def words(text: str) -> list[str]:
    """Lower-case words without accents. Figures stay whole ("6.2%"); CJK goes by character."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of one of `words`."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)  # With no cache of its own.
    return str(_stemmers.english.stemWord(word))


def singular(word: str) -> str:
    """One of `words` without its plural ending. For matching only: it need not be a word."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses", "ches", "shes")) else word[:-1]


def terms(text: str) -> list[str]:
    """The stems that carry meaning, in order."""
    found: list[str] = []
    for piece in text.split():
        found += _known_terms(piece) if len(piece) <= _LONGEST_KNOWN else _terms_of(piece)
    return found


def _terms_of(piece: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(piece) if word not in STOP_WORDS)


# A long report has some 15,000 different pieces between its spaces, each about ten times.
_known_terms = lru_cache(maxsize=50_000)(_terms_of)


def forget_texts() -> None:
    """Empty the caches that may hold a document's words: those of `re`, and every module's own
    `lru_cache` that has a size. A `cache`, which has none, is for what comes with the program."""
    re.purge()
    for name, module in sys.modules.copy().items():
        if name.startswith("abreast."):
            for value in vars(module).copy().values():
                if type(value) is type(stem) and value.cache_info().maxsize:
                    value.cache_clear()


def located_terms(text: str) -> list[tuple[str, Span]]:
    """`terms`, each with its place in the text."""
    return [(term, found.span()) for found in _WORD.finditer(text) for term in terms(found[0])]


def located_stems(text: str) -> list[tuple[str, Span]]:
    """The stem and place of every word, stop words too."""
    return [
        (stem(word), found.span()) for found in _WORD.finditer(text) for word in words(found[0])
    ]


def unpunctuated(text: str) -> str:
    """The same for texts that differ only in case, punctuation and spacing. Figures keep their
    decimal points and signs."""
    return "".join(re.findall(r"[^\W_]|(?<=\d)\.(?=\d)|[%$€£<>]", text.casefold()))


def alphanumeric(text: str) -> str:
    """Its letters and digits alone, in lower case."""
    return re.sub(r"[\W_]", "", text.casefold())


def word_runs(text: str, length: int) -> set[tuple[str, ...]]:
    """Each run of so many `words`."""
    found = words(text)
    return {tuple(found[at : at + length]) for at in range(len(found) - length + 1)}


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """ "A, B and C"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
