"""Paragraphs written by a language model, from evidence that code has gathered."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from abreast.documents.passage import Citation
from abreast.engine.writing.markup import Paragraph
from abreast.engine.writing.splitter import ParagraphSplitter
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.verify import verify
from abreast.errors import Notice, UnavailableError
from abreast.platform.llm.language import LanguageModel, PromptMessage, fitting
from abreast.platform.llm.prompts import answer_prompt
from abreast.platform.models.inference import Entailment
from abreast.platform.work import Usage, counted

PROGRESS_SECONDS = 0.25


@dataclass(frozen=True)
class WritingProgress:
    text: str


Step = Paragraph | WritingProgress | Notice


@dataclass(frozen=True)
class Assignment:
    """What the model is told beside the evidence."""

    task: str | None
    """What it is to write. None for a draft, where the question says that."""
    table: str = ""
    opening: str = ""
    """The part of the answer that the reader has already."""
    turns: Sequence[tuple[str, str]] = ()
    memories: Sequence[str] = ()


def write(
    model: LanguageModel, evidence: Evidence, assignment: Assignment, entailment: Entailment
) -> Generator[Step, None, None]:
    """Each paragraph as soon as it is whole. Raises UnavailableError if the model fails."""

    def prompt(passages: Sequence[Citation]) -> list[PromptMessage]:
        marked = [with_mark(passage, evidence, bool(assignment.table)) for passage in passages]
        return answer_prompt(
            question=evidence.asked, names=evidence.names, passages=marked, **vars(assignment)
        )

    passages = list(dict.fromkeys(evidence.passages))
    if not (kept := fitting(model.room, passages, prompt)):
        raise no_room()
    if len(kept) < len(passages):
        yield Notice(
            "context_full",
            f"The language model had room for {len(kept)} of {len(passages)} passages. Raise "
            "ABREAST_LLM_CONTEXT_TOKENS if it can take more.",
        )
    given, is_draft = replace(evidence, passages=kept), assignment.task is None
    yield from checked_paragraphs(model, prompt(kept), given, entailment, is_draft=is_draft)


def checked_paragraphs(
    model: LanguageModel,
    prompt: Sequence[PromptMessage],
    evidence: Evidence,
    entailment: Entailment | None = None,
    *,
    is_draft: bool = False,
) -> Generator[Paragraph | WritingProgress, None, None]:
    """The answer to any prompt, held against the evidence, with progress between paragraphs."""

    def checked(text: str) -> Paragraph:
        verdict = verify(text, evidence, entailment, is_draft=is_draft)
        return Paragraph(
            verdict.markdown, verdict.citations, verified=verdict.verified, doubts=verdict.doubts
        )

    splitter, usage, next_progress = ParagraphSplitter(), Usage(), 0.0
    with closing(counted(model.stream(prompt), usage)) as pieces:
        for piece in pieces:
            yield from map(checked, splitter.feed(piece))
            if usage.output_tokens > 1 and time.monotonic() >= next_progress:
                next_progress = time.monotonic() + PROGRESS_SECONDS
                yield WritingProgress(f"Writing… {usage.output_tokens} tokens so far")
    yield from map(checked, splitter.flush())


def with_mark(passage: Citation, evidence: Evidence, has_table: bool) -> tuple[str, str]:
    """A printed row lacks its scale and period. With no table to give them, its cell does."""
    tag = next(c.tag for c in evidence.columns if c.document_id == passage.document_id)
    readings = [
        f" (read as {', '.join(filter(None, [row.aspect, cell.period]))}: {cell.text})"
        for row in evidence.rows
        for cell in row.cells
        if cell.citation == passage and cell.status == "found" and cell.value is not None
    ]
    return f"[{tag}:p{passage.page}]", passage.quote + ("" if has_table else "".join(readings))


def no_room() -> UnavailableError:
    return UnavailableError(
        "The language model has no room for the passages. Raise ABREAST_LLM_CONTEXT_TOKENS.",
        "model_failed",
    )
