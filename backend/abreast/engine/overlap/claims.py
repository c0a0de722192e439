"""A text as the sentences that it asserts, each as typed tokens.

The words are cut by `text.tokens`. Here each gets its role, and two spellings of one figure get
one key.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from typing import Literal

from abreast.text.grammar import (
    ARTICLES,
    CONDITIONS,
    GENDERED_PRONOUNS,
    MODALS,
    NEGATIONS,
    STOP_WORDS,
    THIRD_PERSON,
)
from abreast.text.numbers import NUMBER
from abreast.text.sentences import sentences
from abreast.text.tokens import tokenizer
from abreast.text.values.numerals import CARDINALS
from abreast.text.values.prose import find_values
from abreast.text.values.value import Value
from abreast.text.words import stem, words

TokenRole = Literal["figure", "name", "negation", "modal", "condition", "word", "link", "filler"]

FILLERS = ARTICLES | {"that", "which", "s"}
# A name among the first few tokens is what the sentence is about: "At Property A, the roof...".
SUBJECT_REACH = 3
# Twice the sentences that the judge reads, since shared words rank them only roughly.
SHORTLIST = 6

_LINKS = STOP_WORDS | GENDERED_PRONOUNS | {"some", "also", "while"}
_SAME_MODAL = {"shall": "must", "can": "may", "could": "might"}
_SPELLED = {word: str(number) for word, number in CARDINALS.items() if 2 <= number <= 12}
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTION = re.compile(r"\b(?:can['’]t|cannot|won['’]t)\b|n['’]t\b", re.IGNORECASE)
_SIGNS = "<>≤≥≠=+−×÷*^%$€£¥₹±~?✓✔✗✘"
_TOKEN = tokenizer(
    number=rf"(?:(?<![\w-])-)?{NUMBER}", word=r"[^\W\d]\w*", mark=f"[{re.escape(_SIGNS)}]"
)

_SIGNPOST = re.compile(
    r"^(?:in (?:other words|short|summary|sum|conclusion|brief|addition)|to (?:sum up|summari[sz]e"
    r"|recap|repeat|conclude)|put (?:simply|plainly|another way)|simply put|that is|overall|again"
    r"|as (?:noted|mentioned|stated|said)(?: above| earlier| before)?|also|moreover|furthermore"
    r"|additionally|notably|therefore|thus|so) ?[,:] *",
    re.IGNORECASE,
)
_PRONOUNS = THIRD_PERSON | {"this"}


@dataclass(frozen=True)
class TypedToken:
    key: str
    """What is compared: a stem, or a figure in base units."""
    role: TokenRole
    text: str

    @property
    def is_content(self) -> bool:
        return self.role in ("figure", "name", "word")


@dataclass(frozen=True)
class Claim:
    text: str
    tokens: tuple[TypedToken, ...]
    about: str | None = None
    """The name that the sentence takes over from those before it: who "it" is."""
    follows: tuple[str, ...] = field(default=(), compare=False)
    """The wording of the sentence before it."""

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """Equal for sentences that differ only in articles, punctuation or a figure's spelling.

        In an equation every mark counts.
        """
        if "=" in self.content:
            return ("".join(self.text.rstrip(".").split()),)
        kept = (token for token in self.tokens if token.role != "filler")
        return tuple(token.key if token.role == "figure" else token.text.lower() for token in kept)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.is_content)

    def keys(self, role: TokenRole) -> list[str]:
        return [token.key for token in self.tokens if token.role == role]


def typed_tokens(sentence: str) -> list[TypedToken]:
    sentence = _CONTRACTION.sub(lambda m: _CONTRACTIONS[m[0].lower().replace("’", "'")], sentence)
    tokens: list[TypedToken] = []
    at = 0
    for mention in find_values(sentence):
        _add_words(sentence[at : mention.start], tokens)
        key = _key(mention.value)
        # After "was" or "of", brackets are an accountant's minus sign and not an aside.
        if sentence[at : mention.start].endswith("(") and tokens and tokens[-1].role == "link":
            key = f"({key})"
        tokens.append(TypedToken(key, "figure", sentence[mention.start : mention.end]))
        at = mention.end
    _add_words(sentence[at:], tokens)
    return tokens


def claims_of(prose: str) -> list[Claim]:
    claims: list[Claim] = []
    subject: str | None = None
    for sentence in sentences(prose):
        text = _SIGNPOST.sub("", sentence) or sentence
        tokens = typed_tokens(text) or [TypedToken(text, "figure", text)]
        named = _first_name(tokens, SUBJECT_REACH)
        follows = claims[-1].wording if claims else ()
        claims.append(Claim(text, tuple(tokens), None if named else subject, follows))
        subject = named or subject or _first_name(tokens)
    return list(dict.fromkeys(claims))


def claims_across(texts: Iterable[str]) -> list[Claim]:
    """Where several texts name only one subject, a text that names none is about it too.

    A pronoun is left alone: it may stand for something unnamed in its own text.
    """
    groups = [claims_of(text) for text in texts]
    names = [{_first_name(claim.tokens) for claim in group} - {None} for group in groups]
    subjects = {name for named in names for name in named}
    only = subjects.pop() if len(subjects) == 1 else None
    return [
        claim if named or _PRONOUNS & {*claim.wording} else replace(claim, about=only)
        for group, named in zip(groups, names, strict=True)
        for claim in group
    ]


def shortlist_for(claim: Claim, said: Sequence[Claim]) -> Sequence[Claim]:
    """The earlier sentences worth embedding: those that share the most content with the claim."""
    if len(said) <= SHORTLIST:
        return said
    akin = [old for old in said if old.content & claim.content]
    return sorted(akin, key=lambda old: -len(old.content & claim.content))[:SHORTLIST]


def joined(first: Claim, second: Claim) -> Claim:
    return Claim(f"{first.text} {second.text}", first.tokens + second.tokens, first.about)


def _key(value: Value) -> str:
    numbers = value.range or (value.magnitude,)
    shown = [f"{n.normalize():f}" if isinstance(n, Decimal) else n.isoformat() for n in numbers]
    return " ".join(filter(None, [value.qualifier, *shown, value.unit, value.per]))


def _add_words(text: str, tokens: list[TypedToken]) -> None:
    for word in _TOKEN.findall(text):
        before = tokens[-1] if tokens else None
        is_letter = len(word) == 1 and word.isascii() and word.isalpha() and word not in "as"
        if is_letter and before and before.role in ("name", "word"):
            # "Property B" is one name, or it would share half of itself with "Property A".
            tokens[-1] = TypedToken(f"{before.key} {word.lower()}", "name", f"{before.text} {word}")
        else:
            tokens.append(_token(word, opens=before is None))


def _token(word: str, opens: bool) -> TypedToken:
    lower = word.lower()
    if word[-1] in _SIGNS or word.lstrip("-")[0].isdigit():
        return TypedToken(word.replace(",", ""), "figure", word)
    if lower in _SPELLED:
        return TypedToken(_SPELLED[lower], "figure", word)
    if lower in NEGATIONS:
        return TypedToken("not", "negation", word)
    if lower in CONDITIONS:
        return TypedToken(lower, "condition", word)
    if lower in MODALS and (opens or word != "May"):
        return TypedToken(_SAME_MODAL.get(lower, lower), "modal", word)
    if len(word) == 1 and word.isupper() and word != "I" and not (opens and word == "A"):
        return TypedToken(word, "name", word)
    if lower in FILLERS:
        return TypedToken(lower, "filler", word)
    if lower in _LINKS and not (len(word) > 1 and word.isupper()):
        return TypedToken(lower, "link", word)
    # Every first word has a capital, so there it takes more to make a name.
    is_name = not word.isalpha() or (word[1:] != lower[1:] if opens else word != lower)
    key = " ".join(map(stem, words(word))) or lower
    return TypedToken(key, "name" if is_name else "word", word)


def _first_name(tokens: Sequence[TypedToken], reach: int | None = None) -> str | None:
    """Acronyms are passed over: they mostly name a measure, not a party."""
    for at, token in enumerate(tokens[:reach]):
        if token.role == "name" and not token.text.isupper():
            # A first word's capital does not mark it as a name, yet "Alder Court" is one.
            start = 0 if at == 1 and tokens[0].role == "word" and " " not in token.key else at
            rest = takewhile(lambda following: following.role == "name", tokens[at + 1 :])
            return " ".join(part.key for part in (*tokens[start : at + 1], *rest))
    return None
