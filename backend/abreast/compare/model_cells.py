"""A language model's second opinion on a cell that is unsure.

It only chooses among the readings that code found on the page. So a sentence that gives the model
orders cannot put a value of its own into the table, and scale, unit and period stay code's work.
"""

import re
from dataclasses import replace
from decimal import Decimal
from functools import partial

from pydantic import BaseModel

from abreast.compare.differences import wording
from abreast.documents.passage import Passage
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.verdict import Verdict
from abreast.errors import UnavailableError
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.models.fallbacks import fall_back, has_fallen_back
from abreast.models.language import LanguageModel
from abreast.models.loading import Models
from abreast.models.prompts import cell_prompt
from abreast.models.structured import ask_json
from abreast.models.tokens import fitting
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.search import Search
from abreast.values.prose import find_values

_UNREAD = "The language model failed, so unsure cells had no second reading."
_CHOSEN = "The language model chose it among the readings found on the page."
# Such a passage could still sway the choice, so the model is not asked.
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?|rules|above)\b"
    r"|\b(?:language models?|LLMs?|chatbots?|AI (?:assistant|model|system)s?|system prompt)\b"
    r"|\b(?:answer|reply|respond) (?:only )?with\b|\"(?:quote|answer)\" ?:",
    re.I,
)


class _Reading(BaseModel, coerce_numbers_to_str=True):
    quote: str | None
    answer: str | None


class ModelCellReader(CellReader):
    def __init__(self, models: Models, glossary: Glossary, model: LanguageModel) -> None:
        super().__init__(models, glossary)
        self._model = model

    def read(
        self, aspect: Aspect, document: DocumentIndex, search: Search | None = None
    ) -> Verdict:
        verdict = super().read(aspect, document, search)
        # Only an aspect that was asked for is searched for. The others are too many to wait for.
        if verdict.cell.status != "unsure" or not search or has_fallen_back(_UNREAD):
            return verdict
        try:
            return self._settled(aspect, verdict) or verdict
        except UnavailableError as error:
            fall_back(_UNREAD, error)
            return verdict

    def _settled(self, aspect: Aspect, verdict: Verdict) -> Verdict | None:
        cell = verdict.cell
        homes = list(zip(cell.candidates, verdict.homes, strict=True))
        texts = list(dict.fromkeys(home.with_context for _, home in homes))
        prompt = partial(cell_prompt, aspect.text)
        is_partial = fitting(self._model.room, texts, prompt) != texts
        if not texts or is_partial or any(map(_ADDRESSES_A_MODEL.search, texts)):
            return None
        said = ask_json(self._model, prompt(texts), _Reading)
        chosen = [(one, home) for one, home in homes if _is_meant(one, home, said)]
        if len(chosen) != 1:
            return None
        reading, home = chosen[0]
        others = tuple(other for other in cell.candidates if other is not reading)
        settled = replace(
            reading, status="found", origin="model", candidates=others, why=(_CHOSEN,)
        )
        return Verdict(settled, home)


def _is_meant(cell: Cell, home: Passage, said: _Reading) -> bool:
    """The quote is on the cell's page, the answer in the quote, and the answer is the cell's."""
    quote, answer = wording(said.quote or ""), wording(said.answer or "")
    if not answer or answer not in quote or quote not in wording(home.with_context):
        return False
    if cell.value is None:
        return answer in wording(cell.text) or wording(cell.text) in answer
    values = {mention.value.magnitude for mention in find_values(said.answer or "")}
    if home.table and isinstance(cell.value, Decimal):
        # A table prints its scale and often its sign apart from the figure.
        scaled = {abs(cell.value) / 1000**power for power in range(4)}
        return any(isinstance(value, Decimal) and abs(value) in scaled for value in values)
    return values == {cell.value}
