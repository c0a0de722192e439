"""One number in folded text, with the sign, currency, scale and unit that belong to it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from abreast.text.values.measures import read_symbol
from abreast.text.values.numerals import (
    DIGITS,
    INDIAN_SCALES,
    NO_CENTS,
    SCALE_WORDS,
    SCALES,
    WORDS,
    read_digits,
    read_words,
)
from abreast.text.values.spelling import any_of, by_spelling, phrase
from abreast.text.values.units import (
    CURRENCIES,
    CURRENCY,
    CURRENCY_SIGN,
    MEASURES,
    MODEL_NUMBER,
    TIME_UNITS,
)
from abreast.text.values.value import BUSINESS_DAYS, Kind


@dataclass(frozen=True)
class Quantity:
    number: Decimal
    start: int
    end: int
    scale: Decimal = Decimal(1)
    kind: Kind = Kind.COUNT
    unit: str | None = None
    reading: str | None = None

    @property
    def magnitude(self) -> Decimal:
        return self.number * self.scale

    @property
    def is_bare(self) -> bool:
        return self.unit is None and self.scale == 1


# Plain spaces group thousands only beside a currency: elsewhere they part the columns of a table.
_SPACED = r"[1-9][0-9]{0,2}(?: [0-9]{3}){1,4}(?:,[0-9]{1,2})?(?![0-9]|[.,][0-9])"
NUMBER = re.compile(
    rf"(?P<digits>{_SPACED}(?= ?(?:€|eur|chf|[snd][eok]k\b|pln))"
    rf"|(?:(?<=€)|(?<=€ )|(?<=eur )|(?<=chf )){_SPACED}|{DIGITS})"
    rf"|\b(?=[aefnostz])(?P<words>{WORDS})"
)
_MINUS = r"(?:− ?|(?<![^ (\[:=])-|(?:(?<= was )|(?<= were )|(?<= of ))- )"
_PREFIX = re.compile(
    rf"(?P<minus>{_MINUS})?(?:(?P<outer>\()?(?P<currency>{CURRENCY_SIGN}) *+)?"
    rf"(?P<inner>\( *+)?(?P<late_minus>[−-])?\Z"
)
_PREFIX_REACH = 16
_RUPEES = re.compile(r"\b(?:rupees|rs\.?|inr) ++\Z")
_NO_CENTS = re.compile(NO_CENTS)
# Before another word or figure, a dash is as likely punctuation.
_TRAILING_MINUS = re.compile(r"[−-](?=[.,;)]?\Z|[.,;)] | \()")
_LARGEST_IN_CRORES = 100_000
"""After a larger sum, "Cr" is a ledger's mark for a credit."""
_FRACTION = re.compile(
    r"[ -]++and[ -]++(?:(?:a|one)[ -]++(?P<half>half)|(?:no|xx|(?P<cents>[0-9]{2}))/100(?:ths)?)"
    r"|[ -](?P<over>[1-7])/(?P<under>[248])(?![0-9/])| ?(?P<sign>[¼½¾])"
)
_TOLERANCE = re.compile(r" ?(?:±|\+/[-−]) ?(?P<size>[0-9]+(?:[.,][0-9]+)?(?: ?%)?)")
_CLOSE = re.compile(r" *+\)")
_OPEN = re.compile(rf" *+(?P<bracket>[(\[]) *+(?:{CURRENCY_SIGN} *+)?")
_SHUT = re.compile(r" *+[)\]]")
_SCALE = re.compile(rf"(?P<gap> *+-?)(?P<scale>{any_of(SCALES)})(?![a-z0-9²&]|-[a-z]\b)")
_SMALLER_PART = re.compile(r" (?P<digits>[0-9]{1,2}) (?P<scale>lakhs?|lacs?|thousand)\b")
_PERCENTS = by_spelling(
    {
        "1": "%|percent|per cent|per centum|pct|percentage point|percentage points|pp",
        "0.01": "basis point|basis points|bps|bp",
    }
)
_TIME_ADJECTIVE = any_of(
    re.findall(
        r"\w+",
        "business working trading banking calendar successive consecutive additional further full "
        "complete clear contract lease fiscal more subsequent renewal continuous",
    )
)
_UNIT = re.compile(
    rf" *+\+?-? *+(?:(?P<percent>{any_of(_PERCENTS)})"
    rf"|(?P<adjectives>(?:{_TIME_ADJECTIVE},?[ -]++){{0,3}})"
    rf"(?P<time>{any_of([*TIME_UNITS, 'yr', 'hr'])})(?:s|\(s\))?"
    rf"|(?P<currency>{CURRENCY})|(?P<cents>cents?|¢)|(?P<measure>{any_of(MEASURES)}))"
    r"(?:(?<=%)|(?![a-z]))"
)
_PLURAL_TIME = re.compile(rf" *+(?:{_TIME_ADJECTIVE} ++)?{any_of(TIME_UNITS)}s\b(?! ++ended)")
_AND = re.compile(r",? ++(?:and ++)?")
_SHORT_TIME_UNITS = {"yr": "year", "hr": "hour"}
_BUSINESS = re.compile("business|working|trading|banking")
_NUMBER_FOLLOWS = re.compile(r" *+\(? *+[0-9.]?[0-9]")
_CURRENCY_CODE = re.compile(r" ?(?P<code>[a-z]{3})\b|\s(?P<name>(?:[a-z.]+ ){0,2}dollars)\b")


