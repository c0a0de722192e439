"""Documents called by file name or title, and whether the words are meant as a name."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.scope import language
from abreast.engine.scope.mention import Mention
from abreast.engine.scope.name_match import BEFORE_LABEL, SHORTEST_ABBREVIATION, Match, NameMatcher
from abreast.engine.scope.names import file_stem
from abreast.engine.scope.tokens import Token, tokenize
from abreast.engine.scope.wording import Wording
from abreast.text.words import stem


class NameFinder:
    def __init__(self, wording: Wording, documents: Sequence[DocumentIndex]) -> None:
        self._wording = wording
        self._documents = documents
        self._files = _split_series([_words(file_stem(document)) for document in documents])
        self._titles = [_words(document.title) for document in documents]
        vocabulary = {word for name in (*self._files, *self._titles) for word in name}
        self._matcher = NameMatcher(wording, vocabulary)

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
        matches = {d: m for d, name in enumerate(names) if (m := self._matcher.match(start, name))}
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

    def _is_sure(self, start: int, match: Match, found: Sequence[int]) -> bool | None:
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
        if before.isdigit() and token.word.isalpha():  # the "k" of "401(k)"
            return None
        if before != "fy" and (_touches(wording.tokens, start) or _touches(wording.tokens, end)):
            return bool(wording.noun(start - 1)) or None
        if wording.noun(start - 1) or before in BEFORE_LABEL:
            return True
        if token.word.isdigit():
            return None if wording.is_content(end) or before == "the" else False
        if token.text == "v" and 0 < start < len(wording) - 1 and wording.is_content(start - 1):
            return None
        return token.word != "i"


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


def _touches(tokens: Sequence[Token], at: int) -> bool:
    """Whether a token is written on to the one before it, as in "Q3" or "R&D"."""
    if not 0 < at < len(tokens) or tokens[at - 1].end != tokens[at].start:
        return False
    return not (tokens[at - 1].is_mark or tokens[at].is_mark)
