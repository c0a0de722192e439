"""Asking a language model to read one document's open cells, several to a request."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from threading import BoundedSemaphore, Lock
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.operations.reply import Reply, Said, paired
from abreast.engine.operations.screening import may_read
from abreast.engine.search.retriever import Retriever
from abreast.errors import UnavailableError
from abreast.platform.llm.language import (
    LanguageModel,
    PromptMessage,
    WrongFormError,
    ask_json,
    estimate_tokens,
    prompt_tokens,
)
from abreast.platform.llm.prompts import cells_prompt
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back, has_fallen_back

ASPECTS_AT_ONCE = 5
MOST_CHARACTERS = 16_000
"""Of the passages in one request: about 4,000 tokens."""
MOST_STEPS = 2
"""Further requests, in which the model sees what it asked to search for or to open."""
PASSAGES_A_STEP = 6
TAG_TOKENS = 16
READINGS_KEPT = 500

UNREAD = "The language model failed, so cells in doubt had no second reading."
# It could not put words of its own into a cell, but it could sway which are chosen.
_GIVES_ORDERS = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?)\b"
    r"|\b(?:answer|reply|respond) only with\b|\"(?:quote|answer)\" ?:",
    re.I,
)


@dataclass(frozen=True)
class Reading:
    said: Said
    shown: tuple[int, ...]
    """The positions of the passages that the model saw, the likeliest first."""


class Consultant:
    """Readings stay with an open document, by aspect and model."""

    def __init__(self, model: LanguageModel, retriever: Retriever, settings: Settings) -> None:
        self.model = model
        self._retriever = retriever
        self._settings = settings
        self._room = BoundedSemaphore(settings.llm_concurrency)
        self._lock = Lock()
        self._kept = WeakKeyDictionary[DocumentIndex, LRUCache[tuple[str, str], Reading]]()

    def reading(self, aspect: Aspect, document: DocumentIndex) -> Reading | None:
        with self._lock:
            kept = self._kept.get(document)
            return kept.get((self.model.name, aspect.in_full)) if kept else None

    def consult(
        self, document: DocumentIndex, likeliest: dict[Aspect, Sequence[int]]
    ) -> Iterator[str]:
        """`likeliest` are each aspect's passages. Says before each request what it is for."""
        aspects = list(likeliest)
        for start in range(0, len(aspects), ASPECTS_AT_ONCE):
            own = {aspect: likeliest[aspect] for aspect in aspects[start : start + ASPECTS_AT_ONCE]}
            try:
                if not has_fallen_back(UNREAD) and may_read(self.model, self._settings):
                    yield from self._steps(document, own)
            except UnavailableError as error:
                fall_back(UNREAD, error)
                return

    def _steps(
        self, document: DocumentIndex, likeliest: dict[Aspect, Sequence[int]]
    ) -> Iterator[str]:
        doing, wanted, seen = f"Reading {document.name}…", list[int](), set[int]()
        for _ in range(1 + MOST_STEPS):
            in_turns = chain(wanted, *zip_longest(*likeliest.values()))
            shown = self._fitting(document, list(likeliest), [n for n in in_turns if n is not None])
            if seen.issuperset(shown):
                return
            seen.update(shown)
            yield doing
            reply = self._ask(document, list(likeliest), shown)
            answers = paired([aspect.in_full for aspect in likeliest], reply.cells)
            for aspect, said in zip(list(likeliest), answers, strict=True):
                self._keep(aspect, document, Reading(said, tuple(shown)))
                if said.answer or said.formula:
                    del likeliest[aspect]
            if reply.search and likeliest:
                hits = self._retriever.search(reply.search[:200], [document], PASSAGES_A_STEP)
                doing, wanted = f"Searching for “{reply.search[:60]}”…", [h.position for h in hits]
            elif reply.page and likeliest:
                wanted = [n for n, own in enumerate(document.passages) if own.page == reply.page]
                doing = f"Opening page {reply.page} of {document.name}…"
            else:
                return

    def _fitting(
        self, document: DocumentIndex, aspects: Sequence[Aspect], positions: Sequence[int]
    ) -> list[int]:
        """As many as there is room for. A short document is shown whole."""
        tokens = self.model.room - prompt_tokens(_prompt(document, aspects, []))
        characters, kept = MOST_CHARACTERS, []
        is_short = sum(len(own.text) for own in document.passages) < MOST_CHARACTERS
        for at in dict.fromkeys([*positions, *range(len(document.passages) * is_short)]):
            text = document.passages[at].with_context
            size = estimate_tokens(text) + TAG_TOKENS
            if len(text) <= characters and size <= tokens and not _GIVES_ORDERS.search(text):
                kept.append(at)
                characters, tokens = characters - len(text), tokens - size
        return kept

    def _ask(self, document: DocumentIndex, aspects: Sequence[Aspect], shown: list[int]) -> Reply:
        try:
            with self._room:
                return ask_json(self.model, _prompt(document, aspects, shown), Reply)
        except WrongFormError:
            return Reply(cells=[])

    def _keep(self, aspect: Aspect, document: DocumentIndex, reading: Reading) -> None:
        with self._lock:
            kept = self._kept.setdefault(document, LRUCache(READINGS_KEPT))
            kept[self.model.name, aspect.in_full] = reading


def _prompt(
    document: DocumentIndex, aspects: Sequence[Aspect], shown: Sequence[int]
) -> list[PromptMessage]:
    passages = [document.passages[at] for at in sorted(shown)]
    return cells_prompt([a.in_full for a in aspects], [(p.page, p.with_context) for p in passages])
