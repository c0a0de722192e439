"""The comparison when the user names no aspect: the documents choose the rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.comparison import Row, Unpaired
from abreast.engine.compare.contrast import clause_figures
from abreast.engine.compare.edits import full_text, substance
from abreast.engine.compare.exclusive import exclusive
from abreast.engine.compare.findings import Finder, Finding
from abreast.engine.compare.key_points import key_points
from abreast.engine.compare.labelled import Labelled, is_total
from abreast.engine.compare.pairing import Cluster, cluster
from abreast.engine.compare.ranking import HEADLINE, MOST_VALUES, ranked
from abreast.engine.compare.rows import agrees, has_clauses, make_row
from abreast.engine.compare.sections import Section, is_boilerplate, sections
from abreast.engine.compare.similarity import TWIN_SCORE, Similarity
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


@dataclass(frozen=True)
class Discovered:
    findings: list[Finding]
    clusters: list[Cluster]
    unpaired: list[Unpaired]


def discover(
    documents: Sequence[DocumentIndex],
    glossary: Glossary,
    finder: Finder,
    labelled: Labelled,
    similarity: Similarity,
    alike_first: bool,
) -> Discovered:
    read = _read(key_points(documents, glossary, finder), documents, finder, alike_first)
    shared = _distinct([finding for finding in read if len(finding.cited) > 1])
    if sum(not has_clauses(finding.row) for finding in shared) < MOST_VALUES:
        shared = _merged(shared, labelled.findings(documents))
    values = [f for f in shared if not has_clauses(f.row)]
    parts = [sections(document, glossary) for document in documents]
    clusters: list[Cluster] = []
    alone = [section for own in parts for section in own]
    # Long reports are told by their figures, and pairing all their sections would take minutes.
    if len(values) < HEADLINE or all(len(own) <= MOST_SECTIONS for own in parts):
        clusters, alone = cluster([own[:MOST_SECTIONS] for own in parts], similarity)
    twins = [found for found in clusters if found.similarity >= TWIN_SCORE]
    are_drafts = len(twins) >= MOSTLY_PAIRED * max(1, *(len(own[:MOST_SECTIONS]) for own in parts))

    told = values if are_drafts else shared
    clauses = list(_clause_findings(clusters, told, documents, are_drafts))
    clauses = [f for f in clauses if are_drafts or _has_subject(f, glossary)]
    by_row = {finding.row: finding for finding in (*told, *clauses)}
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
            *(section.unpaired() for section in exclusive(alone, documents)),
        ]
    return Discovered([by_row[row] for row in rows], clusters, unpaired)


def _read(
    aspects: Iterable[Aspect], documents: Sequence[DocumentIndex], finder: Finder, alike: bool
) -> list[Finding]:
    """Values are read only until the table is full."""
    findings: dict[str, Finding] = {}
    wanted = 0
    for aspect in aspects:
        is_clause = aspect.kinds == (Kind.CLAUSE,)
        if aspect.title not in findings and (is_clause or wanted < MOST_VALUES):
            findings[aspect.title] = found = (finder.evident if is_clause else finder.skim)(
                aspect, documents
            )
            wanted += not is_clause and len(found.cited) > 1 and agrees(found.row) == alike
    return list(findings.values())


def unpaired_cells(row: Row) -> list[Unpaired]:
    """The row's one found cell, if no other document says anything on it."""
    stated = [cell for cell in row.cells if cell.status != "not_stated"]
    if len(stated) == 1 and stated[0].status == "found" and stated[0].citation:
        return [Unpaired.of(stated[0].citation, row.aspect)]
    return []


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
        twin = next((own for own in merged if _overlap(own.row, finding.row)), None)
        if not twin:
            merged.append(finding)
        elif is_total(finding.row.aspect) and _values(twin.row) != _values(finding.row):
            merged[merged.index(twin)] = finding if twin in known else twin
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


def _is_cited(section: Section, findings: Sequence[Finding]) -> bool:
    return any(
        cited.document is section.document and cited.positions[0] in section.positions
        for finding in findings
        for cited in finding.cited
    )


def _clause_findings(
    clusters: Sequence[Cluster],
    told: Sequence[Finding],
    documents: Sequence[DocumentIndex],
    are_drafts: bool,
) -> Iterator[Finding]:
    """A row for each titled section that all the documents have, unless a row tells it already."""
    changed = [c for f in told if not agrees(f.row) for c in f.row.cells if c.citation]
    for found in clusters:
        if found.similarity < SURE or len(found.sections) < len(documents) or not found.topic:
            continue
        if are_drafts:
            starts = _first_changes(found.sections, [full_text(cell) for cell in changed])
            if starts is None:
                continue
        elif any(_is_cited(section, told) for section in found.sections):
            continue
        else:
            starts = [0] * len(documents)
        cells = [section.cell(n) for section, n in zip(found.sections, starts, strict=True)]
        yield Finding(make_row(found.topic, cells), found.sections)


def _first_changes(drafts: Sequence[Section], quoted: Sequence[str]) -> list[int] | None:
    """Where each draft of a clause starts to differ. None if the quoted words hold every change."""
    said = [[substance(sentence.text) for sentence in draft.body] for draft in drafts]
    common = set(said[0]).intersection(*said[1:])
    changes = [[n for n, text in enumerate(own) if text not in common] for own in said]
    if not any(changes):
        return [0] * len(drafts)
    known = " ".join(map(substance, quoted))
    untold = [
        [n for n in own if texts[n] not in known] for own, texts in zip(changes, said, strict=True)
    ]
    if not any(untold):
        return None
    # A sentence that was only added or removed is shown with the one before it, which all have.
    start = min(own[0] for own in untold if own) - (not all(untold))
    return [min(max(start, 0), len(own) - 1) for own in said]
