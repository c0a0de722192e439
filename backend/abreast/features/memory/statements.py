"""Finds the lasting facts that a message states about its writer, by rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from abreast.features.memory.wording import any_of, phrases
from abreast.text.sentences import sentences
from abreast.text.values.prose import find_values

# Nobody types this much about themselves in one go: it was pasted, and its "we" is someone else.
LONGEST_MESSAGE = 2000
LONGEST_FACT = 300
LONGEST_ITEM = 3
"""Words. A longer item of a list may share words with its neighbours."""

_ADVERBS = rf"(?:{any_of('adverbs')} )*"
_SHORTHAND = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in {
        r"\bi'?m\b": "I am",
        r"\bcan'?t\b|\bcannot\b": "can not",
        r"\bwon't\b": "will not",
        r"n't\b|(?<=\bdo)nt\b": " not",
        r"'re\b": " are",
        r"'ve got\b|'ve\b": " have",
        r"'ll\b": " will",
        r"(?:(?<=\bi)|(?<=\bwe))'d\b": " would",
        r"(?<=\bname)'s\b": " is",
        r"\bi\b(?!\.e)": "I",
        r"^(?:please |you can )?call me\b": "My name is",
        r"^((?:my|our) [\w -]{2,40}?) ?[:=] ?(?=[$€£\d])": r"\1 is ",
        r"^(?:please )?(?:change|set|update|raise|lower) ((?:my|our) .{2,60}?) to ": r"Now \1 is ",
        r"^(my|our) new (?=.*\d)": r"Now \1 ",
        r",? (?:thanks|thank you|please)[.!]*$": "",
        r"^as (an? [\w -]{2,40}),": r"I am \1,",
    }.items()
]
# A block that is quoted, fenced, or introduced as someone else's words.
_BORROWED = re.compile(
    r"```.*?(?:```|\Z)|^>[^\n]*|[\"“](?=[^\"”]*\b(?:I|my|we|our)\b)[^\"”]*[\"”]"
    r"|\b(?:says?|said|states?|reads?|wrote|writes|this|following|text|clause|excerpt|translate)"
    r"(?: \w+){0,4} ?:.*",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_OPENER = re.compile(rf"^(?:[-*•]\s+|{any_of('openers')}[\s,:!.-]*)+", re.IGNORECASE)
_JOINT = r"(?:\s?[,;]\s+(?:(?:and|but|so) )?| (?:and|but|so|because) | [-–—] )"
_CLAUSE_END = re.compile(
    rf"{_JOINT}(?=(?:now |also )?(?:I|we)\b|(?:my|our) (?:[\w-]+ ){{1,4}}{any_of('predicates')}"
    rf"|{_ADVERBS}{any_of('verbs')} |(?!who|which|where|when){any_of('asking')})"
    rf"|{_JOINT}(?={any_of('asking')}.*\?)|, (?=(?:is|are|does|do|can) [^,]*\?)",
    re.IGNORECASE,
)
_SUBJECT = re.compile(rf"(I|we) {_ADVERBS}(?:(?:do not|only|never) )?{_ADVERBS}(.+)", re.IGNORECASE)
_OWNED = re.compile(rf"(?:my|our) (.{{1,60}}?) {_ADVERBS}{any_of('predicates')} \S", re.IGNORECASE)
_BARE_VERB = re.compile(rf"{_ADVERBS}{any_of('verbs')} ", re.IGNORECASE)
_SOFTENERS = re.compile(rf"(?:{any_of('adverbs')}|\bnot) ", re.IGNORECASE)
_LIST = re.compile(rf"((?:I|we) (?:\w+ ){{0,3}}?{any_of('distributive')}) (.+ and .+)", re.I)
_DOCUMENT_NAME = re.compile(r"[A-Z]\w+ [A-Z\d]\b")
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|we|our)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """One fact, in its writer's words."""

    text: str
    adds: bool = False
    """It came with "also", so it is meant to stand beside what is known."""
    changes: bool = False
    """It came with "now" or "instead", so it is meant to replace something."""


@dataclass(frozen=True)
class StatedFacts:
    statements: tuple[Statement, ...] = ()
    unclear: tuple[str, ...] = ()
    """Clauses that speak of the writer in a way that no rule covers."""
    rest: str = ""
    """What the message holds besides facts and pleasantries, such as a question."""

    @property
    def about_writer(self) -> str:
        clauses = [*(statement.text for statement in self.statements), *self.unclear]
        return " ".join(f"{clause}." for clause in clauses)


