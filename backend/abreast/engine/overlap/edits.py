"""Small changes of wording, at which the entailment model has to look more closely."""

from difflib import SequenceMatcher
from itertools import pairwise

from abreast.engine.overlap.claims import Claim

# Sentences that share this much of their words, in order, are one frame with its slots refilled.
SAME_FRAME = 0.6
# In a sentence of more tokens the model overlooks one replaced word, so it also reads that word
# with only a few neighbours on either side.
LONG_SENTENCE = 20
NEIGHBOURS = 3


def same_frame(new: Claim, old: Claim) -> bool:
    return SequenceMatcher(None, old.wording, new.wording, autojunk=False).ratio() >= SAME_FRAME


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
        (_phrase(old, a, b), _phrase(new, c, d))
        for tag, a, b, c, d in SequenceMatcher(None, theirs, mine, autojunk=False).get_opcodes()
        if tag == "replace"
        and old.content.intersection(theirs[a:b])
        and new.content.intersection(mine[c:d])
    ]


def _phrase(claim: Claim, start: int, end: int) -> str:
    return " ".join(t.text for t in claim.tokens[max(0, start - NEIGHBOURS) : end + NEIGHBOURS])
