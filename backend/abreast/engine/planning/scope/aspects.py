"""What a message asks about, once documents, comparing words and filler are taken away."""

from collections.abc import Iterable

from abreast.engine.planning.scope.message import ParsedMessage, covered, runs
from abreast.engine.planning.scope.question import Goal
from abreast.text import english
from abreast.text.grammar import ARTICLES, DO, MODALS, PARTICLES, PREPOSITIONS
from abreast.text.tokens import Span
from abreast.text.words import terms

# Anything longer is a sentence, and makes a poor row heading.
LONGEST_ASPECT = 8

_INSIDE = (
    ARTICLES | PARTICLES | (PREPOSITIONS - {"about", "into", "with"}) | {"'s", "no", "without"}
)
"""Small words that may stand inside an aspect: "notice period to terminate"."""
_ALSO_NOUNS = frozenset(
    {"charge", "charges", "pay", "permit", "permits", "offer", "use", "leave", "state", "states"}
    | {"list", "build", "sign", "deal"}
)
_EMPHASIS = frozenset({"key", "main", "major", "important", "notable", "overall", "respective"})
_EMPHASIS |= {"quick", "brief", "different", "similar", "detailed", "significant"}
_CLOSING = frozenset(
    {"side", "stack", "stacks", "measure", "head", "wise", "apart", "respectively"}
)
_CLOSING |= {"changed", "similar", "different", "alike", "identical", "match", "vary", "gap"}
_CLOSING |= {"regarding", "concerning", "relative", "based", "equal", "consistent", "agree"}
_VERBS = DO | (MODALS - {"could", "might", "shall"})
_OPENING = frozenset({"contrast", "sort", "weigh", "benchmark", "tabulate"})


def find_aspects(message: ParsedMessage, names: Iterable[Span]) -> tuple[str, ...]:
    """In the user's words and order, after the one that a word such as "cheaper" implies."""
    hidden = covered(names)
    graded = {s: c for s, c in message.comparatives.items() if not _is_asked_for(message, s[0])}
    implied = [
        comparative.aspect
        for (start, end), comparative in graded.items()
        if start not in hidden and not _is_aspect_word(message, end, hidden)
    ]
    hidden |= covered(graded)
    kept = (at for at in range(len(message)) if _is_kept(message, at, hidden))
    aspects = implied
    for span in filter(None, (_trimmed(message, *run) for run in runs(kept))):
        start, end = span
        phrase = message.quote(start, end)
        if all(t.is_year or t.word in ("fy", "fiscal") for t in message.tokens[start:end]):
            aspects += _for_period(aspects, phrase)
        elif message.word(start) == "per" and aspects:
            aspects[-1] += f" {phrase}"
        elif "many" in (message.word(start - 1), message.word(start - 2)):
            aspects.append(f"number of {phrase}")
        elif end - start <= LONGEST_ASPECT and not (aspects and _is_actor(message, start, end)):
            aspects.append(phrase)
    distinct: dict[tuple[str, ...], str] = {}
    for aspect in aspects:
        distinct.setdefault(tuple(terms(aspect)), aspect)
    return tuple(distinct.values())


def find_direction(message: ParsedMessage, names: Iterable[Span]) -> Goal | None:
    """Which end of the scale the first comparative asks for."""
    hidden = covered(names) | message.bound
    graded = {start: comparative.goal for (start, _), comparative in message.comparatives.items()}
    for at, token in enumerate(message.tokens):
        if at in hidden or _is_asked_for(message, at):
            continue
        if at in graded:
            return graded[at]
        if token.word in english.BETTER:
            return "better"
        if token.word in ("more", "most", "less") and message.word(at + 1) in english.VAGUE:
            return "better"
        if token.word in english.HIGHER | english.LOWER:
            return "highest" if token.word in english.HIGHER else "lowest"
    return None


def _is_actor(message: ParsedMessage, start: int, end: int) -> bool:
    """In "how much notice must the tenant give", the tenant is no second aspect."""
    is_subject = (
        message.word(start - 1) in ("the", "a", "each") and message.word(start - 2) in _VERBS
    )
    is_role = message.word(start) in message.glossary.listed("party_roles")
    return is_subject and is_role and end - start <= 2


def _is_asked_for(message: ParsedMessage, at: int) -> bool:
    """In "compare the largest tenants", the superlative is part of the aspect."""
    return (message.word(at - 2), message.word(at - 1)) == ("compare", "the")


def _is_aspect_word(message: ParsedMessage, at: int, hidden: frozenset[int]) -> bool:
    is_plain = message.word(at) in english.VAGUE or bool(message.noun(at))
    return at not in hidden and message.is_content(at) and not is_plain


