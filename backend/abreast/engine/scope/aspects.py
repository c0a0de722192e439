"""What a message asks about, once documents, comparing words and filler are taken away."""

from collections.abc import Iterable

from abreast.engine.scope import language
from abreast.engine.scope.question import Goal
from abreast.engine.scope.wording import Wording, covered, runs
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


def find_aspects(wording: Wording, names: Iterable[Span]) -> tuple[str, ...]:
    """In the user's words and order, after the one that a word such as "cheaper" implies."""
    hidden = covered(names)
    graded = {s: c for s, c in wording.comparatives.items() if not _is_asked_for(wording, s[0])}
    implied = [
        comparative.aspect
        for (start, end), comparative in graded.items()
        if start not in hidden and not _is_aspect_word(wording, end, hidden)
    ]
    hidden |= covered(graded)
    kept = (at for at in range(len(wording)) if _is_kept(wording, at, hidden))
    aspects = implied
    for span in filter(None, (_trimmed(wording, *run) for run in runs(kept))):
        start, end = span
        phrase = wording.quote(start, end)
        if all(t.is_year or t.word in ("fy", "fiscal") for t in wording.tokens[start:end]):
            aspects += _for_period(aspects, phrase)
        elif wording.word(start) == "per" and aspects:
            aspects[-1] += f" {phrase}"
        elif "many" in (wording.word(start - 1), wording.word(start - 2)):
            aspects.append(f"number of {phrase}")
        elif end - start <= LONGEST_ASPECT and not (aspects and _is_actor(wording, start, end)):
            aspects.append(phrase)
    distinct: dict[tuple[str, ...], str] = {}
    for aspect in aspects:
        distinct.setdefault(tuple(terms(aspect)), aspect)
    return tuple(distinct.values())


def find_direction(wording: Wording, names: Iterable[Span]) -> Goal | None:
    """Which end of the scale the first comparative asks for."""
    hidden = covered(names) | wording.bound
    graded = {start: comparative.goal for (start, _), comparative in wording.comparatives.items()}
    for at, token in enumerate(wording.tokens):
        if at in hidden or _is_asked_for(wording, at):
            continue
        if at in graded:
            return graded[at]
        if token.word in language.BETTER:
            return "better"
        if token.word in ("more", "most", "less") and wording.word(at + 1) in language.VAGUE:
            return "better"
        if token.word in language.HIGHER | language.LOWER:
            return "highest" if token.word in language.HIGHER else "lowest"
    return None


def _is_actor(wording: Wording, start: int, end: int) -> bool:
    """In "how much notice must the tenant give", the tenant is no second aspect."""
    is_subject = (
        wording.word(start - 1) in ("the", "a", "each") and wording.word(start - 2) in _VERBS
    )
    is_role = wording.word(start) in wording.glossary.listed("party_roles")
    return is_subject and is_role and end - start <= 2


def _is_asked_for(wording: Wording, at: int) -> bool:
    """In "compare the largest tenants", the superlative is part of the aspect."""
    return (wording.word(at - 2), wording.word(at - 1)) == ("compare", "the")


def _is_aspect_word(wording: Wording, at: int, hidden: frozenset[int]) -> bool:
    is_plain = wording.word(at) in language.VAGUE or bool(wording.noun(at))
    return at not in hidden and wording.is_content(at) and not is_plain


def _is_kept(wording: Wording, at: int, hidden: frozenset[int]) -> bool:
    if at in hidden:
        return False
    token, before = wording.tokens[at], wording.word(at - 1)
    if at in wording.bound or token.word in _INSIDE or token.word in ("$", "€", "£"):
        return True
    if token.word in ("&", "/"):  # "R&D", "price/unit"
        is_inner = 0 < at < len(wording) - 1 and hidden.isdisjoint((at - 1, at + 1))
        return is_inner and " " not in wording.quote(at - 1, at + 2)
    if _is_asked_for(wording, at) and token.word in language.HIGHER | language.LOWER:
        return True
    if not wording.is_content(at) or token.word in language.JOINING | _CLOSING | _OPENING:
        return False
    if token.word == "v" and not wording.word(at + 1).isdigit():
        return False
    if wording.noun(at):
        return not _means_document(wording, at)
    if token.word == "change":  # the verb, as in "how did revenue change"
        return wording.word(at + 1) == "of" or wording.is_content(at + 1)
    if token.word == "terms":
        return not (before == "in" and wording.word(at + 1) == "of")
    if token.word in language.ASKING:
        follows_noun = wording.is_content(at - 1) and not wording.noun(at - 1)
        follows_noun = follows_noun and at - 1 not in hidden and before not in language.ASKING
        return token.word in _ALSO_NOUNS and (follows_noun or before == "the")
    return True


