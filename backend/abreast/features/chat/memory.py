"""Memory in a chat: what a message adds to it, and what it adds to an answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from abreast.engine.answers.events import Event, event
from abreast.engine.compare.comparison import Comparison
from abreast.engine.compare.rows import found_cells
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.planner import Planner
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import cited, quoted
from abreast.errors import UnavailableError
from abreast.features.memory.fact import content
from abreast.features.memory.limits import Limit, Standing, is_about, limit_of, standings
from abreast.features.memory.memories import Memories, Remembered
from abreast.features.memory.statements import StatedFacts, read
from abreast.platform.storage.memories import Memory, Profile
from abreast.platform.work import fall_back
from abreast.text.sentences import sentences
from abreast.text.values.display import show
from abreast.text.values.value import Kind, Value

MOST_LIMITS = 6
"""In one conclusion."""
MOST_LISTED = 20
LASTING = 0.5
"""The classifier's probability from which a statement that the rules found is kept."""

_ASKS_OWN = re.compile(r"what(?:['’]?s| is| was| are) (?:my|our) (.+?)(?: again)?\W*$", re.I)
_FORGETTING = re.compile(r"\b(?:forget|delete|remove|erase|drop|clear|scrap|wipe)\b", re.I)
_SPARING = re.compile(
    r"n['’]t\b|\b(?:dont|cant|not|never|except|but|keep)\b|^(?:did|have|why)\b", re.I
)
_BOUNDS = {
    (True, True): "above",
    (True, False): "at least",
    (False, True): "below",
    (False, False): "at most",
}
_NOTHING_KNOWN = "You have not told me anything to remember yet."
_NOTHING_FORGOTTEN = (
    "No memory says that, so none was deleted. The Memory page lists and clears them."
)
_OFF = "Memory is switched off, so that is not kept."
_NOT_KEPT = "A model failed, so nothing was remembered from this message."
_NOT_USED = "A model failed, so this answer was written without your memories."


@dataclass(frozen=True)
class Recalled:
    texts: tuple[str, ...] = ()
    """For the language model's prompt."""
    events: tuple[Event, ...] = ()
    """To end the answer with. They pass no filter: a limit counts each time it is met or missed."""


class ChatMemory:
    def __init__(self, memories: Memories, glossary: Glossary) -> None:
        self._memories = memories
        self._glossary = glossary

    def answer(
        self, operation: str, profile: Profile, text: str, facts: StatedFacts
    ) -> list[Event]:
        """The whole answer to a message that is about memory. Empty for any other."""
        if operation not in ("recall", "forget") and not facts.statements:
            return []
        if not self._memories.store.is_enabled(profile):
            return [event("paragraph", Paragraph(_OFF))]
        if operation == "remember":
            outcome = self._memories.learn(profile, facts)
            return [
                event("paragraph", Paragraph(_acknowledgement(outcome))),
                *_memory_events(outcome),
            ]
        memories = self._memories.store.current(profile)
        meant = self._memories.about(text, memories)
        if operation == "forget" and _FORGETTING.search(text) and not _SPARING.search(text):
            for memory in meant[:1]:
                self._memories.store.delete(profile.owner, memory.id)
            said = f"Forgotten: {quoted(meant[0].text)}." if meant else _NOTHING_FORGOTTEN
        elif meant:
            said = " ".join(f"You said {quoted(memory.text)}." for memory in meant[:MOST_LIMITS])
        else:
            items = [f"- {escape(memory.text)}" for memory in memories[:MOST_LISTED]]
            said = (
                "\n".join(["This is what you have said:", "", *items]) if items else _NOTHING_KNOWN
            )
        return [event("paragraph", Paragraph(said))]

    def holds_answer(self, profile: Profile, text: str) -> bool:
        """ "What is my deductible?" is for the documents, unless the user has said what it is."""
        store, asked = self._memories.store, _ASKS_OWN.match(text.strip())
        wanted = content(asked[1]) if asked and store.is_enabled(profile) else set()
        return bool(wanted) and any(wanted <= content(own.text) for own in store.current(profile))

    def with_limit(self, profile: Profile, plan: Plan) -> Plan:
        """ "Which meets my minimum?" becomes a selection by the remembered bound."""
        if plan.selection != "limit":
            return plan
        store = self._memories.store
        limits = [
            m for m in store.current(profile) if store.is_enabled(profile) and limit_of(m.text)
        ]
        for memory in self._memories.about(plan.condition, limits) or limits[: len(limits) == 1]:
            limit, named = limit_of(memory.text), self._glossary.aspects_in(memory.text)
            if limit and limit.side != "target":
                aspect = named[0].title if named else "price"
                side = _BOUNDS[limit.side == "minimum", limit.strict]
                condition = f"{side} {show(limit.value)}"
                return replace(plan, selection="bound", condition=condition, aspects=(aspect,))
        return plan

    def listen(self, profile: Profile, facts: StatedFacts) -> Iterator[Event]:
        """Keeps the facts that come with a question."""
        if facts.about_writer and self._memories.store.is_enabled(profile):
            try:
                yield from _memory_events(self._memories.learn(profile, facts))
            except UnavailableError as error:
                yield event("warning", fall_back(_NOT_KEPT, error))

    def recall(self, profile: Profile, question: str, comparison: Comparison | None) -> Recalled:
        store = self._memories.store
        memories = store.current(profile) if store.is_enabled(profile) else []
        used, events = [], []
        if comparison and (checks := self._checks(memories, comparison)):
            citer = Citer(comparison.columns)
            said = [_limit_sentence(limit, found, citer) for _, limit, found in checks]
            used = [memory for memory, _, _ in checks]
            paragraph = citer.paragraph("**From memory:**", *said)
            events.append(event("paragraph", paragraph, memory_ids=[m.id for m in used]))
        try:
            used += self._memories.recall(memories, question)
        except UnavailableError as error:
            events.append(event("warning", fall_back(_NOT_USED, error)))
        return Recalled(tuple(dict.fromkeys(memory.text for memory in used)), tuple(events))

    def _checks(
        self, memories: Sequence[Memory], comparison: Comparison
    ) -> list[tuple[Memory, Limit, list[Standing]]]:
        """Each limit that a row can be held against, in the order in which they were stated."""
        checks, stated = [], [row for row in comparison.rows if found_cells(row)]
        for memory in reversed(memories):
            if not (limit := limit_of(memory.text)):
                continue
            row = next((row for row in stated if is_about(limit, row, self._glossary)), None)
            found = standings(limit, row, comparison.columns) if row else []
            if any(standing.cell.status == "found" for standing in found):
                checks.append((memory, limit, found))
        return checks[:MOST_LIMITS]


