"""What each word of a question to a table is: a column, a value, a bound, a document, or logic."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from abreast.engine.operations.conditions import SHORT_BOUNDS, conditions_in, with_plain_bounds
from abreast.engine.planning.intents import is_common
from abreast.engine.planning.queries.lexicon import LONGEST_PHRASE, Lexicon, Tag
from abreast.text.english import NUMBERS, ORDINALS
from abreast.text.grammar import STOP_WORDS, word_set
from abreast.text.numbers import YEAR
from abreast.text.tokens import tokenizer
from abreast.text.values.dates import MONTHS
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Value
from abreast.text.words import singular, words

SHORTEST_MISSPELT = 4
TWO_SLIPS_FROM = 9
"""In letters."""

_COUNT = rf"\d{{1,3}}|{'|'.join(NUMBERS)}"
_PLACES = rf"(?:(?:top )?(?:{_COUNT}|{'|'.join(ORDINALS)})[ -])?"
_HAVE = r"ha(?:ve|s|ving)|got|contain\w*|includ(?:e|es|ing)|impose\w*|come with|carry|carries"
_STANDARD = r"(?:(?:with|to|from) )?(?:(?:our|the|my|all|every) )*(?:playbook|standards?|policy)"
_REFERENCE = r"(?:(?<=than)|(?=[ -](?:the )?(?:average|median)))"
_KEYWORDS = {
    ("other", ""): r"why|explain\w*|summar\w+|draft|translate|rewrite|redline|advi[sc]e|what if"
    r"|what happens|how (?:do|does|can|should)|what (?:has )?changed|differences?|mean\W*$",
    ("standing", "deviates"): r"(?:deviat\w+|depart\w*)(?: from)?|non-?compliant|non-?standard"
    rf"|(?:off|outside|against|breach(?:es)?|breaks?|violates?|fails?)[ -]{_STANDARD}|off[ -]market"
    r"|red flags?|unacceptable|wrong with|(?:issues|problems)(?! (?:a|an|the)\b)",
    ("standing", "fallback"): r"(?:fall(?:s|en|ing)?|fell)[ -]?backs?(?: positions?)?",
    ("standing", "meets"): r"(?:meets?|match(?:es)?|follows?|fits?|pass(?:es)?|within|on|in line"
    rf"|conforms?|compl(?:y|ies|iant))[ -]{_STANDARD}|compl(?:y|ies|iant)|conforms?|acceptable",
    ("state", "unsure"): r"unsure|uncertain|unclear|in doubt|doubtful|not (?:sure|certain)"
    r"|unknown|could (?:you )?not (?:you )?tell|low confidence|unread",
    ("state", "reviewed"): r"review(?:ed)?|checked|ticked|verified|confirmed|signed off",
    (
        "state",
        "!reviewed",
    ): r"un(?:reviewed|checked|ticked|verified|confirmed)|(?:needs?|left to|to be|still to"
    r"|have to|awaiting|pending)(?: to)?(?: be)?(?: a)? (?:review|check)\w*",
    ("state", "edited"): r"edit(?:ed|s)?|correct(?:ed|ions?)|overrid\w+"
    r"|(?:i|we) (?:correct|changed?|fix(?:ed)?)",
    ("state", "not_stated"): r"silent|not (?:stated?|say|specif\w+|mention\w*|given?)|unstated"
    r"|says? nothing|blanks?|empty|gaps?|missing(?! (?:an?|the|any)\b)",
    ("state", "outlier"): r"outliers?|unusual|stands? out",
    (
        "than",
        "more than",
    ): rf"(?:(?:more|longer|higher|bigger|larger|later) than|above|over){_REFERENCE}",
    (
        "than",
        "less than",
    ): rf"(?:(?:less|shorter|lower|smaller|cheaper|earlier) than|below){_REFERENCE}",
    ("than", "exactly"): r"same(?=(?: [\w-]+){1,3} as\b)",
    ("result", "worst"): rf"{_PLACES}(?:worst|riskiest|most problematic|least compliant"
    r"|most (?:attention|work)(?: against)?|deviates? (?:the )?most"
    r"|(?:most|highest number of) (?:deviations|issues|problems|red flags))",
    ("result", "best"): rf"{_PLACES}(?:best|cleanest|safest|most compliant"
    r"|(?:fewest|least) (?:deviations|issues|problems|red flags))",
    ("result", "highest"): rf"{_PLACES}(?:highest|largest|biggest|greatest|longest|latest|newest"
    rf"|priciest|max(?:imum)?|most(?: recent(?:ly)?| expensive)?)|top(?: (?:{_COUNT}))?",
    ("result", "lowest"): rf"{_PLACES}(?:lowest|smallest|shortest|earliest|oldest|soonest|cheapest"
    rf"|fewest|min(?:imum)?|least(?: expensive)?)|bottom(?: (?:{_COUNT}))?|(?:first|next)\W*$",
    ("result", "total"): r"total|sum|add(?:ed)?(?: \w+)? up|combined|altogether|aggregate",
    ("result", "average"): r"average|mean",
    ("result", "median"): r"median|typical",
    ("sort", ""): r"sort(?:ed)?|rank(?:ed)?|order(?:ed)?(?= (?:\w+ )?by)",
    ("group", "tally"): r"break ?down|break(?= .*down)|broken down|split|distribution|group(?:ed)?"
    r"|tally|most (?:common|frequent|often|used|popular)|how many different",
    ("group", "by"): r"per|by|each",
    ("back", "rest"): r"the (?:rest|others|other ones|remaining ones|remainder)",
    ("back", "those"): r"^(?:and )?(?:out )?(?:of|among|from) (?:those|these|them)|them|they|their"
    r"|(?:those|these)(?! (?:with|without|that|which|where|under|in|not|\w+ed|\w+ing)\b)",
    (
        "ask",
        "",
    ): r"what(?: is| are| was| about)?|show|list|give|gimme|tell|compare|when|who|how much",
    ("without", ""): rf"without|lack\w*|missing|not (?:{_HAVE})|free of|omits?|leaves? out|minus",
    ("except", ""): r"except(?: for)?|exclud\w+|other than|apart from|aside from|besides|ignor\w+"
    r"|(?:all|any|every)(?:thing)? but|unless|outside(?: of)?|leaving out"
    r"|^(?:now )?(?:drop|remove)",
    ("nor", ""): r"nor",
    ("not", ""): r"no|not|never|neither",
    ("or", ""): r"or|and/or",
    ("and", ""): r"and|but|yet|plus|as well as|while|although|though|&",
    ("both", ""): r"both",
    ("comma", ""): r"[,;]",
    ("break", ""): rf"with|that|which|where|whose|among(?:st)?|how many|ones?|rows?|{_HAVE}",
}
_PATTERNS = {
    key: re.compile(rf"(?:{own})(?:(?<!\w)|(?!\w))", re.I) for key, own in _KEYWORDS.items()
}
_FILLER = STOP_WORDS | word_set(
    """a all also any anything anyone anywhere across actually already again count number either
    every everything still only just now then currently fully really ok okay thanks hi hey oh
    get find see know need want like let look looking pull filter down up out here grid table
    column columns cell cells value values answer answers field fields clause clauses provision
    provisions section covenant language obligation obligations restriction restrictions under
    subject use uses using used yes set sets state states stated say says said mention mentions
    specify specifies provide provides apply applies became become becomes go goes going take
    takes took come comes than same present place playbook standard standards left remain
    remains many much far overall ours am some something else instead too percentage percent
    share proportion make made over marked flagged require requires fall falls none"""
)
_SPELT = [
    *sorted({w for own in _KEYWORDS.values() for w in re.findall(r"(?<!\\)[a-z]{4,}", own)}),
    *"years months days weeks over under longer shorter between before after than".split(),  # noqa: SIM905
    *"deviate deviates deviations fallback unreviewed reviewed clause agreements contracts".split(),  # noqa: SIM905
]
_LONGHAND = {
    r"\b(?:can['’]?t|cannot)\b": "can not",
    r"\bwon['’]t\b": "will not",
    r"\b(do|does|did|is|are|was|were|has|have|could)n['’]?t\b": r"\1 not",
    r"\b(what|who|that|there)['’]?s\b": r"\1 is",
    r"['’](?:s|ve|re)\b": "",
    r"\bw/o\b": "without",
    r"\bw/": "with ",
    r"(?<=\d)(?=(?:yrs?|years?|mos?|mths?|months?|days?)\b)": " ",
    r"(?<=\d) ?y\b": " years",
    r"(?<=\d) mos?\b": " months",
    r"(?<=\d)m\b": " million",
    r"\b(by|before|after) mid[- ](?=\d{4})": r"\1 June 30, ",
    r"\b(?:do|does|will) not (\w+) until (.*?\d{4})(?: or later)?": r"\1 at least \2",
    **SHORT_BOUNDS,
    r"\b((?:expir|end)(?:e|es|s|ing)?|due) (?:with)?in (?=\w+ (?:day|week|month|year))": (
        r"\1 in the next "
    ),
    r"^what (?:percentage|proportion|share|fraction)(?: of (?:the |our )?\w+)? "
    r"(?=have|are|[\w-]+\W*$)": "how many ",
    r"\bexceeds? (?=(?:our|the|my) (?:\w+ ){0,2}standard)": "do not meet ",
    r"\b(meets?|breach(?:es)?|fails?|violates?|outside|from) (?:our|the|my) ((?:\w+ ){1,2})"
    r"standard\b": r"\1 our standard on \2",
    r"\b(more|less|longer|shorter) then\b": r"\1 than",
    r"\b(more|less|longer|shorter|higher|lower) ((?:[a-z-]+ ){1,3})than\b": r"\2\1 than",
}
_COMING = re.compile(
    r"\b(?:with)?in the (?:(next|coming)|last|past) (\w+ )?(day|week|month|year)s?"
)
_PERIODS = {
    **{name.lower(): (at, at) for at, name in enumerate(MONTHS, 1)},
    **{f"q{n}": (3 * n - 2, 3 * n) for n in range(1, 5)},
    **{f"{own} quarter": (3 * n - 2, 3 * n) for own, n in ORDINALS.items() if 1 <= n <= 4},
    "last quarter": (10, 12),
    **dict.fromkeys(("h1", "first half", "early"), (1, 6)),
    **dict.fromkeys(("h2", "second half", "late"), (7, 12)),
}
"""The first and the last month of each part of a year."""
_PERIOD = re.compile(
    r"\b(?:(?:in|during) |(before |after |at least |at most )|(?=[qh]\d))(?:the )?"
    rf"({'|'.join(_PERIODS)})(?: of)? ({YEAR})\b",
    re.I,
)
_ORDER = {"before": "less than", "after": "more than"}
_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_TOKEN = tokenizer(mark="[$€£<>,;&]")


@dataclass(frozen=True)
class TaggedQuestion:
    text: str
    """With slips mended and shorthand written out. The tags' places are in this."""
    tags: tuple[Tag, ...]

    def has(self, *kinds: str) -> bool:
        return any(tag.kind in kinds for tag in self.tags)

    def quote(self, *tags: Tag) -> str:
        """From the first of them to the last."""
        return self.text[tags[0].span[0] : tags[-1].span[1]].rstrip("?.! ")


