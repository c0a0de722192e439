"""A report as data. These classes are also its JSON: add fields, never rename or remove."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.writing.charts import Series
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.platform.storage.constants import ReportStatus


@dataclass(frozen=True)
class SectionPlan:
    title: str
    """Plain text, as are all titles."""
    guidance: str = ""
    """What the section is to establish."""
    target_words: int = 400
    queries: tuple[str, ...] = ()
    """What to search the documents for."""
    aspects: tuple[str, ...] = ()
    """The rows of its computed table."""
    question: str = ""
    """The sub-question that it answers. None for a section that surveys its topic."""
    segment: str = ""
    """The part of the business whose figures are meant, as the documents name it."""


@dataclass(frozen=True)
class ChapterPlan:
    title: str
    perspective: str
    """One lower-case word that no other chapter has: "financial", "legal"."""
    sections: tuple[SectionPlan, ...]


@dataclass(frozen=True)
class Outline:
    """The executive summary and the conclusion are in every report, so they are not listed."""

    title: str
    chapters: tuple[ChapterPlan, ...]


@dataclass(frozen=True)
class Draft:
    """What a writer gives for one section. A table or a list counts as a paragraph."""

    paragraphs: tuple[Paragraph, ...]
    warnings: tuple[Notice, ...] = ()
    series: tuple[Series, ...] = ()

    @property
    def markdown(self) -> str:
        return "\n\n".join(paragraph.markdown for paragraph in self.paragraphs)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(c for paragraph in self.paragraphs for c in paragraph.citations)

    @property
    def words(self) -> int:
        return len(self.markdown.split())


@dataclass(frozen=True)
class Section:
    """A finished section. One that is still to be written has only its title."""

    title: str
    markdown: str = ""
    """Without its heading. It cites as [DocA:p5]."""
    citations: tuple[Citation, ...] = ()
    """One for each mark, in order."""
    paragraphs: tuple[Paragraph, ...] = ()
    """The same text, with each paragraph's flag and verification."""
    series: tuple[Series, ...] = ()
    """The leading figures of its table, for charts."""


@dataclass(frozen=True)
class Source:
    """The pages of one document that a chapter cites."""

    document_id: str
    name: str
    tag: str
    pages: tuple[int, ...]


@dataclass(frozen=True)
class Chapter:
    title: str
    perspective: str
    sections: tuple[Section, ...]
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Metadata:
    words: int = 0
    sections: int = 0
    citations: int = 0
    perspectives: tuple[str, ...] = ()
    seconds: float = 0.0
    """Spent on it, without the time in the queue."""
    input_tokens: int = 0
    output_tokens: int = 0
    compression: float = 0.0
    """How much shorter the sections' summaries are than the sections: 0.7 for 70%."""
    written_by: Literal["model", "briefing"] = "briefing"
    structured: bool = True
    """False for a report in one pass, whose whole text is its `summary`."""


@dataclass(frozen=True)
class Report:
    """In a list of reports, it has no text: `markdown`, `summary` and so on stay empty."""

    id: str
    question: str
    title: str
    document_ids: tuple[str, ...]
    status: ReportStatus
    progress: float
    """From 0 to 1."""
    activity: str
    """What is being done now, for a person."""
    created_at: datetime
    error: str | None = None
    warnings: tuple[Notice, ...] = ()
    columns: tuple[Column, ...] = ()
    """The name of each document, and its tag in citations."""
    markdown: str = ""
    """The whole report, as far as it is written."""
    summary: Section | None = None
    chapters: tuple[Chapter, ...] = ()
    conclusion: Section | None = None
    metadata: Metadata = Metadata()


@dataclass(frozen=True)
class Progress:
    """The `progress` event. It comes with every step, and again when a step takes long."""

    status: ReportStatus
    progress: float
    activity: str


@dataclass(frozen=True)
class Finished:
    """The `section` event."""

    part: Literal["summary", "chapter", "conclusion"]
    section: Section
    chapter: int | None = None
    """Its place in `Report.chapters`, from 0."""
    position: int | None = None
    """Its place in that chapter, from 0."""


Update = Progress | Outline | Finished | Notice | Report
"""The events `progress`, `outline`, `section`, `warning` and, last, `done`."""
