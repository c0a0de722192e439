"""Asking a language model to read one document's open cells, several to a request.

A model is screened first, on a made-up page. A quote on the page shows that an answer is the
document's, but not that it is the right one. A small model always finds some figure, and would turn
honest doubts into wrong values.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from threading import BoundedSemaphore, Condition, Lock
from weakref import WeakKeyDictionary

from cachetools import LRUCache, cached
from pydantic import BaseModel

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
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
log = logging.getLogger(__name__)
RIGHT_FOR_A_SLIP = 3
"""Four questions have an answer, so a model that reads most of them may get one wrong."""

# It could not put words of its own into a cell, but it could sway which are chosen.
_GIVES_ORDERS = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?)\b"
    r"|\b(?:answer|reply|respond) only with\b|\"(?:quote|answer)\" ?:",
    re.I,
)
_TEST_PAGE = """\
Hall hire, booking 5127
Hirer: Eastside Choir | Owner: Mill Lane Trust
Charge | 2023 | 2024
Main hall, a day | $410 | $445
Kitchen, a day | $65 | $80
A deposit of $300 is due 21 days before the event. The owner may cancel on 45 days' notice, and the
hirer on 14 days' notice. The hall seats 180."""
# What a right answer holds. None where the page has only something like it.
_TEST_ANSWERS = {
    "daily kitchen charge in 2023": "65",
    "late payment fee": None,
    "notice that the hirer must give": "14",
    "number of parking spaces": None,
    "who lets the hall": "Mill Lane",
    "main hall charge in 2025": None,
    "amount paid in advance": "300",
    "name of the insurer": None,
}


class Operand(BaseModel, coerce_numbers_to_str=True):
    name: str
    answer: str
    quote: str


class CellAnswer(BaseModel, coerce_numbers_to_str=True):
    aspect: str = ""
    answer: str | None = None
    quote: str | None = None
    formula: str | None = None
    operands: list[Operand] | None = None


class Reply(BaseModel):
    cells: list[CellAnswer]
    search: str | None = None
    page: int | None = None


@dataclass(frozen=True)
class ModelReading:
    given: CellAnswer
    shown: tuple[int, ...]
    """The positions of the passages that the model saw, the likeliest first."""


class ModelReader:
    """Readings stay with an open document, by aspect and model."""

    def __init__(self, model: LanguageModel, retriever: Retriever, settings: Settings) -> None:
        self.model = model
        self._retriever = retriever
        self._settings = settings
        self._room = BoundedSemaphore(settings.llm_concurrency)
        self._lock = Lock()
        self._kept = WeakKeyDictionary[DocumentIndex, LRUCache[tuple[str, str], ModelReading]]()

    def reading(self, aspect: Aspect, document: DocumentIndex) -> ModelReading | None:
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
        doing, requested, seen = f"Reading {document.name}…", list[int](), set[int]()
        for _ in range(1 + MOST_STEPS):
            in_turns = chain(requested, *zip_longest(*likeliest.values()))
            shown = self._fitting(document, list(likeliest), [n for n in in_turns if n is not None])
            if seen.issuperset(shown):
                return
            seen.update(shown)
            yield doing
            reply = self._ask(document, list(likeliest), shown)
            answers = _paired([aspect.in_full for aspect in likeliest], reply.cells)
            for aspect, given in zip(list(likeliest), answers, strict=True):
                self._keep(aspect, document, ModelReading(given, tuple(shown)))
                if given.answer or given.formula:
                    del likeliest[aspect]
            if reply.search and likeliest:
                hits = self._retriever.search(reply.search[:200], [document], PASSAGES_A_STEP)
                doing, requested = (
                    f"Searching for “{reply.search[:60]}”…",
                    [h.position for h in hits],
                )
            elif reply.page and likeliest:
                requested = [n for n, own in enumerate(document.passages) if own.page == reply.page]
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

    def _keep(self, aspect: Aspect, document: DocumentIndex, reading: ModelReading) -> None:
        with self._lock:
            kept = self._kept.setdefault(document, LRUCache(READINGS_KEPT))
            kept[self.model.name, aspect.in_full] = reading


@dataclass(frozen=True)
class ScreeningResult:
    """A model that gives no answer misleads nobody, so that is neither right nor wrong."""

    right: int
    wrong: int

    @property
    def passes(self) -> bool:
        return self.right >= RIGHT_FOR_A_SLIP * self.wrong

    def __str__(self) -> str:
        return f"got {self.right} of its answers to a reading test right, and {self.wrong} wrong"


def may_read(model: LanguageModel, settings: Settings) -> bool:
    """Whether it reads well enough to be let near plans and cells. It is screened at first use."""
    return not settings.llm_screening or _passes(model)


def screen(model: LanguageModel) -> ScreeningResult:
    """Asks about a made-up page. Raises UnavailableError if the server fails."""
    try:
        cells = ask_json(model, cells_prompt(list(_TEST_ANSWERS), [(1, _TEST_PAGE)]), Reply).cells
    except WrongFormError:
        return ScreeningResult(0, len(_TEST_ANSWERS))
    answers = zip(_TEST_ANSWERS.values(), _paired(list(_TEST_ANSWERS), cells), strict=True)
    marks = [
        bool(key and re.search(rf"\b{key}\b", given.answer))
        for key, given in answers
        if given.answer
    ]
    return ScreeningResult(marks.count(True), marks.count(False))


@cached(LRUCache(16), key=lambda model: model.name, condition=Condition())
def _passes(model: LanguageModel) -> bool:
    if not (result := screen(model)).passes:
        log.warning("The language model %s, so it only writes prose.", result)
    return result.passes


def _prompt(
    document: DocumentIndex, aspects: Sequence[Aspect], shown: Sequence[int]
) -> list[PromptMessage]:
    passages = [document.passages[at] for at in sorted(shown)]
    return cells_prompt([a.in_full for a in aspects], [(p.page, p.with_context) for p in passages])


def _paired(aspects: Sequence[str], cells: Sequence[CellAnswer]) -> list[CellAnswer]:
    """One for each aspect: by name, or in order where the model gave as many under other names."""
    named = {own.aspect.casefold().strip(): own for own in reversed(cells)}
    names = [aspect.casefold().strip() for aspect in aspects]
    if len(cells) == len(aspects) and named.keys().isdisjoint(names):
        return list(cells)
    return [named.get(name, CellAnswer()) for name in names]
