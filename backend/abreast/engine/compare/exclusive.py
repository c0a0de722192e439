"""What only one document has. To say so is a claim about all the others, so it is checked."""

import re
from collections.abc import Sequence
from math import sqrt

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.sections import Section, is_long
from abreast.text.words import terms

TELLING_TERMS = 2
"""A title is known by its rarest words: another document would not repeat all of a long one."""
DWELT_ON = 4
"""In passages. A long document has hundreds of headings, most of them over a detail."""

_PARTS = re.compile(r"[;/]| and ")
_CUT_SHORT = re.compile(r"^[A-Z][a-z]+ [A-Z]$| (?:of|and|the|in|for|to)$")


def exclusive(candidates: Sequence[Section], documents: Sequence[DocumentIndex]) -> list[Section]:
    """The sections whose subject the other documents never name, the most dwelt on first."""
    weights = {
        section: _weight(section)
        for section in candidates
        if _telling(section.topic, section.document)
        and " " in section.topic  # One word may be a signature block's, or a stamp.
        and not _CUT_SHORT.search(section.topic)
        and not any(_names(d, section) for d in documents if d is not section.document)
    }
    firsts: dict[object, Section] = {}
    for section in sorted(filter(weights.get, weights), key=lambda section: -weights[section]):
        firsts.setdefault((section.document, _telling(section.topic, section.document)), section)
    return list(firsts.values())


def _telling(title: str, document: DocumentIndex) -> frozenset[str]:
    words = sorted({term for term in terms(title) if term.isalpha() and len(term) > 2})
    words.sort(key=lambda term: len(document.keywords.containing([term])))
    return frozenset(words[:TELLING_TERMS])


def _names(other: DocumentIndex, section: Section) -> bool:
    """A document that names one half of "Pricing and Valuation" deals with it."""
    parts = _PARTS.split(section.topic)
    return any(other.keywords.containing(_telling(part, section.document)) for part in parts)


def _weight(section: Section) -> float:
    """Zero for a title that its own text never uses, such as "Outlook": that names no subject."""
    subject = _telling(section.topic, section.document)
    used = [term for sentence in section.body for term in terms(sentence.text) if term in subject]
    passages = len(section.document.keywords.containing(subject))
    if is_long(section.document) and passages < DWELT_ON:
        return 0
    return (len(set(used)) / len(subject)) ** 2 * (sqrt(len(used)) + sqrt(passages))
