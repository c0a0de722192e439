"""The tokeniser. Its callers differ only in the marks that they keep and in what they hold
together."""

import re

from abreast.text.numbers import NUMBER

Span = tuple[int, int]

LETTERS = r"[^\W\d_]+"

_RUN = r"[^\W\u3040-\u9fff]+"
COMPOUND = rf"[$€£¥]?{_RUN}(?:(?:[-‐‑'’]|(?<=\d)[.,/:](?=\d)){_RUN})*%?"
"""What a reader takes for one word, and a redline strikes whole: "non-compete", "$1,500.00"."""


def tokenizer(*, number: str = NUMBER, word: str = LETTERS, mark: str = "") -> re.Pattern[str]:
    """A token is a number, else a word, else a mark, and all else is passed over. `findall` gives
    the tokens and `finditer` their spans too. Each argument is a pattern without groups."""
    return re.compile("|".join(filter(None, (number, word, mark))))
