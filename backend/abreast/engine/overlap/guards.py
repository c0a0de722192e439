"""Differences between two sentences that code can see and an entailment model often misses:
figures, names, negations, modal verbs, who does what to whom, and small changes of wording."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, permutations

from abreast.engine.overlap.claims import Claim, TypedToken
from abreast.engine.overlap.decision import Overlap
from abreast.text.diff import changes, shared_in_order
from abreast.text.grammar import BE

# Beyond this many characters the entailment model may not read both sentences to their ends.
LONGEST_PAIR = 1200
# In "played by" and "paid monthly by", the verb is this close to "by".
PASSIVE_REACH = 3

# Sentences that share this much of their words, in order, are one frame with its slots refilled.
SAME_FRAME = 0.6
# In a sentence of more tokens the model overlooks one replaced word, so it also reads that word
# with only a few neighbours on either side.
LONG_SENTENCE = 20
NEIGHBOURS = 3

_CONJUNCTIONS = ("and", "or")
_OWNER_LINKS = ("for", "at", "in")


def visible_difference(new: Claim, old: Claim) -> Overlap | None:
    """Why `new` cannot be a repeat of `old`, or None if it may be one."""
    new_figure = set(new.keys("figure")) - old.content
    new_name = set(new.keys("name")) - old.content
    if new_figure and set(old.keys("figure")) - new.content:
        return Overlap("conflicts", "It states a different figure or date.")
    if (new_name and set(old.keys("name")) - new.content) or _other_letter(new, old):
        return Overlap("conflicts", "It is about a different name.")
    if len(new.text) + len(old.text) > LONGEST_PAIR:
        return Overlap("adds", "A sentence is too long to check, so the text is kept.")
    if other_subject(new, old) or _other_opening(new, old):
        return Overlap("conflicts", "It says the same of a different subject.")
    if _negation_changed(new, old):
        return Overlap("conflicts", "It differs by a negation.")
    if set(new.keys("modal")) != set(old.keys("modal")):
        return Overlap("conflicts", "It differs in what may, must or will happen.")
    if set(old.keys("condition")) - set(new.keys("condition")):
        return Overlap("conflicts", "It leaves out a condition.")
    if _figure_changed_owner(new, old):
        return Overlap("conflicts", "It gives a figure to a different name.")
    if _roles_changed(new, old):
        return Overlap("conflicts", "Its words have changed roles.")
    if new_figure:
        return Overlap("adds", "It adds a figure or date.")
    if new_name:
        return Overlap("adds", "It adds a name.")
    if set(new.keys("condition")) - set(old.keys("condition")):
        return Overlap("adds", "It adds a condition.")
    if "=" in new.content and new.wording != old.wording:
        return Overlap("conflicts", "It states a different equation.")
    return None


def other_subject(new: Claim, old: Claim) -> bool:
    """ "It is fully leased" is a new fact after each new name."""
    if new.about is None or new.about == old.about:
        return False
    if old.about is None and old.follows and old.follows == new.follows:
        return False
    return f" {new.about} " not in f" {' '.join(token.key for token in old.tokens)} "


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


def _roles_changed(new: Claim, old: Claim) -> bool:
    """Moving a phrase ("In 2020, ...") changes no role. Two words trading places does."""
    mine, theirs = ([t for t in claim.tokens if t.role != "filler"] for claim in (new, old))
    for passive, active in ((mine, theirs), (theirs, mine)):
        if turned := _passive_agent(passive, active):
            verb, agent = turned
            order = [token.key for token in active]
            return order.index(agent) > order.index(verb)
    return _traded_slots(mine, theirs) or _turned_around(mine, theirs)


def _figure_changed_owner(new: Claim, old: Claim) -> bool:
    theirs = _owners(old.tokens)
    has_figure = set().union(*theirs.values())
    return any(
        figure in theirs and (names - theirs[figure]) & has_figure
        for figure, names in _owners(new.tokens).items()
    )


def _owners(tokens: Sequence[TypedToken]) -> dict[str, set[str]]:
    """A figure belongs to the name in "5.8% for Property B", else to the name before it."""
    owners: dict[str, set[str]] = defaultdict(set)
    last: str | None = None
    for at, token in enumerate(tokens):
        if token.role == "name" or (at == 0 and token.role == "word"):
            last = token.key
        elif token.role == "figure":
            after = [t for t in tokens[at + 1 : at + 4] if t.role != "filler"]
            linked = len(after) > 1 and after[0].key in _OWNER_LINKS and after[1].role == "name"
            if owner := (after[1].key if linked else last):
                owners[token.key].add(owner)
    return owners


def _passive_agent(passive: list[TypedToken], active: list[TypedToken]) -> tuple[str, str] | None:
    """The verb and its agent, if only the first sentence says "by" and the second has both."""
    keys, others = [t.key for t in passive], [t.key for t in active]
    if "by" not in keys or "by" in others:
        return None
    at = keys.index("by")
    near = passive[max(0, at - PASSIVE_REACH) : at]
    if BE.isdisjoint(keys[:at]):
        return None
    verbs = [t.key for t in near if t.role == "word" and t.key in others]
    # "Sold" has another stem than "sells"; then the thing sold marks the verb's side.
    verbs = verbs or [t.key for t in passive[:at] if t.is_content and t.key in others]
    agents = [t.key for t in passive[at:] if t.is_content and t.key in others]
    return (verbs[-1], agents[0]) if verbs and agents else None


def _traded_slots(mine: list[TypedToken], theirs: list[TypedToken]) -> bool:
    """Each of two words stands where the other stood."""
    replaced = [
        ({t.key for t in theirs[was] if t.is_content}, {t.key for t in mine[now] if t.is_content})
        for was, now in changes([t.key for t in theirs], [t.key for t in mine])
        if theirs[was] and mine[now]
    ]
    return any(one[0] & other[1] for one, other in permutations(replaced, 2))


def _turned_around(mine: list[TypedToken], theirs: list[TypedToken]) -> bool:
    """Two content words are on opposite sides of a third word, each having crossed over."""
    counts = Counter(t.key for t in mine), Counter(t.key for t in theirs)
    place = {token.key: at for at, token in enumerate(theirs)}
    shared = [t for t in mine if counts[0][t.key] == counts[1][t.key] == 1]
    return any(
        pivot.key not in _CONJUNCTIONS
        and any(t.is_content and place[t.key] > place[pivot.key] for t in shared[:at])
        and any(t.is_content and place[t.key] < place[pivot.key] for t in shared[at + 1 :])
        for at, pivot in enumerate(shared)
    )


def _phrase(claim: Claim, part: slice) -> str:
    around = claim.tokens[max(0, part.start - NEIGHBOURS) : part.stop + NEIGHBOURS]
    return " ".join(token.text for token in around)
