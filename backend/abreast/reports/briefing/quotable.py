"""Which stretches of a passage can be read on their own."""

import re

from abreast.documents.passage import Passage
from abreast.text import Span, sentence_spans

# In words.
SHORTEST = 7
LONGEST = 110
LONGEST_JOINED = 75

EXPLAINS = re.compile(r"\b(?:due to|driven by|because|reflect\w*|result\w* (?:of|from)|offset)\b")
FIGURE = re.compile(
    r"[$€£]\s?\d|\d\s?(?:%|percent|million|billion|basis point)|\d,\d{3}"
    r"|\d\)?[ -](?:business |calendar )?(?:day|month|year|store|countrie|unit|employee)s?\b"
)
LEANS = re.compile(
    r"\b(?:these|those(?! (?:who|that|which|of|in|for|with)\b)|that goal|may then"
    r"|allow this|Also included"
    r"|th(?:is|e) (?:measure|divestiture|transaction|acquisition|sale|indemnity)(?! of| and))\b"
)
_OPENING = re.compile(
    r"(?:[•●▪◦*·–—\uf000-\uf8ff-]\s*|\(\w{1,4}\)\s*"
    r"|\d{1,2}(?:\.\d+)*[.)]\s+|\d+(?:\.\d+)+\s+(?=[A-Z“\"]))*"
    r"(?P<link>(?:In addition|Additionally|Also|Further(?:more)?|Moreover|Finally|Lastly), )?"
)
_DANGLING = re.compile(
    r"(?:This (?![A-Z]|agreement|plan|policy|lease|contract)"
    r"|Th(?:at|ose|ey|eir|ere(?:fore|after))\b"
    r"|(?:It|Its|He|She|His|Her|Both|However|But|And|Or|Yet|Thus|Accordingly|Consequently|Instead"
    r"|Similarly|Likewise|Otherwise|Nevertheless|Nonetheless|Specifically|Conversely|Includes?"
    r"|Represents?|Reflects?|Consists?|Excludes?|Relates?|Amounts?|Primarily|Partially|Others?)\b"
    r"|As a result,|For (?:example|instance)|In (?:particular|turn|doing so|th(?:is|at) )|As such"
    r"|Since then|Of th(?:is|at|e total)|(?:(?:For|In) (?:fiscal )?\d{4}, t|T)he "
    r"(?:\w+ )?(?:increase|decrease|decline|change|growth|gain|loss"
    r"|charge|improvement|amount|remainder|rest|latter|former)s?(?: in (?:fiscal )?\d{4})? "
    r"(?:was|were|is|are|reflect|result|primarily|also|include)"
    r"|(?:\S+ ){0,5}(?:[Tt]hese|[Ss]uch(?! as)|foregoing|aforementioned)\b)"
)
_VERB = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|will|shall|must|may|can|[a-z]{3,}ed)\b")
_STRAY_SPACE = re.compile(r" (?=[,.;)](?: |$)|%)|(?<=[$(]) (?=\d)")
_DEBRIS = re.compile(
    r"\b(?:above|below)[.,)]|_{3}|\.{4}|\*{3}|\[\s*\*|/s/|[☐☒|•]|https?:|www\.|\$ \d.*\$ \d.*\$ \d"
)


def tidy(text: str) -> str:
    """Without the spaces that a PDF leaves around tagged figures: "$ 19.8 billion ,"."""
    return _STRAY_SPACE.sub("", " ".join(text.split()))


def has_figure(text: str) -> bool:
    return bool(FIGURE.search(text))


def quotable_spans(passage: Passage, is_long: bool) -> list[Span]:
    """Whole sentences. One that leans on the sentence before is joined to it, or left out."""
    text, spans, previous_end = passage.text, list[Span](), -1
    for start, end in sentence_spans(text)[bool(passage.lead_in) :]:
        opening = _OPENING.match(text, start, end)
        first = opening.end() if opening else start
        sentence = text[first:end]
        starts = not sentence[:1].islower() or bool(opening and opening["link"])
        dangles = _DANGLING.match(sentence[:1].upper() + sentence[1:])
        follows = bool(spans) and spans[-1][1] == previous_end
        leans = dangles or LEANS.search(sentence)
        if leans and follows and _completes(text, spans[-1], end, is_long):
            spans[-1] = (spans[-1][0], end)
        elif starts and _ends(sentence) and not dangles:
            spans.append((first, end))
        previous_end = end
    return spans


def _completes(text: str, span: Span, end: int, is_long: bool) -> bool:
    """A long document has enough to choose from, so there the addition must tell something."""
    rest = text[span[1] : end]
    tells = not is_long or EXPLAINS.search(rest) or FIGURE.search(rest)
    fits = SHORTEST <= len(text[slice(*span)].split()) <= LONGEST_JOINED - len(rest.split())
    return bool(tells) and fits and "\n" not in rest and _ends(rest)


def _ends(sentence: str) -> bool:
    return sentence.rstrip("\"”’')").endswith((".", "!", "。"))


def is_prose(text: str) -> bool:
    tokens = text.split()
    if not SHORTEST <= len(tokens) <= LONGEST or _DEBRIS.search(text):
        return False
    if text.count("(") < text.count(")") or text.count("“") != text.count("”"):
        return False
    if len(tokens) < 10 and text.isascii() and not (_VERB.search(text) or has_figure(text)):
        return False  # A caption.
    figures = sum(not any(map(str.isalpha, token)) for token in tokens)
    capitals = sum(token[0].isupper() for token in tokens)
    is_shouted = text.isupper() and len(tokens) > 2 * SHORTEST
    return figures < 0.4 * len(tokens) and (is_shouted or capitals < 0.65 * len(tokens))
