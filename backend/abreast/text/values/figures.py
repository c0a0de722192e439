"""Reads the figures of a printed table, and the note that gives their scale."""

import re
from dataclasses import dataclass
from decimal import Decimal

from abreast.text.numbers import YEAR
from abreast.text.values.numerals import DIGITS, NO_CENTS, SCALES, read_digits
from abreast.text.values.spelling import any_of, fold, phrase
from abreast.text.values.units import CURRENCIES, CURRENCY, CURRENCY_SIGN, MODEL_NUMBER
from abreast.text.values.value import Kind, Value


@dataclass(frozen=True)
class Scale:
    """What the figures under a note are multiplied by."""

    factor: Decimal
    currency: str | None = None
    share_factor: Decimal | None = None
    """For numbers of shares, when the note treats them apart. Never for amounts per share."""


_LONGEST_FIGURE = 60
_FOOTNOTES = r"(?: ?(?:\((?:[a-z]|[0-9]{1,2})(?:, ?[a-z0-9])*\)|\[[a-z0-9]{1,2}\]|[*†‡¹²³⁴-⁹]))*"
_FIGURE = re.compile(
    rf"(?P<lead>[(+−-]? ?(?P<before>{CURRENCY_SIGN})? ?[(+−-]?) ?"
    rf"(?:(?P<digits>[1-9][0-9]{{0,2}}(?: [0-9]{{3}})+,[0-9]{{1,2}}|{DIGITS})|[—―−-]{{1,3}})"
    rf"(?:{NO_CENTS})?(?P<tail>(?:(?<=[0-9])[−-])? ?\)? ?"
    rf"(?:(?:(?P<percent>%)|(?P<after>{CURRENCY_SIGN}))[−-]?)? ?\)?){_FOOTNOTES}"
)
_OPEN_PERIOD = re.compile(f"{YEAR}-")


def read_figure(text: str) -> Value | None:
    """The value of a cell that holds one figure and nothing else, before any scale."""
    cell = " ".join(fold(text).replace("\u202f", "'").replace("\u2009", "'").split())
    if len(cell) > _LONGEST_FIGURE or not (match := _FIGURE.fullmatch(cell)):
        return None
    sign = match["before"] or match["after"]
    currency = CURRENCIES[phrase(sign)] if sign else None
    number = read_digits(match["digits"] or "0", decimal_comma=currency == "EUR")
    # A table may set the closing parenthesis in a column of its own, but never the opening one.
    if number is None or (")" in match["tail"] and "(" not in match["lead"]):
        return None
    if _OPEN_PERIOD.fullmatch(cell) or MODEL_NUMBER.fullmatch(text):
        return None
    if number and re.search("[(−-]", match["lead"] + match["tail"]):
        number = -number
    if match["percent"]:
        return None if match["before"] else Value(Kind.PERCENT, number, "%")
    return Value(Kind.AMOUNT if currency else Kind.COUNT, number, currency)


_PLURAL = r"(?:thousands|millions|billions|lakhs?|lacs?|crores?)"
_ZEROS = r"'?000(?:,000)?(?:'?s)?"
_SCALE_NOTE = re.compile(
    r"(?<!result )(?<!results )(?<!resulted )(?<!resulting )"
    rf"\bin ++(?:{CURRENCY} *+)?(?P<a>{_PLURAL}|{_ZEROS}|thousand|million|billion|crs?|mn|bn)\b"
    rf"(?! ++of ++(?!{CURRENCY}|shares))"
    rf"|(?:\(|\A) *+(?P<b>{_PLURAL}|{_ZEROS})(?= *+(?:[),;]|\Z|except|omitted|of ++{CURRENCY}))"
    rf"|(?<![0-9])(?<![0-9] )(?P<sign>{CURRENCY_SIGN}|rupees)[ /]?"
    rf"(?P<c>{_ZEROS}|{any_of(SCALES)})(?!\.?\w)"
    rf"|(?:\(|\bin )(?P<d>tsd|mio|mrd|k|m|bn)\.? ?(?={CURRENCY}(?!\w))"
)
_CURRENCY_NOTE = re.compile(
    rf"(?:\(|\A) *+(?:(?:all )?(?:amounts|figures) )?(?:(?:expressed|stated) )?(?:in )?"
    rf"(?P<currency>{CURRENCY}) *+(?:\)|\Z|, except)"
)
_NAMED_CURRENCY = re.compile(rf"(?<![a-z]){CURRENCY}")
_SHARES = re.compile(r"(?<!per )(?<!per-)(?<!per common )(?<!per diluted )\bshares?\b")
_CLAUSE_BREAK = re.compile(r"[;()]|\bexcept\b")
_NOTE_REACH = 40
_EXCEPTION_REACH = 140


def find_scale(text: str) -> Scale | None:
    """The scale that a note such as "(Dollars in millions, except per share)" announces."""
    folded = " ".join(fold(text).split())
    notes = list(_SCALE_NOTE.finditer(folded))
    if not notes:
        # A lone sign is a piece of a figure, set apart from its digits.
        plain = _CURRENCY_NOTE.search(folded) if len(folded) > 1 else None
        return Scale(Decimal(1), CURRENCIES[phrase(plain["currency"])]) if plain else None
    of_shares = [note for note in notes if _is_about_shares(folded, note, notes)]
    main = next((note for note in notes if note not in of_shares), notes[0])
    opening = max(folded.rfind("(", 0, main.end()), main.start() - _NOTE_REACH, 0)
    rest = folded[main.end() : main.end() + _EXCEPTION_REACH].partition(")")[0]
    around = main["sign"] or folded[opening : main.end()] + rest[:_NOTE_REACH]
    named = _NAMED_CURRENCY.search(around)
    currency = CURRENCIES[phrase(named[0])] if named else None
    if of_shares:
        return Scale(_factor(main), currency, _factor(of_shares[0]))
    shares_excepted = _SHARES.search(rest.partition("except")[2])
    return Scale(_factor(main), currency, Decimal(1) if shares_excepted else None)


def _is_about_shares(folded: str, note: re.Match[str], notes: list[re.Match[str]]) -> bool:
    floor = max((other.end() for other in notes if other.end() <= note.start()), default=0)
    before = folded[max(floor, note.start() - _EXCEPTION_REACH) : note.start()]
    subject = _CLAUSE_BREAK.split(before)[-1]
    return _SHARES.search(subject) is not None or folded.startswith(" of shares", note.end())


def _factor(note: re.Match[str]) -> Decimal:
    word = note["a"] or note["b"] or note["c"] or note["d"]
    return Decimal(SCALES.get(phrase(word)) or 10 ** word.count("0"))
