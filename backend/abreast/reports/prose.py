"""The sections of a report as a language model writes them, one call each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from abreast.compare.turns import evenly
from abreast.config import Settings
from abreast.errors import Notice
from abreast.models.language import LanguageModel
from abreast.models.prompts import report_prompt
from abreast.models.providers.provider import BadAnswerError
from abreast.reports.briefed import Briefed
from abreast.reports.briefing.figures import table
from abreast.reports.context import Earlier, context_of, overview_of
from abreast.reports.editor import Editor, Write
from abreast.reports.journal import Journal
from abreast.reports.material import Gatherer, fitted, with_passages
from abreast.reports.report import Draft, Outline, SectionPlan
from abreast.reports.saved import Place
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import MARK, Citer, Paragraph
from abreast.writing.model_writer import checked_paragraphs
from abreast.writing.verifier.evidence import Evidence

_PASSAGES = 10
_OVERVIEW_PASSAGES = 40
_OVERVIEW_ROWS = 6
_EVIDENCE_TOKENS = 2_000
"""Kept for the rules and the passages, however small the model's context is."""
_WORDS_FOR_A_WORD = 1.5
"""Text that is longer than its evidence by more than this is padded."""
_HEADING = re.compile(r"^ {0,3}#{1,6} +(.*)\n*", re.M)
_FENCE_OR_UNDERLINE = re.compile(r"^ {0,3}(?:(?:`{3,}|~{3,})[\w-]*|=+|-+)[ \t\r]*$\n?", re.M)
"""A fence that is left open would turn the rest of the report into code."""
_UNUSABLE = "was cut off, or went in circles: write less"


class Prose:
    def __init__(
        self,
        model: LanguageModel,
        gatherer: Gatherer,
        outline: Outline,
        journal: Journal,
        editor: Editor,
        briefed: Briefed,
        settings: Settings,
    ) -> None:
        self._model = model
        self._gatherer = gatherer
        self._outline = outline
        self._places = Place.all_of(outline)
        self._journal = journal
        self._editor = editor
        self._briefed = briefed
        self._settings = settings

    def write(self, place: Place, documents: Sequence[DocumentIndex]) -> None:
        evidence = self._evidence(place, documents)
        if not evidence.citable:
            self._briefed.write(place, documents)
            return
        most = int(_WORDS_FOR_A_WORD * sum(len(p.quote.split()) for p in evidence.citable))
        is_thin = (
            len(evidence.citable) < self._settings.report_min_passages
            or most < self._settings.report_section_words[0]
        )
        writer = self._writer(place, evidence, min(self._target(place), most))
        if not self._editor.commission(place, writer, is_thin):
            text = f"Nothing that the language model wrote for “{place.plan.title}” could be used"
            self._journal.warn([Notice("unverified", f"{text}, so any text there is computed.")])
            self._briefed.write(place, documents)

    def _evidence(self, place: Place, documents: Sequence[DocumentIndex]) -> Evidence:
        written = self._journal.written
        cited = [(str(n), c) for n, one in sorted(written.items()) for c in one.shown.citations]
        if place.part == "chapter":
            found = self._gatherer.gather(place.plan, documents, _PASSAGES)
            spent = {citation for _, citation in cited}
            return with_passages(found, sorted(found.passages, key=spent.__contains__))
        aspects = [(p.plan.title, aspect) for p in self._places for aspect in p.plan.aspects]
        leading = [aspect for _, aspect in evenly(aspects, lambda pair: pair[0])][:_OVERVIEW_ROWS]
        found = self._gatherer.gather(SectionPlan("", aspects=tuple(leading)), documents, 0)
        # What a briefing would say here, then a little of each section.
        passages = [*self._briefed.draft(place, documents).citations]
        passages += [citation for _, citation in evenly(cited, lambda pair: pair[0])]
        return with_passages(found, passages[:_OVERVIEW_PASSAGES])

    def _target(self, place: Place) -> int:
        shortest, longest = self._settings.report_section_words
        if place.part == "chapter":
            return place.plan.target_words
        return shortest if self._outline.chapters else longest

    def _writer(self, place: Place, evidence: Evidence, words: int) -> Write:
        part = place.part if self._outline.chapters else "whole"
        rows, names = evidence.rows, evidence.names
        tables = [table(rows, [], Citer(evidence.columns), False)] if rows else []
        figures = Draft(tuple(tables)).markdown
        was_unusable = False

        def write(faults: Sequence[str]) -> Draft:
            nonlocal was_unusable
            task = self._task(place, words, [_UNUSABLE] if was_unusable else faults)
            prompt, given = fitted(
                self._model,
                evidence,
                lambda passages: report_prompt(part, task, names, figures, passages),
                bool(figures),
            )
            try:
                steps = list(checked_paragraphs(self._model, prompt, given))
            except BadAnswerError:
                was_unusable = True
                return Draft(())
            was_unusable = False
            paragraphs = [*_without_headings([s for s in steps if isinstance(s, Paragraph)])]
            if not any(paragraph.verified for paragraph in paragraphs):
                return Draft(tuple(paragraphs))  # A table would make it look cited.
            return Draft((*(tables if part == "chapter" else ()), *paragraphs))

        return write

    def _task(self, place: Place, words: int, faults: Sequence[str]) -> dict[str, object]:
        settings = self._settings
        share = int(settings.report_context_share * settings.llm_context_tokens)
        room = min(share, self._model.room - _EVIDENCE_TOKENS)
        task: dict[str, object] = {}
        if place.chapter is None:
            context = overview_of(self._earlier(place), room, settings)
        else:
            context = context_of(self._earlier(place), room, settings)
            chapter = self._outline.chapters[place.chapter]
            task = {
                "outline": [c.title for c in self._outline.chapters if c is not chapter]
                + [s.title for s in chapter.sections if s != place.plan],
                "perspective": chapter.perspective,
                "section": place.plan.title,
                "guidance": place.plan.guidance,
            }
        return task | {
            "written": {name: part for name, part in asdict(context).items() if part},
            "words": words,
            "faults": [f"It {fault}." for fault in faults],
            "question": self._journal.report.question,
        }

    def _earlier(self, place: Place) -> list[Earlier]:
        """Those of its own chapter count as the latest, whatever was finished meanwhile."""
        written = self._journal.written
        places = [p for p in self._places if p.number in written and p.part == "chapter"]
        places.sort(key=lambda other: other.chapter == place.chapter)
        finished = ((other.plan.title, written[other.number]) for other in places)
        return [Earlier(title, one.shown, one.digest) for title, one in finished if one.shown.words]


def _without_headings(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """The outline gives the headings. A line that cites is text, whatever it starts with."""
    for paragraph in paragraphs:
        markdown = _FENCE_OR_UNDERLINE.sub("", paragraph.markdown)
        markdown = _HEADING.sub(lambda m: f"{m[1]}\n" * bool(MARK.search(m[1])), markdown)
        if markdown.strip():
            yield replace(paragraph, markdown=markdown.strip())
