"""A report as a file."""

from typing import Literal, get_args

from abreast.documents.sandbox import Sandbox
from abreast.engine.writing.markup import caution, escape, joined
from abreast.errors import ConflictError, UnavailableError, UnreadableError
from abreast.features.export.exported import Exported, ReportParts, check_format
from abreast.features.reports.report import Chapter, Report, Section

ReportFormat = Literal["docx", "pdf", "md"]

_INCOMPLETE = "This report is incomplete: it holds only the sections that were finished."
_SOURCES = "\n## Sources\n"


def export_report(report: Report, format: str, sandbox: Sandbox) -> Exported:
    """A PDF is typeset in the `sandbox`."""
    check_format("A report", format, get_args(ReportFormat))
    parts = _split(report)
    if not parts.body:
        raise ConflictError("This report has no finished section to export.", "report_empty")
    if format == "pdf":
        content = _pdf(parts, sandbox)
    elif format == "docx":
        from abreast.features.export.word import report_docx

        content = report_docx(parts)
    else:
        ending = f"> {_INCOMPLETE}" * (report.status != "done")
        content = f"{joined(report.markdown, ending)}\n".encode(errors="replace")
    return Exported.named(content, parts.title, format)


def _pdf(parts: ReportParts, sandbox: Sandbox) -> bytes:
    from abreast.features.export.pdf import report_pdf

    try:
        return sandbox.run(report_pdf, parts)
    except UnreadableError as error:  # Its own message is about an upload.
        raise UnavailableError(
            "The PDF could not be typeset. Export the report as DOCX instead.", "export_failed"
        ) from error


def _split(report: Report) -> ReportParts:
    title = report.title or report.question
    cautions = [warning.text for warning in report.warnings]
    cautions += [_INCOMPLETE] * (report.status != "done")
    front = joined(
        f"**Question:** {escape(report.question)}" if report.question != title else "",
        "\n".join(f"- **{column.tag}** {escape(column.name)}" for column in report.columns),
        *map(caution, cautions),
    )
    body = joined(
        _section(report.summary, "##"),
        *map(_chapter, report.chapters),
        _section(report.conclusion, "##"),
    )
    if report.summary and not report.metadata.structured:
        body = report.summary.markdown
    _, heading, sources = report.markdown.rpartition(_SOURCES)
    return ReportParts(title, _byline(report), front, body, heading + sources if heading else "")


def _byline(report: Report) -> str:
    metadata, day = report.metadata, report.created_at
    facts = [
        f"{day:%B} {day.day}, {day.year}",
        f"{metadata.words:,} words",
        f"{metadata.citations:,} citation{'s' * (metadata.citations != 1)}",
        "Written by a language model" if metadata.written_by == "model" else "Computed briefing",
    ]
    return " · ".join(facts)


def _chapter(chapter: Chapter) -> str:
    return _under(f"## {escape(chapter.title)}", *(_section(s, "###") for s in chapter.sections))


def _section(section: Section | None, level: str) -> str:
    return _under(f"{level} {escape(section.title)}", section.markdown) if section else ""


def _under(heading: str, *parts: str) -> str:
    """A heading with nothing under it is left out."""
    return joined(heading, *parts) if any(parts) else ""
