"""A place where a message points at documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.engine.scope.wording import Wording
from abreast.text.tokens import Span

_LINKS = frozenset({",", "&", "/", "and", "or", "vs", "v", "versus", "with", "to", "against"})
_LINKS |= {"than", "from"}
_BESIDE_LINKS = frozenset({"the", "compare", "compares", "compared", "differ", "differs", "in"})
_BESIDE_LINKS |= {"different", "stack", "up", "of", "for", "that", "'s"}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    documents: tuple[int, ...]
    """Positions in the chat. Empty for a name that fits no document."""
    sure: bool = True
    """False when the words could be ordinary ones, unless they are set against another name."""
    faint: bool = False
    """True when only the name of a document that exists can confirm it."""
    keys: frozenset[str] = frozenset()
    """The words of the file name or title that were matched."""

    @property
    def span(self) -> Span:
        return self.start, self.end


def are_linked(wording: Wording, one: Span, other: Span) -> bool:
    """Whether two spans stand as in "X and Y", "X versus the Y" or "X is cheaper than Y"."""
    (_, start), (end, _) = sorted((one, other))
    between = [wording.word(at) for at in range(start, end) if not wording.noun(at)]
    if "than" in between[-3:]:
        return True
    return bool(_LINKS.intersection(between)) and set(between) <= _LINKS | _BESIDE_LINKS


def confirmed(wording: Wording, mentions: Sequence[Mention]) -> list[Mention]:
    """The sure mentions, and the doubtful ones that are set against another, in order."""
    ordered = sorted(mentions, key=lambda mention: mention.start)
    return [
        mention
        for at, mention in enumerate(ordered)
        if mention.sure
        or any(
            (
                other.documents != mention.documents
                or not (mention.documents or mention.faint or other.faint)
            )
            and are_linked(wording, mention.span, other.span)
            for other in (*ordered[max(at - 1, 0) : at], *ordered[at + 1 : at + 2])
        )
    ]
