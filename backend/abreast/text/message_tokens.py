"""A message or a file name as words and marks that remember where they stand."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from abreast.text.numbers import is_year
from abreast.text.tokens import tokenizer
from abreast.text.words import words

_ENDING = r"(?<=\w)['’](?:s|t|re|d|ll|m|ve)\b"
_EXTENSION = r"\.(?:pdf|docx?|txt|md|xlsx|csv|html?)\b"
_TOKEN = tokenizer(
    # A comma groups only thousands, so that "1,2" names two documents.
    number=r"\d+(?i:st|nd|rd|th)\b|\d+(?:\.\d+|,\d{3}\b)*%?",
    mark=rf"(?i:{_ENDING}|{_EXTENSION})|[,;:?!&/+$€£]|\.(?!\S)|(?<=\s)[-–—](?=\s)",
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LABEL = re.compile(r"[a-z]|\d[\d.]*|[ivx]{2,4}")

# One slip in a shorter word usually makes another word ("east", "last").
SHORTEST_MISSPELT = 5
# From this length, two slips still leave no doubt.
SHORTEST_TWICE_MISSPELT = 10


@dataclass(frozen=True)
class MessageToken:
    text: str
    word: str
    """Lower case, without accents or leading zeros."""
    start: int
    end: int

    @property
    def is_mark(self) -> bool:
        return not self.word[0].isalnum()

    @property
    def is_label(self) -> bool:
        """A letter or number, such as tells one document of a series from the next."""
        return bool(_LABEL.fullmatch(self.word))

    @property
    def is_year(self) -> bool:
        return is_year(self.word)


def tokenize(text: str) -> list[MessageToken]:
    """ "PropA's" is "Prop", "A" and "'s". Hyphens, quotes and file extensions are left out."""
    tokens = []
    for found in _TOKEN.finditer(text):
        start = found.start()
        if found[0][0].isalnum():
            for piece in _HUMP.split(found[0]):
                word = re.sub(r"^0+(?=\d)", "", "".join(words(piece)) or piece)
                tokens.append(MessageToken(piece, word, start, start + len(piece)))
                start += len(piece)
        elif not re.fullmatch(_EXTENSION, found[0], re.I):
            tokens.append(
                MessageToken(found[0], found[0].lower().replace("’", "'"), start, found.end())
            )
    return tokens


def is_misspelling(typed: str, word: str) -> bool:
    length = max(len(typed), len(word))
    if length < SHORTEST_MISSPELT or typed[0] != word[0] or not (typed + word).isalpha():
        return False
    return OSA.distance(typed, word) <= (2 if length >= SHORTEST_TWICE_MISSPELT else 1)