def _is_kept(message: ParsedMessage, at: int, hidden: frozenset[int]) -> bool:
    if at in hidden:
        return False
    token, before = message.tokens[at], message.word(at - 1)
    if at in message.bound or token.word in _INSIDE or token.word in ("$", "€", "£"):
        return True
    if token.word in ("&", "/"):  # "R&D", "price/unit"
        is_inner = 0 < at < len(message) - 1 and hidden.isdisjoint((at - 1, at + 1))
        return is_inner and " " not in message.quote(at - 1, at + 2)
    if _is_asked_for(message, at) and token.word in english.HIGHER | english.LOWER:
        return True
    if not message.is_content(at) or token.word in english.JOINING | _CLOSING | _OPENING:
        return False
    if token.word == "v" and not message.word(at + 1).isdigit():
        return False
    if message.noun(at):
        return not _means_document(message, at)
    if token.word == "change":  # the verb, as in "how did revenue change"
        return message.word(at + 1) == "of" or message.is_content(at + 1)
    if token.word == "terms":
        return not (before == "in" and message.word(at + 1) == "of")
    if token.word in english.ASKING:
        follows_noun = message.is_content(at - 1) and not message.noun(at - 1)
        follows_noun = follows_noun and at - 1 not in hidden and before not in english.ASKING
        return token.word in _ALSO_NOUNS and (follows_noun or before == "the")
    return True


def _means_document(message: ParsedMessage, at: int) -> bool:
    """ "Each lease" does; "lease expiry", "floor plans" and "number of buildings" do not."""
    before, after = message.word(at - 1), message.word(at + 1)
    if before in ("which", "each", "both", "either") or before in english.NUMBERS or after == "'s":
        return True
    if message.word(at) in ("one", "ones"):
        return not message.is_content(at + 1)
    if before == "many":
        return False
    if any(end == at for _, end in message.comparatives):
        return True
    if before == "the" and after == "to" and _is_aspect_word(message, at + 2, frozenset()):
        return False
    if before == "of" and message.word(at - 2) in ("number", "type", "kind", "length", "cost"):
        return False
    if (message.word(at - 2), before) == ("of", "the") and message.noun(at) == "DOC":
        # "The length of the lease" needs its noun; "the price of the property" does not.
        return (
            not message.is_content(at - 3)
            or at - 3 in message.bound
            or message.is_known(at - 3, at - 2)
        )
    plain = english.ASKING | english.VAGUE
    is_modified = message.is_content(at - 1) and before not in plain and not before.isdigit()
    modifies = message.noun(at) == "DOC" and message.is_content(at + 1)
    return not is_modified and not (modifies and (after == "terms" or after not in plain))


def _trimmed(message: ParsedMessage, start: int, end: int) -> Span | None:
    def is_padding(at: int) -> bool:
        word = message.word(at)
        is_count = word in english.NUMBERS or (len(word) == 1 and word.isdigit())
        is_count = is_count and (bool(message.noun(at + 1)) or not message.is_content(at + 1))
        is_count = is_count and not message.is_content(at - 1)
        is_small = word in _INSIDE and (word != "down" or not message.is_content(at + 1))
        is_small |= word == "first" and at == end - 1
        return at not in message.bound and (is_small or is_count)

    # "A table of the fees" is about fees, but "change of control" and "share price" stay whole.
    while start < end and (
        is_padding(start)
        or (start not in message.bound and message.word(start) in _EMPHASIS)
        or (_is_vague(message, start) and _leads_in(message, start, end))
    ):
        start += 1
    while start < end and (
        is_padding(end - 1) or (_is_vague(message, end - 1) and message.word(end - 2) in _INSIDE)
    ):
        end -= 1
    if start == end or all(_is_vague(message, at) or is_padding(at) for at in range(start, end)):
        is_topic = start < end and message.word(start - 1) in ("the", "key", "main")
        is_topic = is_topic and message.is_known(start, end) and not message.word(end)
        return (start, end) if is_topic else None
    return start, end


def _is_vague(message: ParsedMessage, at: int) -> bool:
    return at not in message.bound and message.word(at) in english.VAGUE


def _leads_in(message: ParsedMessage, at: int, end: int) -> bool:
    is_term = (message.word(at), message.word(at + 1)) in (("change", "of"), ("share", "of"))
    return at + 1 < end and message.word(at + 1) in _INSIDE and not is_term


def _for_period(aspects: list[str], period: str) -> list[str]:
    """ "Revenue in 2021 and 2022" is two aspects. A period alone is none."""
    if not aspects:
        return []
    subject, _, last = aspects[-1].rpartition(" ")
    if last[-4:].isdigit():
        return [f"{subject} {period}"]
    aspects[-1] += f" in {period}"
    return []
