"""Words, search terms and sentences: the same everywhere, so that every layer agrees on them."""

import re
import sys
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

Span = tuple[int, int]

# "a" is missing on purpose: it tells Property A from Property B.
STOP_WORDS = frozenset(
    """about an and any are as at be been being but by can could did do does for from had has have
    how i if in into is it its me my of on or our please s shall should so such than that the their
    them then there these they this those to us was we were what when where which who whom whose
    why will with would you your""".split()  # noqa: SIM905
)

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"\d+(?:[.,]\d+)*%?|[{_CJK}]|[^\W\d_{_CJK}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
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
    r"|de[cz])[a-zä]{0,6} )(?:19|20)\d\d\b"
    r"|(?:(?<=\d\. \d)|(?<=\d\. \d\d))\. (?:19|20)\d\d\b",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"\b[A-Z][a-z]+ [A-Z]$")
_LETTERED = re.compile(
    r"\b(?:Property|Exhibit|Schedule|Annex|Appendix|Class|Series|Plan|Fund|Party|Building|Deal"
    r"|Lease|Option|Document|Part|Company|Contract|Unit) [A-Z]$"
)
_LONGEST_KNOWN = 40
_stemmers = threading.local()


def words(text: str) -> list[str]:
    """Lower-case words without accents. Figures stay whole ("6.2%"); CJK goes by character."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of one of `words`."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)  # With no cache of its own.
    return str(_stemmers.english.stemWord(word))


def singular(word: str) -> str:
    """One of `words` without its plural ending. For matching only: it need not be a word."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses", "ches", "shes")) else word[:-1]


def terms(text: str) -> list[str]:
    """The stems that carry meaning, in order."""
    found: list[str] = []
    for piece in text.split():
        found += _known_terms(piece) if len(piece) <= _LONGEST_KNOWN else _terms_of(piece)
    return found


def _terms_of(piece: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(piece) if word not in STOP_WORDS)


# A long report has some 15,000 different pieces between its spaces, each about ten times.
_known_terms = lru_cache(maxsize=50_000)(_terms_of)


def forget_texts() -> None:
    """Empty the caches that may hold a document's words: those of `re`, and every module's own
    `lru_cache` that has a size. A `cache`, which has none, is for what comes with the program."""
    re.purge()
    for name, module in sys.modules.copy().items():
        if name.startswith("abreast."):
            for value in vars(module).copy().values():
                if type(value) is type(stem) and value.cache_info().maxsize:
                    value.cache_clear()


def located_terms(text: str) -> list[tuple[str, Span]]:
    """`terms`, each with its place in the text."""
    return [(term, found.span()) for found in _WORD.finditer(text) for term in terms(found[0])]


def located_stems(text: str) -> list[tuple[str, Span]]:
    """The stem and place of every word, stop words too."""
    return [
        (stem(word), found.span()) for found in _WORD.finditer(text) for word in words(found[0])
    ]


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


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """ "A, B and C"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def _is_abbreviation(before: str) -> bool:
    if _INITIAL.search(before):
        return not _LETTERED.search(before)
    return bool(_ABBREVIATION.search(before))


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
