"""What a message is about. Words are cut out of it only where they name something."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import DIRECTION, bare, calculations, periods_in
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.intents import is_common
from abreast.engine.planning.scope.question import Question
from abreast.text.english import ASKING, VAGUE
from abreast.text.grammar import QUESTION_WORDS
from abreast.text.sentences import sentence_spans
from abreast.text.values.spelling import any_of
from abreast.text.words import stem, terms, words

SHORTEST_MISSPELT = 6
SHORTEST_UNMISTAKABLE = 7
"""A shorter word that a document lacks is often a real one, a slip away from one that it has."""
MOST_SPELT_BY = 5

_PLEASANTRIES = re.compile(
    r"^(?:(?:ok(?:ay)?|so|and|also|now|then|please|hi|hey|thanks|great|just|same for"
    r"|(?:what|how) about|(?:can|could|would) you(?: please)?|(?:tell|show|give|find)(?: me| us)?"
    r"|I(?:['’]m| am) (?:looking for|after)|I (?:need|want)(?: to know)?"
    r"|(?:anything|everything|information|details) (?:about|on|regarding))\b[ ,–-]*)+"
    r"|(?<![ ,])[ ,]+(?:please|thanks)(?=\W*$)",
    re.I,
)
_DISMISSAL = re.compile(
    r"(?:(?:I|we) (?:do not|don['’]?t) (?:care about|need|want)|(?:I['’]m )?not interested in"
    r"|never ?mind|ignore|skip) ([^,;.–]+)[,;.–]\W*(?=\w)",
    re.I,
)
_JOINT = re.compile(r"[,;&/]|\b(?:and|or|plus|vs|versus|with)\b", re.I)
_OPEN_QUESTION = re.compile(
    r"(?:\w+ )?(?:who(?:m|se)?|when|where|why|how|what (?:if|happens|do|does|did))\b", re.I
)
# "Whos" is "who's" as it is often typed.
_WH = any_of(QUESTION_WORDS | {"whos"})
_QUESTION_WORD = re.compile(rf"(?:\w+ )?(?:{_WH}|whether|if)\b", re.I)
_ASKS = re.compile(rf"(?:{_WH}|is|are|do|does|did|can|will)\b", re.I)
_COMPARED_ON = re.compile(r".*\b(?:differ|compare)\w*\b.*? (?:on|regarding|in terms of) (.+)", re.I)
_PRONOUN = re.compile(r"\b(?:it|that|this|those|these|them|they)\b(?! (?:year|one))", re.I)
_OVER_TIME = re.compile(
    r"\b(?:trend\w*|history|historical|over (?:the )?(?:time|years)|(?:by|each|every|per) year"
    r"|(?:evolv|develop|improv|chang|mov|grow|progress)(?:e[ds]?|ing|n)|been|got(?:ten)?|getting"
    r"|go(?:es|ne|ing)?|went|than|worse|better|chart|plot|graph|or)\b",
    re.I,
)
_RELATIVE = re.compile(r" (?:for |over |across )?(?:all |the |as many )+years\b.*| (?:vs|versus)$")
_SPLIT = re.compile(
    r"\b(?:broken down|break ?down|break|split|down|mix)\b| (?:by|per|across) .*", re.I
)


def spelt(text: str, documents: Sequence[DocumentIndex], glossary: Glossary) -> str:
    """Shorthand is written out. An unknown word one slip from the glossary's, or a long one from a
    document's, becomes that."""
    shorthand = glossary.pairs("shorthand")

    def corrected(found: re.Match[str]) -> str:
        word = found[0].lower()
        is_printed = any(d.keywords.count(term) for term in terms(word) for d in documents)
        if word in shorthand and (found[0].islower() or " " in shorthand[word]):
            return shorthand[word]
        if is_printed or len(word) < SHORTEST_MISSPELT or is_common(word) or not found[0].islower():
            return found[0]
        is_long = len(word) >= SHORTEST_UNMISTAKABLE
        printed = (
            own for d in documents[:MOST_SPELT_BY] if is_long for own in _words_like(word, d)
        )
        known = chain(glossary.words, printed)
        near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else found[0]

    return re.sub(r"(?<![\w.-])[A-Za-z]+(?![\w-])", corrected, text)


