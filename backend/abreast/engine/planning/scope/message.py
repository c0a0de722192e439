"""A message with what each of its words is for, and a place in it that points at documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.glossary.schema import Comparative
from abreast.text import english
from abreast.text.grammar import STOP_WORDS
from abreast.text.message_tokens import MessageToken, is_misspelling, tokenize
from abreast.text.tokens import Span
from abreast.text.words import stem

# "Net cash provided by (used in) operating activities" is about as long as a phrase gets.
LONGEST_PHRASE = 9


class ParsedMessage:
    """Spans count tokens, not characters."""

    def __init__(self, text: str, glossary: Glossary) -> None:
        self.text = text
        self.glossary = glossary
        self.tokens = self._corrected(tokenize(text))
        self.phrases = self._phrases()
        """The glossary's phrases of several words, which nothing may cut in two."""
        self.bound = covered(self.phrases)
        self.comparatives = self._comparatives()
        plain = [t for t in self.tokens[1:] if t.word in STOP_WORDS and len(t.word) > 1]
        self.capitals_count = not text.isupper() and not (
            plain and all(token.text[0].isupper() for token in plain)
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def word(self, at: int) -> str:
        """Empty beyond either end."""
        return self.tokens[at].word if 0 <= at < len(self) else ""

    def quote(self, start: int, end: int) -> str:
        return " ".join(self.text[self.tokens[start].start : self.tokens[end - 1].end].split())

    def is_known(self, start: int, end: int) -> bool:
        return self.glossary.knows(self.quote(start, end))

    def is_capitalized(self, at: int) -> bool:
        return self.capitals_count and self.tokens[at].text[0].isupper()

    def is_content(self, at: int) -> bool:
        """Whether the word could be part of a name or an aspect."""
        word = self.word(at)
        return word[:1].isalnum() and word not in english.NOT_NAMES

    def noun(self, at: int) -> str:
        """ "DOC" for a word such as "memo", "DOCS" for its plural, else nothing."""
        word = self.word(at)
        if at in self.bound:
            return ""
        singulars = (word.removesuffix("s"), word.removesuffix("ies") + "y")
        for nouns in (self.glossary.document_nouns, english.FILE_NOUNS):
            if word in nouns:
                return "DOC"
            if any(singular in nouns for singular in singulars):
                return "DOCS"
        return ""

    def sketch(self, names: Iterable[Span]) -> str:
        """The message as the classifier reads it: "is NAME MORE than the other DOC"."""
        parts = [self._sketched(at) for at in range(len(self))]
        for (start, end), label in [
            *((span, self._grade(*span)) for span in self.comparatives),
            *((span, "NAME") for span in names),
        ]:
            parts[start:end] = [label, *[""] * (end - start - 1)]
        return " ".join(part for part in parts if part and part not in "?!.")

    def _sketched(self, at: int) -> str:
        word = self.word(at)
        if self.tokens[at].is_year:
            return "YEAR"
        if at in self.bound:
            return "TERM"
        if word in english.GRADES:
            return self._grade(at, at + 1)
        return word if word in ("one", "ones") else self.noun(at) or word

    def _grade(self, start: int, end: int) -> str:
        if self.word(start - 1) == "at":
            return "TERM"
        return "MOST" if self.word(start).endswith("st") else "MORE"

    def _corrected(self, tokens: Sequence[MessageToken]) -> list[MessageToken]:
        corrected: list[MessageToken] = []
        for token in tokens:
            word = english.SHORTHAND.get(token.word, token.word)
            if not (
                word in english.NOT_NAMES
                or word in english.LOOKALIKES
                or word in english.OFTEN_MISSPELT
                or word in self.glossary.document_nouns
            ):
                meant = (w for w in sorted(english.OFTEN_MISSPELT) if is_misspelling(word, w))
                word = next(meant, word)
            if not (word == "." and corrected and corrected[-1].word in ("vs", "v", "no")):
                corrected.append(replace(token, word=word))
        return corrected

    def _phrases(self) -> list[Span]:
        phrases: list[Span] = []
        for start in range(len(self)):
            if phrases and start < phrases[-1][1]:
                continue
            ends = range(min(len(self), start + LONGEST_PHRASE), start + 1, -1)
            if end := next((end for end in ends if self._is_phrase(start, end)), None):
                phrases.append((start, end))
        return phrases

    def _is_phrase(self, start: int, end: int) -> bool:
        tokens = self.tokens[start:end]
        if any(token.is_mark or token.word in STOP_WORDS for token in (tokens[0], tokens[-1])):
            return False
        stems = [stem(t.word) for t in tokens if not t.is_mark and t.word not in STOP_WORDS]
        if tuple(stems) not in self.glossary.phrases:
            return False
        # Phrases are stored without "and", so "revenue and growth" looks like "revenue growth".
        parts = runs(at for at in range(start, end) if self.word(at) not in english.JOINING)
        is_list = len(parts) > 1 and all(self.is_known(*part) for part in parts)
        return not is_list or len(set(stems)) < len(stems)

    def _comparatives(self) -> dict[Span, Comparative]:
        found = {}
        for at in range(len(self)):
            for end in (at + 2, at + 1):
                phrase = " ".join(map(self.word, range(at, end)))
                if at not in self.bound and phrase in self.glossary.comparatives:
                    found[at, end] = self.glossary.comparatives[phrase]
                    break
        return found


@dataclass(frozen=True)
class DocumentMention:
    start: int
    end: int
    documents: tuple[int, ...]
    """Positions in the chat. Empty for a name that fits no document."""
    sure: bool = True
    """False when the words could be ordinary ones, unless they are set against another name."""
    faint: bool = False
    """True when only the name of a document that exists can confirm it."""
    keys: frozenset[str] = frozenset()
    """The words of the file name or title that were matched."""

    @property
    def span(self) -> Span:
        return self.start, self.end


def covered(spans: Iterable[Span]) -> frozenset[int]:
    return frozenset(at for start, end in spans for at in range(start, end))


def runs(positions: Iterable[int]) -> list[Span]:
    """Rising positions as spans: 1, 2, 5 gives (1, 3) and (5, 6)."""
    groups = groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1] + 1) for run in (list(group) for _, group in groups)]
