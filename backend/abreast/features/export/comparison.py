"""A comparison, or a grid of any size, as a file."""

from collections.abc import Collection
from typing import Literal, get_args

from pydantic import TypeAdapter

from abreast.engine.compare.comparison import Comparison
from abreast.features.export.comparison_csv import comparison_csv
from abreast.features.export.comparison_markdown import comparison_markdown
from abreast.features.export.exported import Exported, check_format

ComparisonFormat = Literal["xlsx", "csv", "md", "json"]

_NAMED_IN_TITLE = 3
_JSON = TypeAdapter(Comparison)
_WRITERS = {"csv": comparison_csv, "md": comparison_markdown}


def export_comparison(
    comparison: Comparison,
    format: str,
    documents_as_rows: bool = False,
    *,
    title: str = "",
    reviewed: Collection[tuple[str, str]] = (),
) -> Exported:
    """`title` names the file; by default the documents do. JSON has one shape either way round."""
    check_format("A comparison", format, get_args(ComparisonFormat))
    if format == "json":
        content = _JSON.dump_json(comparison, indent=2)
    elif format == "xlsx":
        from abreast.features.export.comparison_xlsx import comparison_xlsx

        content = comparison_xlsx(comparison, documents_as_rows, reviewed)
    else:
        content = _WRITERS[format](comparison, documents_as_rows)
    return Exported.named(content, title or _title(comparison), format)


def _title(comparison: Comparison) -> str:
    names = [column.name for column in comparison.columns]
    if len(names) > _NAMED_IN_TITLE:
        return f"Comparison of {len(names)} documents"
    return " vs ".join(names)