def _words_like(word: str, document: DocumentIndex) -> Iterator[str]:
    for term in document.keywords.starting_with(word[:3]):
        if OSA.distance(term, stem(word)) == 1:
            passage = document.passages[document.keywords.containing([term])[0]]
            yield from words(passage.with_context)


def without_dismissed(message: str, glossary: Glossary) -> str:
    """ "Never mind the rent, show the deposit" asks for one thing."""
    found = _DISMISSAL.match(message)
    return message[found.end() :] if found and glossary.aspects_in(found[1]) else message


def asking(message: str) -> str:
    """Of several sentences, those that ask, if any does. People start them in lower case too."""
    cased = re.sub(r"(?<=[.!?] )[a-z]", lambda letter: letter[0].upper(), message)
    said = [message[start:end] for start, end in sentence_spans(cased)]
    asks = [own for own in said if own.endswith("?") or _ASKS.match(plain(own))]
    return " ".join(asks) if 0 < len(asks) < len(said) else message


def names_subject(text: str) -> bool:
    """ "How do they differ on notice?" does."""
    return bool(_COMPARED_ON.match(text))


def names_nothing_but_terms(text: str, glossary: Glossary) -> bool:
    """ "The key terms of the lease" are all of them, and not its length."""
    said, nouns = set(words(text)), glossary.terms_of("document_nouns")
    rest = " ".join(said - VAGUE - ASKING)
    return "terms" in said and nouns.issuperset(terms(rest))


def plain(text: str) -> str:
    return _PLEASANTRIES.sub("", text.strip()).lstrip(" ,:–-").strip() or text


def aspects_of(question: Question, glossary: Glossary, subject: str) -> tuple[str, ...]:
    """The items of a list, or the one thing named. Else the whole message is the aspect.
    `subject` is what the last answer was about."""
    whole, phrases = plain(question.query), question.phrases
    is_list, periods = _are_listed(phrases, whole), periods_in(whole)
    known = [
        p for p in phrases if glossary.knows(periods_in(p).rest) or glossary.aspect(p).is_listed
    ]
    if not (is_list and len(phrases) > 1):
        if _is_calculation(whole, question) and not glossary.knows(periods.rest):
            return (_calculation_named(whole, subject or glossary.listed("headline")[0]),)
        formulas = (glossary.formula(periods_in(own).rest) for own in (*phrases, whole))
        if (named := next(filter(None, formulas), None)) and not periods.is_within_year:
            return (" in ".join([named.title, *map(str, periods.years[-1:])]),)
        if periods.is_within_year:
            return (_as_asked(whole, question, glossary),)
    is_open = bool(_OPEN_QUESTION.match(whole)) and not re.search(r"\b(?:differ|compare)", whole)
    is_open |= not known and not re.search(r"[,;&/]|\b(?:and|plus)\b", whole) and len(phrases) > 1
    if is_list and (len(known) == len(phrases) or not is_open):
        is_whole_phrase = len(terms(bare(whole))) <= len(terms(" ".join(phrases)))
        if known or len(phrases) > 1 or is_whole_phrase or question.route.mode == "comparison":
            return phrases
    subjects = _COMPARED_ON.match(whole)
    items = re.split(r",? and (?=wh|how|if)|, (?:and )?", subjects[1]) if subjects else [whole]
    return tuple(_as_asked(item, question, glossary) for item in items)


