"""Points for what a passage is: its heading, its rows and its period."""

import re
from functools import lru_cache

from abreast.documents.headings import SEPARATOR
from abreast.documents.passage import Passage
from abreast.engine.search.query import Query
from abreast.text.words import terms

# In the reranker's logits. It was trained on prose, and underrates the table that holds a figure.
HEADING = 2.0
ROW = 2.0
STATEMENT = 3.0
"""More, for the right row under the right heading."""
PERIOD = 0.5
OTHER_WORDS = 3
"""In a heading that is the section's own, such as "Consolidated" and "(Unaudited)"."""

_TAIL = re.compile(r"\([^()]*\)|, net\b.*")


def boost(query: Query, passage: Passage) -> float:
    levels = [_terms(level) for level in passage.heading.split(SEPARATOR)]
    labels = (
        {_terms(_TAIL.sub("", r.label)) for r in passage.table.rows} if passage.table else set()
    )
    named = [label for ways in query.rows[:1] for label in ways]
    is_aside = any(level.issuperset(phrase) for level in levels for phrase in query.aside)
    in_section = not is_aside and any(
        level.issuperset(phrase) and len(level) <= len(phrase) + OTHER_WORDS
        for level in levels
        for phrase in query.sections
    )
    in_heading = in_section or any(level >= label for level in levels[-1:] for label in named)
    in_row = any(not labels.isdisjoint(ways) for ways in query.rows)
    in_period = any(year in passage.with_context for year in query.years)
    return (
        HEADING * in_heading
        + ROW * in_row
        + STATEMENT * (in_section and in_row)
        + PERIOD * in_period
    )


@lru_cache(maxsize=50_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
