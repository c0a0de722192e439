"""Replies that need no cells: the redline for "what changed?", and small talk."""

from collections.abc import Iterator, Sequence

from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.events import Event, event
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.comparison import Column
from abreast.engine.planning.plan import Plan
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.redline.alignment import align
from abreast.features.redline.changes import Redline
from abreast.features.redline.markdown import listing, overview
from abreast.features.redline.other_versions import suits_redline
from abreast.features.redline.redlines import changes_of

MOST_LISTED = 12

_ABILITIES = (
    "Abreast answers from your documents, and cites the page for everything. It can:\n\n"
    "- read or compare values and clauses: “Compare the rent and the notice period”\n"
    "- compute: “Gross margin in 2023”, “Revenue over the last five years”\n"
    "- say yes or no: “Can we assign this?”\n"
    "- go through every document: “Which ones renew automatically?”\n"
    "- explain, list and summarize, and show what changed between two versions\n"
    "- remember your limits: “My minimum cap rate is 6%”"
)
_DECLINED = Notice(
    "not_understood",
    "This looks like a request to draft, translate, predict or advise. Abreast drafts, translates "
    "and weighs only with a language model, and from attached documents.",
)
_UNCLEAR = Notice(
    "not_understood",
    "Nothing was remembered. Say it as a whole sentence: “My budget is $2 million”.",
)


def redline_asked(plan: Plan, attached: Sequence[DocumentIndex]) -> Redline | None:
    """Unless it was asked for by name, only documents that are much alike get one."""
    if not plan.versions:
        return None
    by_id = {document.id: document for document in attached}
    before, after = (by_id[id] for id in plan.versions)
    alignment = align(before, after)
    if plan.operation != "redline" and not suits_redline(before, after, alignment):
        return None
    order = plan.document_ids if set(plan.document_ids) == set(plan.versions) else plan.versions
    columns = {c.document_id: c for c in columns_of([by_id[id] for id in order])}
    return Redline(columns[before.id], columns[after.id], changes_of(alignment))


def redline_plan(redline: Redline, order: Sequence[str]) -> tuple[Plan, Sequence[Column]]:
    columns = sorted([redline.before, redline.after], key=lambda c: order.index(c.document_id))
    ids = tuple(column.document_id for column in columns)
    text = f"Changes · from {redline.before.name} to {redline.after.name}"
    return Plan("redline", ids, mode="comparison", text=text), columns


def redline_events(redline: Redline) -> Iterator[Event]:
    """The summary is computed, so it passes neither a model nor the repetition filter."""
    yield event("redline", redline)
    yield event("paragraph", Paragraph(overview(redline)))
    if listed := redline.changes[:MOST_LISTED]:
        yield event("paragraph", listing(redline, listed))
    if rest := len(redline.changes) - len(listed):
        yield event("paragraph", Paragraph(f"The full redline has {rest:,} more."))


def small_talk(operation: str) -> Iterator[Event]:
    if operation == "thank":
        yield event("paragraph", Paragraph("All right. Ask whenever you need more."))
    elif operation == "remember":
        yield event("warning", _UNCLEAR)
        yield event(
            "paragraph", Paragraph("To ask about the documents instead, put it as a question.")
        )
    else:
        yield from [event("warning", _DECLINED)] * (operation == "decline")
        yield event("paragraph", Paragraph(_ABILITIES))
