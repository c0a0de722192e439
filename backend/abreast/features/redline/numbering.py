"""The numbers and bullets of clauses, which shift when a clause comes or goes."""

import re
from collections.abc import Sequence

_NUMBER = r"\d{1,3}(?:\.\d{1,3})*"
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_NAMED = rf"(?i:article|section|clause|part|§) ?(?:{_NUMBER}|(?i:{_ROMAN})\b)[.:]?(?: [-–—])?"
ITEM = rf"\((?:[a-z]|{_ROMAN})\)"
_CITED = r" \([A-Z][a-z][^()]*\) [a-z]"
"""In "Section 4 (Rent) survives", the number is that of another clause."""
_SURE = (
    rf"{_NAMED}(?= [^a-z]|$)(?!{_CITED})"
    rf"|{_NUMBER}\.|(?:{_NUMBER})?(?i:{ITEM})+|\(\d{{1,2}}\)(?= [^\W\d])"
    rf"|(?:\d{{1,2}}|[a-z]|{_ROMAN})\)|(?:[a-z]|(?=\w\w)(?i:{_ROMAN}))\."
    r"|[•◦▪■●·‣\uf0b7\uf0a7]|[-–*](?= [^\W\d])"
)
_LABEL = re.compile(rf"(?:(?:{_SURE})(?: |$))+")
# "6.2 Acres", "48 Units" and "J. Smith" look like labels too.
_DOUBTFUL = re.compile(r"""(?:\d{1,2}(?:\.\d{1,3})*|[A-Z]\.) (?=["“\[(]?[^\Wa-z\d])""")
_COUNTER = re.compile(rf"{_NUMBER}|\b(?:[a-z]|{_ROMAN})\b", re.I)
_REFERENCE = re.compile(
    r"(?:\b(?:sub-?)?(?:section|article|clause|paragraph|part)s?|§+) ?"
    r"(?:(?:[\d.]|\(\w{1,4}\)|[IVX])+(?:,? (?:and|or|to|through) |, |[-–])?)*$",
    re.I,
)
_REFERRED = re.compile(
    r"(?:\b(?i:(?:sub-?)?(?:section|article|clause|paragraph|part|schedule|exhibit|annex|item)s?)|§)"
    rf" ?((?:{_NUMBER}|[A-Z]+\b| ?\(\w{{1,4}}\))++)"
)


def is_label(line: str) -> bool:
    return bool(_LABEL.fullmatch(line))


def without_label(text: str) -> str:
    found = _LABEL.match(text) or _DOUBTFUL.match(text)
    return text[found.end() :] if found else text


def labels_of(clauses: Sequence[str]) -> list[str]:
    """What each clause opens with, if that is its number. A doubtful one must be in a series."""
    labels = [found[0] if (found := _LABEL.match(text)) else "" for text in clauses]
    doubtful = {
        at: found[0]
        for at, text in enumerate(clauses)
        if not labels[at] and (found := _DOUBTFUL.match(text))
    }
    for is_kind in (str.isdigit, str.isupper):
        counters = ((at, counter(doubtful.get(at, label))) for at, label in enumerate(labels))
        series = [(at, _rank(name)) for at, name in counters if is_kind(name[:1])]
        for place, (at, rank) in enumerate(series):
            neighbours = series[max(place - 1, 0) : place] + series[place + 1 : place + 2]
            if at in doubtful and any(abs(rank - other) <= 1 for _, other in neighbours):
                labels[at] = doubtful[at]
    return labels


def counter(label: str) -> str:
    """The "4.2" of "Section 4.2:", and the "b" of "(b)"."""
    found = _COUNTER.search(label)
    return found[0] if found else ""


def ends_in_reference(text: str) -> bool:
    """What comes next is the number of a clause."""
    return bool(_REFERENCE.search(text[-40:]))


def references(text: str) -> list[str]:
    """The numbers that it refers to, as they are printed: Section 5.1 is not Section 5.10."""
    return [found[1].replace(" ", "") for found in _REFERRED.finditer(text)]


def _rank(name: str) -> int:
    return int(name.partition(".")[0]) if name[0].isdigit() else ord(name[0])
