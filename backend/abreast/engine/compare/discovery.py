"""The comparison when the user names no aspect: the documents choose the rows.

The rows come from the key points of their kind, the labels that they share, and their paired
sections. What is left may be in one document only.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.clause_diff import clause_figures, clause_key, full_text
from abreast.engine.compare.comparison import Row, Unpaired
from abreast.engine.compare.findings import Finding, RowFinder
from abreast.engine.compare.labelled import LabelledRows, is_total
from abreast.engine.compare.pairing import (
    NEAR_DUPLICATE_SCORE,
    TopicCluster,
    TopicSimilarity,
    cluster,
)
from abreast.engine.compare.ranking import HEADLINE, MOST_VALUES, ranked
from abreast.engine.compare.rows import agrees, has_clauses, make_row
from abreast.engine.compare.sections import DocumentSection, is_boilerplate, is_long, sections
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.text.values.value import Kind
from abreast.text.words import terms

MOST_SECTIONS = 80
LONGEST_TITLE = 6
SURE = 0.8
"""Paired sections make a row from this score. A weaker pair is only shown side by side."""
MOSTLY_PAIRED = 0.75
"""With this share of their sections the same, the documents are drafts of one text."""

LabelTerms = tuple[str, ...]

NEARLY_AS_FITTING = 0.7
"""A document can be of two kinds, as a lease is also a contract."""
PLAINLY_FITTING = 6
"""Long documents whose tables share this many of a kind's key points need no closer look."""
MOST_LABELS = 12
LONGEST_LABEL = 6

RAREST_TERMS = 2
"""A title is known by its rarest words: another document would not repeat all of a long one."""
FEWEST_MENTIONS = 4
"""In passages. A long document has hundreds of headings, most of them over a detail."""

_PARTS = re.compile(r"[;/]| and ")
_CUT_SHORT = re.compile(r"^[A-Z][a-z]+ [A-Z]$| (?:of|and|the|in|for|to)$")


@dataclass(frozen=True)
class Discovered:
    findings: list[Finding]
    clusters: list[TopicCluster]
    unpaired: list[Unpaired]


def discover(
    documents: Sequence[DocumentIndex],
    glossary: Glossary,
    finder: RowFinder,
    labelled: LabelledRows,
    similarity: TopicSimilarity,
    alike_first: bool,
) -> Discovered:
    read = _read(key_points(documents, glossary, finder), documents, finder, alike_first)
    shared = _distinct([finding for finding in read if len(finding.cited) > 1])
    if sum(not has_clauses(finding.row) for finding in shared) < MOST_VALUES:
        shared = _merged(shared, labelled.findings(documents))
    values = [f for f in shared if not has_clauses(f.row)]
    parts = [sections(document, glossary) for document in documents]
    clusters: list[TopicCluster] = []
    alone = [section for own in parts for section in own]
    # Long reports are told by their figures, and pairing all their sections would take minutes.
    if len(values) < HEADLINE or all(len(own) <= MOST_SECTIONS for own in parts):
        clusters, alone = cluster([own[:MOST_SECTIONS] for own in parts], similarity)
    duplicates = [found for found in clusters if found.similarity >= NEAR_DUPLICATE_SCORE]
    longest = max(1, *(len(own[:MOST_SECTIONS]) for own in parts))
    are_drafts = len(duplicates) >= MOSTLY_PAIRED * longest

    shown = values if are_drafts else shared
    clauses = list(_clause_findings(clusters, shown, documents, are_drafts))
    clauses = [f for f in clauses if are_drafts or _has_subject(f, glossary)]
    by_row = {finding.row: finding for finding in (*shown, *clauses)}
    rows = ranked(list(by_row), glossary, alike_first, are_drafts)

    if are_drafts:
        unpaired = [section.unpaired() for section in alone]
    else:
        single = [finding for finding in read if _in_one_only(finding.row)]
        # What the glossary knows was looked for by all its names, which says more than a title.
        alone = [
            section
            for section in alone
            if not _is_cited(section, shared + single)
            and not (glossary.knows(section.topic) or is_boilerplate(section.topic, glossary))
        ]
        unpaired = [
            *(own for finding in single for own in unpaired_cells(finding.row)),
            *(section.unpaired() for section in _exclusive_sections(alone, documents)),
        ]
    return Discovered([by_row[row] for row in rows], clusters, unpaired)


