"""What the judge and the repetition filter take and give. A `Decision` is also its own JSON."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["ACCEPT", "FLAG", "SKIP"]
ContentType = Literal["paragraph", "table", "equation"]
TextRelation = Literal["same", "adds", "conflicts", "unrelated"]
Tier = Literal["high", "medium", "low", "none"]


@dataclass(frozen=True)
class Overlap:
    """How a new text relates to earlier ones."""

    relation: TextRelation
    reason: str
    """A sentence about the new text that never quotes it."""


@dataclass(frozen=True)
class FilterParagraph:
    text: str
    section: str | None = None
    depth: int | None = None
    """How far into its subject it goes: 0 for an overview, more for detail."""
    content_type: ContentType | None = None
    """None to detect it."""


@dataclass(frozen=True)
class Analysis:
    """What the paragraph brings that the similar earlier ones do not."""

    novel_concepts: tuple[str, ...] = ()
    novelty: float = 0.0
    """The share of its concepts that are new."""
    new_perspectives: tuple[str, ...] = ()
    new_elements: tuple[str, ...] = ()
    """Any of "example", "equation", "reference", "formalism" and "depth"."""
    content_type: ContentType = "paragraph"
    tier: Tier = "none"
    relation: TextRelation | None = None
    """The judge's verdict, if it was asked."""
    similar_section: str | None = None
    """The section of the most similar earlier paragraph."""
    same_wording: bool = False
    """Every sentence stands earlier in the same words, however its figures are spelled."""
    concepts_by: Literal["words", "model"] = "words"


@dataclass(frozen=True)
class Decision:
    action: Action
    reason: str
    """Never quotes the text, so it is safe to log."""
    similarity: float
    similar_to: int | None
    analysis: Analysis


@dataclass(frozen=True)
class Checked:
    """A decision, with what it takes to review it later."""

    paragraph: FilterParagraph
    decision: Decision
    earlier: tuple[str, ...]
    """The paragraphs that it overlaps with, the closest first."""
    seconds: float
