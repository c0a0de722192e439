"""A comparison as a Markdown table, with its quotes below."""

from abreast.compare.comparison import Cell, Comparison
from abreast.export.sources import cited_in_cells, sources_section
from abreast.export.table import Entry, table_of, words
from abreast.writing.markup import Citer, escape


def comparison_markdown(comparison: Comparison, documents_as_rows: bool) -> bytes:
    parts = [
        *(f"> {escape(warning.text)}" for warning in comparison.warnings),
        marked_table(comparison, documents_as_rows),
        sources_section(cited_in_cells(comparison), comparison.columns),
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode(errors="replace")


def marked_table(comparison: Comparison, documents_as_rows: bool = False) -> str:
    table, citer = table_of(comparison, documents_as_rows), Citer(comparison.columns)
    lines = [
        [escape(title) for title in table.header],
        ["---"] * len(table.header),
        *([_entry(entry, citer) for entry in line] for line in table.body),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _entry(entry: Entry, citer: Citer) -> str:
    return escape(words(entry)) + citer.mark(entry.citation if isinstance(entry, Cell) else None)
