"""Documents called by file name or title, and whether the words are meant as a name.

A letter, number or year must match exactly; other words may be abbreviated or misspelt.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from abreast.documents.library.file_names import file_stem
from abreast.documents.library.index import DocumentIndex
from abreast.engine.planning.scope.message import DocumentMention, ParsedMessage
from abreast.text import english
from abreast.text.message_tokens import MessageToken, is_misspelling, tokenize
from abreast.text.words import stem

# "J P Morgan Chase" may be one word of a file name.
MOST_JOINED = 4
# "MGM" for "MGMRESORTS". Two letters start too many words.
SHORTEST_ABBREVIATION = 3

_DETERMINERS = frozenset({"the", "this", "that", "each", "either", "which", "any", "every"})
_BEFORE_LABEL = frozenset({"version", "number", "no", "fy", "fiscal"})
_GRADED = english.GRADES | {"comparison", "difference"}


@dataclass(frozen=True)
class _NameMatch:
    """How far one name goes on matching the message."""

    end: int
    keys: tuple[str, ...]
    exact: int
    """How many of the message's tokens matched letter for letter."""
    whole: bool
    leading: bool


class FileNameFinder:
    def __init__(self, message: ParsedMessage, documents: Sequence[DocumentIndex]) -> None:
        self._message = message
        self._documents = documents
        self._files = _split_series([_words(file_stem(document)) for document in documents])
        self._titles = [_words(document.title) for document in documents]
        vocabulary = {word for name in (*self._files, *self._titles) for word in name}
        self._matcher = _NameMatcher(message, vocabulary)

    def find(self) -> list[DocumentMention]:
        """A name that all the documents share is a mention of them all."""
        mentions, at = [], 0
        while at < len(self._message):
            mention = self._at(at, self._files)
            titled = self._at(at, self._titles)
            if titled and (not mention or titled.end > mention.end):
                mention = titled
            mentions += [mention] if mention else []
            at = mention.end if mention else at + 1
        return mentions

    def narrowed(self, mentions: Sequence[DocumentMention]) -> list[DocumentMention]:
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

    def _at(self, start: int, names: Sequence[Sequence[str]]) -> DocumentMention | None:
        matches = {d: m for d, name in enumerate(names) if (m := self._matcher.match(start, name))}
        if not matches:
            return None
        best = max(matches.values(), key=lambda match: (match.end, match.exact, match.whole))
        found = [d for d, m in matches.items() if (m.end, m.exact) == (best.end, best.exact)]
        if len(best.keys) > 1:  # "Lease final" is that file, and not "Lease final signed"
            found = [d for d in found if matches[d].whole == best.whole]
        span = range(start, best.end)
        if all(at in self._message.bound for at in span) and not best.whole:
            return None
        if any(
            a <= start and best.end <= b and b - a > len(span) for a, b in self._message.phrases
        ):
            return None
        sure = self._is_sure(start, best, found)
        if sure is None:
            return None
        return DocumentMention(start, best.end, tuple(found), sure, keys=frozenset(best.keys))

    def _is_sure(self, start: int, match: _NameMatch, found: Sequence[int]) -> bool | None:
        """None when the words are certainly not a name."""
        message, end = self._message, match.end
        tokens = message.tokens[start:end]
        if all(token.is_label for token in tokens):
            return self._is_sure_label(start, end)
        if all(t.word in english.NOT_NAMES for t in tokens):
            return (
                False if match.whole or (match.leading and message.is_capitalized(start)) else None
            )
        if message.noun(end) or any(token.is_label for token in tokens):
            return True
        if len(tokens) == 1 and message.noun(start):
            if len(found) == len(self._documents):
                return None
            return match.whole and message.word(start - 1) == "the" and not message.is_content(end)
        if message.is_known(start, end):
            return False
        if len(tokens) > 1 or (start > 0 and message.is_capitalized(start) and match.leading):
            return True
        word = tokens[0].word
        if word in english.VAGUE | english.ASKING or not match.leading:
            return False
        others = (d for at, d in enumerate(self._documents) if at not in found)
        is_ordinary = any(document.keywords.containing([stem(word)]) for document in others)
        if match.exact:
            return not (
                is_ordinary and message.is_content(end) and message.word(end) not in english.ASKING
            )
        return not is_ordinary and not message.is_content(end)

    def _is_sure_label(self, start: int, end: int) -> bool | None:
        message = self._message
        token, before = message.tokens[start], message.word(start - 1)
        if (before in english.PARTS and token.word != "q" and not token.is_year) or before in tuple(
            "$€£"
        ):
            return None
        if end - start > 1 or token.is_year:
            return True
        if before.isdigit() and token.word.isalpha():  # the "k" of "401(k)"
            return None
        if before != "fy" and (_touches(message.tokens, start) or _touches(message.tokens, end)):
            return bool(message.noun(start - 1)) or None
        if message.noun(start - 1) or before in _BEFORE_LABEL:
            return True
        if token.word.isdigit():
            return None if message.is_content(end) or before == "the" else False
        if token.text == "v" and 0 < start < len(message) - 1 and message.is_content(start - 1):
            return None
        return token.word != "i"


