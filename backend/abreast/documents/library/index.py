"""One document, ready to be searched."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from abreast.documents.library.bm25 import KeywordIndex
from abreast.documents.library.memo import Memo
from abreast.documents.passage import Passage
from abreast.text.words import terms


class DocumentIndex:
    """A document's passages in reading order, with their keywords and, later, their vectors."""

    def __init__(self, id: str, name: str, title: str, passages: Sequence[Passage]) -> None:
        self.id = id
        self.name = name
        self.title = title
        self.passages = passages
        self.keywords = KeywordIndex([terms(passage.with_context) for passage in passages])
        self.page_starts = [
            at
            for at, passage in enumerate(passages)
            if not at or passages[at - 1].page != passage.page
        ]
        self.memo = Memo()
        self.vectors: NDArray[np.float32] | None = None
        """One unit vector for each passage. None until all are in: a part would skew results."""