def lasting_facts(text: str, planner: Planner) -> StatedFacts:
    """The message's facts, without those that are requests or passing remarks: "I'm looking for
    the rent". What only leads up to a request in its sentence is passing, unless it is a limit."""
    reading = read(text)
    asking = [own for own in map(read, sentences(text)) if own.rest] if reading.statements else []
    passing = [
        statement
        for statement in reading.statements
        if planner.intent(statement.text).shares["remember"] < LASTING
        or (any(statement in own.statements for own in asking) and not limit_of(statement.text))
    ]
    kept = tuple(statement for statement in reading.statements if statement not in passing)
    return replace(reading, statements=kept, rest=reading.rest or text * bool(passing))


def _memory_events(outcome: Remembered) -> Iterator[Event]:
    yield from (event("warning", notice) for notice in outcome.warnings)
    if outcome.stored or outcome.skipped:
        yield event(
            "memory", stored=outcome.stored, skipped=outcome.skipped, superseded=outcome.superseded
        )


def _acknowledgement(outcome: Remembered) -> str:
    if refused := [skipped.reason for skipped in outcome.skipped if not skipped.memory_id]:
        return escape(refused[0])
    if outcome.superseded:
        return "Noted. That replaces what you said before."
    return "Noted, for this chat and later ones." if outcome.stored else "That is already noted."


def _limit_sentence(limit: Limit, found: Sequence[Standing], citer: Citer) -> str:
    verdicts = [f"{citer.name(s.cell.document_id)} {_verdict(limit, s, citer)}" for s in found]
    return f"You said {quoted(limit.text)}. {'; '.join(verdicts)}."


def _verdict(limit: Limit, standing: Standing, citer: Citer) -> str:
    cell, gap = standing.cell, standing.gap
    if cell.status != "found":
        return "does not clearly state it"
    stated = cited(cell, citer)
    if gap is None:
        return f"states {stated}, which cannot be checked against it"
    distance = _distance(gap)
    if limit.side == "target":
        return f"is {distance} it at {stated}"
    margin = f", {distance}" if gap.magnitude else ""
    return f"{'meets' if standing.meets else 'misses'} it at {stated}{margin}"


def _distance(gap: Value) -> str:
    """ "0.2 pp above"."""
    if not gap.magnitude:
        return "exactly on"
    size = show(gap)
    side = "below" if size.startswith("−") else "above"
    size = size.removeprefix("−")
    return f"{escape(size.replace('%', ' pp') if gap.kind is Kind.PERCENT else size)} {side}"