def tagged(message: str, lexicon: Lexicon, today: date) -> TaggedQuestion:
    """The longest reading at each word wins. Words that say nothing get no tag."""
    text = with_plain_bounds(_dated(_written_out(message, lexicon), today))
    figures = [
        *(
            Tag("bound", own.text, span=at, value=own.bounds[0].limit)
            for own, at in conditions_in(text)
        ),
        *(
            Tag("bound", text[own.start : own.end], span=(own.start, own.end), value=own.value)
            for own in find_values(text)
            if own.value.unit or text[own.start : own.end].lower() != "one"
        ),
    ]
    tokens, tags, end = list(_TOKEN.finditer(text)), [], 0
    for at, token in enumerate(tokens):
        if token.start() < end:
            continue
        start = token.start()
        readings = [own for own in figures if end <= own.span[0] <= start < own.span[1]]
        readings += _keywords(text, start, lexicon)
        for last in tokens[at : at + LONGEST_PHRASE]:
            if (
                (last[0].isupper() or last[0].lower() not in STOP_WORDS)
                and last[0].isalnum()
                and token[0].isalnum()
            ):
                phrase = text[start : last.end()]
                is_idle = _FILLER.issuperset(words(phrase))
                found = lexicon.tag(phrase, is_idle)
                readings += [replace(found, span=(start, last.end()))] if found else []
        if not figures and any(own.kind == "result" for own in readings):
            # "The total rent" adds up the rent, unless a column has just that name.
            readings = [own for own in readings if own.kind != "column" or own.is_exact]
        word = Tag("word", token[0], span=token.span())
        best = max(readings, key=lambda own: (own.span[1], own.is_exact), default=word)
        end = best.span[1]
        if best is not word or (token[0].isalnum() and token[0].lower() not in _FILLER):
            tags.append(best)
    # "Non-Ohio" is a negation, and "non-disparagement" is not.
    for at, (own, following) in enumerate(pairwise(tags)):
        is_answer = following.text in lexicon.table.columns and lexicon.is_yes_no(following.text)
        if own.text.lower() == "non" and (following.kind == "name" or is_answer):
            tags[at] = replace(own, kind="not")
        if own.text.lower() in _ORDER and following.kind == "document":
            tags[at] = replace(own, kind="than", text=_ORDER[own.text.lower()])
    return TaggedQuestion(text, tuple(tags))


