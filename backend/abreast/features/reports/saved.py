"""What is kept of a report in SQL. Its text, sources and figures are assembled from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import TypeAdapter

from abreast.engine.compare.comparison import Column
from abreast.engine.writing.charts import Series
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.reports.report import Draft, Outline, SectionPlan

SUMMARY = 0
"""The number of the executive summary. The chapters' sections follow, then the conclusion."""
SUMMARY_TITLE = "Executive summary"
CONCLUSION_TITLE = "Conclusion"
BELOW_STANDARD = "below_standard"
"""The code of the mildest warning."""


@dataclass(frozen=True)
class Record:
    """The report as a whole."""

    columns: tuple[Column, ...] = ()
    outline: Outline | None = None
    """Without chapters for a report in one pass."""
    warnings: tuple[Notice, ...] = ()
    written_by: Literal["model", "briefing"] = "briefing"
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def load(cls, text: str) -> "Record":
        return _RECORD.validate_json(text)

    def dump(self) -> str:
        return _RECORD.dump_json(self).decode()


@dataclass(frozen=True)
class Written:
    """A finished section."""

    paragraphs: tuple[Paragraph, ...]
    held: frozenset[int] = frozenset()
    """The paragraphs that the repetition filter or a reviewer holds back."""
    digest: str = ""
    """Its summary, for the context of later sections."""
    is_thin: bool = False
    """It had too little evidence for its length."""
    series: tuple[Series, ...] = ()

    @classmethod
    def load_all(cls, texts: Mapping[int, str]) -> dict[int, "Written"]:
        return {number: cls.load(text) for number, text in texts.items()}

    @classmethod
    def load(cls, text: str) -> "Written":
        return _WRITTEN.validate_json(text)

    def dump(self) -> str:
        return _WRITTEN.dump_json(self).decode()

    @property
    def shown(self) -> Draft:
        return Draft(tuple(p for at, p in enumerate(self.paragraphs) if at not in self.held))


@dataclass(frozen=True)
class Place:
    """Where a section stands in the outline."""

    number: int
    plan: SectionPlan
    chapter: int | None = None
    position: int | None = None

    @classmethod
    def all_of(cls, outline: Outline) -> list[Self]:
        """In reading order, so a place's number is also its index."""
        places = [cls(SUMMARY, SectionPlan(SUMMARY_TITLE))]
        for chapter, planned in enumerate(outline.chapters):
            for position, plan in enumerate(planned.sections):
                places.append(cls(len(places), plan, chapter, position))
        if outline.chapters:
            places.append(cls(len(places), SectionPlan(CONCLUSION_TITLE)))
        return places

    @property
    def part(self) -> Literal["summary", "chapter", "conclusion"]:
        if self.chapter is not None:
            return "chapter"
        return "summary" if self.number == SUMMARY else "conclusion"

    @property
    def depth(self) -> int:
        """For the repetition filter: an overview, or detail."""
        return 0 if self.chapter is None else 1


_RECORD = TypeAdapter(Record)
_WRITTEN = TypeAdapter(Written)
