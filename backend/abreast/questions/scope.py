"""Which documents a message is about, and whether to compare them, given the answer before."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.questions import cues
from abreast.questions.references import References


@dataclass(frozen=True)
class Scope:
    documents: Sequence[int]
    """Positions in the chat, in column order."""
    compares: bool
    keeps_aspects: bool = False
    """Whether the last answer's aspects hold if the message names none."""
    pinned: int = 0
    """How many of the first documents must stay when there are too many."""


def find_scope(
    sketch: str,
    references: References,
    count: int,
    before: Sequence[int],
    was_comparing: bool,
    limit: int,
) -> Scope:
    """`before` holds the documents of the last answer that the chat still has."""
    everything = [at for at in range(count) if at not in references.excluded] or [*range(count)]
    before = [at for at in before if at in everything]
    compares = _compares(sketch, references)
    goes_on = bool(before) and bool(cues.GOING_ON.search(sketch) or not cues.CLAUSE.search(sketch))
    is_follow_up = goes_on and bool(cues.GOING_ON.search(sketch) or not compares)
    if references.unknown:
        return Scope(everything, compares or (is_follow_up and was_comparing), is_follow_up)
    if references.named:
        named = [at for at in references.named if at in everything] or everything
        return _with_names(
            sketch, named, everything, before, compares, is_follow_up, was_comparing, limit
        )

    if cues.OTHERS.search(sketch) and (rest := [at for at in everything if at not in before]):
        if before and compares and (len(before) == 1 or cues.POINTING_BACK.search(sketch)):
            return Scope([*before, *rest], True, keeps_aspects=True, pinned=len(before))
        return Scope(rest, compares or was_comparing, keeps_aspects=True)
    points_back = bool(before) and bool(cues.POINTING_BACK.search(sketch))
    if was_comparing and not cues.SUMMARY.search(sketch):
        compares = compares or is_follow_up or (points_back and bool(cues.THEIR.search(sketch)))
    if cues.EVERY.search(sketch) or (compares and len(before) < 2):
        return Scope(
            everything,
            compares,
            is_follow_up or (points_back and len(before) > 1 and not was_comparing),
        )
    # A full set of columns may have been cut down to the limit rather than chosen by the user.
    was_chosen = was_comparing and (len(before) < limit or not cues.COMMAND.search(sketch))
    if is_follow_up or points_back or (compares and was_chosen):
        return Scope(before, compares, is_follow_up or bool(cues.BARE_WHICH.search(sketch)))
    return Scope(everything, compares)


def _compares(sketch: str, references: References) -> bool:
    is_stated = bool(cues.COMPARING.search(sketch))
    if cues.SUMMARY.search(sketch) and not is_stated:
        return False
    if references.sides + len(references.unknown) > 1 or cues.ACROSS.search(sketch):
        return True
    return is_stated and not cues.WITHIN.search(sketch)


def _with_names(
    sketch: str,
    named: Sequence[int],
    everything: Sequence[int],
    before: Sequence[int],
    compares: bool,
    is_follow_up: bool,
    was_comparing: bool,
    limit: int,
) -> Scope:
    earlier = [at for at in before if at not in named]
    rest = [at for at in everything if at not in named]
    if cues.OTHERS.search(sketch):
        others = earlier if earlier and cues.OTHER_ONE.search(sketch) else rest
        return Scope([*named, *others], True, is_follow_up, pinned=len(named))
    is_added = is_follow_up and was_comparing and len(named) == 1 and len(earlier) == len(before)
    if (
        earlier
        and (is_added or cues.AGAINST_THE_LAST.search(sketch))
        and not cues.ONLY.search(sketch)
    ):
        return Scope([*earlier[: max(limit - len(named), 1)], *named], True, keeps_aspects=True)
    if len(named) == 1 and (
        cues.AGAINST_THE_REST.search(sketch) or (compares and cues.AGAINST_THE_LAST.search(sketch))
    ):
        others = earlier if was_comparing and earlier else rest
        if cues.CHANGE.search(sketch):  # what changed in a version is seen from the one before it
            return Scope(
                [*[at for at in rest if at < named[0]][-1:], *named]
                if named[0] and "since" not in sketch
                else [*named, *rest[-1:]],
                True,
            )
        return Scope([*named, *others], True, pinned=1)
    return Scope(
        named,
        compares or (is_follow_up and was_comparing),
        is_follow_up or bool(cues.GOING_ON.search(sketch)),
    )
