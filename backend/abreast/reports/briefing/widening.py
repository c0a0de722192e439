"""A second search for a thin section: by meaning, where the first went by a topic's words."""

from collections.abc import Sequence

from abreast.reports.briefing.brief import SPARE, Brief
from abreast.reports.briefing.sorting import on_topic
from abreast.reports.briefing.statements import Statement, statements_of
from abreast.reports.report import SectionPlan
from abreast.retrieval.retriever import Retriever
from abreast.retrieval.search import RELEVANT

PASSAGES = 6


def further(
    brief: Brief, plan: SectionPlan, others: Sequence[SectionPlan], retriever: Retriever
) -> dict[Statement, float]:
    """Statements of the relevant passages that none of the `others` is about, with their points."""
    if brief.kind and {*plan.queries} <= {topic.query for topic in brief.kind.topics}:
        return {}  # Sorting has given such a topic every spare statement that fits it.
    hits = retriever.search(plan.title, brief.documents, PASSAGES)
    taken = {
        statement
        for other in others
        for query in other.queries
        for document in brief.documents
        for statement in on_topic(document, brief.kind, query)
    }
    return {
        statement: brief.score(statement, -SPARE)
        for hit in hits
        if hit.score > RELEVANT
        for statement in statements_of(hit.document)
        if statement.position == hit.position and statement not in taken
    }
