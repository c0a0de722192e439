"""A language model's outline, held to the rules and repaired from the evidence-led one."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pydantic import BaseModel, JsonValue

from abreast.config import Settings
from abreast.overlap.markup import plain
from abreast.reports.report import ChapterPlan, Outline, SectionPlan
from abreast.text import terms, words

_NUMBERING = re.compile(r"^(?:(?:chapter|section|part) \w+|\d{1,2}(?:\.\d+)*)(?:[.:)]| -) +", re.I)
_FRAME = re.compile(r"(?:executive )?summary|introduction|conclusions?|sources|references", re.I)
_TITLE_LENGTH = 120
_GUIDANCE_LENGTH = 400
_MOST_QUERIES = 3


class _Section(BaseModel):
    title: str = ""
    guidance: str | None = None
    target_words: JsonValue = None
    queries: list[str] | str | None = None


class _Chapter(BaseModel):
    title: str = ""
    perspective: str | None = None
    sections: list[_Section | str] = []


class Proposal(BaseModel):
    """As loose as models answer."""

    title: str | None = None
    chapters: list[_Chapter]


def repaired(
    proposal: Proposal,
    grounding: Outline,
    chapters: tuple[int, int],
    is_supported: Callable[[SectionPlan], bool],
    settings: Settings,
) -> Outline:
    """Chapters have distinct perspectives, and sections distinct titles and some evidence.

    What is missing comes from `grounding`, so only thin evidence leaves it short.
    """
    fewest, most = settings.report_sections
    known = {_key(s.title): s for chapter in grounding.chapters for s in chapter.sections}
    spare = {chapter.perspective: chapter.sections for chapter in grounding.chapters}
    taken: set[frozenset[str]] = set()

    def take(sections: Iterable[SectionPlan], count: int) -> Iterator[SectionPlan]:
        fresh = (s for s in sections if _key(s.title) not in taken and is_supported(s))
        for section in islice(fresh, max(count, 0)):
            taken.add(_key(section.title))
            yield section

    planned: dict[str, ChapterPlan] = {}
    for chapter in _merged(proposal, known, settings):
        if len(planned) < chapters[1] and (sections := tuple(take(chapter.sections, most))):
            planned[chapter.perspective] = replace(chapter, sections=sections)
    for name, chapter in planned.items():
        more = take(spare.get(name, ()), fewest - len(chapter.sections))
        planned[name] = replace(chapter, sections=(*chapter.sections, *more))
    for chapter in grounding.chapters:
        if chapter.perspective not in planned and len(_full(planned, fewest)) < chapters[0]:
            planned[chapter.perspective] = replace(
                chapter, sections=tuple(take(chapter.sections, most))
            )
    full = _full(planned, fewest)
    kept = full if len(full) >= chapters[0] else [c for c in planned.values() if c.sections]
    title = _title(proposal.title) or grounding.title
    return Outline(title, _within_length(kept[: chapters[1]], settings))


def _within_length(chapters: Sequence[ChapterPlan], settings: Settings) -> tuple[ChapterPlan, ...]:
    """The longest chapters lose their last sections, then all sections shrink alike."""
    shortest, fewest = settings.report_section_words[0], settings.report_sections[0]
    room = settings.report_target_words - 2 * shortest  # For the summary and the conclusion.
    kept = [list(chapter.sections) for chapter in chapters]
    while shortest * sum(map(len, kept)) > room and max(map(len, kept), default=0) > fewest:
        max(reversed(kept), key=len).pop()
    extras = [section.target_words - shortest for sections in kept for section in sections]
    share = min(max(room - shortest * len(extras), 0) / (sum(extras) or 1), 1)

    def shrunk(section: SectionPlan) -> SectionPlan:
        extra = round(share * (section.target_words - shortest))
        return replace(section, target_words=shortest + extra)

    return tuple(
        replace(chapter, sections=tuple(map(shrunk, sections)))
        for chapter, sections in zip(chapters, kept, strict=True)
    )


def _full(planned: dict[str, ChapterPlan], fewest: int) -> list[ChapterPlan]:
    return [chapter for chapter in planned.values() if len(chapter.sections) >= fewest]


def _merged(
    proposal: Proposal, known: dict[frozenset[str], SectionPlan], settings: Settings
) -> Sequence[ChapterPlan]:
    """Chapters that share a perspective become one."""
    count = sum(len(chapter.sections) for chapter in proposal.chapters)
    usual = settings.report_target_words // (count + 2)
    merged: dict[str, ChapterPlan] = {}
    for chapter in proposal.chapters:
        if not (title := _title(chapter.title)):
            continue
        perspective = (words(chapter.perspective or "") or words(title))[0]
        given = (_Section(title=s) if isinstance(s, str) else s for s in chapter.sections)
        sections = [_plan(s, known, usual, settings) for s in given if _title(s.title)]
        first = merged.get(perspective, ChapterPlan(title, perspective, ()))
        merged[perspective] = replace(first, sections=(*first.sections, *sections))
    return list(merged.values())


def _plan(
    section: _Section, known: dict[frozenset[str], SectionPlan], usual: int, settings: Settings
) -> SectionPlan:
    """A section on a known topic keeps that topic's table and queries."""
    title = _title(section.title)
    base = known.get(
        _key(title), SectionPlan(title, f"Set out what the documents say on: {title}.")
    )
    asked = [section.queries] if isinstance(section.queries, str) else section.queries or []
    queries = [query[:_TITLE_LENGTH] for query in asked if terms(query)][:_MOST_QUERIES]
    target = section.target_words if isinstance(section.target_words, int) else usual
    shortest, longest = settings.report_section_words
    return replace(
        base,
        guidance=(section.guidance or "").strip()[:_GUIDANCE_LENGTH] or base.guidance,
        target_words=min(max(target, shortest), longest),
        queries=tuple(dict.fromkeys([*base.queries, *queries])) or (title,),
    )


def _title(text: str | None) -> str:
    """Empty for what is no title, or names a part that every report has anyway."""
    title = _NUMBERING.sub("", " ".join(plain(text or "").split()))[:_TITLE_LENGTH]
    return title if terms(title) and not _FRAME.fullmatch(title) else ""


def _key(title: str) -> frozenset[str]:
    return frozenset(terms(title))
