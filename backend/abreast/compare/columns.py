"""The name and the tag that each document has in an answer."""

from collections.abc import Sequence
from string import ascii_uppercase

from abreast.compare.comparison import Column
from abreast.questions.names import display_names
from abreast.retrieval.index import DocumentIndex


def columns_of(documents: Sequence[DocumentIndex]) -> tuple[Column, ...]:
    named = zip(documents, display_names(documents), strict=True)
    return tuple(Column(d.id, name, tag_of(n)) for n, (d, name) in enumerate(named))


def tag_of(position: int) -> str:
    return f"Doc{_letters(position)}"


def _letters(position: int) -> str:
    rest, last = divmod(position, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]
