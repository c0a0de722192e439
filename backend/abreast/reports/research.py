"""A language model's way to an outline: a first draft, then searches for what it lacks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from abreast.compare.turns import evenly
from abreast.config import Settings
from abreast.errors import Notice, UnavailableError
from abreast.models.language import LanguageModel, Message
from abreast.models.prompts import gaps_prompt, outline_prompt, research_prompt
from abreast.models.providers.provider import BadAnswerError, ModelError
from abreast.models.structured import ask_json
from abreast.overlap.markup import plain
from abreast.reports.briefing.brief import Brief
from abreast.reports.journal import Journal
from abreast.reports.material import Gatherer, fitted, with_passages
from abreast.reports.repair import Proposal, repaired
from abreast.reports.report import Outline, SectionPlan
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import Paragraph
from abreast.writing.model_writer import checked_paragraphs
from abreast.writing.verifier.evidence import Evidence

Reply = TypeVar("Reply", bound=BaseModel)

_PASSAGES_A_SEARCH = 3
_SEARCHES_A_ROUND = 4
_QUERY_LENGTH = 120
_DRAFT_LENGTH = 2_400
"""Characters. It is asked to be shorter, and must leave room in the prompts that hold it."""
_NO_OUTLINE = Notice(
    "outline_repaired",
    "The language model gave no usable outline, so the outline follows the documents' topics.",
)


class _Gaps(BaseModel):
    queries: list[str]


class Research:
    def __init__(
        self,
        model: LanguageModel,
        gatherer: Gatherer,
        documents: Sequence[DocumentIndex],
        journal: Journal,
        settings: Settings,
    ) -> None:
        self._model = model
        self._gatherer = gatherer
        self._documents = documents
        self._journal = journal
        self._settings = settings
        self._question = journal.report.question

    def outline(self, grounding: Outline) -> Outline:
        """`grounding` is the plan: the outline that the evidence alone gives."""
        if not self._journal.record.working_draft:
            self._research(grounding)
        self._journal.say("Outlining…")
        record, chapters = self._journal.record, self._chapter_range()
        topics = {c.perspective: [s.title for s in c.sections] for c in grounding.chapters}
        topics |= {"found by research": [*record.leads]} if record.leads else {}
        prompt = outline_prompt(
            self._question, record.working_draft, topics, self._limits(chapters)
        )
        if not (proposal := self._ask(prompt, Proposal)):
            self._journal.warn([_NO_OUTLINE] if grounding.chapters else [])
            return grounding
        return repaired(proposal, grounding, chapters, self._is_supported, self._settings)

    def _research(self, grounding: Outline) -> None:
        self._journal.say("Writing a first draft…")
        planned = [[q for s in c.sections for q in s.queries] for c in grounding.chapters]
        found = [self._search(*queries) for queries in planned or [[self._question]]]
        ranked = [(at, passage) for at, one in enumerate(found) for passage in one.passages]
        seen = with_passages(found[0], (p for _, p in evenly(ranked, lambda pair: str(pair[0]))))
        draft, searched, leads = self._revised("", seen, seen), list[str](), list[str]()
        for number in range(1, self._settings.report_research_rounds + 1):
            self._journal.say(f"Searching for what the draft lacks, round {number}…")
            queries = self._gaps(draft, searched)
            results = {query: self._search(query).passages for query in queries}
            new = [p for passages in results.values() for p in passages if p not in seen.passages]
            searched += queries
            leads += [query for query, passages in results.items() if passages]
            if not new:
                break
            seen = with_passages(seen, [*seen.passages, *new])
            draft = self._revised(draft, with_passages(seen, new), seen)
        record = replace(self._journal.record, working_draft=plain(draft), leads=tuple(leads))
        self._journal.note(record)

    def _search(self, *queries: str) -> Evidence:
        plan = SectionPlan(self._question, queries=queries)
        return self._gatherer.gather(plan, self._documents, _PASSAGES_A_SEARCH)

    def _revised(self, draft: str, new: Evidence, seen: Evidence) -> str:
        """Only what can be verified stays in it."""
        prompt, _ = fitted(
            self._model,
            new,
            lambda passages: research_prompt(self._question, new.names, passages, draft),
        )
        with suppress(BadAnswerError):
            steps = checked_paragraphs(self._model, prompt, seen) if new.passages else ()
            texts = [s.markdown for s in steps if isinstance(s, Paragraph) and s.verified]
            return "\n\n".join(texts)[:_DRAFT_LENGTH] or draft
        return draft

    def _gaps(self, draft: str, searched: Sequence[str]) -> list[str]:
        gaps = self._ask(gaps_prompt(self._question, plain(draft), searched), _Gaps)
        queries = dict.fromkeys(q.strip()[:_QUERY_LENGTH] for q in (gaps.queries if gaps else ()))
        return [query for query in queries if query and query not in searched][:_SEARCHES_A_ROUND]

    def _ask(self, prompt: Sequence[Message], shape: type[Reply]) -> Reply | None:
        """None for an answer of no use. A model that does not answer fails the report."""
        try:
            return ask_json(self._model, prompt, shape)
        except UnavailableError as error:
            if isinstance(error, ModelError) and not isinstance(error, BadAnswerError):
                raise
            return None

    def _is_supported(self, plan: SectionPlan) -> bool:
        return bool(self._gatherer.gather(plan, self._documents, 1).citable)

    def _chapter_range(self) -> tuple[int, int]:
        """By how many things the question names. One that names none asks for everything."""
        focus, settings = Brief(self._question, self._documents).focus, self._settings
        breadth = len(focus.perspectives) + len(focus.subjects)
        if 0 < breadth < settings.report_simple_chapters[1]:
            return settings.report_simple_chapters
        is_complex = breadth > settings.report_chapters[0]
        return settings.report_complex_chapters if is_complex else settings.report_chapters

    def _limits(self, chapters: tuple[int, int]) -> dict[str, str]:
        ranges = {
            "chapters": chapters,
            "sections in a chapter": self._settings.report_sections,
            "words in a section": self._settings.report_section_words,
        }
        limits = {name: f"{low} to {high}" for name, (low, high) in ranges.items()}
        return limits | {"words in all": f"about {self._settings.report_target_words}"}