def read_quantity(text: str, folded: str, number: re.Match[str], floor: int) -> Quantity | None:
    """The quantity around a match of `NUMBER`. It starts at `floor` or later."""
    quantity = _read_measured(text, folded, number, floor) or _read_echoed(folded, number, floor)
    if quantity and MODEL_NUMBER.fullmatch(text, quantity.start, quantity.end):
        return None
    if quantity and quantity.kind is Kind.AMOUNT and _TRAILING_MINUS.match(folded, quantity.end):
        return replace(quantity, number=-abs(quantity.number), end=quantity.end + 1)
    return _with_months(folded, quantity) if quantity and quantity.unit == "year" else quantity


def _read_measured(text: str, folded: str, number: re.Match[str], floor: int) -> Quantity | None:
    """With a unit's symbol, in which case matters, or with a tolerance: "2.9 ±0.1 mm"."""
    before = _TOLERANCE.match(folded, number.end())
    symbol = read_symbol(text, before.end() if before else number.end())
    digits = read_digits(number["digits"] or "") if symbol or before else None
    if digits is None:
        return None
    quantity = _with_prefix(folded, Quantity(digits, *number.span()), floor)
    if quantity.kind is Kind.AMOUNT:
        return None
    unit, end = symbol or (None, before.end() if before else quantity.end)
    tolerance = before or _TOLERANCE.match(folded, end)
    if tolerance and not before:
        end = (read_symbol(text, tolerance.end()) or (unit, tolerance.end()))[1]
    kind = Kind.DURATION if unit == "hour" else Kind.COUNT
    reading = "±" + tolerance["size"].replace(" ", "") if tolerance else None
    return replace(quantity, end=end, kind=kind, unit=unit, reading=reading)


def _with_months(folded: str, years: Quantity) -> Quantity:
    """Reads "two years and six months" as 30 months."""
    link = _AND.match(folded, years.end)
    number = link and NUMBER.match(folded, link.end())
    months = number and _read_echoed(folded, number, number.start())
    if not months or months.unit != "month" or months.magnitude >= 12:
        return years
    return replace(months, number=years.magnitude * 12 + months.magnitude, start=years.start)


def _read_echoed(folded: str, number: re.Match[str], floor: int) -> Quantity | None:
    quantity = _read_alone(folded, number, floor)
    return quantity and _with_echo(folded, quantity, spelt=number["words"] is not None)


