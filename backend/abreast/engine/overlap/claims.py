"""A text as the sentences that it asserts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from abreast.engine.overlap.tokens import Role, Token, tokenize
from abreast.text.grammar import THIRD_PERSON
from abreast.text.sentences import sentences

_SIGNPOST = re.compile(
    r"^(?:in (?:other words|short|summary|sum|conclusion|brief|addition)|to (?:sum up|summari[sz]e"
    r"|recap|repeat|conclude)|put (?:simply|plainly|another way)|simply put|that is|overall|again"
    r"|as (?:noted|mentioned|stated|said)(?: above| earlier| before)?|also|moreover|furthermore"
    r"|additionally|notably|therefore|thus|so) ?[,:] *",
    re.IGNORECASE,
)
# A name among the first few tokens is what the sentence is about: "At Property A, the roof...".
SUBJECT_REACH = 3
# Twice the sentences that the judge reads, since shared words rank them only roughly.
NOMINEES = 6
_PRONOUNS = THIRD_PERSON | {"this"}


@dataclass(frozen=True)
class Claim:
    text: str
    tokens: tuple[Token, ...]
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

    def keys(self, role: Role) -> list[str]:
        return [token.key for token in self.tokens if token.role == role]


def claims_of(prose: str) -> list[Claim]:
    claims: list[Claim] = []
    subject: str | None = None
    for sentence in sentences(prose):
        text = _SIGNPOST.sub("", sentence) or sentence
        tokens = tokenize(text) or [Token(text, "figure", text)]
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


def nominees(claim: Claim, said: Sequence[Claim]) -> Sequence[Claim]:
    """The earlier sentences worth embedding: those that share the most content with the claim."""
    if len(said) <= NOMINEES:
        return said
    akin = [old for old in said if old.content & claim.content]
    return sorted(akin, key=lambda old: -len(old.content & claim.content))[:NOMINEES]


def joined(first: Claim, second: Claim) -> Claim:
    return Claim(f"{first.text} {second.text}", first.tokens + second.tokens, first.about)


def _first_name(tokens: Sequence[Token], reach: int | None = None) -> str | None:
    """Acronyms are passed over: they mostly name a measure, not a party."""
    for at, token in enumerate(tokens[:reach]):
        if token.role == "name" and not token.text.isupper():
            # A first word's capital does not mark it as a name, yet "Alder Court" is one.
            start = 0 if at == 1 and tokens[0].role == "word" and " " not in token.key else at
            rest = takewhile(lambda following: following.role == "name", tokens[at + 1 :])
            return " ".join(part.key for part in (*tokens[start : at + 1], *rest))
    return None