def unpaired_cells(row: Row) -> list[Unpaired]:
    """The row's one found cell, if no other document says anything on it."""
    stated = [cell for cell in row.cells if cell.status != "not_stated"]
    if len(stated) == 1 and stated[0].status == "found" and stated[0].citation:
        return [Unpaired.of(stated[0].citation, row.aspect)]
    return []


def key_points(
    documents: Sequence[DocumentIndex], glossary: Glossary, finder: RowFinder
) -> Iterator[Aspect]:
    """The glossary's key points for this kind of document, then its other values that they state.

    Going by kind keeps a memo's "year ended" from being read as a contract's expiration date.
    """
    kinds = [list(map(glossary.aspect, names)) for names in glossary.key_points.values()]
    labels, are_long = _shared_labels(documents), any(map(is_long, documents))
    tabled = max(kinds, key=lambda kind: _count_labelled(kind, labels), default=[])
    if are_long and _count_labelled(tabled, labels) >= PLAINLY_FITTING:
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
        if len(documents) == 1:  # Several are lined up by `LabelledRows`.
            yield from map(glossary.aspect, _informative_labels(labels, glossary)[:MOST_LABELS])


def _read(
    aspects: Iterable[Aspect], documents: Sequence[DocumentIndex], finder: RowFinder, alike: bool
) -> list[Finding]:
    """Values are read only until the table is full."""
    findings: dict[str, Finding] = {}
    value_rows = 0
    for aspect in aspects:
        is_clause = aspect.kinds == (Kind.CLAUSE,)
        if aspect.title not in findings and (is_clause or value_rows < MOST_VALUES):
            findings[aspect.title] = found = (finder.locate if is_clause else finder.skim)(
                aspect, documents
            )
            value_rows += not is_clause and len(found.cited) > 1 and agrees(found.row) == alike
    return list(findings.values())


def _in_one_only(row: Row) -> bool:
    return has_clauses(row) and bool(unpaired_cells(row))


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    """Two aspects that read the same words as the same values are one row."""
    firsts: dict[object, Finding] = {}
    for finding in findings:
        said = tuple((cell.text, full_text(cell)) for cell in finding.row.cells)
        firsts.setdefault(said, finding)
    return list(firsts.values())


def _merged(known: Sequence[Finding], labelled: Sequence[Finding]) -> list[Finding]:
    """A labelled fact that a known aspect has read is told once, under the known name. But a row of
    totals has several figures, and the label's reading takes the sum of money."""
    merged = list(known)
    for finding in labelled:
        same = next((own for own in merged if _overlap(own.row, finding.row)), None)
        if not same:
            merged.append(finding)
        elif is_total(finding.row.aspect) and _values(same.row) != _values(finding.row):
            merged[merged.index(same)] = finding if same in known else same
    return merged


def _values(row: Row) -> list[object]:
    return [cell.text if cell.value is None else (cell.value, cell.unit) for cell in row.cells]


def _overlap(one: Row, other: Row) -> bool:
    if has_clauses(one):
        return False
    pairs = zip(one.cells, other.cells, strict=True)
    is_one_place = all(a.citation == b.citation and a.unit == b.unit for a, b in pairs)
    is_same = _values(one) == _values(other) and not agrees(one)
    are_totals = is_total(one.aspect) and is_total(other.aspect)
    return is_one_place or is_same or are_totals or terms(one.aspect) == terms(other.aspect)


def _has_subject(finding: Finding, glossary: Glossary) -> bool:
    """Sections that nobody asked for make a row only under a title that they all bear out."""
    title = finding.row.aspect
    if len(title.split()) > LONGEST_TITLE or title[-1].isdigit():
        return False
    if is_boilerplate(title, glossary) and not clause_figures(finding.row.cells):
        return False
    own = set(terms(title))
    return all(2 * len(own.intersection(terms(s.topic))) > len(own) for s in finding.cited)


def _is_cited(section: DocumentSection, findings: Sequence[Finding]) -> bool:
    return any(
        cited.document is section.document and cited.positions[0] in section.positions
        for finding in findings
        for cited in finding.cited
    )


def _clause_findings(
    clusters: Sequence[TopicCluster],
    shown: Sequence[Finding],
    documents: Sequence[DocumentIndex],
    are_drafts: bool,
) -> Iterator[Finding]:
    """A row for each titled section that all the documents have, unless a row tells it already."""
    changed = [c for f in shown if not agrees(f.row) for c in f.row.cells if c.citation]
    for found in clusters:
        if found.similarity < SURE or len(found.sections) < len(documents) or not found.topic:
            continue
        if are_drafts:
            starts = _first_changes(found.sections, [full_text(cell) for cell in changed])
            if starts is None:
                continue
        elif any(_is_cited(section, shown) for section in found.sections):
            continue
        else:
            starts = [0] * len(documents)
        cells = [section.cell(n) for section, n in zip(found.sections, starts, strict=True)]
        yield Finding(make_row(found.topic, cells), found.sections)


