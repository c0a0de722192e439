from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.text.values.display import show
from abreast.text.values.figures import find_scale, read_figure
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT, Kind


def only(text):
    [mention] = find_values(text)
    return mention.value


def spans(text):
    return [text[mention.start : mention.end] for mention in find_values(text)]


@pytest.mark.parametrize(
    ("text", "magnitude", "unit"),
    [
        ("$1.2M", "1200000", "USD"),
        ("$1.2 million", "1200000", "USD"),
        ("USD 1.5 million", "1500000", "USD"),
        ("1.234.567,89 €", "1234567.89", "EUR"),
        ("1 234 567,89 €", "1234567.89", "EUR"),
        ("EUR 1.500", "1500", "EUR"),
        ("€1.500 million", "1500000", "EUR"),
        ("£2m", "2000000", "GBP"),
        ("C$40", "40", "CAD"),
        ("$500 CAD", "500", "CAD"),
        ("CHF 1'200", "1200", "CHF"),
        ("₹12,50,000", "1250000", "INR"),
        ("five thousand dollars ($5,000)", "5000", "USD"),
        (
            "One Million Two Hundred Fifty Thousand and 00/100 Dollars ($1,250,000.00)",
            "1250000",
            "USD",
        ),
        ("$(41.7) million", "-41700000", "USD"),
        ("$(41.7 million)", "-41700000", "USD"),
        ("($41.7) million", "-41700000", "USD"),
        ("-$3", "-3", "USD"),
        ("$.01", "0.01", "USD"),
        ("27 cents", "0.27", "USD"),
        ("6.2 percent", "6.2", "%"),
        ("five percent (5%)", "5", "%"),
        ("one and one-half percent (1.5%)", "1.5", "%"),
        ("five (5)%", "5", "%"),
        ("5 1/2%", "5.5", "%"),
        ("(3.2)%", "-3.2", "%"),
        ("25 basis points", "0.25", "%"),
        ("93,516", "93516", None),
        ("2.2 million", "2200000", None),
        ("twelve", "12", None),
        ("48,000 square feet", "48000", "sq ft"),
        ("2.5 acres", "2.5", "acre"),
        ("75 kWh", "75", "kWh"),
        ("1.25x", "1.25", "x"),
        ("2018", "2018", YEAR_UNIT),
        ("forty-five (45) days", "45", "day"),
        ("30 (thirty) days", "30", "day"),
        ("one hundred and eighty (180) calendar days", "180", "day"),
        ("twelve (12) month", "12", "month"),
        ("three (3) successive years", "3", "year"),
        ("one (1) additional year", "1", "year"),
        ("second anniversary", "2", "year"),
        ("third (3rd) anniversary", "3", "year"),
        ("eighteen months", "18", "month"),
        ("two (2) years and six (6) months", "30", "month"),
        ("(30) days", "30", "day"),
        ("a million dollars", "1000000", "USD"),
        ("3.5 times", "3.5", "x"),
        ("a year", "1", "year"),
        ("year to year", "1", "year"),
        ("month-to-month", "1", "month"),
        ("annual renewal", "1", "year"),
    ],
)
def test_a_quantity_is_read_whole_and_in_base_units(text, magnitude, unit):
    sentence = f"It says {text}, we think."
    assert spans(sentence) == [text]
    assert (only(sentence).magnitude, only(sentence).unit) == (Decimal(magnitude), unit)


