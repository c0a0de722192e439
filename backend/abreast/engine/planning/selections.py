"""A question to a whole set of documents: what to read from each, and which of them to keep."""

import re
from dataclasses import replace

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import bare
from abreast.engine.operations.conditions import condition_in
from abreast.engine.planning.plan import Plan, Selection
from abreast.engine.planning.scope.question import Question
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind
from abreast.text.words import singular

_OPENING = re.compile(r"(?:(?:are|is) there|do(?:es)?|list|only|just) ", re.I)
_WHICH = re.compile(
    r"(?:which|what|how many|any|all|the)(?: of)?"
    r"(?: (?:these|those|them|the|my|our|all|ones?))* ",
    re.I,
)
_TOTAL = re.compile(
    r"\badd(?:ed)?\b.*\bup\b|\bsum\b|\bin total\b|\baltogether\b|\bcombined\b", re.I
)
_AVERAGE = re.compile(
    r"\b(?:average|mean)\b.* (?:across|over|of) (?:all|them|these|those|both)\b", re.I
)
_LASTING = re.compile(r"runs?|lasts?|go(?:es)?(?: on)?", re.I)
_LENGTH = re.compile(r"\b(?:long|short)e(?:r|st)\b", re.I)
_LIMIT = re.compile(r"\b(?:meets?|fits?|satisf\w+|within|clears?|pass(?:es)?) (?:my|our)\b", re.I)
_LINK = re.compile(
    r"^(?:(?:that|which|where|is|are|was|were|has|have|with|got|an?|costs?)\b ?)+", re.I
)


def selecting(plan: Plan, question: Question, before: tuple[str, ...], glossary: Glossary) -> Plan:
    """`before` are the aspects of the last answer, which hold if this names none."""
    text = plan.question
    predicate = _predicate(text, glossary)
    measures = (own for own in question.phrases if f" by {own}" in text)
    aspects = (
        *measures,
        *filter(glossary.knows, question.phrases),
        *question.phrases[-1:],
        *before,
    )
    aspects = aspects[:1]
    if limit := _LIMIT.search(text):
        return replace(
            plan, selection="limit", condition=text[limit.end() :], aspects=aspects or (text,)
        )
    if found := condition_in(predicate or text):
        condition, rest = found
        aspect = bare(_LINK.sub("", rest))
        if condition.bounds[0].limit.kind is Kind.DURATION and _LASTING.fullmatch(aspect):
            aspect = "term"
        aspect = aspect or next(iter(before), "")
        if aspect:
            return replace(plan, selection="bound", condition=condition.text, aspects=(aspect,))
    if len(values := find_values(predicate)) == 1 and values[0].value.unit:
        start, end = values[0].start, values[0].end
        aspect = bare(_LINK.sub("", f"{predicate[:start]}{predicate[end:]}".replace("  ", " ")))
        if glossary.aspect(aspect).is_listed:
            exactly = f"equal to {predicate[start:end]}"
            return replace(plan, selection="bound", condition=exactly, aspects=(aspect,))
    if question.direction in ("highest", "lowest") and aspects:
        if _LENGTH.search(text) and glossary.aspect(aspects[0]).kinds == (Kind.CLAUSE,):
            aspects = (f"{aspects[0]} period",)
        return replace(plan, selection=question.direction, aspects=aspects)
    if asks_for_total(text) and (before or aspects):
        is_named = glossary.aspects_in(text) or not plan.follows
        named = [own for own in question.phrases if not _TOTAL.search(own)][: bool(is_named)]
        named = [re.sub(r"^(?:average|mean) ", "", own) for own in named]
        selection: Selection = "average" if _AVERAGE.search(text) else "total"
        return replace(plan, selection=selection, aspects=tuple(named) or before[:1] or aspects)
    if predicate:
        asked = asked_of_one(predicate)
        return replace(plan, selection="verdict", condition=asked, aspects=(asked,))
    return replace(plan, selection="values", aspects=plan.aspects or before)


def asks_for_total(text: str) -> bool:
    """Or for the average."""
    return bool(_TOTAL.search(text) or _AVERAGE.search(text))


def names_limit(text: str) -> bool:
    return bool(_LIMIT.search(text))


def _predicate(text: str, glossary: Glossary) -> str:
    """The "have a standstill" of "which of these contracts have a standstill?"."""
    rest = _OPENING.sub("", text, 1) if _OPENING.match(text) else text
    if not (opening := _WHICH.match(rest)):
        return ""
    first, _, after = rest[opening.end() :].rstrip("?. ").partition(" ")
    is_noun = singular(first.lower()) in glossary.document_nouns
    chooses = is_noun or not re.fullmatch(r"(?:what|the|all) (?:the )?", opening[0], re.I)
    return re.sub(r"^(?:that|which) ", "", after if is_noun else f"{first} {after}") * chooses


def asked_of_one(predicate: str) -> str:
    verb, _, rest = predicate.strip().partition(" ")
    if verb.lower() in ("is", "are", "was", "were"):
        return f"Is it {rest}?"
    if verb.lower() in ("has", "have", "with", "contain", "contains", "include", "includes"):
        return f"Does it have {rest}?"
    if verb.lower() in ("can", "may", "must", "will"):
        return f"{verb.capitalize()} {'it ' * rest.startswith('be ')}{rest}?"
    return f"Does it {singular(verb)} {rest}".strip() + "?"
