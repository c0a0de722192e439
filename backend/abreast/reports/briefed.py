"""The sections of a report with no language model, which also stand in for a model's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from abreast.config import Settings
from abreast.reports.assembly import assemble
from abreast.reports.briefing.briefer import Briefer
from abreast.reports.editor import Editor
from abreast.reports.journal import Journal
from abreast.reports.report import Draft
from abreast.reports.saved import Place
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import MARK, Paragraph


class Briefed:
    def __init__(
        self, briefer: Briefer, journal: Journal, editor: Editor, settings: Settings
    ) -> None:
        self._briefer = briefer
        self._journal = journal
        self._editor = editor
        self._settings = settings

    def write(self, place: Place, documents: Sequence[DocumentIndex]) -> None:
        first, attempts = self.draft(place, documents), count()

        def again(faults: Sequence[str]) -> Draft:
            return self.draft(place, documents, attempt) if (attempt := next(attempts)) else first

        # A briefing falls short only when the evidence runs out, so another attempt would too.
        is_thin = place.part == "chapter" and first.words < self._settings.report_section_words[0]
        if is_thin or place.part != "chapter" or not self._editor.commission(place, again, False):
            self._editor.take(place, first, is_thin)

    def draft(self, place: Place, documents: Sequence[DocumentIndex], attempt: int = 0) -> Draft:
        journal, briefer = self._journal, self._briefer
        question = journal.report.question
        if place.part == "chapter":
            used = [Draft(written.paragraphs) for written in journal.written.values()]
            draft = briefer.section(question, place.plan, documents, used, attempt)
            if draft.words < self._settings.report_section_words[0] and journal.record.outline:
                others = [p.plan for p in Place.all_of(journal.record.outline) if p != place]
                draft = briefer.section(question, place.plan, documents, used, attempt, others)
        elif chapters := assemble(journal.report, journal.record, journal.written).chapters:
            frame = briefer.summary if place.part == "summary" else briefer.conclusion
            draft = frame(question, documents, chapters)
        else:
            draft = briefer.one_pass(question, documents)
        return replace(draft, paragraphs=tuple(map(self._retagged, draft.paragraphs)))

    def _retagged(self, paragraph: Paragraph) -> Paragraph:
        """The briefer tags documents by their order, which shifts when one is deleted."""
        tags = {column.document_id: column.tag for column in self._journal.record.columns}
        marks = (f"[{tags[c.document_id]}:p{c.page}]" for c in paragraph.citations)
        return replace(
            paragraph, markdown=MARK.sub(lambda m: next(marks, m[0]), paragraph.markdown)
        )