def _keywords(text: str, start: int, lexicon: Lexicon) -> Iterator[Tag]:
    for (kind, meaning), pattern in _PATTERNS.items():
        if found := pattern.match(text, start):
            yield Tag(kind, meaning, span=found.span())
    word = _TOKEN.match(text, start)
    if word and singular(word[0].lower()) in lexicon.glossary.document_nouns:
        yield Tag("noun", word[0], span=word.span())


def _written_out(message: str, lexicon: Lexicon) -> str:
    shorthand = lexicon.glossary.pairs("shorthand")
    known = dict.fromkeys([*lexicon.words, *_SPELT])

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in known or word in _FILLER or singular(word) in known:
            return found[0]
        if word in shorthand or len(word) < SHORTEST_MISSPELT or lexicon.glossary.knows(word):
            return shorthand.get(word, found[0])
        slips = 1 + (len(word) >= TWO_SLIPS_FROM)
        near = process.extractOne(word, list(known), scorer=OSA.distance, score_cutoff=slips)
        # A word that people type is taken for a slip only if letters were swapped or one is lost.
        is_slip = near and (
            not is_common(word) or sorted(word) == sorted(near[0]) or near[0] == "which"
        )
        return near[0] if near and is_slip else found[0]

    text = " ".join(message.split())
    for pattern, longhand in _LONGHAND.items():
        text = re.sub(pattern, longhand, text, flags=re.I)
    return " ".join(re.sub(r"\b[A-Za-z]+\b", mended, text).split())