@pytest.mark.parametrize(
    "text",
    [
        "May 3, 2011",
        "MAY 3 ,2011",
        "May 3rd, 2011",
        "3 May 2011",
        "3-May-11",
        "the 3rd day of May, 2011",
        "this third day of May 2011",
        "this __3rd__ day of __May__, 20 11",
        "the 3 rd day of\nMay, 2011",
        "2011-05-03",
        "5/3/2011",
        "5/3/11",
        "03.05.2011",
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert only(f"Made on {text}.").magnitude == date(2011, 5, 3)


def test_only_an_ambiguous_date_says_how_it_was_read():
    readings = [only(text).qualifier for text in ("5/3/2011", "03.05.2011", "25/3/2011")]
    assert readings == ["month first", "day first", None]


@pytest.mark.parametrize(
    "text",
    [
        "See Section 4.2 and Sections 7.1, 7.2 and 9.",
        "(3) The tenant pays.",
        "4.2 Term. It ends. 5. Notices",
        "Call (651) 733-1110 or 651-733-1110.",
        "St. Paul, Minnesota 55144 and Seattle, WA 98109-5210",
        "3M filed its 10-K in Q4, after COVID-19.",
        "No one may sign for one of the parties.",
        "Two-thirds joined the 401(k) plan a year ago.",
        "Its office is at 170 West Tasman Drive. Phone: 727-461 -3000",
        "Filed under Section 13 or 15(d), and 15 U.S.C. 7262.",
        "Version 4.2.1 was due at 5:00 p.m.",
    ],
)
def test_numbers_that_name_things_are_no_values(text):
    assert spans(text) == []


@pytest.mark.parametrize(
    ("text", "per"),
    [
        ("$4,200 per month", "month"),
        ("$4,200 monthly", "month"),
        ("$50,000 a year", "year"),
        ("8% per annum", "year"),
        ("$32/SF", "sq ft"),
        ("$32 per square foot per year", "sq ft/year"),
        ("$8.89 per diluted share", "share"),
    ],
)
def test_what_a_value_is_per_belongs_to_it(text, per):
    assert (only(text).per, spans(text)) == (per, [text])


@pytest.mark.parametrize(
    ("text", "qualifier", "span"),
    [
        ("over 90,000 people", "more than", "90,000"),
        ("approximately $5 million", "about", "$5 million"),
        ("not less than ninety days' notice", "at least", "ninety days"),
        ("not to exceed 5%", "up to", "5%"),
        ("no more than 5%", "up to", "5%"),
        ("50% or more", "at least", "50%"),
        ("at least 30 business days", "at least, business days", "30 business days"),
        ("about 2000 employees", "about", "2000"),
        ("paid over five years", None, "five years"),
        ("a 120-unit building", None, "120"),
        ("a one-year term", None, "one-year"),
    ],
)
def test_a_qualifier_is_kept_outside_the_span(text, qualifier, span):
    assert (only(text).qualifier, spans(text)) == (qualifier, [span])


@pytest.mark.parametrize(
    ("text", "ends", "kind"),
    [
        ("$5–7 million", (5_000_000, 7_000_000), Kind.AMOUNT),
        ("$500,000 to $2 million", (500_000, 2_000_000), Kind.AMOUNT),
        ("between 30 and 60 days", (30, 60), Kind.DURATION),
        ("from three to five years", (3, 5), Kind.DURATION),
        ("rates range from 3% to 5%", (3, 5), Kind.PERCENT),
    ],
)
def test_a_range_is_one_value(text, ends, kind):
    assert (only(text).range, only(text).magnitude, only(text).kind) == (ends, ends[0], kind)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rose from $5 million to $7 million.", ["$5 million", "$7 million"]),
        ("It increased $5 million to $7 million.", ["$5 million", "$7 million"]),
        ("Sales grew 3% to $7 million.", ["3%", "$7 million"]),
        ("between 2015 and 2020", ["2015", "2020"]),
        ("two (2) monthly instalments", ["two (2)"]),
        ("$500 per the agreement", ["$500"]),
        ("Units: 48. Floors: 6. Parking, Total 52000", ["48", "6", "52000"]),
        ("$5 T-shirts", ["$5"]),
        ("2018 $ 32,765 $ 31,657", ["2018", "$ 32,765", "$ 31,657"]),
        ("two (2) successive one-year terms", ["two (2)", "one-year"]),
    ],
)
def test_neighbours_that_are_no_part_of_a_value_stay_out_of_it(text, expected):
    assert spans(text) == expected


PIECES = (
    "$|€|USD|(|)|-|−|.|,|/|%| | | |_|0|1|5|31|000|2011|1.500|one|twenty|hundred|million|M|and|to|"
    "between|May|third|day|year|a|per|over|1/2|in|millions|shares|except|İ|ſ|٣|²|\n|\0|sq ft"
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join))
def test_any_text_gives_ordered_separate_mentions_and_no_error(text):
    mentions = find_values(text)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    assert all(show(mention.value) for mention in mentions)
    assert (figure := read_figure(text)) is None or figure.magnitude.is_finite()
    assert (scale := find_scale(text)) is None or scale.factor >= 1


WRITTEN = st.one_of(
    st.decimals(1, 10**9, places=2).map(lambda number: (f"${number:,}", number)),
    st.decimals(1, 999, places=3).map(lambda number: (f"€{number} billion", number * 10**9)),
    st.decimals(-99, 99, places=1).map(lambda number: (f"{number}%", number)),
    st.integers(2, 999).map(lambda number: (f"{number} days", number)),
    st.dates(date(1900, 1, 1), date(2100, 1, 1)).map(lambda day: (f"{day:%d %B %Y}", day)),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WRITTEN, max_size=4), st.sampled_from(["; then ", ". It was ", " (see below), "]))
def test_values_in_a_sentence_are_found_where_they_stand(written, between):
    text = between.join(["İ says so", *(words for words, _ in written), "no more."])
    found = [(text[m.start : m.end], m.value.magnitude) for m in find_values(text)]
    assert found == written


@pytest.mark.parametrize(
    "text",
    [
        "14MAR21",
        "14 Mar 21",
        "14/Mar/2021",
        "14/03/202109:15",
        "14. März 2021",
        "14 mars 2021",
        "14 de marzo de 2021",
        "14 maart 2021",
    ],
)
def test_a_date_is_read_as_tickets_and_other_languages_print_it(text):
    assert find_values(text)[0].value.magnitude == date(2021, 3, 14)


@pytest.mark.parametrize("text", ["on 14 Mar 21 people came", "14 Mar 21:30"])
def test_a_count_or_an_hour_after_a_month_is_no_year(text):
    assert Kind.DATE not in {mention.value.kind for mention in find_values(text)}
