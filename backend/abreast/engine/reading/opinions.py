"""What the local models make of the candidates, and the candidates that only they can find."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from math import log
from weakref import WeakKeyDictionary

import numpy as np

from abreast.documents.facts.fact import Fact, Place, Relation
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.reading.candidates import WHOLE_DOCUMENT, Candidate, Pool
from abreast.engine.reading.features import describe, nearest_labels
from abreast.engine.reading.scoring import Judgement
from abreast.platform.models.inference import Embedder, SpanScores
from abreast.platform.models.loading import Models
from abreast.platform.models.network import Floats
from abreast.text.values.value import Kind

SHORTLIST = 10
LABELS_EMBEDDED = 160
LABELS_KEPT = 1000
NOMINATED_BY_LABEL = 6
CHARACTERS_READ = 1600
"""The reader model is the costly part. It stops at the passage that takes it past this many."""
MOST_PASSAGES_READ = 3
LONGEST_LABEL = 90
WORDS_AROUND = 28
LONGEST_ANSWER = 25
"""In words. Where the reader model points at more, it points at a clause."""

_IN_SENTENCE = (Relation.BEFORE, Relation.AFTER, Relation.DEFINED)

_vectors: WeakKeyDictionary[DocumentIndex, dict[str, Floats]] = WeakKeyDictionary()
CHOICES = 8
OPENING_WORDS = 20
"""They tell the model what sort of document this is, and whose."""
PROMPT_TOKENS = 300
DECLINED = "unanswerable"


class Opinions:
    """For one aspect in one document. `quick` is what wording alone gave."""

    def __init__(self, models: Models, pool: Pool, quick: Judgement) -> None:
        self._models = models
        self._pool = pool
        self._quick = quick
        self._ranked = quick.ranked
        self._cosines: dict[str, float] = {}

    def candidates(self) -> list[Candidate]:
        """The likeliest, each with the models' features added to its own."""
        pool = self._pool
        known = {candidate.fact.places: candidate for candidate in self._ranked}
        nominated = [
            known.get(fact.places) or known.setdefault(fact.places, pool.read(fact))
            for fact in (*self._by_label(), *self._pointed_at())
        ]
        nominated += self._clauses_pointed_at(known)
        describe(pool, list(known.values()))
        chosen = list(dict.fromkeys([*self._shortlist(), *nominated]))
        scores = {candidate: candidate.score for candidate in self._ranked}
        best = max(scores.values(), default=0)
        for candidate in chosen:
            score = scores.get(candidate)
            candidate.features["quick.score"] = -12 if score is None else score
            candidate.features["quick.lead"] = -12 if score is None else score - best
            is_first = candidate in self._ranked[:1]
            candidate.features["quick.right"] = self._quick.right * is_first
            candidate.features["quick.is_stated"] = 1 - self._quick.absent
            candidate.features.update(self._read(candidate))
        self._add_meanings(chosen)
        pairs = [(pool.aspect.question, description(pool, candidate)) for candidate in chosen]
        add_with_lead(
            chosen, "relevance.score", self._models.reranker.score(pairs).tolist() if pairs else []
        )
        add_with_lead(
            chosen, "reader.odds", [candidate.features["reader.odds"] for candidate in chosen]
        )
        return chosen

    def _shortlist(self) -> list[Candidate]:
        seen: Counter[object] = Counter()
        kept = [c for c in self._ranked if not seen.update([c.answer]) and seen[c.answer] <= 2]
        return kept[:SHORTLIST]

    def _by_label(self) -> list[Fact]:
        """Fields and cells whose label means the aspect, in whatever words."""
        pool = self._pool
        order = {position: n for n, position in enumerate(pool.positions)}
        facts = [f for f in pool.offered if not f.in_prose and not f.around.is_label]
        facts.sort(key=lambda fact: order.get(fact.position, 0))
        labels = list(dict.fromkeys(text for fact in facts for text in _labels(fact)))
        self._embed(labels[:LABELS_EMBEDDED])

        def promise(fact: Fact) -> float:
            meaning = max((self._cosines.get(text, 0) for text in _labels(fact)), default=0)
            return meaning + 0.05 * pool.type_fit(fact) + 0.01 * fact.is_whole

        seen: Counter[object] = Counter()
        nominated = []
        for fact in sorted(filter(_labels, facts), key=promise, reverse=True):
            seen[label := max(_labels(fact), key=lambda text: self._cosines.get(text, 0))] += 1
            nominated += [fact] * (seen[label] <= 2)
        return nominated[:NOMINATED_BY_LABEL]

    @cached_property
    def _asked(self) -> Floats:
        vector: Floats = self._models.embedder.embed([self._pool.aspect.labels[0].lower()])[0]
        return vector

    def _embed(self, texts: Iterable[str]) -> None:
        kept = _vectors.get(self._pool.document, {})
        wanted = [text for text in dict.fromkeys(texts) if text not in self._cosines]
        vectors = {text: kept[text] for text in wanted if text in kept}
        if new := [text for text in wanted if text not in vectors]:
            vectors.update(zip(new, self._models.embedder.embed(new), strict=True))
            _vectors[self._pool.document] = (kept if len(kept) < LABELS_KEPT else {}) | vectors
        self._cosines |= {text: float(own @ self._asked) for text, own in vectors.items()}

    def _add_meanings(self, candidates: Sequence[Candidate]) -> None:
        def parts(candidate: Candidate) -> dict[str, list[str]]:
            fact, around = candidate.fact, candidate.fact.around
            labels = _labels(fact)
            path = " ".join(dict.fromkeys([around.section, *labels[:1], around.header]))
            is_worded = not (candidate.value or candidate.clause)
            return {
                "label": labels,
                "path": [path.strip().lower()[:LONGEST_LABEL]],
                "header": [around.header.lower()[:LONGEST_LABEL]],
                "value": [fact.text.lower()[:LONGEST_LABEL]] * is_worded,
            }

        texts = [parts(candidate) for candidate in candidates]
        self._embed(text for own in texts for part in own.values() for text in part if text)
        for name in ("label", "path", "header", "value"):
            cosines = [max((self._cosines[t] for t in own[name] if t), default=0) for own in texts]
            add_with_lead(candidates, f"meaning.{name}", cosines)
        kinds = self._kinds_meant()
        for candidate in candidates:
            kind = candidate.value.kind if candidate.value else candidate.fact.kind
            candidate.features["meaning.type"] = kinds.get(kind, 0) - max(kinds.values())

    def _kinds_meant(self) -> dict[Kind, float]:
        """For each type, how near the aspect is to the nouns that name such a value."""
        nouns, vectors = _kind_nouns(self._models.embedder, self._pool.matcher.glossary)
        cosines = vectors @ self._asked
        return {kind: float(np.sort(cosines[rows])[-3:].mean()) for kind, rows in nouns.items()}

    @cached_property
    def _relevance(self) -> dict[int, float]:
        """The retriever's score for passages, best first. Only in a long document, and only for an
        aspect whose wordings the glossary lacks, is the reranker worth its time."""
        pool = self._pool
        assert pool.search
        is_hard = len(pool.document.passages) > WHOLE_DOCUMENT and not pool.aspect.is_listed
        hits = pool.search.hits() if is_hard else pool.search.shortlist()
        return {hit.position: hit.score for hit in hits}

    @cached_property
    def _readings(self) -> dict[int, tuple[SpanScores, int]]:
        """For each passage read, the reading and where the passage's text starts in it."""
        passages = self._pool.document.passages
        found = list(self._relevance)
        worded = list(dict.fromkeys(candidate.fact.position for candidate in self._ranked))
        contexts: dict[int, str] = {}
        for position in dict.fromkeys([*worded[:1], *found[:1], *worded[1:2], *found[1:]]):
            is_full = sum(map(len, contexts.values())) > CHARACTERS_READ and len(contexts) > 1
            if not is_full and len(contexts) < MOST_PASSAGES_READ:
                contexts[position] = passages[position].with_context
        readings = self._models.reader.read(self._pool.aspect.question, list(contexts.values()))
        return {
            position: (reading, len(context) - len(passages[position].text))
            for (position, context), reading in zip(contexts.items(), readings, strict=True)
        }

    def _pointers(self) -> Iterator[Place]:
        for position, (reading, offset) in self._readings.items():
            start, end = reading.best
            if end > offset:
                yield Place(position, max(start - offset, 0), end - offset)

    def _pointed_at(self) -> Iterator[Fact]:
        """The facts that the reader model's answers hold, and those answers as they stand."""
        pool = self._pool
        for place in self._pointers():
            facts = [*pool.facts.values(place.position), *pool.facts.names(place.position)]
            held = [f for f in facts if f.places[0].overlaps(place) and pool.may_answer(f)]
            yield from held[:3]
            is_value = any(
                f.value and f.places[0].end - f.places[0].start > (place.end - place.start) / 2
                for f in facts
                if f.places[0].overlaps(place)
            )
            fact = None if is_value or pool.aspect.is_listed else pool.facts.at([place])
            if fact and fact.around.is_label and fact.passage.table and not fact.is_whole:
                continue
            if (
                fact
                and len(fact.text.split()) <= LONGEST_ANSWER
                and any(map(str.isalnum, fact.text))
            ):
                yield fact

    def _clauses_pointed_at(self, known: dict[tuple[Place, ...], Candidate]) -> Iterator[Candidate]:
        pool = self._pool
        for place in self._pointers() if pool.aspect.kinds in ((), (Kind.CLAUSE,)) else ():
            for clause in pool.structure.clauses(place.position):
                if any(map(place.overlaps, clause.places)):
                    yield known.setdefault(clause.places, pool.read_clause(clause))

    def _read(self, candidate: Candidate) -> Iterator[tuple[str, float]]:
        position, readings = candidate.fact.position, self._readings
        ranks = list(self._relevance)
        yield "search.rank", ranks.index(position) if position in ranks else len(ranks) + 1
        yield "search.score", self._relevance.get(position, -15)
        yield "search.best", max(self._relevance.values(), default=-15)
        yield (
            "reader.best",
            max((r.score(*r.best) for r, _ in readings.values() if r.best[1]), default=-20),
        )
        places = [place for place in candidate.fact.places if place.position in readings]
        yield "reader.was_read", bool(places)
        odds, exact, is_pointed = 0.0, -30.0, 0.0
        if places:
            reading, offset = readings[places[0].position]
            own = [place for place in places if place.position == places[0].position]
            start, end = own[0].start + offset, own[-1].end + offset
            odds, exact = reading.probability(start, end), max(reading.score(start, end), exact)
            first, last = reading.best
            is_pointed = max(min(end, last) - max(start, first), 0) / (
                max(end, last) - min(start, first) or 1
            )
            yield "reader.behind", exact - reading.score(first, last) if last else -30
        else:
            yield "reader.behind", -30
        yield "reader.odds", float(np.clip(log(odds + 1e-9) - log(1 - odds + 1e-9), -20, 20))
        yield "reader.exact", exact
        yield "reader.overlap", is_pointed
        yield "reader.is_own", candidate not in self._ranked


