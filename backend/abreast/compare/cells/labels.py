"""How well a printed label names an aspect."""

import re
from functools import lru_cache
from typing import NamedTuple

from abreast.compare.cells.wanted import Wanted
from abreast.text import terms

# Each word beyond the aspect's makes it another thing: "deferred revenue", "revenue growth".
EXTRA_WORD = 0.35
# What follows a comma or "net of" only describes it: "Receivables, net of allowances".
DESCRIBED = 0.07
LATER_SYNONYM = 0.008
FROM_CONTEXT = 0.05

Terms = frozenset[str]

ASIDE = re.compile(r"\([^()]*\)")
_SPAN = re.compile(r"^\d+-(?:day|week|month|year) ", re.I)
_ABBREVIATION = re.compile(r"\([“\"]?([A-Z&]{2,6})[”\"]?\)\s*$")
_INCIDENTAL = (
    r"% of\b|\b(?:net of|attributable|applicable|available|including|inclusive|excluding|less)\b"
)
_LETTER = re.compile(r"^[A-Z]\. ")
_DESCRIPTION = re.compile(
    rf"[,:;—–]| - |{_INCIDENTAL}|\b(?:as of|at end|at the end|for the|if you|to treat)\b", re.I
)
_WHOLE = frozenset(terms("consolidated total"))


class _Form(NamedTuple):
    """One way to read a label."""

    named: Terms
    described: Terms
    """Those of its terms that only describe it."""
    incidental: tuple[str, ...]
    """Those that name something else, from "including" or the like on."""


@lru_cache(maxsize=50_000)
def _forms(label: str) -> tuple[_Form, ...]:
    """Without its asides, with them, and as the abbreviation that it ends with."""
    forms, label = [], _LETTER.sub("", label)
    for text in dict.fromkeys([ASIDE.sub(" ", label), label, *_ABBREVIATION.findall(label)]):
        named = frozenset(term for term in terms(text) if not term[0].isdigit())
        cut, other = _DESCRIPTION.search(text, 3), re.search(_INCIDENTAL, text[3:], re.I)
        described = named.difference(terms(text[: cut.start()])) if cut else frozenset()
        incidental = terms(text[3 + other.start() :]) if other else []
        forms.append(_Form(named, described, tuple(incidental)))
    if span := _SPAN.match(label):  # "30-day yield" is a yield
        whole = forms[0]
        forms.append(whole._replace(described=whole.described.union(terms(span[0]))))
    return tuple(forms)


def label_match(wanted: Wanted, label: str, context: str = "") -> float:
    """From 0 to 1. `context` is the section row and column header, which may hold part of it."""
    if (label, context) not in wanted.label_matches:
        wanted.label_matches[label, context] = _match(wanted, label, context)
    return wanted.label_matches[label, context]


def _match(wanted: Wanted, label: str, context: str) -> float:
    own, neutral = wanted.own_terms, wanted.neutral
    forms = [f for f in _forms(label) if f.named <= neutral or not f.named.isdisjoint(own)]
    if not forms:
        return 0
    around = frozenset().union(*(form.named for form in _forms(context)))
    costs = [
        LATER_SYNONYM * min(rank, 10) + _cost(wanted, frozenset(phrase), form, around)
        for form in forms
        for rank, phrase in enumerate(wanted.labels)
    ]
    return max(1 - min(costs, default=1), 0)


def _cost(wanted: Wanted, phrase: Terms, form: _Form, around: Terms) -> float:
    named, described, incidental = form
    is_total, missing = named <= wanted.neutral, phrase - named
    if not missing <= around or (missing == phrase and not is_total):
        return 1
    if incidental and incidental[0] not in phrase and phrase & described & set(incidental):
        return 1
    loose = around - phrase - wanted.neutral if missing else frozenset()
    # "Net income" under "Operating activities" is not operating income.
    if (loose or not missing) and _is_another_aspect(wanted, named, phrase):
        return 1
    extra = named - phrase - wanted.neutral
    # Words of the aspect's other labels count once between them: they mostly say it again.
    plain = extra - described
    beyond = len(plain - wanted.own_terms) + (not plain.isdisjoint(wanted.own_terms))
    cost = EXTRA_WORD * (beyond + (phrase <= described))
    if extra & described and described.isdisjoint(phrase):
        cost += DESCRIBED
    if missing:
        cost += FROM_CONTEXT + min(len(loose), 4) * (0.1 if is_total else 0.015)
    return cost


def _is_another_aspect(wanted: Wanted, named: Terms, phrase: Terms) -> bool:
    return named - _WHOLE != phrase - _WHOLE and named - _WHOLE in wanted.other_labels
