"""Documents called by file name or title.

A letter, number or year must match exactly; other words may be abbreviated or misspelt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from abreast.questions import language
from abreast.questions.mention import Mention
from abreast.questions.names import file_stem
from abreast.questions.tokens import Token, is_misspelling, tokenize
from abreast.questions.wording import Wording
from abreast.retrieval.index import DocumentIndex
from abreast.text import stem

# "J P Morgan Chase" may be one word of a file name.
MOST_JOINED = 4
# "MGM" for "MGMRESORTS". Two letters start too many words.
SHORTEST_ABBREVIATION = 3

_DETERMINERS = frozenset({"the", "this", "that", "each", "either", "which", "any", "every"})
_BEFORE_LABEL = frozenset({"version", "number", "no", "fy", "fiscal"})


@dataclass(frozen=True)
class _Match:
    """How far one name goes on matching the message."""

    end: int
    keys: tuple[str, ...]
    exact: int
    """How many of the message's tokens matched letter for letter."""
    whole: bool
    leading: bool


class NameFinder:
    def __init__(self, wording: Wording, documents: Sequence[DocumentIndex]) -> None:
        self._wording = wording
        self._documents = documents
        self._files = _split_series([_words(file_stem(document)) for document in documents])
        self._titles = [_words(document.title) for document in documents]
        self._vocabulary = {word for name in (*self._files, *self._titles) for word in name}

    def find(self) -> list[Mention]:
        """A name that all the documents share is a mention of them all."""
        mentions, at = [], 0
        while at < len(self._wording):
            mention = self._at(at, self._files)
            titled = self._at(at, self._titles)
            if titled and (not mention or titled.end > mention.end):
                mention = titled
            mentions += [mention] if mention else []
            at = mention.end if mention else at + 1
        return mentions

    def narrowed(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Names lend each other words: in "Acme 2022 and 2023", 2023 is Acme's."""
        narrowed = []
        for mention in mentions:
            lent = {key for other in mentions for key in other.keys} - mention.keys
            lent -= set.intersection(*map(set, [self._files[d] for d in mention.documents] or [[]]))
            fitting = tuple(d for d in mention.documents if lent.intersection(self._files[d]))
            narrowed.append(
                replace(mention, documents=fitting) if fitting and mention.keys else mention
            )
        return narrowed

    def _at(self, start: int, names: Sequence[Sequence[str]]) -> Mention | None:
        matches = {d: m for d, name in enumerate(names) if (m := self._match(start, name))}
        if not matches:
            return None
        best = max(matches.values(), key=lambda match: (match.end, match.exact, match.whole))
        found = [d for d, m in matches.items() if (m.end, m.exact) == (best.end, best.exact)]
        if len(best.keys) > 1:  # "Lease final" is that file, and not "Lease final signed"
            found = [d for d in found if matches[d].whole == best.whole]
        span = range(start, best.end)
        if all(at in self._wording.bound for at in span) and not best.whole:
            return None
        if any(
            a <= start and best.end <= b and b - a > len(span) for a, b in self._wording.phrases
        ):
            return None
        sure = self._is_sure(start, best, found)
        if sure is None:
            return None
        return Mention(start, best.end, tuple(found), sure, keys=frozenset(best.keys))

    def _match(self, start: int, name: Sequence[str]) -> _Match | None:
        wording = self._wording
        used: list[int] = []
        at = end = start
        exact = 0
        while at < len(wording):
            if step := self._step(at, name, used, follows=at > start):
                length, positions, is_exact = step
                used += positions
                exact += length * is_exact
                at = end = at + length
            elif (at == end > start and wording.word(at) in ("'s", "&", "-", *_BEFORE_LABEL)) or (
                at == end > start and wording.noun(at) == "DOC" and wording.word(at) != "one"
            ):
                at += 1
            else:
                break
        while end > start + 1 and wording.word(end - 1) in language.GRAMMAR - {"a", "i"}:
            if len(used) == len(name):
                break
            end, used, exact = end - 1, used[:-1], exact - 1
        if not used:
            return None
        return _Match(end, tuple(name[p] for p in used), exact, len(used) == len(name), 0 in used)

    def _step(
        self, at: int, name: Sequence[str], used: Sequence[int], follows: bool
    ) -> tuple[int, range, bool] | None:
        """How many tokens match next, which words of the name they are, and whether exactly."""
        wording = self._wording
        token = wording.tokens[at]
        if token.is_mark or (token.word == "a" and self._is_article(at, follows)):
            return None
        free = [position for position in range(len(name)) if position not in used]
        if token.word in language.ORDINALS and wording.word(at + 1) == "quarter":
            quarter = ["q", str(language.ORDINALS[token.word])]
            return next(
                ((2, range(p, p + 2), True) for p in free if [*name[p : p + 2]] == quarter), None
            )
        if token.word in language.GRAMMAR - {"a", "i"}:  # only in its place: "Bank of America"
            free = [position for position in free if position == (used[-1] + 1 if used else 0)]
        for length in range(min(MOST_JOINED, len(wording) - at), 0, -1):
            typed = wording.tokens[at : at + length]
            if length > 1 and not all(t.word.isalpha() for t in typed):
                continue
            joined = "".join(t.word for t in typed)
            for first in free:
                if length > 1 and joined == name[first]:
                    return length, range(first, first + 1), True
                for last in range(first + 1, len(name) + 1) if length == 1 else ():
                    if joined == "".join(name[first:last]) and (
                        last == first + 1 or joined.isalpha()
                    ):
                        return 1, range(first, last), True
        for position in free:
            if self._resembles(at, name[position], follows):
                return 1, range(position, position + 1), False
        return None

    def _resembles(self, at: int, word: str, follows: bool) -> bool:
        typed, before = self._wording.word(at), self._wording.word(at - 1)
        if len(word) == 1 and follows and typed == f"{word}s" and before.isdigit():  # "10-Ks"
            return True
        if word.isdigit():
            spelt = follows and str(language.NUMBERS.get(typed)) == word
            return spelt or (before == "fy" and word == f"20{typed}")
        if {typed, word} in ({"v", "version"}, {"v", "rev"}):
            return self._wording.word(at + 1)[:1].isdigit()
        if typed in language.NOT_NAMES or typed in self._vocabulary:
            return stem(typed) == stem(word) and len(typed) > SHORTEST_ABBREVIATION
        if self._wording.tokens[at].is_label:
            return False
        if follows and 2 in (len(typed), len(word)) and word.isalpha():  # "Main St"
            return bool(re.match(".*".join(min(typed, word, key=len)), max(typed, word, key=len)))
        return stem(typed) == stem(word) or is_misspelling(typed, word) or _abbreviates(typed, word)

    def _is_article(self, at: int, follows: bool) -> bool:
        wording = self._wording
        if not wording.is_content(at + 1) and wording.word(at + 1) not in _GRADED:
            return False
        if at > 0 and wording.is_capitalized(at):
            return False
        if follows:  # "is the property a good buy", against "is property a cheaper"
            return wording.word(at - 2) in _DETERMINERS and not self._has_other_letter(at)
        return (
            wording.word(at + 1) not in language.ASKING
            and not (
                "than" in (wording.word(at + 2), wording.word(at + 3))
                and self._has_other_letter(at)
            )
            and wording.word(at - 1) not in ("vs", "versus")
            and wording.word(at + 1) != "v"
        )

    def _has_other_letter(self, at: int) -> bool:
        letters = {word for word in self._vocabulary if len(word) == 1 and word.isalpha()} - {"a"}
        return any(token.word in letters for token in self._wording.tokens[at + 1 :])

    def _is_sure(self, start: int, match: _Match, found: Sequence[int]) -> bool | None:
        """None when the words are certainly not a name."""
        wording, end = self._wording, match.end
        tokens = wording.tokens[start:end]
        if all(token.is_label for token in tokens):
            return self._is_sure_label(start, end)
        if all(t.word in language.NOT_NAMES for t in tokens):
            return (
                False if match.whole or (match.leading and wording.is_capitalized(start)) else None
            )
        if wording.noun(end) or any(token.is_label for token in tokens):
            return True
        if len(tokens) == 1 and wording.noun(start):
            if len(found) == len(self._documents):
                return None
            return match.whole and wording.word(start - 1) == "the" and not wording.is_content(end)
        if wording.is_known(start, end):
            return False
        if len(tokens) > 1 or (start > 0 and wording.is_capitalized(start) and match.leading):
            return True
        word = tokens[0].word
        if word in language.VAGUE | language.ASKING or not match.leading:
            return False
        others = (d for at, d in enumerate(self._documents) if at not in found)
        is_ordinary = any(document.keywords.containing([stem(word)]) for document in others)
        if match.exact:
            return not (
                is_ordinary and wording.is_content(end) and wording.word(end) not in language.ASKING
            )
        return not is_ordinary and not wording.is_content(end)

    def _is_sure_label(self, start: int, end: int) -> bool | None:
        wording = self._wording
        token, before = wording.tokens[start], wording.word(start - 1)
        if (
            before in language.PARTS and token.word != "q" and not token.is_year
        ) or before in tuple("$€£"):
            return None
        if end - start > 1 or token.is_year:
            return True
        if before != "fy" and (_touches(wording.tokens, start) or _touches(wording.tokens, end)):
            return bool(wording.noun(start - 1)) or None
        if wording.noun(start - 1) or before in _BEFORE_LABEL:
            return True
        if token.word.isdigit():
            return None if wording.is_content(end) or before == "the" else False
        if token.text == "v" and 0 < start < len(wording) - 1 and wording.is_content(start - 1):
            return None
        return token.word != "i"


_GRADED = language.HIGHER | language.LOWER | language.BETTER | {"comparison", "difference"}


def _words(name: str) -> list[str]:
    return [token.word for token in tokenize(name) if not token.is_mark]


def _split_series(names: list[list[str]]) -> list[list[str]]:
    """ "propa" and "propb" are "prop a" and "prop b"."""
    firsts = {name[0] for name in names if name and name[0].isalpha()}
    series = {
        word
        for word in firsts
        if len(word) > SHORTEST_ABBREVIATION and sum(o[:-1] == word[:-1] for o in firsts) > 1
    }
    return [[n[0][:-1], n[0][-1], *n[1:]] if n and n[0] in series else n for n in names]


def _abbreviates(one: str, other: str) -> bool:
    """ "prop" and "property", or "bldg" and "building"."""
    short, long = sorted((one, other), key=len)
    if len(short) < SHORTEST_ABBREVIATION or short[0] != long[0]:
        return False
    has_vowels = bool(re.search("[aeiouy]", short[1:]))
    return long.startswith(short) or (not has_vowels and bool(re.match(".*".join(short), long)))


def _touches(tokens: Sequence[Token], at: int) -> bool:
    """Whether a token is written on to the one before it, as in "Q3" or "R&D"."""
    if not 0 < at < len(tokens) or tokens[at - 1].end != tokens[at].start:
        return False
    return not (tokens[at - 1].is_mark or tokens[at].is_mark)
