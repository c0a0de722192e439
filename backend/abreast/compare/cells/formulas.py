"""An amount that is the greater or lesser of two is neither of them."""

import re
from dataclasses import replace

from abreast.compare.cells.candidate import Candidate
from abreast.values.prose import find_values
from abreast.values.value import Kind

_WHICH = "(?:greater|lesser|higher|lower|larger|smaller|more|less)"
_REST = r"(?:[^.;\n]|\.(?=\d))"
_FORMULA = re.compile(
    rf"(?:[$€£]\s?\d|\d[\d.]{{0,20}}\s?%){_REST}{{0,80}} or {_REST}{{1,100}}whichever is {_WHICH}"
    rf"|\bthe {_WHICH} of {_REST}{{1,80}} (?:or|and) {_REST}{{1,120}}(?=[.;\n]|$)",
    re.I,
)


def with_formula(candidate: Candidate) -> Candidate:
    """The whole formula as text, if the candidate's value is only one arm of it."""
    value = candidate.value
    if value and value.kind in (Kind.AMOUNT, Kind.PERCENT):
        for found in _FORMULA.finditer(candidate.passage.text[slice(*candidate.span)]):
            if any(arm.value.magnitude == value.magnitude for arm in find_values(found[0])):
                return replace(candidate, text=found[0], value=None)
    return candidate
