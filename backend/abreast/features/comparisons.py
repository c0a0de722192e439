"""Comparing documents without a chat."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.compare.comparison import Comparison
from abreast.engine.reading.cell import Cell
from abreast.errors import InvalidError, TooLargeError
from abreast.platform.cores import urgent
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks


class Comparisons:
    def __init__(self, library: Library, comparer: Comparer, settings: Settings) -> None:
        self._library = library
        self._comparer = comparer
        self._most_aspects = settings.max_aspects

    def compare(
        self, owner: str, document_ids: Sequence[str], aspects: Sequence[str] = ()
    ) -> Comparison:
        """With no aspects, the comparer chooses them."""
        if len(document_ids) < 2 or len(set(document_ids)) < len(document_ids):
            raise InvalidError(
                "A comparison needs two or more different documents, each given once.",
                "too_few_documents",
            )
        if len(aspects) > self._most_aspects:
            raise TooLargeError(
                f"A comparison takes at most {self._most_aspects} aspects. "
                "Ask for fewer, or raise ABREAST_MAX_ASPECTS.",
                "too_many_aspects",
            )
        with urgent(), collect_fallbacks() as warnings:
            documents = [self._library.open(owner, id) for id in document_ids]
            comparison = self._comparer.compare(documents, aspects)
        return replace(comparison, warnings=(*dict.fromkeys([*warnings, *comparison.warnings]),))

    def cell(self, owner: str, document_id: str, aspect: str) -> Cell:
        document = self._library.open(owner, document_id)
        return self._comparer.rows([document], [aspect])[0].cells[0]