def _means_document(wording: Wording, at: int) -> bool:
    """ "Each lease" does; "lease expiry", "floor plans" and "number of buildings" do not."""
    before, after = wording.word(at - 1), wording.word(at + 1)
    if before in ("which", "each", "both", "either") or before in language.NUMBERS or after == "'s":
        return True
    if wording.word(at) in ("one", "ones"):
        return not wording.is_content(at + 1)
    if before == "many":
        return False
    if any(end == at for _, end in wording.comparatives):
        return True
    if before == "the" and after == "to" and _is_aspect_word(wording, at + 2, frozenset()):
        return False
    if before == "of" and wording.word(at - 2) in ("number", "type", "kind", "length", "cost"):
        return False
    if (wording.word(at - 2), before) == ("of", "the") and wording.noun(at) == "DOC":
        # "The length of the lease" needs its noun; "the price of the property" does not.
        return (
            not wording.is_content(at - 3)
            or at - 3 in wording.bound
            or wording.is_known(at - 3, at - 2)
        )
    plain = language.ASKING | language.VAGUE
    is_modified = wording.is_content(at - 1) and before not in plain and not before.isdigit()
    modifies = wording.noun(at) == "DOC" and wording.is_content(at + 1)
    return not is_modified and not (modifies and (after == "terms" or after not in plain))


def _trimmed(wording: Wording, start: int, end: int) -> Span | None:
    def is_padding(at: int) -> bool:
        word = wording.word(at)
        is_count = word in language.NUMBERS or (len(word) == 1 and word.isdigit())
        is_count = is_count and (bool(wording.noun(at + 1)) or not wording.is_content(at + 1))
        is_count = is_count and not wording.is_content(at - 1)
        is_small = word in _INSIDE and (word != "down" or not wording.is_content(at + 1))
        is_small |= word == "first" and at == end - 1
        return at not in wording.bound and (is_small or is_count)

    # "A table of the fees" is about fees, but "change of control" and "share price" stay whole.
    while start < end and (
        is_padding(start)
        or (start not in wording.bound and wording.word(start) in _EMPHASIS)
        or (_is_vague(wording, start) and _leads_in(wording, start, end))
    ):
        start += 1
    while start < end and (
        is_padding(end - 1) or (_is_vague(wording, end - 1) and wording.word(end - 2) in _INSIDE)
    ):
        end -= 1
    if start == end or all(_is_vague(wording, at) or is_padding(at) for at in range(start, end)):
        is_topic = start < end and wording.word(start - 1) in ("the", "key", "main")
        is_topic = is_topic and wording.is_known(start, end) and not wording.word(end)
        return (start, end) if is_topic else None
    return start, end


def _is_vague(wording: Wording, at: int) -> bool:
    return at not in wording.bound and wording.word(at) in language.VAGUE


def _leads_in(wording: Wording, at: int, end: int) -> bool:
    is_term = (wording.word(at), wording.word(at + 1)) in (("change", "of"), ("share", "of"))
    return at + 1 < end and wording.word(at + 1) in _INSIDE and not is_term


def _for_period(aspects: list[str], period: str) -> list[str]:
    """ "Revenue in 2021 and 2022" is two aspects. A period alone is none."""
    if not aspects:
        return []
    subject, _, last = aspects[-1].rpartition(" ")
    if last[-4:].isdigit():
        return [f"{subject} {period}"]
    aspects[-1] += f" in {period}"
    return []
