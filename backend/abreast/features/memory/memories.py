"""Remembering, recalling and compacting one profile's memories."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from abreast.engine.overlap.judge import Judge
from abreast.errors import (
    ConflictError,
    InvalidError,
    Notice,
    TooLargeError,
    UnavailableError,
    check_length,
)
from abreast.features.memory.extraction import NewFact, extract
from abreast.features.memory.fact import content
from abreast.features.memory.relation import Relations
from abreast.features.memory.statements import StatedFacts, read
from abreast.features.memory.wording import phrases
from abreast.platform.llm.language import LanguageModel
from abreast.platform.settings import Settings
from abreast.platform.storage.memories import Memory, MemoryStore, Profile
from abreast.platform.work import current_work, fall_back

# Low on purpose: a new home town is hardly similar to the old one.
RELATED = 0.15
# Each costs a few model runs for every new fact.
MOST_RELATED = 8
# Between a question and a memory. Loose: a needless memory only lengthens the prompt.
RELEVANT = 0.3
MOST_RECALLED = 6
LONGEST_MEMORY = 1000

_KNOWN = "A memory already says this."
_NO_FACT = "It states no lasting fact about its writer."
_FULL = "Memory is full, at {:,} facts. Delete some first, or raise ABREAST_MAX_MEMORIES."
_RULES_ONLY = "The language model failed, so what to remember was decided without it."


@dataclass(frozen=True)
class Skipped:
    text: str
    reason: str
    memory_id: str | None = None
    """The memory that already says it."""


@dataclass(frozen=True)
class Remembered:
    stored: list[Memory] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    superseded: list[Memory] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Compacted:
    scanned: int
    removed: int


class Memories:
    def __init__(
        self,
        store: MemoryStore,
        judge: Judge,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self.store = store
        self._vectors = judge.vectors
        self._relations = Relations(judge)
        self._model = model
        self._most = settings.max_memories
        self._longest = settings.max_message_length
        self._duplicate_from = settings.memory_compaction_threshold

    def remember(self, profile: Profile, text: str, *, verbatim: bool = False) -> Remembered:
        check_length("text", text, self._longest)
        if not self.store.is_enabled(profile):
            raise ConflictError("Memory is switched off. Switch it on first.", "memory_off")
        if verbatim:
            if self.store.count(profile) >= self._most:
                raise TooLargeError(_FULL.format(self._most), "memory_full")
            return Remembered([self.store.add(profile, _checked(text))])
        outcome = self.learn(profile, read(text))
        if not outcome.stored and not outcome.skipped:
            outcome.skipped.append(Skipped(text, _NO_FACT))
        return outcome

    def learn(self, profile: Profile, message: StatedFacts) -> Remembered:
        outcome = Remembered()
        facts = [NewFact(statement) for statement in message.statements]
        if self._model and message.about_writer:
            related = self._related(profile, message.about_writer)
            try:
                facts = extract(self._model, self._relations, message, related)
            except UnavailableError as error:
                outcome.warnings.append(fall_back(_RULES_ONLY, error))
        for fact in facts:
            with self.store.exclusive(profile):  # Or one fact, sent twice, is stored twice.
                self._decide(profile, fact, outcome)
        return outcome

    def edit(self, owner: str, memory_id: str, text: str) -> Memory:
        return self.store.edit(owner, memory_id, _checked(text))

    def recall(self, memories: Sequence[Memory], question: str) -> list[Memory]:
        """Those that bear on the question, or on how any question is to be answered."""
        general = [memory for memory in memories if phrases("answering").search(memory.text)]
        near = self._nearest(question, memories, RELEVANT)
        return list(dict.fromkeys([*near[:MOST_RECALLED], *general[:MOST_RECALLED]]))

    def about(self, text: str, memories: Sequence[Memory]) -> list[Memory]:
        """Those that a message names: near it in meaning, and with a word of it. The best first."""
        named = content(text)
        near = self._nearest(text, memories, RELEVANT)
        shared = {memory: len(named & content(memory.text)) for memory in near}
        return [memory for memory in near if shared[memory] == max(shared.values()) > 0]

    def compact(self, profile: Profile) -> Compacted:
        """Short ones go first, so that of two that say the same, the fuller wording stays."""
        kept = memories = self.store.current(profile)
        for memory in sorted(memories, key=lambda memory: len(memory.text)):
            current_work().cancellation.check()
            others = [other for other in kept if other is not memory]
            near = self._nearest(memory.text, others, self._duplicate_from)[:MOST_RELATED]
            fuller = next((m for m in near if self._relations.repeats(memory.text, m.text)), None)
            if fuller and self.store.merge(profile, fuller, memory):
                kept = others
        return Compacted(len(memories), len(memories) - len(kept))

    def _decide(self, profile: Profile, fact: NewFact, outcome: Remembered) -> None:
        statement = fact.statement
        related = self._related(profile, statement.text)
        known = next((m for m in related if self._relations.follows(statement, m.text)), None)
        if known := known or fact.repeats:
            outcome.skipped.append(Skipped(statement.text, _KNOWN, known.id))
            return
        outdated = [
            memory
            for memory in related
            # Facts that are stated in one breath are meant to hold together.
            if memory not in outcome.stored
            and (memory == fact.replaces or self._relations.replaces(statement, memory.text))
        ]
        if self.store.count(profile) - len(outdated) >= self._most:
            outcome.skipped.append(Skipped(statement.text, _FULL.format(self._most)))
            return
        outcome.stored.append(self.store.add(profile, statement.text, [m.id for m in outdated]))
        outcome.superseded.extend(outdated)

    def _related(self, profile: Profile, text: str) -> list[Memory]:
        texts = self.store.texts(profile)
        ids, best = [*texts], self._ranked(text, [*texts.values()], RELATED)[:MOST_RELATED]
        return self.store.among(profile, [ids[at] for at in best])

    def _nearest(self, text: str, memories: Sequence[Memory], least: float) -> list[Memory]:
        return [memories[at] for at in self._ranked(text, [m.text for m in memories], least)]

    def _ranked(self, text: str, others: Sequence[str], least: float) -> list[int]:
        """The positions of those that are so similar, the best first."""
        scores = self._vectors.similarities(text, others) if others else []
        near = [at for at, score in enumerate(scores) if score >= least]
        return sorted(near, key=scores.__getitem__, reverse=True)


def _checked(text: str) -> str:
    if not text.strip():
        raise InvalidError("A memory cannot be empty. Delete it instead.", "empty_memory")
    if len(text) > LONGEST_MEMORY:
        raise TooLargeError(
            f"A memory holds at most {LONGEST_MEMORY:,} characters. Split it into single facts.",
            "too_long",
        )
    return text.strip()