def _read_alone(folded: str, match: re.Match[str], floor: int) -> Quantity | None:
    digits = match["digits"]
    number = read_digits(digits) if digits else Decimal(read_words(match["words"]))
    if number is None:
        return None
    quantity = _with_fraction(folded, Quantity(number, *match.span()))
    if digits:
        quantity = _with_prefix(folded, quantity, floor)
    if rupees := _RUPEES.search(folded, max(floor, match.start() - _PREFIX_REACH), match.start()):
        quantity = replace(
            quantity, start=min(rupees.start(), quantity.start), kind=Kind.AMOUNT, unit="INR"
        )
    if digits and (mark := _NO_CENTS.match(folded, quantity.end)):
        closed = _with_unit(folded, replace(quantity, end=mark.end()))
        quantity = closed if closed.kind is Kind.AMOUNT or "/" in mark[0] else quantity
    quantity = _with_unit(folded, _with_smaller_parts(folded, _with_scale(folded, quantity)))
    if digits and quantity.unit == "EUR" and quantity.scale == 1:
        european = read_digits(digits, decimal_comma=True)
        if european and european != number:
            return replace(quantity, number=european.copy_sign(quantity.number))
    return quantity


def _with_smaller_parts(folded: str, quantity: Quantity) -> Quantity:
    """Reads "2 crore 40 lakh" as one number."""
    least = quantity.scale
    while least in INDIAN_SCALES.values() and (part := _SMALLER_PART.match(folded, quantity.end)):
        if (scale := Decimal(SCALES[part["scale"]])) >= least:
            break
        more = (int(part["digits"]) * scale / quantity.scale).copy_sign(quantity.number)
        quantity, least = replace(quantity, number=quantity.number + more, end=part.end()), scale
    return quantity


def _with_fraction(folded: str, quantity: Quantity) -> Quantity:
    if not (match := _FRACTION.match(folded, quantity.end)):
        return quantity
    if match["over"]:
        part = Decimal(match["over"]) / Decimal(match["under"])
    elif match["sign"]:
        part = Decimal("¼½¾".index(match["sign"]) + 1) / 4
    else:
        part = Decimal(50 if match["half"] else match["cents"] or 0) / 100
    return replace(quantity, number=quantity.number + part, end=match.end())


def _with_prefix(folded: str, quantity: Quantity, floor: int) -> Quantity:
    prefix = _PREFIX.search(folded, max(floor, quantity.start - _PREFIX_REACH), quantity.start)
    if not prefix or not prefix[0]:
        return quantity
    close = _CLOSE.match(folded, quantity.end)
    if not prefix["currency"]:
        if close and prefix["inner"] and _is_accounting_negative(folded, close.end()):
            return Quantity(-quantity.number, prefix.start("inner"), close.end())
        if close and prefix["inner"] and _PLURAL_TIME.match(folded, close.end()):
            return replace(quantity, start=prefix.start("inner"), end=close.end())
        if prefix["minus"] or (prefix["inner"] and prefix["late_minus"]):
            return Quantity(
                -quantity.number, quantity.start - len(prefix["minus"] or "-"), quantity.end
            )
        return quantity
    start, end = prefix.start("currency"), quantity.end
    negative = bool(prefix["minus"] or prefix["late_minus"])
    if prefix["minus"] and not prefix["outer"]:
        start = prefix.start()
    if close and prefix["inner"]:
        negative, end = True, close.end()
    elif close and prefix["outer"] and _SCALE.match(folded, close.end()):
        negative, start, end = True, prefix.start("outer"), close.end()
    number = -quantity.number if negative else quantity.number
    unit = CURRENCIES[phrase(prefix["currency"])]
    amount = Quantity(number, start, end, kind=Kind.AMOUNT, unit=unit)
    if prefix["inner"] and not close:
        scaled = _with_scale(folded, amount)
        if close := _CLOSE.match(folded, scaled.end):
            return replace(scaled, number=-quantity.number, end=close.end())
    return amount


def _is_accounting_negative(folded: str, after: int) -> bool:
    """True for "(3.2)%" and "(41.7) million", but not for "(30) days"."""
    return folded[after : after + 2].lstrip().startswith("%") or any(
        folded.startswith(word, after + 1) for word in SCALE_WORDS
    )


