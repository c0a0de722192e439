"""A sentence as typed tokens, in which two spellings of one figure are equal."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from abreast.text.grammar import (
    ARTICLES,
    CONDITIONS,
    GENDERED_PRONOUNS,
    MODALS,
    NEGATIONS,
    STOP_WORDS,
)
from abreast.text.numbers import NUMBER
from abreast.text.tokens import tokenizer
from abreast.text.values.numerals import CARDINALS
from abreast.text.values.prose import find_values
from abreast.text.values.value import Value
from abreast.text.words import stem, words

Role = Literal["figure", "name", "negation", "modal", "condition", "word", "link", "filler"]

FILLERS = ARTICLES | {"that", "which", "s"}
_LINKS = STOP_WORDS | GENDERED_PRONOUNS | {"some", "also", "while"}
_SAME_MODAL = {"shall": "must", "can": "may", "could": "might"}
_SPELLED = {word: str(number) for word, number in CARDINALS.items() if 2 <= number <= 12}
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTION = re.compile(r"\b(?:can['’]t|cannot|won['’]t)\b|n['’]t\b", re.IGNORECASE)
_SIGNS = "<>≤≥≠=+−×÷*^%$€£¥₹±~?✓✔✗✘"
_TOKEN = tokenizer(
    number=rf"(?:(?<![\w-])-)?{NUMBER}", word=r"[^\W\d]\w*", mark=f"[{re.escape(_SIGNS)}]"
)


@dataclass(frozen=True)
class Token:
    key: str
    """What is compared: a stem, or a figure in base units."""
    role: Role
    text: str

    @property
    def is_content(self) -> bool:
        return self.role in ("figure", "name", "word")


def tokenize(sentence: str) -> list[Token]:
    sentence = _CONTRACTION.sub(lambda m: _CONTRACTIONS[m[0].lower().replace("’", "'")], sentence)
    tokens: list[Token] = []
    at = 0
    for mention in find_values(sentence):
        _add_words(sentence[at : mention.start], tokens)
        key = _key(mention.value)
        # After "was" or "of", brackets are an accountant's minus sign and not an aside.
        if sentence[at : mention.start].endswith("(") and tokens and tokens[-1].role == "link":
            key = f"({key})"
        tokens.append(Token(key, "figure", sentence[mention.start : mention.end]))
        at = mention.end
    _add_words(sentence[at:], tokens)
    return tokens


def _key(value: Value) -> str:
    numbers = value.range or (value.magnitude,)
    shown = [f"{n.normalize():f}" if isinstance(n, Decimal) else n.isoformat() for n in numbers]
    return " ".join(filter(None, [value.qualifier, *shown, value.unit, value.per]))


def _add_words(text: str, tokens: list[Token]) -> None:
    for word in _TOKEN.findall(text):
        before = tokens[-1] if tokens else None
        is_letter = len(word) == 1 and word.isascii() and word.isalpha() and word not in "as"
        if is_letter and before and before.role in ("name", "word"):
            # "Property B" is one name, or it would share half of itself with "Property A".
            tokens[-1] = Token(f"{before.key} {word.lower()}", "name", f"{before.text} {word}")
        else:
            tokens.append(_token(word, opens=before is None))


def _token(word: str, opens: bool) -> Token:
    lower = word.lower()
    if word[-1] in _SIGNS or word.lstrip("-")[0].isdigit():
        return Token(word.replace(",", ""), "figure", word)
    if lower in _SPELLED:
        return Token(_SPELLED[lower], "figure", word)
    if lower in NEGATIONS:
        return Token("not", "negation", word)
    if lower in CONDITIONS:
        return Token(lower, "condition", word)
    if lower in MODALS and (opens or word != "May"):
        return Token(_SAME_MODAL.get(lower, lower), "modal", word)
    if len(word) == 1 and word.isupper() and word != "I" and not (opens and word == "A"):
        return Token(word, "name", word)
    if lower in FILLERS:
        return Token(lower, "filler", word)
    if lower in _LINKS and not (len(word) > 1 and word.isupper()):
        return Token(lower, "link", word)
    # Every first word has a capital, so there it takes more to make a name.
    is_name = not word.isalpha() or (word[1:] != lower[1:] if opens else word != lower)
    key = " ".join(map(stem, words(word))) or lower
    return Token(key, "name" if is_name else "word", word)