@cache
def _kind_nouns(embedder: Embedder, glossary: Glossary) -> tuple[dict[Kind, list[int]], Floats]:
    rows: dict[Kind, list[int]] = {}
    for row, kinds in enumerate(glossary.kind_words.values()):
        for kind in kinds:
            rows.setdefault(kind, []).append(row)
    return rows, embedder.embed(list(glossary.kind_words))


def _labels(fact: Fact) -> list[str]:
    """Those that are its own, the nearest first."""
    is_context = (Relation.BLOCK, Relation.RIGHT, Relation.BELOW)
    own = [
        label
        for label in fact.labels
        if not label.taken and (label.marked or label.relation not in is_context)
    ]
    texts = (label.text.strip(" :.").lower()[:LONGEST_LABEL] for label in own)
    return list(dict.fromkeys(text for text in texts if any(map(str.isalpha, text))))[:3]


def description(pool: Pool, candidate: Candidate) -> str:
    """The candidate with what names it, as a short text. What merely stands near a form's field is
    left out, unless it has a word that was asked."""
    fact, around = candidate.fact, candidate.fact.around
    text, (start, end) = fact.sentence.text, fact.span
    if candidate.clause:
        return f"{topic(fact.passage.heading)}: {' '.join(text.split()[: 2 * WORDS_AROUND])}"
    before, after = text[:start].split()[-WORDS_AROUND:], text[end:].split()[: WORDS_AROUND // 3]
    said = " ".join([*before, fact.text, *after])
    if fact.in_prose:
        return said
    matched = [candidate.label] if candidate.label and candidate.match.fit else []
    nearest = [label for label in nearest_labels(fact) if label.relation not in _IN_SENTENCE]
    is_headed = (around.line and fact.value) or pool.matcher.found(around.header)
    names = [
        *filter(pool.matcher.found, (around.section, around.row)),
        *(label.text for label in (*matched, *nearest[:1]) if label.relation not in _IN_SENTENCE),
        around.header if is_headed else "",
    ]
    path = list(dict.fromkeys(n.strip(" :")[:LONGEST_LABEL] for n in names if n not in said))
    path = [name for name in path if sum(name in other for other in path) == 1]
    return f"{', '.join(path)}: {said} {around.unit}".strip(": ")


def add_with_lead(candidates: Sequence[Candidate], name: str, numbers: Sequence[float]) -> None:
    """A feature, and its lead over the best for any other answer."""
    for candidate, number in zip(candidates, numbers, strict=True):
        pairs = zip(candidates, numbers, strict=True)
        rivals = [other for c, other in pairs if c.answer != candidate.answer]
        candidate.features[name] = number
        candidate.features[f"{name}_lead"] = number - max(rivals, default=number)


def chosen_from(models: Models, pool: Pool, full: Judgement) -> list[Candidate]:
    """The best candidates, each with the chooser's features added to its own."""
    firsts: dict[str, Candidate] = {}
    for candidate in full.ranked:
        firsts.setdefault(_wording(candidate), candidate)
    choices = list(firsts.values())[:CHOICES]
    while len(choices) > 1 and models.chooser.tokens(_prompt(pool, choices)) > PROMPT_TOKENS:
        choices.pop()
    if not choices:
        return []
    answers = [*map(_wording, choices), DECLINED]
    rated = dict(zip(answers, models.chooser.rate(_prompt(pool, choices), answers), strict=True))
    kept = [candidate for candidate in full.ranked if _wording(candidate) in rated]
    rows = [dict(_ratings(rated[_wording(c)], c.score)) for c in kept]
    for name in rows[0]:
        add_with_lead(kept, f"chooser.{name}", [row[name] for row in rows])
    for candidate in kept:
        candidate.features |= {
            "chooser.best": max(row["whole"] for row in rows),
            "chooser.declines": float(rated[DECLINED].sum()),
            "full.score": candidate.score,
            "full.lead": candidate.score - kept[0].score,
            "full.right": full.right * candidate.agrees_with(kept[0]),
            "full.is_stated": 1 - full.absent,
        }
    return kept


def _ratings(tokens: Floats, score: float) -> Iterator[tuple[str, float]]:
    """Trees are poor at adding two features, so one sum is made for them."""
    start, whole = float(tokens[:2].sum()), float(tokens.sum())
    yield "start", start
    yield "whole", whole
    yield "by_token", whole / len(tokens) ** 0.5
    yield "end", float(tokens[-1])
    yield "and_score", score + (start + whole) / 4


def _wording(candidate: Candidate) -> str:
    return candidate.fact.sentence.text if candidate.clause else candidate.fact.text


def _prompt(pool: Pool, choices: Sequence[Candidate]) -> str:
    in_order = sorted(choices, key=lambda candidate: candidate.fact.places)
    said = list(dict.fromkeys(description(pool, candidate) for candidate in in_order))
    whole = (own.rstrip(".") for own in said if sum(own in other for other in said) == 1)
    opening = " ".join(pool.document.passages[0].text.split()[:OPENING_WORDS])
    return (
        f"Document: {opening} ... {'. '.join(whole)}. "
        f"Based on the document, answer the question. {pool.aspect.question}"
    )
