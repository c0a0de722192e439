"""The statements that a section can choose from, each with its points."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from abreast.compare.turns import evenly
from abreast.errors import UnavailableError
from abreast.models.fallbacks import fall_back
from abreast.models.reranker import Reranker
from abreast.reports.briefing.brief import Brief
from abreast.reports.briefing.choosing import Said
from abreast.reports.briefing.statements import Statement
from abreast.reports.report import SectionPlan

SHORTLIST = 90
RERANKED = 24
RERANKER_WEIGHT = 0.25
"""Points for each logit. It knows what is on the topic, but not what is worth telling."""
TURN = 0.12
"""Points for each place. Topics that share a section take turns, or the richest would fill it."""


@dataclass(frozen=True)
class _Candidate:
    statement: Statement
    query: str
    points: float

    @property
    def pair(self) -> tuple[str, str]:
        return self.query, self.statement.text


def ranked(
    brief: Brief, plan: SectionPlan, said: Said, reranker: Reranker
) -> dict[Statement, float]:
    shortlist = _shortlist(brief, plan.queries or (plan.title,), said)
    # With few candidates, all are quoted whatever their order.
    logits = _logits(shortlist, reranker) if len(shortlist) > RERANKED // 2 else {}
    unread = sorted(logits.values())[len(logits) // 3] if logits else 0
    return {
        c.statement: c.points + RERANKER_WEIGHT * (logits.get(c.pair, unread) - unread)
        for c in reversed(shortlist)
    }


def _shortlist(brief: Brief, queries: Sequence[str], said: Said) -> list[_Candidate]:
    """The best that are still unsaid, from each document in turn."""
    step, found = TURN * (len(queries) > 1), []
    for query in queries:
        best = sorted(brief.scores(query).items(), key=lambda pair: -pair[1])
        found += [
            _Candidate(statement, query, points - step * min(place, RERANKED))
            for place, (statement, points) in enumerate(best)
        ]
    found.sort(key=lambda candidate: -candidate.points)
    fresh = islice((c for c in found if not said.covers(c.statement)), 4 * SHORTLIST)
    return evenly(list(fresh), lambda candidate: candidate.statement.document_id)[:SHORTLIST]


def _logits(shortlist: Sequence[_Candidate], reranker: Reranker) -> dict[tuple[str, str], float]:
    pairs = list(dict.fromkeys(candidate.pair for candidate in shortlist))[:RERANKED]
    try:
        return dict(zip(pairs, reranker.score(pairs).tolist(), strict=True))
    except UnavailableError as error:
        fall_back("The reranker failed, so findings were chosen less carefully.", error)
        return {}
