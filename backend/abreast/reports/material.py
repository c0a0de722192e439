"""The evidence that a language model is given for one piece of a report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from abreast.compare.comparison import Column
from abreast.documents.passage import Citation
from abreast.models.language import LanguageModel, Message
from abreast.models.prompts import Passages
from abreast.models.tokens import fitting
from abreast.reports.briefing.briefer import Briefer
from abreast.reports.report import SectionPlan
from abreast.retrieval.index import DocumentIndex
from abreast.writing.model_writer import no_room, with_mark
from abreast.writing.verifier.evidence import Evidence


class Gatherer:
    def __init__(self, briefer: Briefer, question: str, columns: Sequence[Column]) -> None:
        self._briefer = briefer
        self._question = question
        self._columns = columns

    def gather(self, plan: SectionPlan, documents: Sequence[DocumentIndex], most: int) -> Evidence:
        found = self._briefer.evidence(self._question, plan, documents, most)
        passages = [hit.passage.cite(hit.document.id) for hit in found.passages]
        ids = {document.id for document in documents}
        columns = [column for column in self._columns if column.document_id in ids]
        return Evidence(columns, passages, found.rows, self._question)


def with_passages(evidence: Evidence, passages: Iterable[Citation]) -> Evidence:
    """Each once, and none of a document that has been deleted."""
    ids = {column.document_id for column in evidence.columns}
    return replace(evidence, passages=[p for p in dict.fromkeys(passages) if p.document_id in ids])


def fitted(
    model: LanguageModel,
    evidence: Evidence,
    prompt: Callable[[Passages], list[Message]],
    has_table: bool = False,
) -> tuple[list[Message], Evidence]:
    """The prompt with as many of the passages as there is room for, and those as evidence."""

    def marked(passages: Sequence[Citation]) -> list[Message]:
        return prompt([with_mark(passage, evidence, has_table) for passage in passages])

    kept = fitting(model.room, evidence.passages, marked)
    if evidence.passages and not kept:
        raise no_room()
    return marked(kept), replace(evidence, passages=kept)