def _with_scale(folded: str, quantity: Quantity) -> Quantity:
    if quantity.scale != 1 or not (match := _SCALE.match(folded, quantity.end)):
        return quantity
    word = phrase(match["scale"])
    scaled = replace(quantity, scale=Decimal(SCALES[word]), end=match.end())
    if word in ("cr", "crs"):
        is_sum = quantity.unit == "INR" and abs(quantity.number) < _LARGEST_IN_CRORES
        return scaled if is_sum else quantity
    if len(word) > 2 or word == "bn":
        return scaled
    if len(word) == 1 and match["gap"] and not _is_spaced_scale(folded, quantity, match):
        return quantity
    # A letter is a scale only where it can be little else: "3M" is a name and "5 mm" a length.
    if quantity.unit or _UNIT.match(folded, match.end()):
        return scaled
    is_plain = not match["gap"] and word in ("k", "m") and quantity.number > 10
    has_point = not match["gap"] and word in ("k", "m", "b") and quantity.number % 1
    return scaled if is_plain or has_point else quantity


def _is_spaced_scale(folded: str, quantity: Quantity, letter: re.Match[str]) -> bool:
    """True for "$1.2 B", but not for "$5 T-shirts" or the list marker in "$5,000 b) Rent"."""
    is_large = abs(quantity.number) >= 1000 and letter["scale"] in ("b", "t")
    return letter["gap"] == " " and not is_large and not folded.startswith("-", letter.end())


def _with_unit(folded: str, quantity: Quantity) -> Quantity:
    if quantity.kind is Kind.AMOUNT:
        return _with_named_currency(folded, quantity)
    if quantity.unit or not (match := _UNIT.match(folded, quantity.end)):
        return quantity
    longer = replace(quantity, end=match.end())
    if match["percent"]:
        scale = Decimal(_PERCENTS[phrase(match["percent"])])
        return replace(longer, kind=Kind.PERCENT, unit="%", scale=scale)
    if match["time"]:
        unit = _SHORT_TIME_UNITS.get(match["time"], match["time"])
        business = unit == "day" and _BUSINESS.search(match["adjectives"])
        reading = BUSINESS_DAYS if business else None
        return replace(longer, kind=Kind.DURATION, unit=unit, reading=reading)
    if match["cents"]:
        return replace(longer, kind=Kind.AMOUNT, unit="USD", scale=Decimal("0.01"))
    # In "2018 $ 5" and "3 x 4" the sign belongs to what follows.
    followed = _NUMBER_FOLLOWS.match(folded, match.end())
    if match["currency"]:
        is_word = len(match["currency"]) > 3 and "$" not in match["currency"]
        if (followed and not is_word) or match["currency"] == "$":
            return quantity
        return replace(longer, kind=Kind.AMOUNT, unit=CURRENCIES[phrase(match["currency"])])
    unit = MEASURES[phrase(match["measure"])]
    return quantity if unit == "x" and followed else replace(longer, unit=unit)


def _with_named_currency(folded: str, quantity: Quantity) -> Quantity:
    """Reads the "CAD" of "$500 CAD"."""
    match = _CURRENCY_CODE.match(folded, quantity.end)
    if not match or quantity.unit != "USD" or _NUMBER_FOLLOWS.match(folded, match.end()):
        return quantity
    unit = CURRENCIES.get(match["code"] or match["name"])
    if unit and match["name"] == "dollars":
        unit = quantity.unit
    return replace(quantity, unit=unit, end=match.end()) if unit else quantity


def _with_echo(folded: str, quantity: Quantity, *, spelt: bool) -> Quantity:
    """Joins the two halves of "five percent (5%)" and of "30 (thirty) days"."""
    opening = _OPEN.match(folded, quantity.end)
    number = opening and NUMBER.match(folded, opening.end())
    if not opening or not number or spelt == (number["words"] is not None):
        return quantity
    echo = _read_alone(folded, number, opening.end("bracket"))
    closing = echo and _SHUT.match(folded, echo.end)
    if not echo or not closing:
        return quantity
    if echo.magnitude != quantity.magnitude:
        # Halves that disagree are two statements, unless they share the unit that follows.
        if not (spelt and quantity.is_bare and _UNIT.match(folded, closing.end())):
            return quantity
        quantity = replace(quantity, number=echo.number)
    named = echo if echo.unit else quantity
    return _with_unit(folded, replace(named, start=quantity.start, end=closing.end()))
