"""How well a printed label names an aspect."""

import re
from functools import lru_cache

from abreast.compare.cells.wanted import Wanted
from abreast.text import terms

# Each word beyond the aspect's makes it another thing: "deferred revenue", "revenue growth".
EXTRA_WORD = 0.25
# What follows a comma or "net of" only describes it: "Receivables, net of allowances".
DESCRIBED = 0.07
LATER_SYNONYM = 0.008
FROM_CONTEXT = 0.05

_ASIDE = re.compile(r"\([^()]*\)")
_DESCRIPTION = re.compile(
    r"[,:;—–]| - |\b(?:net of|attributable|applicable|available|including|inclusive|excluding|less"
    r"|as of|at end|at the end|for the|if you|to treat)\b",
    re.I,
)


@lru_cache(maxsize=50_000)
def _forms(label: str) -> tuple[tuple[frozenset[str], frozenset[str]], ...]:
    """The label's terms and those that only describe it: without its asides, and with them."""
    forms = []
    for text in dict.fromkeys([_ASIDE.sub(" ", label), label, *_ASIDE.findall(label)[:1]]):
        cut = _DESCRIPTION.search(text, 3)
        named = frozenset(term for term in terms(text) if not term[0].isdigit())
        forms.append((named, named.difference(terms(text[: cut.start()])) if cut else frozenset()))
    return tuple(forms[:2] if len(forms) < 3 or not _is_abbreviation(label) else forms)


def _is_abbreviation(label: str) -> bool:
    return bool(re.search(r"\([“\"]?[A-Z&]{2,6}[”\"]?\)\s*$", label))


def label_match(wanted: Wanted, label: str, context: str = "") -> float:
    """From 0 to 1. `context` is the section row and column header, which may hold part of it."""
    best = 0.0
    around = _forms(context)[-1][0] | _forms(context)[0][0]
    for named, described in _forms(label):
        is_total = named <= wanted.neutral
        if not is_total and named.isdisjoint(wanted.own_terms):
            continue
        for rank, phrase in enumerate(wanted.labels):
            missing = set(phrase) - named
            if not missing <= around or (len(missing) == len(phrase) and not is_total):
                continue
            extra = named.difference(phrase, wanted.neutral)
            if extra <= wanted.own_terms and len(extra) > 1:
                extra = frozenset(list(extra)[:1])
            cost = LATER_SYNONYM * min(rank, 10) + EXTRA_WORD * len(extra - described)
            # "Net income attributable to" expects a name after it.
            open_ended = phrase[-1] == "attribut"
            if open_ended:
                cost = LATER_SYNONYM * rank + EXTRA_WORD * len(extra - described)
            elif extra & described:
                cost += DESCRIBED
            if not described.isdisjoint(phrase) and described.issuperset(phrase):
                cost += EXTRA_WORD
            if missing:
                loose = around.difference(phrase, wanted.neutral)
                cost += FROM_CONTEXT + min(len(loose), 4) * (0.1 if is_total else 0.015)
            best = max(best, 1 - cost)
    return best
