"""Who does what to whom, and which figure is whose, judged from the order of the words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from abreast.engine.overlap.claims import Claim
from abreast.engine.overlap.tokens import Token
from abreast.text.diff import changes
from abreast.text.grammar import BE

_CONJUNCTIONS = ("and", "or")
_OWNER_LINKS = ("for", "at", "in")
# In "played by" and "paid monthly by", the verb is this close to "by".
PASSIVE_REACH = 3


def roles_changed(new: Claim, old: Claim) -> bool:
    """Moving a phrase ("In 2020, ...") changes no role. Two words trading places does."""
    mine, theirs = ([t for t in claim.tokens if t.role != "filler"] for claim in (new, old))
    for passive, active in ((mine, theirs), (theirs, mine)):
        if turned := _passive_agent(passive, active):
            verb, agent = turned
            order = [token.key for token in active]
            return order.index(agent) > order.index(verb)
    return _traded_slots(mine, theirs) or _turned_around(mine, theirs)


def figure_changed_owner(new: Claim, old: Claim) -> bool:
    theirs = _owners(old.tokens)
    has_figure = set().union(*theirs.values())
    return any(
        figure in theirs and (names - theirs[figure]) & has_figure
        for figure, names in _owners(new.tokens).items()
    )


def _owners(tokens: Sequence[Token]) -> dict[str, set[str]]:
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


def _passive_agent(passive: list[Token], active: list[Token]) -> tuple[str, str] | None:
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


def _traded_slots(mine: list[Token], theirs: list[Token]) -> bool:
    """Each of two words stands where the other stood."""
    replaced = [
        ({t.key for t in theirs[was] if t.is_content}, {t.key for t in mine[now] if t.is_content})
        for was, now in changes([t.key for t in theirs], [t.key for t in mine])
        if theirs[was] and mine[now]
    ]
    return any(one[0] & other[1] for one, other in permutations(replaced, 2))


def _turned_around(mine: list[Token], theirs: list[Token]) -> bool:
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
