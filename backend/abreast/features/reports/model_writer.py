"""A language model's part in a report: further sub-questions, and the computed draft rewritten."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from pydantic import BaseModel

from abreast.documents.passage import Citation
from abreast.engine.writing.markup import MARK, Paragraph
from abreast.engine.writing.model_writer import checked_paragraphs, no_room, with_mark
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.errors import Notice, UnavailableError
from abreast.features.reports.context import EarlierSection, context_of, overview_of
from abreast.features.reports.drafts import ComputedDraft
from abreast.features.reports.report import Draft, Outline
from abreast.features.reports.saved import Journal, SectionPlace
from abreast.features.reports.validation import SectionEditor, Write
from abreast.platform.llm.language import (
    BadAnswerError,
    LanguageModel,
    ModelError,
    PromptMessage,
    ask_json,
    fitting,
)
from abreast.platform.llm.prompts import report_prompt, sub_questions_prompt
from abreast.platform.settings import Settings

_QUESTIONS_A_ROUND = 3
_QUESTION_LENGTH = 120
_MOST_HEADINGS = 60
_EVIDENCE_TOKENS = 2_000
"""Kept for the rules and the passages, however small the model's context is."""
_WORDS_FOR_A_WORD = 1.5
"""Text that is longer than its evidence by more than this is padded."""
_HEADING = re.compile(r"^ {0,3}#{1,6} +(.*)\n*", re.M)
_FENCE_OR_UNDERLINE = re.compile(r"^ {0,3}(?:(?:`{3,}|~{3,})[\w-]*|=+|-+)[ \t\r]*$\n?", re.M)
"""A fence that is left open would turn the rest of the report into code."""
_UNUSABLE = "was cut off, or went in circles: write less"


class _SubQuestions(BaseModel):
    questions: list[str]


def proposed_questions(
    model: LanguageModel, outline: Outline, headings: Sequence[str], rounds: int
) -> list[str]:
    """An answer of no use ends the rounds. A model that does not answer fails the report."""
    planned = [own.question or own.title for c in outline.chapters for own in c.sections]
    proposed: list[str] = []
    for _ in range(rounds):
        asked = [*planned, *proposed]
        prompt = sub_questions_prompt(outline.title, headings[:_MOST_HEADINGS], asked)
        try:
            questions = ask_json(model, prompt, _SubQuestions).questions
        except UnavailableError as error:
            if isinstance(error, ModelError) and not isinstance(error, BadAnswerError):
                raise
            break
        tidy = dict.fromkeys(" ".join(own.split())[:_QUESTION_LENGTH] for own in questions)
        if not (new := [own for own in tidy if own and own not in asked]):
            break
        proposed += new[:_QUESTIONS_A_ROUND]
    return proposed


class ModelSectionWriter:
    def __init__(
        self,
        model: LanguageModel,
        outline: Outline,
        journal: Journal,
        editor: SectionEditor,
        settings: Settings,
    ) -> None:
        self._model = model
        self._outline = outline
        self._places = SectionPlace.all_of(outline)
        self._journal = journal
        self._editor = editor
        self._settings = settings

    def write(self, place: SectionPlace, base: ComputedDraft) -> bool:
        """False if there is nothing to write from, or nothing that it wrote can be used."""
        passages = list(dict.fromkeys([*base.draft.citations, *base.spare]))
        if not passages:
            return False
        report, columns = self._journal.report, self._journal.record.columns
        evidence = Evidence(columns, passages, base.rows, report.question)
        most = int(_WORDS_FOR_A_WORD * sum(len(p.quote.split()) for p in passages))
        is_thin = not place.plan.question and (
            len(passages) < self._settings.report_min_passages
            or most < self._settings.report_section_words[0]
        )
        writer = self._writer(place, base, evidence, min(self._target(place), most))
        if not (is_written := self._editor.write_until_valid(place, writer, is_thin)):
            text = f"Nothing that the language model wrote for “{place.plan.title}” could be used"
            self._journal.warn([Notice("unverified", f"{text}, so any text there is computed.")])
        return is_written

    def _target(self, place: SectionPlace) -> int:
        shortest, longest = self._settings.report_section_words
        if place.part == "chapter":
            return place.plan.target_words
        is_narrow = all(p.plan.question for p in self._places if p.part == "chapter")
        return shortest // (1 + is_narrow) if self._outline.chapters else longest

    def _writer(
        self, place: SectionPlace, base: ComputedDraft, evidence: Evidence, words: int
    ) -> Write:
        part = place.part if self._outline.chapters else "whole"
        figures = Draft(base.computed).markdown
        was_unusable = False

        def write(faults: Sequence[str]) -> Draft:
            nonlocal was_unusable
            task = self._task(place, words, [_UNUSABLE] if was_unusable else faults)

            def prompt(passages: Sequence[Citation]) -> list[PromptMessage]:
                marked = [with_mark(own, evidence, bool(figures)) for own in passages]
                return report_prompt(part, task, evidence.names, figures, marked)

            if not (kept := fitting(self._model.room, evidence.passages, prompt)):
                raise no_room()
            try:
                given = replace(evidence, passages=kept)
                steps = list(checked_paragraphs(self._model, prompt(kept), given))
            except BadAnswerError:
                was_unusable = True
                return Draft(())
            was_unusable = False
            prose = tuple(_without_headings([s for s in steps if isinstance(s, Paragraph)]))
            if not any(paragraph.verified for paragraph in prose):
                return Draft(prose)  # A table would make it look cited.
            computed = base.computed
            paragraphs = (*computed, *prose) if part == "chapter" else (*prose, *computed)
            return replace(base.draft, paragraphs=paragraphs)

        return write

    def _task(self, place: SectionPlace, words: int, faults: Sequence[str]) -> dict[str, object]:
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

    def _earlier(self, place: SectionPlace) -> list[EarlierSection]:
        """Those of its own chapter count as the latest, whatever was finished meanwhile."""
        written = self._journal.written
        places = [p for p in self._places if p.number in written and p.part == "chapter"]
        places.sort(key=lambda other: other.chapter == place.chapter)
        finished = ((other.plan.title, written[other.number]) for other in places)
        return [
            EarlierSection(title, one.shown, one.digest)
            for title, one in finished
            if one.shown.words
        ]


def _without_headings(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """The outline gives the headings. A line that cites is text, whatever it starts with."""
    for paragraph in paragraphs:
        markdown = _FENCE_OR_UNDERLINE.sub("", paragraph.markdown)
        markdown = _HEADING.sub(lambda m: f"{m[1]}\n" * bool(MARK.search(m[1])), markdown)
        if markdown.strip():
            yield replace(paragraph, markdown=markdown.strip())
