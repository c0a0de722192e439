"""Which documents a message is about, and whether to compare them, given the answer before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from abreast.questions import cues
from abreast.questions.references import References


@dataclass(frozen=True)
class Context:
    """The chat as a message finds it. Documents are positions in the chat."""

    count: int
    has_versions: bool
    """Whether the named documents, or else all, are versions or years of one thing."""
    before: Sequence[int]
    """The documents of the last answer that the chat still has."""
    was_comparing: bool
    limit: int
    """The most documents that one answer compares."""


@dataclass(frozen=True)
class Scope:
    documents: Sequence[int]
    """In column order."""
    compares: bool
    keeps_aspects: bool = False
    """Whether the last answer's aspects hold if the message names none."""
    pinned: int = 0
    """How many of the first documents must stay when there are too many."""


class ScopeFinder:
    def __init__(
        self, sketch: str, references: References, has_aspects: bool, context: Context
    ) -> None:
        self._sketch = sketch
        self._references = references
        self._has_aspects = has_aspects
        self._context = context
        everything = range(context.count)
        self._all = [at for at in everything if at not in references.excluded] or [*everything]
        self._before = [at for at in context.before if at in self._all]
        self._asks_to_compare = self._has_comparison_cue()
        is_fragment = not (self._says(cues.CLAUSE) or self._asks_to_compare)
        self._goes_on = bool(self._before) and (self._says(cues.GOING_ON) or is_fragment)
        self._keeps_comparing = (
            self._goes_on and context.was_comparing and not self._says(cues.SUMMARY)
        )
        self._compares = self._asks_to_compare or self._keeps_comparing

    def find(self) -> Scope:
        if self._references.unknown:
            return Scope(self._all, self._compares, self._goes_on)
        if named := [at for at in self._references.named if at in self._all]:
            return self._with_names(named)
        if self._says(cues.OTHERS) and (rest := self._without(self._before)):
            return self._the_others(rest)
        return self._without_names()

    def _says(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self._sketch))

    def _without(self, documents: Sequence[int]) -> list[int]:
        return [at for at in self._all if at not in documents]

    def _has_comparison_cue(self) -> bool:
        is_stated = self._says(cues.COMPARING)
        if self._says(cues.SUMMARY) and not is_stated:
            return False
        sides = self._references.sides + len(self._references.unknown)
        if sides > 1 or self._says(cues.ACROSS):
            return True
        if self._context.has_versions and (self._says(cues.CHANGED) or is_stated):
            return True
        return is_stated and not self._says(cues.WITHIN)

    def _with_names(self, named: Sequence[int]) -> Scope:
        earlier = [at for at in self._before if at not in named]
        rest = self._without(named)
        if self._says(cues.OTHERS):
            others = earlier if earlier and self._says(cues.OTHER_ONE) else rest
            return Scope([*named, *others], True, self._goes_on, pinned=len(named))
        if earlier and self._joins_last_answer(named):
            room = max(self._context.limit - len(named), 1)
            return Scope([*earlier[:room], *named], True, keeps_aspects=True)
        if len(named) == 1 and self._says(cues.CHANGED_SINCE):
            return Scope([*named, *rest[-1:]], True)
        if len(named) == 1 and self._says(cues.CHANGED_IN):
            older = [at for at in rest if at < named[0]] or rest[:1]
            return Scope([*older[-1:], *named], True)
        is_one_sided = self._says(cues.AGAINST_THE_REST) or (
            self._asks_to_compare and self._says(cues.AGAINST_THE_LAST)
        )
        if len(named) == 1 and is_one_sided:
            others = earlier if self._context.was_comparing and earlier else rest
            return Scope([*named, *others], True, self._says(cues.BARE_COMPARATIVE), pinned=1)
        return Scope(named, self._compares, self._goes_on)

    def _joins_last_answer(self, named: Sequence[int]) -> bool:
        """After a comparison, "what about D?" adds a column; "and D's price?" does not."""
        if self._says(cues.ONLY):
            return False
        is_new = len(named) == 1 and named[0] not in self._before and not self._has_aspects
        is_added = is_new and self._keeps_comparing
        return is_added or (self._references.sides == 1 and self._says(cues.AGAINST_THE_LAST))

    def _the_others(self, rest: Sequence[int]) -> Scope:
        before = self._before
        if before and self._asks_to_compare and (len(before) == 1 or self._says(cues.THEY)):
            return Scope([*before, *rest], True, keeps_aspects=True, pinned=len(before))
        return Scope(rest, self._asks_to_compare or self._context.was_comparing, keeps_aspects=True)

    def _without_names(self) -> Scope:
        before, was_comparing = self._before, self._context.was_comparing
        points_back = bool(before) and (self._says(cues.IT) or self._says(cues.THEY))
        compares = self._compares or (
            was_comparing and self._says(cues.THEY) and not self._says(cues.SUMMARY)
        )
        keeps_aspects = self._goes_on or self._says(cues.BARE_COMPARATIVE)
        keeps_aspects |= points_back and compares and not was_comparing
        # A full set of columns may have been cut down to the limit, and not chosen by the user.
        was_chosen = len(before) < self._context.limit or not self._says(cues.COMMAND)
        carries_on = self._goes_on or points_back or (compares and was_comparing and was_chosen)
        if carries_on and len(before) > compares and not self._says(cues.EVERY):
            return Scope(before, compares, keeps_aspects)
        return Scope(self._all, compares, keeps_aspects)