def _dated(text: str, today: date) -> str:
    """ "This year" and "in the next six months" become dates."""

    def day(days: float = 0) -> str:
        return show(Value(Kind.DATE, today + timedelta(round(days)), "date"))

    def span(found: re.Match[str]) -> str:
        said = (found[2] or "1").strip()
        count = int(said) if re.fullmatch(r"[0-9]{1,3}", said) else NUMBERS.get(said)
        if not count:
            return found[0]
        days = count * _DAYS[found[3]]
        first, last = (0, days) if found[1] else (-days, 0)
        return f"at least {day(first)} and at most {day(last)}"

    def period(found: re.Match[str]) -> str:
        (start, end), year = _PERIODS[found[2].lower()], int(found[3])
        first = f"{MONTHS[start - 1]} 1, {year}"
        last = f"{MONTHS[end - 1]} {monthrange(year, end)[1]}, {year}"
        if not found[1]:
            return f"at least {first} and at most {last}"
        return found[1] + (first if found[1].lower() in ("before ", "at least ") else last)

    text = re.sub(r"\b(?:already|have|has) expired(?=\W*$| and| or)", "expire before today", text)
    text = re.sub(r"\btoday\b", day(), _COMING.sub(span, text))
    years = {"last": today.year - 1, "this": today.year, "next": today.year + 1}
    text = re.sub(r"\b(last|this|next) year\b", lambda found: str(years[found[1]]), text)
    return _PERIOD.sub(period, text)
