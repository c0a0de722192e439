"""The sources that end a Markdown file, so that its marks can be checked without Abreast."""

from collections.abc import Iterable, Sequence

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.writing.markup import Citer, escape
from abreast.features.export.wording import place


def sources_section(citations: Iterable[Citation], columns: Sequence[Column]) -> str:
    citer = Citer(columns)
    order = {column.document_id: at for at, column in enumerate(columns)}
    lines = dict.fromkeys(
        f"-{citer.mark(cited)} {citer.name(cited.document_id)}, {escape(place(cited))}: "
        f"“{escape(cited.quote)}”"
        for cited in sorted(citations, key=lambda cited: (order[cited.document_id], cited.page))
    )
    return "## Sources\n\n" + "\n".join(lines) if lines else ""