def _first_changes(drafts: Sequence[DocumentSection], quoted: Sequence[str]) -> list[int] | None:
    """Where each draft of a clause starts to differ. None if the quoted words hold every change."""
    said = [[clause_key(sentence.text) for sentence in draft.body] for draft in drafts]
    common = set(said[0]).intersection(*said[1:])
    changes = [[n for n, text in enumerate(own) if text not in common] for own in said]
    if not any(changes):
        return [0] * len(drafts)
    known = " ".join(map(clause_key, quoted))
    unshown = [
        [n for n in own if texts[n] not in known] for own, texts in zip(changes, said, strict=True)
    ]
    if not any(unshown):
        return None
    # A sentence that was only added or removed is shown with the one before it, which all have.
    start = min(own[0] for own in unshown if own) - (not all(unshown))
    return [min(max(start, 0), len(own) - 1) for own in said]


def _count_labelled(aspects: Sequence[Aspect], labels: Mapping[LabelTerms, str]) -> int:
    return sum(any(tuple(terms(name)) in labels for name in aspect.labels) for aspect in aspects)


def _shared_labels(documents: Sequence[DocumentIndex]) -> dict[LabelTerms, str]:
    """Labels of table rows that at least two documents have, as the first prints them."""
    printed: dict[LabelTerms, str] = {}
    counts: Counter[LabelTerms] = Counter()
    for document in documents:
        rows = (row for p in document.passages if p.table for row in p.table.rows if row.entries)
        own = {tuple(terms(row.label)): row.label.strip(" :") for row in rows}
        counts.update(own.keys())
        printed = own | printed
    return {
        label: printed[label] for label, count in counts.items() if count >= min(len(documents), 2)
    }


def _informative_labels(labels: Mapping[LabelTerms, str], glossary: Glossary) -> list[str]:
    """Without bare totals, years and signatures."""
    neutral = set(terms(" ".join(glossary.listed("neutral"))))
    return [
        text
        for label, text in labels.items()
        if len(label) <= LONGEST_LABEL and any(map(str.isalpha, set(label) - neutral))
        if "/s/" not in text
    ]


def _exclusive_sections(
    candidates: Sequence[DocumentSection], documents: Sequence[DocumentIndex]
) -> list[DocumentSection]:
    """The sections whose subject the other documents never name, the most discussed first.

    To say that only one document has something is a claim about all the others, so it is checked.
    """
    weights = {
        section: _topic_weight(section)
        for section in candidates
        if _rarest_terms(section.topic, section.document)
        and " " in section.topic  # One word may be a signature block's, or a stamp.
        and not _CUT_SHORT.search(section.topic)
        and not any(_names_topic(d, section) for d in documents if d is not section.document)
    }
    firsts: dict[object, DocumentSection] = {}
    for section in sorted(filter(weights.get, weights), key=lambda section: -weights[section]):
        firsts.setdefault(
            (section.document, _rarest_terms(section.topic, section.document)), section
        )
    return list(firsts.values())


def _rarest_terms(title: str, document: DocumentIndex) -> frozenset[str]:
    words = sorted({term for term in terms(title) if term.isalpha() and len(term) > 2})
    words.sort(key=lambda term: len(document.keywords.containing([term])))
    return frozenset(words[:RAREST_TERMS])


def _names_topic(other: DocumentIndex, section: DocumentSection) -> bool:
    """A document that names one half of "Pricing and Valuation" deals with it."""
    parts = _PARTS.split(section.topic)
    return any(other.keywords.containing(_rarest_terms(part, section.document)) for part in parts)


def _topic_weight(section: DocumentSection) -> float:
    """Zero for a title that its own text never uses, such as "Outlook": that names no subject."""
    subject = _rarest_terms(section.topic, section.document)
    used = [term for sentence in section.body for term in terms(sentence.text) if term in subject]
    passages = len(section.document.keywords.containing(subject))
    if is_long(section.document) and passages < FEWEST_MENTIONS:
        return 0
    return (len(set(used)) / len(subject)) ** 2 * (sqrt(len(used)) + sqrt(passages))
