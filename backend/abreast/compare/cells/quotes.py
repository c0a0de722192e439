"""How much of a passage to quote."""

import re

from abreast.compare.cells.source import Sentence
from abreast.text import Span

LONGEST_QUOTE = 90
"""In words. A contract's sentence can run for half a page."""


def quote_span(sentence: Sentence, around: Span) -> Span:
    """The sentence as characters of its passage, cut down to the words around the answer."""
    hidden = max(-sentence.offset, 0)
    spans = [word.span() for word in re.finditer(r"\S+", sentence.text) if word.start() >= hidden]
    middle = next((n for n, (_, end) in enumerate(spans) if end > around[0]), 0)
    first = max(min(middle - 2 * LONGEST_QUOTE // 3, len(spans) - LONGEST_QUOTE), 0)
    kept = spans[first : first + LONGEST_QUOTE]
    return kept[0][0] + sentence.offset, kept[-1][1] + sentence.offset


def shortened(text: str, most_words: int) -> str:
    words = text.split()
    return " ".join(words) if len(words) <= most_words else " ".join(words[:most_words]) + " …"
