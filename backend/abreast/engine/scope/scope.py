"""Which documents a message is about, and whether to compare them, given the answer before."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.documents.library.index import DocumentIndex
from abreast.engine.scope.by_order import are_versions
from abreast.engine.scope.labels import Labels
from abreast.engine.scope.references import References


@dataclass(frozen=True)
class Context:
    """The chat as a message finds it."""

    documents: Sequence[DocumentIndex]
    before: Sequence[int]
    """The positions of the last answer's documents that the chat still has."""
    was_comparing: bool
    limit: int
    """The most documents that one answer compares."""


@dataclass(frozen=True)
class Scope:
    documents: Sequence[int]
    """Positions in the chat, in column order."""
    compares: bool
    keeps_aspects: bool = False
    """Whether the last answer's aspects hold if the message names none."""
    pinned: int = 0
    """How many of the first documents must stay when there are too many."""


def find_scope(labels: Labels, references: References, has_aspects: bool, chat: Context) -> Scope:
    places = range(len(chat.documents))
    every = [at for at in places if at not in references.excluded] or [*places]
    named = [at for at in references.named if at in every]
    before = [at for at in chat.before if at in every]
    earlier = [at for at in before if at not in named]
    rest = [at for at in every if at not in (named or before)]

    which, turn = labels.documents, labels.turn
    asks = _asks_to_compare(labels, references, chat)
    goes_on = bool(before) and turn in ("on", "fragment")
    stays = chat.was_comparing and (goes_on or turn == "they") and labels.asks != "summary"
    compares = asks or stays

    if references.unknown:
        return Scope(every, compares, goes_on)
    if named and which == "others":
        return Scope([*named, *rest], True, goes_on, pinned=len(named))
    # After a comparison, "what about D?" adds a column; "and D's price?" does not.
    is_added = stays and len(named) == 1 and earlier == before and not has_aspects
    if references.sides == 1 and earlier and which != "only" and (is_added or which == "joins"):
        return Scope([*earlier[: max(chat.limit - len(named), 1)], *named], True, True)
    if len(named) == 1 and which == "older":
        return Scope([*named, *rest[-1:]], True)
    if len(named) == 1 and (which == "newer" or labels.edits != "none"):
        return Scope([*([at for at in rest if at < named[0]][-1:] or rest[:1]), *named], True)
    if len(named) == 1 and asks and which in ("against", "joins"):
        others = earlier if chat.was_comparing and earlier else rest
        return Scope([*named, *others], True, keeps_aspects=True, pinned=1)
    if named:
        return Scope(named, compares, goes_on)

    if which == "others" and rest:
        if before and asks and (len(before) == 1 or turn == "they"):
            return Scope([*before, *rest], True, keeps_aspects=True, pinned=len(before))
        return Scope(rest, asks or chat.was_comparing, keeps_aspects=True)
    points_back = bool(before) and turn in ("it", "they")
    # A full set of columns may have been cut down to the limit, and not chosen by the user.
    was_chosen = chat.was_comparing and (len(before) < chat.limit or turn != "command")
    carries_on = (goes_on or points_back or (compares and was_chosen)) and which != "all"
    keeps_aspects = goes_on or (points_back and compares and not chat.was_comparing)
    documents = before if carries_on and len(before) > compares else every
    return Scope(documents, compares, keeps_aspects)


def _asks_to_compare(labels: Labels, references: References, chat: Context) -> bool:
    if references.sides + len(references.unknown) > 1:
        return labels.asks != "summary"
    if labels.asks == "change":
        return are_versions([chat.documents[at] for at in references.named] or chat.documents)
    return labels.asks in ("contrast", "each") or labels.edits != "none"
