"""What only one document has. To say so is a claim about all the others, so it is checked."""

import re
from collections.abc import Sequence

from abreast.compare.sections import Section
from abreast.retrieval.index import DocumentIndex
from abreast.text import terms


def exclusive(candidates: Sequence[Section], documents: Sequence[DocumentIndex]) -> list[Section]:
    """The sections whose subject the other documents never name, the most dwelt on first."""
    weights = {
        section: _weight(section)
        for section in candidates
        if _subject(section)
        and not any(_names(d, section) for d in documents if d is not section.document)
    }
    ranked = sorted(filter(weights.get, weights), key=lambda section: -weights[section])
    distinct = {(section.document, _subject(section)): section for section in reversed(ranked)}
    return [section for section in ranked if section in distinct.values()]


def _subject(section: Section) -> frozenset[str]:
    return frozenset(term for term in terms(section.topic) if term.isalpha() and len(term) > 1)


def _names(document: DocumentIndex, section: Section) -> bool:
    """A document that names one half of "Pricing and Valuation" deals with it."""
    parts = re.split(r"[;/]| and ", section.topic)
    subject = _subject(section)
    return any(document.keywords.containing(subject.intersection(terms(part))) for part in parts)


def _weight(section: Section) -> float:
    """Zero for a title that its own text never uses, such as "Outlook": that names no subject."""
    subject = _subject(section)
    used = [term for sentence in section.body for term in terms(sentence.text) if term in subject]
    share = len(set(used)) / len(subject)
    elsewhere = set(section.document.keywords.containing(subject)) - set(section.positions)
    return share**2 * (len(used) / len(subject) + len(subject) ** 0.5 + len(elsewhere) ** 0.5)