def _as_asked(text: str, question: Question, glossary: Glossary) -> str:
    """A question gets its mark. In a longer phrase, "capex" is put as documents put it."""
    if dangling := re.search(r" (for|by|with|to|of|in|from)(?: the)? ?\??$", text):
        is_named = question.names_documents and dangling[1] in ("for", "by", "with", "to")
        text = (
            plain(question.text)
            if is_named
            else text[: dangling.start()]
            if question.names_documents
            else text
        )
    text = re.sub(r"^(?:the|an?) ", "", text.strip(" -–,:."), flags=re.I) or text

    def in_full(word: re.Match[str]) -> str:
        named = glossary.aspect(word[0])
        is_short_form = named.is_listed and " " in named.title
        is_common_word = not word[0].isupper() and terms(word[0])[:1] != [word[0].lower()]
        is_other = (
            is_common_word
            or set(terms(word[0])) & set(terms(named.title))
            or word[0] not in named.labels
        )
        return named.title.lower() if is_short_form and not is_other else word[0]

    text = re.sub(r"\b[A-Za-z]{3,5}\b", in_full, text)
    asked = f"{text.rstrip('? ')}?"
    return (
        asked if _QUESTION_WORD.match(text) or (is_yes_no(asked) and " or " not in text) else text
    )


def subject_of(aspect: str) -> str:
    """Without its years, and without the arithmetic that was done to it."""
    way = next((own for own in calculations(aspect) if not own.pairs), None)
    return (way.subject if way else periods_in(aspect).rest) or aspect


def figure_in(text: str) -> str:
    """The "revenue" of "how has revenue developed over the last five years?"."""
    undated = _RELATIVE.sub("", periods_in(plain(text)).rest)
    undated = re.sub(
        r"\bcagr\b|\bcompound annual\b| (?:in )?each(?: of)?$", " ", undated, flags=re.I
    )
    return bare(_PRONOUN.sub(" ", _OVER_TIME.sub(" ", DIRECTION.sub(" ", undated))))


def whole_in(text: str) -> str:
    """The "sales" of "break down sales by region"."""
    return bare(_PRONOUN.sub(" ", _SPLIT.sub(" ", periods_in(plain(text)).rest)))


def points_back(text: str) -> bool:
    return bool(_PRONOUN.search(text))


def filled_in(text: str, subject: str) -> str:
    """ "Why did it fall?" with what "it" is. With no such word, the subject comes last."""
    filled, count = _PRONOUN.subn(lambda _: subject, text, 1)
    return filled if count else f"{text.rstrip('? ')} {subject}?"


def _calculation_named(text: str, subject: str) -> str:
    """ "Which grew faster?" heads its row "Revenue growth"."""
    way = next(calculations(text))
    if way.operator not in ("growth", "cagr") or way.periods.last:
        return text if way.subject or way.pairs else filled_in(text, subject)
    years = way.periods.years
    when = (
        f" from {years[0]} to {years[-1]}" if len(years) > 1 else f" in {years[0]}" if years else ""
    )
    return f"{way.subject or subject} {'growth' if way.operator == 'growth' else 'CAGR'}{when}"


def _is_calculation(whole: str, question: Question) -> bool:
    """Between documents, "the difference in rent" is the table's last column."""
    ways = [own for own in calculations(whole) if own.subject or own.operator != "change"]
    if question.route.mode == "comparison":
        ways = [own for own in ways if own.operator not in ("change", "difference")]
    return bool(ways)


def _are_listed(phrases: Sequence[str], text: str) -> bool:
    """Whether a comma or the like, and hardly another word, stands between them."""
    lowered, end = text.lower(), None
    for phrase in phrases:
        own = periods_in(phrase).rest.lower().removeprefix("number of ")
        if (start := lowered.find(own, end or 0)) < 0:
            continue  # It is implied, as the price is by "cheaper".
        between = lowered[end:start] if end else ","
        if not _JOINT.search(between) or len(terms(periods_in(_JOINT.sub(" ", between)).rest)) > 1:
            return False
        end = start + len(own)
    return bool(phrases)
