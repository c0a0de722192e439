"""A follow-up that only edits the last plan: another year, or as a percentage."""

import re
from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.operations.calculation import calculations, periods_in
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.subjects import filled_in, plain, subject_of
from abreast.engine.reading.candidates import structure_of
from abreast.text.values.numerals import read_words
from abreast.text.words import terms

_SHIFT = re.compile(
    r"\b(?:(?:(an?|one|two|three|\d) )?years? (?:before|earlier|ago|prior|(after|later))(?: that)?"
    r"|(?:last|prior|previous|preceding|(next|following)) year)\b",
    re.I,
)
_AGAINST = re.compile(r"\b(?:vs|versus|against|compared?(?: to| with)?)\b\.?", re.I)
_IN_PERCENT = re.compile(r"(?:as an?|in) (?:%|percent(?:age)?)(?: terms| \w+)?\W*$", re.I)


def edited(previous: Plan, text: str, documents: Sequence[DocumentIndex]) -> Plan | None:
    """None if the text says more than that."""
    used = [document for document in documents if document.id in previous.document_ids]
    is_of_figures = previous.operation in ("read", "compare", "select") and previous.aspects
    if not (used and is_of_figures) or previous.query or is_yes_no(previous.aspects[0]):
        return None
    said, subjects = plain(text), [subject_of(aspect) for aspect in previous.aspects]
    years = periods_in(previous.aspects[0]).years
    span = " and ".join(map(str, years))
    if share := _share_of(said, subjects[0]):
        return _asking_for(previous, [f"{share} in {years[-1]}" if years else share])
    if terms(periods_in(_AGAINST.sub(" ", _SHIFT.sub(" ", _IN_PERCENT.sub(" ", said)))).rest):
        return None
    if _IN_PERCENT.search(said):
        if len(used) == 2 and not years:
            return _over_years(previous, subjects[0], said)
        return _asking_for(previous, [f"percentage change in {s} {span}".strip() for s in subjects])
    named = periods_in(said).years
    then = max(years or [structure_of(document).year or 0 for document in used])
    if (shift := _SHIFT.search(said)) and then and not named:
        count = 1 if (shift[1] or "a").lower() in ("a", "an") else read_words(shift[1].lower())
        named = (then + count * (1 if shift[2] or shift[3] else -1),)
    elif len(named) != 1 or len(used) == 1 < len(documents):
        return None  # There a year may name another report.
    if _AGAINST.search(said) and then:
        return _over_years(previous, subjects[0], f"{named[0]} and {then}")
    return _asking_for(previous, [f"{own} in {named[0]}" for own in subjects])


def _share_of(text: str, subject: str) -> str | None:
    """ "As a % of sales" and "what share of sales is that?" lack the part, which is the subject."""
    ways = (filled_in(text, subject), f"{subject} {text}")
    if any(own.pairs or own.periods.years for own in calculations(text)):
        return None
    pairs = (own.pairs[0] for way in ways for own in calculations(way) if own.operator == "share")
    return next((f"{part} as a % of {whole}" for part, whole in pairs if part == subject), None)


def _asking_for(previous: Plan, aspects: Sequence[str]) -> Plan:
    return replace(
        previous,
        aspects=tuple(aspects),
        question=aspects[0],
        follows=False,
        condition=previous.condition * (previous.operation == "select"),
    )


def _over_years(previous: Plan, subject: str, years: str) -> Plan:
    return replace(previous, operation="series", aspects=(subject,), question=years, condition="")
