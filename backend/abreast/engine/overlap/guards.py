"""Differences between two sentences that code can see and an entailment model often misses."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from abreast.engine.overlap.claims import Claim
from abreast.engine.overlap.decision import Relation
from abreast.engine.overlap.roles import figure_changed_owner, roles_changed

# Beyond this many characters the entailment model may not read both sentences to their ends.
LONGEST_PAIR = 1200


@dataclass(frozen=True)
class Verdict:
    relation: Relation
    reason: str
    """A sentence about the new text that never quotes it."""


def difference(new: Claim, old: Claim) -> Verdict | None:
    """Why `new` cannot be a repeat of `old`, or None if it may be one."""
    new_figure = set(new.keys("figure")) - old.content
    new_name = set(new.keys("name")) - old.content
    if new_figure and set(old.keys("figure")) - new.content:
        return Verdict("conflicts", "It states a different figure or date.")
    if (new_name and set(old.keys("name")) - new.content) or _other_letter(new, old):
        return Verdict("conflicts", "It is about a different name.")
    if len(new.text) + len(old.text) > LONGEST_PAIR:
        return Verdict("adds", "A sentence is too long to check, so the text is kept.")
    if other_subject(new, old) or _other_opening(new, old):
        return Verdict("conflicts", "It says the same of a different subject.")
    if _negation_changed(new, old):
        return Verdict("conflicts", "It differs by a negation.")
    if set(new.keys("modal")) != set(old.keys("modal")):
        return Verdict("conflicts", "It differs in what may, must or will happen.")
    if set(old.keys("condition")) - set(new.keys("condition")):
        return Verdict("conflicts", "It leaves out a condition.")
    if figure_changed_owner(new, old):
        return Verdict("conflicts", "It gives a figure to a different name.")
    if roles_changed(new, old):
        return Verdict("conflicts", "Its words have changed roles.")
    if new_figure:
        return Verdict("adds", "It adds a figure or date.")
    if new_name:
        return Verdict("adds", "It adds a name.")
    if set(new.keys("condition")) - set(old.keys("condition")):
        return Verdict("adds", "It adds a condition.")
    if "=" in new.content and new.wording != old.wording:
        return Verdict("conflicts", "It states a different equation.")
    return None


def other_subject(new: Claim, old: Claim) -> bool:
    """ "It is fully leased" is a new fact after each new name."""
    if new.about is None or new.about == old.about:
        return False
    if old.about is None and old.follows and old.follows == new.follows:
        return False
    return f" {new.about} " not in f" {' '.join(token.key for token in old.tokens)} "


def _other_opening(new: Claim, old: Claim) -> bool:
    """Every first word has a capital, so one that was exchanged may be a name: East, Eastside."""
    mine, theirs = new.tokens[0], old.tokens[0]
    exchanged = mine.key not in old.content and theirs.key not in new.content
    same_sequel = new.tokens[1:2] == old.tokens[1:2]
    return mine.is_content and theirs.is_content and exchanged and same_sequel


def _other_letter(new: Claim, old: Claim) -> bool:
    """In lower case, the letter of "property a" looks like an article until it meets a "b"."""
    lettered = {key[:-2] for key in old.keys("name") if key[-2:-1] == " " and key[-1] != "a"}
    mine, theirs = (
        {word.key for word, after in pairwise(claim.tokens) if after.key == "a"}
        for claim in (new, old)
    )
    return bool(lettered & (mine - theirs))


def _negation_changed(new: Claim, old: Claim) -> bool:
    mine, theirs = _negated(new), _negated(old)
    moved = (mine - theirs).keys() & old.content and (theirs - mine).keys() & new.content
    return mine.total() != theirs.total() or bool(moved)


def _negated(claim: Claim) -> Counter[str]:
    """The first content word after each negation."""
    return Counter(
        next((later.key for later in claim.tokens[at:] if later.is_content), "")
        for at, token in enumerate(claim.tokens)
        if token.role == "negation"
    )
