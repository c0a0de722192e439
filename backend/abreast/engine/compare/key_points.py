"""The aspects worth reading when the user names none, most important first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.findings import Finder
from abreast.engine.compare.sections import is_long
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.text.values.value import Kind
from abreast.text.words import terms

Label = tuple[str, ...]

NEARLY_AS_FITTING = 0.7
"""A document can be of two kinds, as a lease is also a contract."""
PLAINLY_FITTING = 6
"""Long documents whose tables share this many of a kind's key points need no closer look."""
MOST_LABELS = 12
LONGEST_LABEL = 6


def key_points(
    documents: Sequence[DocumentIndex], glossary: Glossary, finder: Finder
) -> Iterator[Aspect]:
    """The glossary's key points for this kind of document, then its other values that they state.

    Going by kind keeps a memo's "year ended" from being read as a contract's expiration date.
    """
    kinds = [list(map(glossary.aspect, names)) for names in glossary.key_points.values()]
    labels, are_long = _shared_labels(documents), any(map(is_long, documents))
    tabled = max(kinds, key=lambda kind: _labelled(kind, labels), default=[])
    if are_long and _labelled(tabled, labels) >= PLAINLY_FITTING:
        yield from tabled
        return
    enough = min(len(documents), 2)
    texts = [" ".join(p.text for p in d.passages).casefold() for d in documents if is_long(d)]

    @cache
    def stated(aspect: Aspect) -> int:
        """Reading a value from long documents is slow, so they must at least print its name."""
        is_value = aspect.kinds != (Kind.CLAUSE,)
        printed = (any(label.casefold() in text for label in aspect.labels) for text in texts)
        is_unnamed = is_value and len(documents) > 1 and not all(printed)
        return 0 if is_unnamed else finder.stated_in(aspect, documents)

    fits = [sum(stated(aspect) >= enough for aspect in kind) for kind in kinds]
    for fit, kind in sorted(zip(fits, kinds, strict=True), key=lambda pair: -pair[0]):
        if fit and fit >= NEARLY_AS_FITTING * max(fits):
            # One figure of a kind is as likely a look-alike.
            is_lone = fit < enough
            yield from (
                a for a in kind if stated(a) and not (is_lone and a.kinds[:1] == (Kind.AMOUNT,))
            )
    if not (are_long and any(fits)):
        taken = {aspect.title for kind in kinds for aspect in kind}
        values = (aspect for aspect in glossary.aspects() if aspect.kinds != (Kind.CLAUSE,))
        yield from (a for a in values if a.title not in taken and stated(a) >= enough)
        if len(documents) == 1:  # Several are lined up by `Labelled`.
            yield from map(glossary.aspect, _telling(labels, glossary)[:MOST_LABELS])


def _labelled(aspects: Sequence[Aspect], labels: Mapping[Label, str]) -> int:
    return sum(any(tuple(terms(name)) in labels for name in aspect.labels) for aspect in aspects)


def _shared_labels(documents: Sequence[DocumentIndex]) -> dict[Label, str]:
    """Labels of table rows that at least two documents have, as the first prints them."""
    printed: dict[Label, str] = {}
    counts: Counter[Label] = Counter()
    for document in documents:
        rows = (row for p in document.passages if p.table for row in p.table.rows if row.entries)
        own = {tuple(terms(row.label)): row.label.strip(" :") for row in rows}
        counts.update(own.keys())
        printed = own | printed
    return {
        label: printed[label] for label, count in counts.items() if count >= min(len(documents), 2)
    }


def _telling(labels: Mapping[Label, str], glossary: Glossary) -> list[str]:
    """Without bare totals, years and signatures."""
    neutral = set(terms(" ".join(glossary.listed("neutral"))))
    return [
        text
        for label, text in labels.items()
        if len(label) <= LONGEST_LABEL and any(map(str.isalpha, set(label) - neutral))
        if "/s/" not in text
    ]
