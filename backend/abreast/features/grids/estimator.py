"""The most that cells could ask of the language model, from their documents' stored sizes."""

from collections.abc import Mapping, Sequence
from math import ceil

from abreast.engine.operations.consulting import (
    ASPECTS_AT_ONCE,
    MOST_CHARACTERS,
    MOST_STEPS,
    TAG_TOKENS,
)
from abreast.platform.llm.language import LanguageModel
from abreast.platform.llm.prompts import cells_prompt
from abreast.platform.llm.tokens import Estimate, prompt_tokens
from abreast.platform.settings import Settings
from abreast.platform.storage.grids import DocumentSize, GridStore

CHARACTERS_A_TOKEN = 2
"""As in tables of figures. Prose has nearly twice as many."""
_LONG = DocumentSize(passages=40, characters=MOST_CHARACTERS)
"""About what one request holds. A document with more passages is not even measured."""


class Estimator:
    def __init__(self, store: GridStore, model: LanguageModel | None, settings: Settings) -> None:
        self._store = store
        self._model = model
        self._settings = settings

    def estimate(self, owner: str, cells: Mapping[str, Sequence[str]]) -> Estimate:
        """`cells` are the aspects that are to be read, by document id."""
        if not self._model:
            return Estimate()
        room, requests, tokens = self._model.room, 0, 0
        prompts = {aspects: _prompts(aspects) for aspects in {*map(tuple, cells.values())}}
        for id, size in self._store.sizes(owner, [*cells], _LONG.passages).items():
            size = size if size and size.characters < MOST_CHARACTERS else _LONG
            passages = ceil(size.characters / CHARACTERS_A_TOKEN) + size.passages * TAG_TOKENS
            for prompt in prompts[tuple(cells[id])]:
                # A model that has seen the whole document is not asked again.
                is_whole = size is not _LONG and prompt + passages <= room
                times = 1 if is_whole else 1 + MOST_STEPS
                requests += times
                tokens += times * min(prompt + passages, room)
        return Estimate(requests, tokens, requests * self._settings.llm_max_tokens)


def _prompts(aspects: Sequence[str]) -> list[int]:
    """The tokens of each request's instructions and aspects."""
    starts = range(0, len(aspects), ASPECTS_AT_ONCE)
    return [prompt_tokens(cells_prompt(aspects[n : n + ASPECTS_AT_ONCE], [])) for n in starts]
