"""The answer to `novelty`: which items under a heading, such as risks, are new or dropped."""

from abreast.documents.facts.clauses import Clause, abridged
from abreast.documents.facts.fact import Place
from abreast.documents.library.file_names import are_versions, oldest_first
from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.comparison import compare
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.answers.passages import marks_of
from abreast.engine.operations.evidence import EvidenceClause
from abreast.engine.writing.markup import Citer, escape
from abreast.text.words import terms

SAME_TOPIC = 0.72
"""The cosine from which two headings are one item, reworded."""
MOST_NEW = 10
MOST_ITEMS = 150


def novelty(request: AnswerRequest, tools: Toolkit) -> Material:
    """Documents that list no items under such a heading are compared instead."""
    plan, documents, columns = request.plan, request.documents, request.columns
    if not plan.aspects:
        return compare(request, tools)
    ordered = oldest_first(documents) if are_versions(documents) else documents
    old, new = (_items(plan.aspects[0], own) for own in (ordered[0], ordered[-1]))
    if not (old and new):
        return compare(request, tools)
    before, after = (tools.models.embedder.embed([own.sentence for own in d]) for d in (old, new))
    cosines, citer, paragraphs = after @ before.T, Citer(columns), []
    for items, nearest, lead in (
        (new, cosines.max(axis=1), "New in"),
        (old, cosines.max(axis=0), "Only in"),
    ):
        own = [items[n] for n in nearest.argsort() if nearest[n] < SAME_TOPIC]
        shown = own[: MOST_NEW // (1 + (items is old))]
        lines = [
            f"- {escape(abridged(e.sentence, 24))}{marks_of(e, e.clause, citer)}" for e in shown
        ]
        lines += [f"- and {len(own) - len(shown)} more"] * (len(own) > len(shown))
        heading = f"**{lead} {citer.name(items[0].document.id)}:** {len(own) or 'none'}"
        paragraphs.append(
            citer.paragraph("\n".join([f"{heading} of {len(items)}.", "", *lines]).strip())
        )
    return Material(paragraphs, [])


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
