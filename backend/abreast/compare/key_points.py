"""The aspects worth reading when the user names none, most important first."""

from collections import Counter
from collections.abc import Sequence

from abreast.compare.findings import Finder
from abreast.compare.sections import LONG_DOCUMENT
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.retrieval.index import DocumentIndex
from abreast.text import terms

NEARLY_AS_FITTING = 0.7
"""A document can be of two kinds, as a lease is also a contract."""
MOST_LABELS = 12
LONGEST_LABEL = 6


def key_points(
    documents: Sequence[DocumentIndex], glossary: Glossary, finder: Finder
) -> list[Aspect]:
    """The glossary's key points for this kind of document, then whatever else the documents share.

    Going by kind keeps a memo's "year ended" from being read as a contract's expiration date.
    """
    aspects = {aspect.title: aspect for aspect in glossary.aspects()}
    stated = {title: finder.stated_in(aspect, documents) for title, aspect in aspects.items()}
    kinds = [[glossary.aspect(n).title for n in names] for names in glossary.key_points.values()]
    fits = [sum(stated.get(title, 0) > 1 for title in titles) for titles in kinds]
    ranked = sorted(zip(fits, kinds, strict=True), key=lambda pair: -pair[0])
    fitting = [
        t for fit, own in ranked if fit and fit >= NEARLY_AS_FITTING * max(fits) for t in own
    ]
    chosen = [aspects[title] for title in dict.fromkeys(fitting) if stated.get(title)]
    if any(document.passages[-1].page > LONG_DOCUMENT for document in documents) and chosen:
        return chosen
    of_any_kind = {title for titles in kinds for title in titles}
    chosen += [a for title, a in aspects.items() if title not in of_any_kind and stated[title] > 1]
    chosen += map(glossary.aspect, _shared_labels(documents, glossary))
    return list({aspect.title: aspect for aspect in chosen}.values())


def _shared_labels(documents: Sequence[DocumentIndex], glossary: Glossary) -> list[str]:
    """Labels of table rows that at least two documents have, in the order of the first."""
    neutral = set(terms(" ".join(glossary.listed("neutral"))))
    printed: dict[tuple[str, ...], str] = {}
    counts: Counter[tuple[str, ...]] = Counter()
    for document in documents:
        rows = (row for p in document.passages if p.table for row in p.table.rows if row.entries)
        labels = {tuple(terms(row.label)): row.label.strip(" :") for row in rows}
        counts.update(labels.keys())
        printed = labels | printed
    shared = [
        printed[key]
        for key, count in counts.items()
        if count > 1 and len(key) <= LONGEST_LABEL and any(map(str.isalpha, set(key) - neutral))
    ]
    return [label for label in shared if "/s/" not in label][:MOST_LABELS]
