"""Which clause of one version became which of the other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz import fuzz, process

from abreast.features.redline.clauses import VersionClause
from abreast.text.diff import distance, matches
from abreast.text.tokens import tokenizer

# Percentages of words in common, in order.
EDITED = 50
"""Enough for clauses that stand in the same place: below it a word diff is harder to read than
the two texts."""
SURELY_EDITED = 72
"""Enough wherever they stand, and preferred in the same place to an equal clause elsewhere: two
fees that trade places have changed, not moved."""
FEWEST_TO_MOVE = 5
"""Words. Shorter clauses, such as "None.", are alike by chance."""
REACH = 2_000
"""How many unpaired clauses away an edited one is looked for, so that the work is linear."""
MOST_CANDIDATES = 8
_BATCH = 500

_WORD = tokenizer(word=r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+")
"""The blank of a form ("____") counts as a word."""


@dataclass(frozen=True)
class Pair:
    """Places in the two lists of clauses. A sentence may have been split, or two joined."""

    old: range
    new: range
    moved: bool = False


def pair_up(old: Sequence[VersionClause], new: Sequence[VersionClause]) -> list[Pair]:
    """In the order of `new`."""
    pairing = _Pairing(old, new)
    pairing.pair_edited()
    pairs = pairing.with_fragments()
    # A note has no place among the clauses, so that none of them has moved on its account.
    body = [p for p in pairs if not (old[p.old.start].is_note or new[p.new.start].is_note)]
    places = [pair.old.start for pair in body]
    stayed = {places[at] for at, _ in matches(places, sorted(places))}
    return [Pair(pair.old, pair.new, pair.old.start not in stayed) for pair in pairs]


class _Pairing:
    def __init__(self, old: Sequence[VersionClause], new: Sequence[VersionClause]) -> None:
        self._old, self._new = old, new
        self._symbols: dict[str, int] = {}
        keys = ([self._symbol(clause.key) for clause in side] for side in (old, new))
        self._partner = dict(matches(*keys))
        self._taken = set(self._partner.values())
        # Clauses with the same count of equal ones above them stand in the same place.
        self._old_place = list(accumulate(at in self._partner for at in range(len(old))))
        self._new_place = list(accumulate(at in self._taken for at in range(len(new))))
        self._symbols.clear()
        self._old_words = {n: self._words(c) for n, c in enumerate(old) if n not in self._partner}
        self._new_words = {n: self._words(c) for n, c in enumerate(new) if n not in self._taken}

    def pair_edited(self) -> None:
        alike = sorted(self._alike(), key=self._best_first)
        near = [(score, i, j) for score, i, j in alike if self._old_place[i] == self._new_place[j]]
        far = [(score, i, j) for score, i, j in alike if self._old_place[i] != self._new_place[j]]
        self._take([(i, j) for score, i, j in near if score >= SURELY_EDITED])
        self._take(list(self._equal()))
        self._take([(i, j) for _, i, j in near])
        self._take(
            [
                (i, j)
                for score, i, j in far
                if score >= SURELY_EDITED and len(self._old[i].body.split()) >= FEWEST_TO_MOVE
            ]
        )
        # What stands beside a moved clause in both versions moved with it.
        for step in (1, -1):
            for _, i, j in sorted(far, key=lambda found: step * found[1]):
                if self._partner.get(i - step) == j - step:
                    self._take([(i, j)])

    def with_fragments(self) -> list[Pair]:
        """The pairs, each with the unpaired neighbours that hold the rest of its words."""
        free_old = set(self._old_words) - set(self._partner)
        free_new = set(self._new_words) - self._taken
        pairs = []
        for i, j in sorted(self._partner.items(), key=lambda found: found[1]):
            pair = Pair(range(i, i + 1), range(j, j + 1))
            while i in self._old_words and (wider := self._widened(pair, free_old, free_new)):
                pair = wider
                free_old.difference_update(pair.old)
                free_new.difference_update(pair.new)
            pairs.append(pair)
        return pairs

    def _widened(self, pair: Pair, free_old: set[int], free_new: set[int]) -> Pair | None:
        options = [Pair(old, pair.new) for old in _wider(pair.old, free_old)]
        options += [Pair(pair.old, new) for new in _wider(pair.new, free_new)]
        best = min(options, key=self._distance, default=None)
        return best if best and self._distance(best) < self._distance(pair) else None

    def _distance(self, pair: Pair) -> int:
        return distance(
            [word for i in pair.old for word in self._old_words[i]],
            [word for j in pair.new for word in self._new_words[j]],
        )

    def _alike(self) -> Iterator[tuple[int, int, int]]:
        olds, news = list(self._old_words), list(self._new_words)
        for start in range(0, len(olds) if news else 0, _BATCH):
            middle = start * len(news) // len(olds)
            rows = olds[start : start + _BATCH]
            columns = news[max(middle - REACH, 0) : middle + _BATCH + REACH]
            scores = process.cdist(
                [self._old_words[i] for i in rows],
                [self._new_words[j] for j in columns],
                scorer=fuzz.ratio,
                score_cutoff=EDITED,
                dtype=np.uint8,
            )
            places = np.array([self._new_place[j] for j in columns])
            for i, row in zip(rows, scores, strict=True):
                alike = np.flatnonzero(row)
                is_near = places[alike] == self._old_place[i]
                for group in (alike[is_near], alike[~is_near]):
                    aside = np.abs(np.take(columns, group) - i) if len(group) > 1 else group
                    best = np.lexsort((aside, -row[group].astype(int)))[:MOST_CANDIDATES]
                    yield from ((int(row[at]), i, columns[at]) for at in group[best])

    def _equal(self) -> Iterator[tuple[int, int]]:
        counts = Counter(clause.key for side in (self._old, self._new) for clause in side)
        waiting: dict[str, list[int]] = {}
        for j in reversed(self._new_words):
            if j not in self._taken:
                waiting.setdefault(self._new[j].key, []).append(j)
        for i in self._old_words:
            clause = self._old[i]
            is_distinctive = counts[clause.key] == 2 or len(clause.body.split()) >= FEWEST_TO_MOVE
            if is_distinctive and i not in self._partner and waiting.get(clause.key):
                yield i, waiting[clause.key].pop()

    def _take(self, candidates: list[tuple[int, int]]) -> None:
        for i, j in candidates:
            if i not in self._partner and j not in self._taken:
                self._partner[i] = j
                self._taken.add(j)

    @staticmethod
    def _best_first(found: tuple[int, int, int]) -> tuple[int, int, int]:
        score, i, j = found
        return -score, i, j

    def _words(self, clause: VersionClause) -> list[int]:
        """A figure also counts as "some figure", so a row is known when all of its have changed."""
        words = []
        for word in _WORD.findall(clause.body.lower()) or [clause.key]:
            words += ["#", word] if word[:1].isdigit() else [word]
        return [self._symbol(word) for word in words]

    def _symbol(self, text: str) -> int:
        return self._symbols.setdefault(text, len(self._symbols))


def _wider(places: range, free: set[int]) -> Iterator[range]:
    if places.start - 1 in free:
        yield range(places.start - 1, places.stop)
    if places.stop in free:
        yield range(places.start, places.stop + 1)
