"""A whole report, put together from what is saved of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from abreast.engine.compare.comparison import Column
from abreast.engine.writing.markup import UNVERIFIED, caution, escape, inert
from abreast.features.reports.report import Chapter, Metadata, Outline, Report, Section, Source
from abreast.features.reports.saved import (
    BELOW_STANDARD,
    SUMMARY,
    ReportRecord,
    SavedSection,
    SectionPlace,
)
from abreast.platform.llm.language import estimate_tokens
from abreast.platform.storage.reports import StoredReport


def in_brief(stored: StoredReport, record: ReportRecord) -> Report:
    """Without its text."""
    outline = record.outline
    return Report(
        stored.id,
        stored.question,
        outline.title if outline else stored.question,
        tuple(stored.document_ids),
        stored.status,
        stored.progress,
        stored.activity,
        stored.created_at,
        stored.error,
        # A section that is a few words short must not hide a deleted document.
        tuple(sorted(record.warnings, key=lambda warning: warning.code == BELOW_STANDARD)),
        record.columns,
        metadata=Metadata(
            seconds=round(record.seconds, 1),
            input_tokens=record.input_tokens,
            output_tokens=record.output_tokens,
            written_by=record.written_by,
            structured=bool(outline.chapters) if outline else stored.structured,
        ),
    )


def assemble(
    stored: StoredReport, record: ReportRecord, written: Mapping[int, SavedSection]
) -> Report:
    report = in_brief(stored, record)
    if not record.outline:
        return report
    places = SectionPlace.all_of(record.outline)
    sections = [section_at(place, written.get(place.number)) for place in places]
    chapters = _chapters(record.outline, places, sections, record.columns)
    report = replace(
        report,
        summary=sections[SUMMARY] if sections[SUMMARY].markdown else None,
        chapters=tuple(_without_gaps(chapters) if stored.status == "done" else chapters),
        conclusion=sections[-1] if chapters and sections[-1].markdown else None,
    )
    markdown = "\n\n".join(_blocks(report))
    metadata = replace(
        report.metadata,
        words=len(markdown.split()),
        sections=sum(bool(section.markdown) for section in sections),
        citations=sum(len(section.citations) for section in sections),
        perspectives=tuple(chapter.perspective for chapter in report.chapters),
        compression=_compression([one for one in written.values() if one.digest]),
    )
    return replace(report, markdown=markdown, metadata=metadata)


def section_at(place: SectionPlace, written: SavedSection | None) -> Section:
    if written is None:
        return Section(place.plan.title)
    shown = written.shown
    texts = (p.markdown + UNVERIFIED * (not p.verified) for p in shown.paragraphs)
    markdown = "\n\n".join(texts)
    return Section(place.plan.title, markdown, shown.citations, shown.paragraphs, written.series)


def _chapters(
    outline: Outline,
    places: Sequence[SectionPlace],
    sections: Sequence[Section],
    columns: Sequence[Column],
) -> list[Chapter]:
    chapters = []
    for at, plan in enumerate(outline.chapters):
        own = tuple(sections[place.number] for place in places if place.chapter == at)
        chapters.append(Chapter(plan.title, plan.perspective, own, _sources(own, columns)))
    return chapters


def _without_gaps(chapters: Iterable[Chapter]) -> Iterator[Chapter]:
    for chapter in chapters:
        if sections := tuple(section for section in chapter.sections if section.markdown):
            yield replace(chapter, sections=sections)


def _sources(sections: Iterable[Section], columns: Sequence[Column]) -> tuple[Source, ...]:
    cited = sorted({(c.document_id, c.page) for section in sections for c in section.citations})
    return tuple(
        Source(column.document_id, column.name, column.tag, pages)
        for column in columns
        if (pages := tuple(page for id, page in cited if id == column.document_id))
    )


def _compression(written: Sequence[SavedSection]) -> float:
    whole = sum(estimate_tokens(one.shown.markdown) for one in written)
    digests = sum(estimate_tokens(one.digest) for one in written)
    return round(max(1 - digests / whole, 0.0), 2) if whole else 0.0


def _blocks(report: Report) -> Iterator[str]:
    chapters = list(_without_gaps(report.chapters))
    yield f"# {escape(report.title)}"
    yield from (caution(warning.text) for warning in report.warnings)
    if chapters:
        yield from ("## Contents", "\n".join(_contents(report, chapters)))
    if report.summary and not report.metadata.structured:
        yield inert(report.summary.markdown)
    elif report.summary:
        yield from _headed("##", report.summary)
    for chapter in chapters:
        yield f"## {escape(chapter.title)}"
        for section in chapter.sections:
            yield from _headed("###", section)
    if report.conclusion:
        yield from _headed("##", report.conclusion)
    yield from _source_lists(report, chapters)


def _headed(level: str, section: Section) -> tuple[str, str]:
    return f"{level} {escape(section.title)}", inert(section.markdown)


def _contents(report: Report, chapters: Sequence[Chapter]) -> Iterator[str]:
    if report.summary:
        yield f"- {report.summary.title}"
    for chapter in chapters:
        yield f"- {escape(chapter.title)}"
        yield from (f"  - {escape(section.title)}" for section in chapter.sections)
    if report.conclusion:
        yield f"- {report.conclusion.title}"


def _source_lists(report: Report, chapters: Sequence[Chapter]) -> Iterator[str]:
    def of(section: Section | None) -> list[tuple[str, tuple[Source, ...]]]:
        return [(section.title, _sources([section], report.columns))] if section else []

    groups = [*of(report.summary), *((c.title, c.sources) for c in chapters)]
    groups = [group for group in (*groups, *of(report.conclusion)) if group[1]]
    if groups:
        yield "## Sources"
    for title, sources in groups:
        if chapters:
            yield f"**{escape(title)}**"
        yield "\n".join(map(_source_line, sources))


def _source_line(source: Source) -> str:
    pages = f"page{'s' * (len(source.pages) > 1)} {', '.join(map(str, source.pages))}"
    return f"- {source.tag}: {escape(source.name)}, {pages}"
