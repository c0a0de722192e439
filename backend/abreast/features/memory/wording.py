"""The word lists of `wording.toml`, compiled."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_FILE = tomllib.loads((files(__package__) / "wording.toml").read_text("utf-8"))


def any_of(name: str) -> str:
    """One of the lists as a piece of a regular expression."""
    return rf"\b(?:{'|'.join(_FILE['phrases'][name])})\b"


@cache
def phrases(name: str) -> re.Pattern[str]:
    return re.compile(any_of(name), re.IGNORECASE)


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


REWRITES: list[tuple[re.Pattern[str], str]] = [
    (_whole_words(pattern), plain) for pattern, plain in _FILE["rewrites"].items()
]
EXCLUSIVE = [[_whole_words(option) for option in group] for group in _FILE["exclusive"].values()]