def read(message: str) -> StatedFacts:
    if len(message) > LONGEST_MESSAGE:
        return StatedFacts(rest=message)
    own = _BORROWED.sub("\n", message)
    statements: list[Statement] = []
    unclear, rest = [], []
    for sentence in map(spelt_out, sentences(own)):
        changes = False
        for said, clause in _clauses(sentence):
            changes = changes or bool(phrases("changes").search(said))
            if not clause or phrases("announcements").fullmatch(clause):
                continue
            if not said.endswith("?") and _is_lasting(clause):
                adds = bool(phrases("adds").search(said))
                statements += (Statement(text, adds, changes) for text in _single_facts(clause))
            else:
                rest.append(said)
                unclear += [clause] if _is_unclear(said, clause) else []
    rest += _BORROWED.findall(message)
    return StatedFacts(tuple(dict.fromkeys(statements)), tuple(unclear), " ".join(rest))


def spelt_out(text: str) -> str:
    text = " ".join(text.replace("’", "'").split())
    for short, full in _SHORTHAND:
        text = short.sub(full, text)
    return text


def _clauses(sentence: str) -> Iterator[tuple[str, str]]:
    """Each clause as it was said, and bare but with its subject."""
    if phrases("supposing").match(_OPENER.sub("", sentence)):
        yield f"{sentence}?", sentence
        return
    subject, lead = "", ""
    for said in _CLAUSE_END.split(sentence):
        clause = _OPENER.sub("", said).rstrip(" .!,;")
        if not clause:
            lead += f"{said} "
            continue
        if subject and _BARE_VERB.match(clause):
            clause = f"{subject} {clause}"
        found = _SUBJECT.match(clause)
        subject = found[1] if found else ""
        yield lead + said, clause
        lead = ""


def _is_lasting(clause: str) -> bool:
    if len(clause) > LONGEST_FACT or phrases("momentary").search(clause):
        return False
    if owned := _OWNED.match(clause):
        return not phrases("not_attributes").search(owned[1])
    if not (found := _SUBJECT.match(clause)):
        return False
    predicate = _SOFTENERS.sub("", found[2])
    verb, _, rest = predicate.partition(" ")
    if verb.lower() == "can":
        return bool(find_values(rest)) or rest.startswith(("stand", "eat", "speak", "drive"))
    if phrases("passing").match(predicate) or _DOCUMENT_NAME.fullmatch(rest):
        return False
    if verb.endswith("ed") and not phrases("events").match(verb):
        return False
    if seeking := phrases("seeking").match(predicate):
        return _is_general(predicate[seeking.end() :].strip(), seeking[0], clause)
    return bool(rest) or verb == "retired"


def _is_general(wanted: str, verb: str, clause: str) -> bool:
    """ "I need a cap rate above 6%" is a standing need; "I need the cap rate" is a request."""
    has_bound = any(phrases(side).search(wanted) for side in ("above", "below", "floors"))
    if has_bound and find_values(wanted) and not wanted.startswith(("to ", "the ", "all ")):
        return True
    if phrases("sought").match(wanted) or _DOCUMENT_NAME.search(wanted):
        return False
    is_habit = re.search(r"\b(?:always|never|only|usually)\b", clause)
    is_plan = phrases("plans").match(wanted)
    return bool(" " in verb or is_habit or is_plan or phrases("answering").search(wanted))


def _is_unclear(said: str, clause: str) -> bool:
    is_ruled_out = said.endswith("?") or _SUBJECT.match(clause) or phrases("asking").match(clause)
    return bool(_FIRST_PERSON.search(clause)) and not is_ruled_out


def _single_facts(clause: str) -> list[str]:
    """ "I speak French and German" is two facts, so that either can change alone."""
    clause = re.sub(r"\balso |,? (?:too|as well)$", "", clause)
    clause = clause[0].upper() + clause[1:]
    if not (found := _LIST.fullmatch(clause)):
        return [clause]
    items = re.split(r",? and |, ", found[2])
    lengths = {len(item.split()) for item in items}
    are_alike = len(lengths) == 1 or len(items) > 2 or all(item.istitle() for item in items)
    if are_alike and max(lengths) <= LONGEST_ITEM and len(set(items)) == len(items):
        return [f"{found[1]} {item}" for item in items]
    return [clause]
