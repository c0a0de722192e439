"""A text as the sentences that it asserts."""

import re
from dataclasses import dataclass
from functools import cached_property

from abreast.overlap.tokens import Role, Token, tokenize
from abreast.text import sentences

_SIGNPOST = re.compile(
    r"^(?:in (?:other words|short|summary|sum|conclusion|brief|addition)|to (?:sum up|summari[sz]e"
    r"|recap|repeat|conclude)|put (?:simply|plainly|another way)|simply put|that is|overall|again"
    r"|as (?:noted|mentioned|stated|said)(?: above| earlier| before)?|also|moreover|furthermore"
    r"|additionally|notably|therefore|thus|so) ?[,:] *",
    re.IGNORECASE,
)
# A name among the first few tokens is what the sentence is about: "At Property A, the roof...".
SUBJECT_REACH = 3


@dataclass(frozen=True)
class Claim:
    text: str
    tokens: tuple[Token, ...]
    about: str | None = None
    """The name that the sentence takes over from those before it: who "it" is."""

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
        named = _first_name(tokens[:SUBJECT_REACH])
        claims.append(Claim(text, tuple(tokens), None if named else subject))
        subject = named or subject or _first_name(tokens)
    return list(dict.fromkeys(claims))


def joined(first: Claim, second: Claim) -> Claim:
    return Claim(f"{first.text} {second.text}", first.tokens + second.tokens, first.about)


def _first_name(tokens: list[Token]) -> str | None:
    """Acronyms are passed over: they mostly name a measure, not a party."""
    for at, token in enumerate(tokens):
        if token.role == "name" and not token.text.isupper():
            following = tokens[at + 1 : at + 2]
            return " ".join([token.key, *(t.key for t in following if t.role == "name")])
    return None
