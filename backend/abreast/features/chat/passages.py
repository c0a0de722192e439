"""Answers that are the documents' own words: reasons, lists, and what is new in a later one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.facts.clauses import Clause, abridged, cite
from abreast.documents.facts.fact import Place
from abreast.documents.headings import topic
from abreast.documents.library.file_names import are_versions, oldest_first
from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.comparison import Column
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.cells import Cells
from abreast.engine.operations.evidence import (
    ANSWERING,
    CAUSE,
    ITEMS,
    EvidenceClause,
    evidence_for,
    pointed_to,
    referred_to,
)
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.candidates import structure_of
from abreast.engine.search.query import phrases, text_query
from abreast.engine.search.retriever import PassageHit, Retriever
from abreast.engine.search.rewording import widened, without_parties
from abreast.engine.writing.extracts import tell_nothing
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import quoted
from abreast.features.chat.material import NOT_FOUND, UNSURE, Material
from abreast.platform.models.loading import Models
from abreast.text.words import terms

NEAR_BEST = 4.0
"""How far behind a sure answer another may be and still be quoted."""
WORDS = 230
"""Of all the quotes in an answer."""
FEWEST_WORDS = 35
MOST_QUOTES = 3
RERANKED = 14
SAME_TOPIC = 0.72
"""The cosine from which two headings are one item, reworded."""
MOST_NEW = 10
MOST_ITEMS = 150

NEAREST = "**Could not tell**. These passages come nearest."
_CAUSE_WORDS = phrases(["primarily due", "driven", "because", "result", "reflects", "attributable"])


class Passages:
    def __init__(
        self, cells: Cells, retriever: Retriever, models: Models, glossary: Glossary
    ) -> None:
        self._cells = cells
        self._retriever = retriever
        self._models = models
        self._glossary = glossary

    def explained(
        self, plan: Plan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> Material:
        """For `explain` and `list`."""
        is_why = plan.operation == "explain" and not re.match(r"how (?!come)", plan.question, re.I)
        mark = CAUSE if is_why else ITEMS if plan.operation == "list" else None
        if pointed := self.pointed(plan.question, documents):
            return material_of(pointed, columns)
        found = []
        for document in documents:
            question = without_parties(self._as_printed(plan, document), document, self._glossary)
            question = widened(question, document, self._glossary)
            hits = self._hits(question, document, is_why)
            found.append(evidence_for(question, hits, self._models, mark))
        best = best_of(found)
        return material_of([own.with_items() for own in best] if mark is ITEMS else best, columns)

    def nearest(self, question: str, documents: Sequence[DocumentIndex]) -> list[EvidenceClause]:
        return best_of([self._cells.evidence(question, document) for document in documents])

    def pointed(self, question: str, documents: Sequence[DocumentIndex]) -> list[EvidenceClause]:
        return [found for document in documents if (found := pointed_to(question, document))]

    def novelties(
        self, plan: Plan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> Material | None:
        """None if the documents list no items under such a heading."""
        ordered = oldest_first(documents) if are_versions(documents) else documents
        old, new = (_items(plan.aspects[0], own) for own in (ordered[0], ordered[-1]))
        if not (old and new):
            return None
        before, after = (
            self._models.embedder.embed([own.sentence for own in d]) for d in (old, new)
        )
        cosines, citer, told = after @ before.T, Citer(columns), []
        for items, nearest, lead in (
            (new, cosines.max(axis=1), "New in"),
            (old, cosines.max(axis=0), "Only in"),
        ):
            own = [items[n] for n in nearest.argsort() if nearest[n] < SAME_TOPIC]
            shown = own[: MOST_NEW // (1 + (items is old))]
            lines = [
                f"- {escape(abridged(e.sentence, 24))}{_marks(e, e.clause, citer)}" for e in shown
            ]
            lines += [f"- and {len(own) - len(shown)} more"] * (len(own) > len(shown))
            heading = f"**{lead} {citer.name(items[0].document.id)}:** {len(own) or 'none'}"
            told.append(
                citer.paragraph("\n".join([f"{heading} of {len(items)}.", "", *lines]).strip())
            )
        return Material(told, [])

    def _as_printed(self, plan: Plan, document: DocumentIndex) -> str:
        """The question with its subject under the name that this document uses most."""
        aspect = self._glossary.aspect(plan.aspects[0])
        having = document.keywords.containing

        def uses(name: str) -> int:
            texts = (document.passages[at].text.lower() for at in having(terms(name)))
            return sum(name.lower() in text for text in texts)

        name = max(aspect.labels, key=uses) if aspect.is_listed else plan.aspects[0]
        return plan.question.replace(plan.aspects[0], name)

    def _hits(self, question: str, document: DocumentIndex, is_why: bool) -> list[PassageHit]:
        query = text_query(question, self._glossary, document.title)
        if is_why:
            # Reasons stand in the commentary on the latest year, not in the statements.
            years = query.years or tuple(map(str, filter(None, [structure_of(document).year])))
            query = replace(
                query, phrasings=(*query.phrasings, _CAUSE_WORDS), rows=(), sections=(), years=years
            )
        hits = self._retriever.shortlisted(query, document, 2 * RERANKED)
        if is_why:
            hits.sort(key=lambda hit: not CAUSE.search(hit.passage.text))
        return self._retriever.reranked(query, hits[:RERANKED])


def best_of(by_document: Sequence[Sequence[EvidenceClause]]) -> list[EvidenceClause]:
    """Each document's best, if it is near the best of all, and others while there is room."""
    found = sorted((own for some in by_document for own in some), key=lambda own: -own.score)
    if not found:
        return []
    firsts = [
        some[0] for some in by_document if some and some[0].score > found[0].score - 2 * NEAR_BEST
    ]
    reach = NEAR_BEST * (1 + (found[0].score < ANSWERING))
    others = [own for own in found if own.score > found[0].score - reach]
    chosen = list({own.sentence: own for own in (*firsts, *others)}.values())
    chosen = sorted(chosen[: max(MOST_QUOTES, len(firsts))], key=lambda own: -own.score)
    chosen = chosen[: WORDS // FEWEST_WORDS]
    target = referred_to(chosen[0]) if len(chosen[0].sentence.split()) < FEWEST_WORDS else None
    return [chosen[0], target, *chosen[1:]] if target else chosen


def material_of(found: Sequence[EvidenceClause], columns: Sequence[Column]) -> Material:
    if not found:
        return Material([tell_nothing(None, columns)], [], [NOT_FOUND])
    told = quotes(found, Citer(columns))
    passages = [citation for paragraph in told for citation in paragraph.citations]
    if found[0].score >= ANSWERING:
        return Material(told, passages)
    return Material([Paragraph(NEAREST), *told], passages, [UNSURE])


def quotes(found: Sequence[EvidenceClause], citer: Citer, words: int = WORDS) -> list[Paragraph]:
    """The first gets the most room, and what a short one leaves goes to the next."""
    told = []
    for n, own in enumerate(found):
        if n and words < FEWEST_WORDS:  # Exceptions are never cut, so the first may run over.
            break
        room = max(words * 3 // (2 * (len(found) - n) + 1), FEWEST_WORDS)
        clause = own.clause.opening(room)
        text = abridged(own.clause.text, room) if len(clause.text.split()) > room else clause.text
        words -= len(text.split())
        heading = topic(own.clause.passage.heading)
        under = f", under {quoted(heading)}," if 0 < len(heading.split()) <= 6 else ""
        name = citer.name(own.document.id)
        told.append(
            citer.paragraph(f"{name}{under} says {quoted(text)}{_marks(own, clause, citer)}.")
        )
    return told


def _marks(own: EvidenceClause, clause: Clause, citer: Citer) -> str:
    cited = cite(own.document.id, own.document.passages, clause.limited().places)
    return "".join(map(citer.mark, cited))


def _items(subject: str, document: DocumentIndex) -> list[EvidenceClause]:
    """The headings and bold sentences under the heading that names the subject."""
    wanted, items = set(terms(subject)), dict[str, EvidenceClause]()
    for at, passage in enumerate(document.passages):
        outer, _, inner = passage.heading.rpartition(" › ")
        if wanted and wanted <= set(terms(outer or inner)):
            bold = [(start, end) for start, end in passage.bold if end - start > len(subject) + 20]
            is_titled = outer and not passage.bold
            for start, end in bold or [(0, min(len(passage.text), 200))] * bool(is_titled):
                text = passage.text[start:end] if bold else inner
                clause = Clause((Place(at, start, end),), (text,), passage, 0)
                items.setdefault(text, EvidenceClause(document, clause, text, 0))
    # Beside items that are sentences, a short heading only groups them.
    long = [own for own in items.values() if len(own.sentence.split()) > 5]
    return (long if 2 * len(long) > len(items) else list(items.values()))[:MOST_ITEMS]
