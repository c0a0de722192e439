"""The findings of one section: the most telling first, and none like another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import inf

from abreast.reports.briefing.brief import Brief
from abreast.reports.briefing.catalogue import Phrase, runs
from abreast.reports.briefing.statements import Statement, content_terms
from abreast.reports.briefing.twins import Finding, Relation
from abreast.text import words

RUN = 7
MOST_REPEATED = 0.2
"""Of a statement's runs of words."""
TOO_ALIKE = 0.6
"""The share of the shorter statement's terms that the other has too."""
# In the points of a statement's worth.
CHANGED = 0.5
EDITED_DRAFT = 4.0
ALONE = 0.7
LIKENESS = 3.0
SAME_PASSAGE = 0.5
SAME_DOCUMENT = 0.45
"""For each finding by which a document is ahead of the least quoted."""


class Said:
    """What the report has quoted so far."""

    def __init__(self, quotes: Iterable[str] = ()) -> None:
        self._runs: set[Phrase] = set()
        self._terms: list[frozenset[str]] = []
        for quote in quotes:
            self.add(quote)

    def add(self, quote: str) -> None:
        self._runs.update(runs(words(quote), [RUN]))
        self._terms.append(content_terms(quote))

    def covers(self, statement: Statement) -> bool:
        own = set(runs(words(statement.text), [RUN]))
        if len(own & self._runs) > MOST_REPEATED * len(own):
            return True
        return any(len(statement.terms & t) > 0.8 * len(statement.terms) for t in self._terms)


def choose(brief: Brief, scores: Mapping[Statement, float], said: Said) -> Iterator[Finding]:
    """For as long as the caller takes them. Each one taken is added to `said`."""
    left: dict[Finding, float] = {}
    for statement, score in scores.items():
        finding = brief.finding(statement)
        # The twin that is quoted may be worth less, as last year's news is in this year's report.
        score += news(finding, brief.relation) + min(finding.statement.worth - statement.worth, 0)
        left[finding] = max(left.get(finding, -inf), score)
    chosen: list[Statement] = []
    turns = Counter(dict.fromkeys((s.document_id for s in scores), 0))

    def worth(finding: Finding) -> float:
        own = finding.statement
        lead = 0 if len(finding.statements) > 1 else turns[own.document_id] - min(turns.values())
        likeness = max((_likeness(own, other) for other in chosen), default=0)
        neighbours = sum(other.passage is own.passage for other in chosen)
        return (
            left[finding] - LIKENESS * likeness - SAME_PASSAGE * neighbours - SAME_DOCUMENT * lead
        )

    while left:
        del left[best := max(left, key=worth)]
        own = best.statement
        rivals = (other for other in chosen if other.document_id == own.document_id)
        if said.covers(own) or any(are_alike(own, other) for other in rivals):
            continue
        chosen += best.statements
        turns[own.document_id] += len(best.statements) == 1
        for statement in best.statements:
            said.add(statement.text)
        yield best


def news(finding: Finding, relation: Relation) -> float:
    """Between drafts, every edit is the news. Between reports, figures change anyway."""
    if relation == "drafts":
        return EDITED_DRAFT * bool(finding.changed or finding.is_alone)
    return CHANGED * bool(finding.changed) + ALONE * finding.is_alone


def are_alike(one: Statement, other: Statement) -> bool:
    return _likeness(one, other) > TOO_ALIKE


def _likeness(one: Statement, other: Statement) -> float:
    return len(one.terms & other.terms) / (min(len(one.terms), len(other.terms)) + 2)
