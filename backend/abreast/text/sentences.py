"""Where sentences end: the same everywhere, so that every layer agrees on them."""

import re

from abreast.text.numbers import YEAR
from abreast.text.tokens import Span

_BOUNDARY = re.compile(
    r"""[.!?]["'”’)\]]*\s+(?=["'“‘(\[$€£•]?[^\Wa-z_]|\([a-z]+\)|•)|[。！？]|\n"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:inc|corp|co|ltd|llc|no|nos|mr|mrs|ms|dr|st|ave|blvd|rd|vs|sec|art|approx|fig|sq|ft"
    r"|jr|sr|ste|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|pp?)|\b[a-z]\.[a-z]|^\W*[\d.]+)$",
    re.IGNORECASE,
)
# The full stops of "Rs. 500", "(Rs. In Lakhs)", "5. 11. 2024" and "5. November 2024".
_INSIDE_VALUE = re.compile(
    r"(?:(?<=\b(?:rs|kr|fr|rp))|(?<=\b(?:sfr|inr)))\. (?:\d|in\b|la[ck]|cr)"
    r"|(?:(?<= \d)|(?<= \d\d))"
    r"\. (?:\d\d?\. |(?:j[aä]n|feb|m[aä]|apr|ju[nl]|aug|sep|o[ck]t|nov"
    rf"|de[cz])[a-zä]{{0,6}} ){YEAR}\b"
    rf"|(?:(?<=\d\. \d)|(?<=\d\. \d\d))\. {YEAR}\b",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"\b[A-Z][a-z]+ [A-Z]$")
_LETTERED = re.compile(
    r"\b(?:Property|Exhibit|Schedule|Annex|Appendix|Class|Series|Plan|Fund|Party|Building|Deal"
    r"|Lease|Option|Document|Part|Company|Contract|Unit) [A-Z]$"
)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. A line break always ends one."""
    spans, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        before = text[max(start, boundary.start() - 30) : boundary.start()]
        if boundary[0][0] == "." and "\n" not in boundary[0] and _is_abbreviation(before):
            continue
        if boundary[0] == ". " and _INSIDE_VALUE.match(text, boundary.start()):
            continue
        spans.append((start, boundary.end()))
        start = boundary.end()
    spans.append((start, len(text)))
    return [_trimmed(text, *span) for span in spans if text[span[0] : span[1]].strip()]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _is_abbreviation(before: str) -> bool:
    if _INITIAL.search(before):
        return not _LETTERED.search(before)
    return bool(_ABBREVIATION.search(before))


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
