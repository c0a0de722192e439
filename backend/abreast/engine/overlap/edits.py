"""Small changes of wording, at which the entailment model has to look more closely."""

from itertools import pairwise

from abreast.engine.overlap.claims import Claim
from abreast.text.diff import changes, shared_in_order

# Sentences that share this much of their words, in order, are one frame with its slots refilled.
SAME_FRAME = 0.6
# In a sentence of more tokens the model overlooks one replaced word, so it also reads that word
# with only a few neighbours on either side.
LONG_SENTENCE = 20
NEIGHBOURS = 3


def same_frame(new: Claim, old: Claim) -> bool:
    return shared_in_order(old.wording, new.wording) >= SAME_FRAME


def drops_qualifier(new: Claim, old: Claim) -> bool:
    """A word is kept without the one that stood right before it: "base rent" becomes "rent"."""
    return any(
        first.is_content and first.key not in new.content and second.key in new.content
        for first, second in pairwise(old.tokens)
    )


def replacements(new: Claim, old: Claim) -> list[tuple[str, str]]:
    """Each phrase of a long sentence in which words were replaced, before and after."""
    if len(new.tokens) <= LONG_SENTENCE:
        return []
    theirs, mine = ([token.key for token in claim.tokens] for claim in (old, new))
    return [
        (_phrase(old, was), _phrase(new, now))
        for was, now in changes(theirs, mine)
        if old.content.intersection(theirs[was]) and new.content.intersection(mine[now])
    ]


def _phrase(claim: Claim, part: slice) -> str:
    around = claim.tokens[max(0, part.start - NEIGHBOURS) : part.stop + NEIGHBOURS]
    return " ".join(token.text for token in around)
