"""Finding the sentences that a section may quote, and putting them in order."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.series import by_issuer
from abreast.engine.compare.sections import is_boilerplate, is_long
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import direction_in
from abreast.engine.operations.evidence import CAUSE
from abreast.engine.search.query import text_query
from abreast.engine.search.retriever import Retriever
from abreast.engine.search.rewording import widened
from abreast.errors import UnavailableError
from abreast.features.reports.report import SectionPlan
from abreast.features.reports.statements import Statement, statements_in
from abreast.platform.models.loading import Models
from abreast.platform.work import fall_back
from abreast.text.words import terms

PASSAGES = 10
STATEMENTS = 48
"""Of one document, for one search."""
MOST_REASONS = 4
STEP = 0.07
"""In cosines: what a figure, a cause or a later year adds to a sentence. Two sentences on one
subject lie about this far apart, so it settles their order and brings in no other subject."""
RELATED = 0.25
"""The cosine under which a sentence is about something else."""


@dataclass(frozen=True)
class Quotes:
    reasons: Sequence[Statement] = ()
    """Why each figure changed."""
    others: Sequence[Statement] = ()
    """The best for each search in turn."""
    leads: Sequence[Statement] = ()
    """The best for each search beyond the first."""

    @property
    def all(self) -> list[Statement]:
        return list(dict.fromkeys([*self.reasons, *self.others]))


class Ranker:
    def __init__(self, retriever: Retriever, models: Models, glossary: Glossary) -> None:
        self._retriever = retriever
        self._models = models
        self._glossary = glossary

    def quotes(
        self,
        plan: SectionPlan,
        measures: Sequence[str],
        documents: Sequence[DocumentIndex],
        is_financial: bool,
    ) -> Quotes:
        """A survey takes all that is related. An answer takes only what comes near its best."""
        measures = list(dict.fromkeys(measures))[:MOST_REASONS]
        whys = [f"{plan.segment} {name} changed primarily due to".strip() for name in measures]
        queries, is_under = [*whys, *(plan.queries or (plan.title,))], self._heading_test(plan)
        found = [own for d in documents for own in self._candidates(queries, is_under, d)]
        found = self._on_the_question(plan, measures, found) if plan.question else found
        under = {own for own in found if is_under(own.headings)}
        latest = {reports[-1] for _, reports in by_issuer(documents)} if is_financial else set()
        is_on_risks = "risk" in terms(" ".join(queries))
        is_on_figures = bool(measures or plan.question)

        def bonus(own: Statement, asked: set[str]) -> float:
            steps = own.telling * is_on_figures + (own.document in latest) + 2 * (own in under)
            steps -= 2 * (own.warns != is_on_risks and (is_on_risks or is_long(own.document)))
            return STEP * (steps + 4 * len(asked & own.terms) / (len(asked) or 1))

        rankings, nearest = [], []
        texts = [f"{own.heading}: {own.text}" for own in found]
        for query, cosines in zip(queries, self.cosines(queries, texts), strict=True):
            scores = {
                own: cosine + bonus(own, set(terms(query)))
                for own, cosine in zip(found, cosines, strict=True)
                if cosine >= RELATED or own in under
            }
            rankings.append(sorted(scores, key=scores.__getitem__, reverse=True))
            near = _near_the_best(rankings[-1], scores, is_financial) | under
            nearest.append([own for own in rankings[-1] if own in near])
        reasons = [
            own
            for name, ranking in zip(measures, rankings, strict=False)
            for own in islice(self._reasons(name, measures, ranking, latest), 1)
        ]
        kept = nearest[len(whys) :] if plan.question else rankings[::-1]
        others = (own[n] for n in range(max(map(len, kept))) for own in kept if n < len(own))
        leads = [own[0] for own in nearest[len(whys) + 1 :] if own]
        return Quotes(reasons, list(dict.fromkeys(others)), leads)

    def cosines(self, queries: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
        """For each query, one for each text. If the embedder fails, shared terms stand in."""
        embedder = self._models.embedder
        try:
            vectors = embedder.embed(list(texts)) if texts else None
            asked = map(embedder.embed_query, queries)
            return [[] if vectors is None else (vectors @ own).tolist() for own in asked]
        except UnavailableError as error:
            fall_back("The embedder failed, so sentences were chosen by their words alone.", error)
            wanted = [set(terms(query)) for query in queries]
            return [[len(w & set(terms(t))) / (len(w) or 1) for t in texts] for w in wanted]

    def _words(self, text: str) -> set[str]:
        idle = ("document_nouns", "asking_words", "broad_words", "party_roles", "segment_nouns")
        return set(terms(text)).difference(*map(self._glossary.terms_of, idle))

    def _heading_test(self, plan: SectionPlan) -> Callable[[str], bool]:
        """Whether a passage's heading, or one above that, is on the very subject of a section."""
        title = terms(plan.segment or plan.title)
        words = self._words(_search(plan)) if plan.question and not plan.segment else set()

        @cache
        def is_under(heading: str) -> bool:
            parts = (terms(re.sub(r"\(.*\)", "", topic(own))) for own in heading.split(SEPARATOR))
            return any(own == title or (words and words.issubset(own)) for own in parts if own)

        return is_under

    def _on_the_question(
        self, plan: SectionPlan, measures: Sequence[str], found: Sequence[Statement]
    ) -> list[Statement]:
        """Those with one of its words, or another for it. A stock clause must be asked for."""
        glossary, asked = self._glossary, _search(plan)
        if plan.segment:
            lead = self._words(plan.segment).intersection(terms(plan.segment)[:2])
            return [own for own in found if own.terms.union(terms(own.heading)) >= lead]
        others = [name for own in glossary.topics_in(plan.question) for name in own.names]
        others += [label for name in (*plan.aspects, *measures) for label in self._labels(name)]
        others += [name for _, printed in glossary.everyday_in(asked) for name in printed]
        words = self._words(asked)
        phrases = [{own} for own in words] + [own for own in map(self._words, others) if own]

        def bears(own: Statement) -> bool:
            if is_boilerplate(own.heading, glossary) and not is_long(own.document):
                return not words.isdisjoint(terms(own.heading))
            said = own.terms.union(terms(own.headings))
            return any(phrase <= said for phrase in phrases)

        return list(filter(bears, found))

    def _reasons(
        self,
        name: str,
        measures: Sequence[str],
        ranking: Sequence[Statement],
        latest: Collection[DocumentIndex],
    ) -> Iterator[Statement]:
        """They name the figure and which way it went, and then a cause."""

        def naming(measure: str, subject: str) -> int:
            """The length of the label, so that "cost of revenue" wins over "revenue"."""
            labels = (" ".join(terms(own)) for own in self._labels(measure))
            said = f" {' '.join(terms(subject))} "
            return max((len(own) for own in labels if f" {own} " in said), default=0)

        for own in ranking:
            cause = CAUSE.search(own.text)
            subject = own.text[: cause.start()] if cause and not own.warns else ""
            if direction_in(subject) and (own.document in latest or not latest):
                rivals = [*measures, *(a.title for a in self._glossary.aspects_in(subject))]
                if 0 < naming(name, subject) == max(naming(one, subject) for one in rivals):
                    yield own

    def _labels(self, name: str) -> list[str]:
        """A margin is also spoken of by what it measures: "operating income rate"."""
        kind = name.removesuffix(" margin")
        others = [f"{kind} profit", f"{kind} income"] if kind != name else []
        return [name, *self._glossary.aspect(name).labels, *others]

    def _candidates(
        self, queries: Sequence[str], is_under: Callable[[str], bool], document: DocumentIndex
    ) -> list[Statement]:
        passages, chosen = document.passages, dict[object, Statement]()
        under = [at for at, own in enumerate(passages) if is_under(own.heading)]
        for text in queries:
            query = text_query(widened(text, document, self._glossary), self._glossary)
            # Statements have the figures, but the commentary has the reasons.
            query = replace(query, rows=(), sections=())
            hits = self._retriever.shortlisted(query, document, 3 * PASSAGES)
            prose = [hit.position for hit in hits if not hit.passage.table]
            most = 2 * PASSAGES // min(len(queries), 2)
            positions = dict.fromkeys([*under[:: len(under) // (2 * PASSAGES) + 1], *prose[:most]])
            found = [own for at in positions for own in statements_in(document, at, self._glossary)]
            asked = set(terms(query.text))
            promise = {
                own: len(asked & own.terms) + own.telling / 2 + 2 * is_under(own.headings)
                for own in found
            }
            best = sorted(found, key=promise.__getitem__, reverse=True)
            chosen |= {own.clause.places: own for own in best[: STATEMENTS // min(len(queries), 3)]}
        return list(chosen.values())


def _search(plan: SectionPlan) -> str:
    return plan.queries[0] if plan.queries else plan.title


def _near_the_best(
    ranking: Sequence[Statement], scores: Mapping[Statement, float], is_financial: bool
) -> set[Statement]:
    """The best of all of a company's reports, but of each of other documents."""
    best: dict[object, float] = {}
    return {
        own
        for own in ranking
        if best.setdefault(is_financial or own.document, scores[own]) - scores[own] <= STEP
    }
