"""Paragraphs written by a language model, from evidence that code has gathered."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing

from abreast.compare.comparison import Column
from abreast.documents.passage import Citation
from abreast.errors import UnavailableError
from abreast.models.language import LanguageModel
from abreast.models.prompts import answer_prompt
from abreast.writing.markup import MARK, Paragraph
from abreast.writing.splitter import ParagraphSplitter


def write(
    model: LanguageModel,
    question: str,
    columns: Sequence[Column],
    table: str,
    passages: Sequence[Citation],
) -> Generator[Paragraph, None, None]:
    """Each paragraph as soon as it is whole. Raises UnavailableError if the model fails."""
    splitter, wrote = ParagraphSplitter(), False
    tags = {column.document_id: column.tag for column in columns}
    names = {column.tag: column.name for column in columns}
    marked = [(f"[{tags[each.document_id]}:p{each.page}]", each.quote) for each in passages]
    with closing(model.stream(answer_prompt(question, names, table, marked))) as pieces:
        for piece in pieces:
            wrote = wrote or bool(piece.strip())
            yield from (_cited(text, columns, passages) for text in splitter.feed(piece))
    yield from (_cited(text, columns, passages) for text in splitter.flush())
    if not wrote:
        raise UnavailableError("The language model gave an empty answer.", "model_failed")


def _cited(text: str, columns: Sequence[Column], passages: Sequence[Citation]) -> Paragraph:
    """A mark that points at no supplied passage is taken out."""
    ids = {column.tag: column.document_id for column in columns}
    citations = []

    def resolve(mark: re.Match[str]) -> str:
        place = (ids.get(mark[1]), int(mark[2][:9]))
        found = [passage for passage in passages if (passage.document_id, passage.page) == place]
        citations.extend(found[:1])
        return mark[0] if found else ""

    return Paragraph(MARK.sub(resolve, text), tuple(citations), verified=False)
