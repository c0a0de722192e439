"""A comparison as a Markdown table, with its quotes below."""

from abreast.engine.compare.comparison import Comparison, cited_in
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, caution, escape, joined, pipe_table
from abreast.features.export.sources import sources_section
from abreast.features.export.table import Entry, table_of, words


def comparison_markdown(comparison: Comparison, documents_as_rows: bool) -> bytes:
    markdown = joined(
        *(caution(warning.text) for warning in comparison.warnings),
        marked_table(comparison, documents_as_rows),
        sources_section(cited_in(comparison.rows), comparison.columns),
    )
    return f"{markdown}\n".encode(errors="replace")


def marked_table(comparison: Comparison, documents_as_rows: bool = False) -> str:
    table, citer = table_of(comparison, documents_as_rows), Citer(comparison.columns)
    body = ([_entry(entry, citer) for entry in line] for line in table.body)
    return pipe_table([escape(title) for title in table.header], body)


def _entry(entry: Entry, citer: Citer) -> str:
    return escape(words(entry)) + citer.mark(entry.citation if isinstance(entry, Cell) else None)
