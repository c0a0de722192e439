"""A language model's reading of what a user said about themselves, checked before it is used."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from abreast.features.memory.fact import content, fact_of
from abreast.features.memory.relation import Relations
from abreast.features.memory.statements import LONGEST_FACT, StatedFacts, Statement
from abreast.platform.llm.language import LanguageModel, ask_json
from abreast.platform.llm.prompts import memory_prompt
from abreast.platform.storage.memories import Memory

MOST_FACTS = 20


@dataclass(frozen=True)
class NewFact:
    """A fact on its way into memory, and what the language model thinks it does there."""

    statement: Statement
    repeats: Memory | None = None
    replaces: Memory | None = None


class _WrittenFact(BaseModel):
    text: str = Field(min_length=1, max_length=LONGEST_FACT)
    repeats: int | None = None
    replaces: int | None = None


class _WrittenFacts(BaseModel):
    facts: list[_WrittenFact] = Field(max_length=MOST_FACTS)


def extract(
    model: LanguageModel, relations: Relations, message: StatedFacts, related: Sequence[Memory]
) -> list[NewFact]:
    """The model sees only the clauses about the writer. What it leaves out of those that the
    rules found is kept as they found it. Raises UnavailableError if the model fails."""
    said = message.about_writer
    answer = ask_json(
        model, memory_prompt(said, [memory.text for memory in related]), _WrittenFacts
    )
    facts = [fact for fact in answer.facts if relations.supports(said, fact.text)]
    written = [_new_fact(fact, message, dict(enumerate(related, 1))) for fact in facts]
    missed = [
        statement
        for statement in message.statements
        if not any(_overlap(statement, fact.text) for fact in facts)
    ]
    return [*written, *map(NewFact, missed)]


def _new_fact(fact: _WrittenFact, message: StatedFacts, related: dict[int, Memory]) -> NewFact:
    sources = [found for found in message.statements if _overlap(found, fact.text)]
    adds, changes = any(s.adds for s in sources), any(s.changes for s in sources)
    repeats, replaces = related.get(fact.repeats or 0), related.get(fact.replaces or 0)
    if repeats:
        new, old = fact_of(fact.text), fact_of(repeats.text)
        if new.is_negative != old.is_negative or not set(new.values) <= set(old.values):
            repeats = None
    return NewFact(Statement(fact.text, adds, changes), repeats, None if adds else replaces)


def _overlap(statement: Statement, text: str) -> bool:
    """The model's fact has the statement's figures, and a word of what it is about."""
    found, written = fact_of(statement.text), fact_of(text)
    about = content(found.filler) or content(found.plain)
    return set(found.values) <= set(written.values) and bool(about & content(written.plain))