class _NameMatcher:
    def __init__(self, message: ParsedMessage, vocabulary: Set[str]) -> None:
        """`vocabulary` holds the words of all names: one of them is no misspelling of another."""
        self._message = message
        self._vocabulary = vocabulary

    def match(self, start: int, name: Sequence[str]) -> _NameMatch | None:
        message = self._message
        used: list[int] = []
        at = end = start
        exact = 0
        while at < len(message):
            if step := self._step(at, name, used, follows=at > start):
                length, positions, is_exact = step
                used += positions
                exact += length * is_exact
                at = end = at + length
            elif (at == end > start and message.word(at) in ("'s", "&", "-", *_BEFORE_LABEL)) or (
                at == end > start and message.noun(at) == "DOC" and message.word(at) != "one"
            ):
                at += 1
            else:
                break
        while end > start + 1 and message.word(end - 1) in english.GRAMMAR - {"a", "i"}:
            if len(used) == len(name):
                break
            end, used, exact = end - 1, used[:-1], exact - 1
        if not used:
            return None
        return _NameMatch(
            end, tuple(name[p] for p in used), exact, len(used) == len(name), 0 in used
        )

    def _step(
        self, at: int, name: Sequence[str], used: Sequence[int], follows: bool
    ) -> tuple[int, range, bool] | None:
        """How many tokens match next, which words of the name they are, and whether exactly."""
        message = self._message
        token = message.tokens[at]
        if token.is_mark or (token.word == "a" and self._is_article(at, follows)):
            return None
        free = [position for position in range(len(name)) if position not in used]
        if token.word in english.ORDINALS and message.word(at + 1) == "quarter":
            quarter = ["q", str(english.ORDINALS[token.word])]
            return next(
                ((2, range(p, p + 2), True) for p in free if [*name[p : p + 2]] == quarter), None
            )
        if token.word in english.GRAMMAR - {"a", "i"}:  # only in its place: "Bank of America"
            free = [position for position in free if position == (used[-1] + 1 if used else 0)]
        for length in range(min(MOST_JOINED, len(message) - at), 0, -1):
            typed = message.tokens[at : at + length]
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
        typed, before = self._message.word(at), self._message.word(at - 1)
        if len(word) == 1 and follows and typed == f"{word}s" and before.isdigit():  # "10-Ks"
            return True
        if word.isdigit():
            spelt = follows and str(english.NUMBERS.get(typed)) == word
            return spelt or (before == "fy" and word == f"20{typed}")
        if {typed, word} in ({"v", "version"}, {"v", "rev"}):
            return self._message.word(at + 1)[:1].isdigit()
        if follows and len(word) == 2 and word.isalpha() and typed not in english.NOT_NAMES:
            return bool(re.match(".*".join(word), typed))  # "Main St"
        if typed in english.NOT_NAMES or typed in self._vocabulary:
            return stem(typed) == stem(word) and len(typed) > SHORTEST_ABBREVIATION
        if self._message.tokens[at].is_label:
            return False
        if follows and len(typed) == 2:
            return bool(re.match(".*".join(typed), word))
        return stem(typed) == stem(word) or is_misspelling(typed, word) or _abbreviates(typed, word)

    def _is_article(self, at: int, follows: bool) -> bool:
        message = self._message
        if not message.is_content(at + 1) and message.word(at + 1) not in _GRADED:
            return False
        if at > 0 and message.is_capitalized(at):
            return False
        if follows:  # "is the property a good buy", against "is property a cheaper"
            return message.word(at - 2) in _DETERMINERS and not self._has_other_letter(at)
        return (
            message.word(at + 1) not in english.ASKING
            and not (
                "than" in (message.word(at + 2), message.word(at + 3))
                and self._has_other_letter(at)
            )
            and message.word(at - 1) not in ("vs", "versus")
            and message.word(at + 1) != "v"
        )

    def _has_other_letter(self, at: int) -> bool:
        letters = {word for word in self._vocabulary if len(word) == 1 and word.isalpha()} - {"a"}
        return any(token.word in letters for token in self._message.tokens[at + 1 :])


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


def _touches(tokens: Sequence[MessageToken], at: int) -> bool:
    """Whether a token is written on to the one before it, as in "Q3" or "R&D"."""
    if not 0 < at < len(tokens) or tokens[at - 1].end != tokens[at].start:
        return False
    return not (tokens[at - 1].is_mark or tokens[at].is_mark)


def _abbreviates(one: str, other: str) -> bool:
    """ "prop" and "property", or "bldg" and "building"."""
    short, long = sorted((one, other), key=len)
    if len(short) < SHORTEST_ABBREVIATION or short[0] != long[0]:
        return False
    has_vowels = bool(re.search("[aeiouy]", short[1:]))
    return long.startswith(short) or (not has_vowels and bool(re.match(".*".join(short), long)))
