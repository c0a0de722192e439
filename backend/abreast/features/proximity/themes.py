"""The words that stand for an item, and those that set a cluster apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from abreast.platform.storage.graph_nodes import Term
from abreast.text.grammar import STOP_WORDS, word_set
from abreast.text.tokens import LETTERS, tokenizer
from abreast.text.words import singular, words

# Enough for all of a short item, and for what a long document keeps coming back to.
TERMS = 48
# A word of the summary or the file's name counts as this many of the text.
HEADLINE_WEIGHT = 2
# A phrase says more than its words, so it wins unless they are much more common.
PHRASE_BONUS = 1.5
THEMES = 5

_TOKEN = tokenizer(number=r"\d", word=rf"{LETTERS}(?:['’-]{LETTERS})*", mark=r"[^\s_]")
_POSSESSIVE = re.compile(r"['’]s$")
_SHOUTED = re.compile(r"\b[A-Z]{4,}(?:[ ,]+[A-Z]+\b)+")
_EMPTY = "said say says told mrs new year years just like make made use used using including"
# Dates and the wording of forms and contracts, which say nothing of a subject.
_NO_THEME = word_set(
    """january february march april june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday date dated day week month quarter fiscal period ended ending hereby hereof hereto
    hereunder herein thereof thereto whereas agree pursuant respect accordance applicable foregoing
    section exhibit page item total million billion thousand llc corp www http com pdf"""
)
# "Shares issued" and "adversely affect" are pieces of a sentence.
_FRAGMENT = re.compile(r"\b[a-z]{3,}(?:[^e ]ed$|(?:e|al|nt|ct|ous)ly\b)")


def terms_of(headline: str, text: str) -> list[Term]:
    counts: Counter[str] = Counter()
    written = defaultdict(list)
    for part, weight in ((headline, HEADLINE_WEIGHT), (text, 1)):
        for key, spelling in _phrases(part):
            counts[key] += weight
            written[key].append(spelling)
    ranked = sorted(counts, key=lambda key: (-counts[key], " " in key))[:TERMS]
    most = max(counts.values(), default=1)
    return [(key, _usual(written[key]), round((counts[key] / most) ** 0.5, 2)) for key in ranked]


def without_shouting(text: str) -> str:
    """Words in a row of capitals are a document's cover and legal notices, not its subject."""
    return text if text.isupper() else _SHOUTED.sub("\n", text)


class Themes:
    """Built over all of a graph's nodes. The words of `domain` are true of all, so name none."""

    def __init__(self, everyone: Sequence[Sequence[Term]], domain: str) -> None:
        self._count = len(everyone)
        self._totals = _totals(everyone)
        self._given = {singular(word) for word in words(domain)}

    def of(self, members: Sequence[Sequence[Term]]) -> tuple[str, ...]:
        """What several members mention, and other nodes less."""
        having = Counter(key for terms in members for key, _, _ in terms)
        scores = {}
        fragments = {key for terms in members for key, said, _ in terms if _FRAGMENT.search(said)}
        for key, total in _totals(members).items():
            if having[key] > 1 and key not in fragments and _NO_THEME.isdisjoint(key.split()):
                inside = total / len(members)
                outside = (self._totals[key] - total) / max(self._count - len(members), 1)
                scores[key] = inside * (inside / (inside + outside)) ** 2 * _bonus(key)
        written: dict[str, list[str]] = {key: [] for key in _distinct(scores, self._given)}
        for key, spelling, _ in (term for terms in members for term in terms if term[0] in written):
            written[key].append(spelling)
        return tuple(map(_usual, written.values()))


def shared_terms(mine: Sequence[Term], theirs: Sequence[Term]) -> list[str]:
    """The words that both use most, as the first writes them."""
    weights = {key: weight for key, _, weight in theirs if " " not in key}
    scores = {key: weight * weights[key] for key, _, weight in mine if key in weights}
    written = {key: spelling for key, spelling, _ in mine}
    return [written[key] for key in _distinct(scores, set())]


def _phrases(text: str) -> Iterator[tuple[str, str]]:
    """Each word that means something, and each two that stand together: key and spelling."""
    for line in text.splitlines():
        spellings = [_POSSESSIVE.sub("", token) for token in _TOKEN.findall(line)]
        tokens = [(_key(spelling), spelling) for spelling in spellings]
        yield from (token for token in tokens if token[0])
        for (first, one), (second, other) in pairwise(tokens):
            if first and second and first != second:
                yield f"{first} {second}", f"{one} {other}"


def _key(spelling: str) -> str:
    word = spelling.lower()
    is_long_enough = len(word) > 2 or (len(word) == 2 and spelling.isupper())
    is_content = is_long_enough and word not in _stop_words() and not {"'", "’"} & {*word[-3:]}
    return singular(word) if is_content else ""


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset({*ENGLISH_STOP_WORDS, *STOP_WORDS, *_EMPTY.split()})


def _usual(spellings: Sequence[str]) -> str:
    """The commonest form. It keeps a capital only if it is never written without."""
    form = Counter(spelling.lower() for spelling in spellings).most_common(1)[0][0]
    return max(spelling for spelling in spellings if spelling.lower() == form)


def _bonus(key: str) -> float:
    return PHRASE_BONUS if " " in key else 1.0


def _totals(nodes: Sequence[Sequence[Term]]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for terms in nodes:
        for key, _, weight in terms:
            totals[key] = totals.get(key, 0.0) + weight
    return totals


def _distinct(scores: dict[str, float], used: set[str]) -> list[str]:
    """The best few that have no word in common."""
    chosen: list[str] = []
    for key in sorted(scores, key=lambda key: -scores[key]):
        if len(chosen) < THEMES and used.isdisjoint(key.split()):
            chosen.append(key)
            used = used | {*key.split()}
    return chosen
