"""Who an agreement is between: by its preamble, else by its fields or its signatures."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from abreast.documents.facts.fact import Place
from abreast.documents.facts.names import NameFinder, WordLists, any_of
from abreast.documents.passage import Passage
from abreast.text.sentences import sentence_spans
from abreast.text.tokens import Span
from abreast.text.values.value import Kind
from abreast.text.words import words

OPENING = 3_000
"""In characters, as are the next three. A preamble starts within it, or a contents list does."""
AFTER_CONTENTS = 20_000
LONGEST_PREAMBLE = 1_800
LONGEST_CLOSING = 2_000

_WORD = r"(?:[A-ZÀ-Þ]|\d{1,4}+(?=[A-Za-z¢-])|[a-z]{1,3}(?=[A-Z])|[a-z]{2,20}\.com)[\w’'.&/¢+-]*+"
_ENDED = r"(?<![a-z]{5}\.)(?<!(?i:inc|ltd|orp)\.)"
_RUNS_ON = "(?:(?<=(?i:group))|(?<=(?i:bank))|(?<=(?i:partners))|(?<=(?i:company)))"
_NO_NAME = (
    r"(?!(?i:and|between|whereas|recitals|witnesseth|dated|by|an?|d/b/a|having|with)\b[ :,\n])"
)
_LEAD = re.compile(r"(?i:\b(?:between|among(?:st)?)\b|^(?:the )?parties:?$|parties:)|\bby\b", re.M)
_AGREEMENT = re.compile(
    r"\b(?:agreement|contract|lease|deed|nda|amendment|addendum|undertaking|licen[cs]e|parties"
    r"|guarant[ye]e?|memorandum)\b",
    re.I,
)
_MADE = re.compile(r"\b(?:made|entered|executed|given|dated)\b", re.I)
_ANOTHERS = re.compile(r"\b(?:whereas|that certain|transaction|discussions|relationship)\b", re.I)
_RECITALS = re.compile(r"\b(?:WHEREAS|Whereas|RECITALS?|Recitals|WITNESSETH|BACKGROUND)\b")
_MARKER = r"(?:\(?(?:\d|[A-Da-d]|i{1,3})\)|(?<![^\n])\d\.)"
_GOES_ON = re.compile(r"\s*(?:(?i:and)\b|\(?[2-9]\)|\([“\"])")
_FILLER = re.compile(
    rf"(?:[\s,;:]|{_MARKER}|(?i:and\b|in favou?r of|(?:on|of) the \w+ (?:hand|part)\b\.?))*+"
)
_JOINS = re.compile(r"(?i:\band\b|in favou?r of)|\d\)")
_BRACKET = re.compile(r"\((?:[^()]|\([^()]{0,80}\)){1,300}\)")
_ROLE = re.compile(
    r"[“\"‘]([A-Z][^”\"’]{0,40}?)[,.]?[”\"’]|(?:\(|\bas |after )(?:the )?([A-Z][\w &]{1,30})\)"
)
_BLANK = re.compile(r"(?:[_.…\s,]|\[[^\]]{0,60}\])*+(?:\(|an? |(?i:the undersigned|you)\b)")
_CLOSING = re.compile(
    r"very truly|yours (?:very )?(?:truly|sincerely|faithfully)|sincerely|in witness"
    r"|witness whereof|accepted and agreed|agreed and accepted|^by: ?/s/",
    re.I | re.M,
)
_LETTER = re.compile(r"^(?:Dear|Ladies and|Gentlemen)\b", re.M)
_ANNEX = re.compile(r"^(?:exhibit|schedule|annex|appendix) \w{1,3}\b", re.I | re.M)
_NO_PARTY = re.compile(r"\b(?:part(?:y|ies)(?: \w)?|agreement|contract|lease|date)$", re.I)
_OFFICE = re.compile(
    r"\b(?:title|its|president|officer|director|chair\w*|counsel|secretary|member|manager|advis[eo]r)\b",
    re.I,
)


class Party(NamedTuple):
    name: str
    span: Span
    is_named: bool = True
    """A form leaves a blank, and has only the party's role."""


class Parties(NamedTuple):
    found: list[Party]
    places: list[Place]
    """Of the words that name them."""
    is_sure: bool


class PartyFinder:
    def __init__(self, listed: WordLists, names: NameFinder) -> None:
        self._names = names
        self._roles = listed("party_roles")
        form = rf"(?i:{any_of(listed('legal_forms'))})(?![\w-])\.?"
        word = rf"{_NO_NAME}(?:{_WORD}|[“(]{_WORD}[”)](?= {form}))"
        small = r"&|of|OF|of the|de|del|van|von|for"
        ending = rf"(?:,? {form}|,? [JS]r\.|,? (?:[A-Z]\.){{2,}})*"
        plain = rf"{word}(?:{_ENDED}(?: (?:{small}))? (?:{word}|\d+(?= [A-Z]))){{0,8}}{ending}"
        firm = rf"{word}(?:(?: (?:{small}|and|AND)|,)?\s(?!{form}){word}){{0,7}},?\s{form}"
        firm += rf"(?:(?: of| OF|{_RUNS_ON})(?: {word}){{1,4}})?(?: “[^”]{{1,40}}”)?{ending}"
        self._name = re.compile(rf"(?:the )?(?P<name>{firm}|{plain})")
        self._plain = re.compile(rf"(?:the )?(?P<name>{plain})")
        self._form = re.compile(rf"(?:^|,?\s){form}")
        self._field = re.compile(
            rf"(?:^|\| )(?i:{any_of(self._roles)})(?::| \|)\s(?P<name>{plain})", re.M
        )
        self._signer = re.compile(
            rf"(?:^|on behalf of |: )(?P<name>{plain})(?:,? an? [\w ]{{3,50}})?,?\s+(?i:by):"
            rf"|(?<!(?i:by):\s)(?<!(?i:by)[:\s])/s/ (?P<person>{plain})",
            re.M,
        )
        self._defined = re.compile(
            rf"(?<![\w-])(?:Board of Directors of )?(?P<name>{firm})"
            r"(?:(?:,? an?|,? (?:and |including )?its) [^()\n]{3,160})? \([^()]{0,40}[“\"]"
        )

    def find(self, passages: Sequence[Passage]) -> Parties:
        text = "\n".join(passage.text for passage in passages)
        parties, spans = self._in_preamble(text)
        is_sure = True
        if not parties:
            parties = self._all(self._field.finditer(text, 0, OPENING))
        if len(parties) < 2:
            parties = signers = self._signers(text)
            if len(parties) < 2:
                firms = self._all(self._defined.finditer(text, 0, OPENING))
                parties = _distinct([*firms[:2], *signers])
            # Among many signers are agents and affiliates, and an opening names outsiders too.
            has_firm = any(self._form.search(own.name) for own in parties)
            is_signed = signers or _LETTER.search(text, 0, OPENING)
            is_sure = len(parties) == 2 and has_firm and bool(is_signed)
        starts = [0, *accumulate(len(passage.text) + 1 for passage in passages)]
        places = [
            Place(at, max(start - starts[at], 0), min(end, starts[at + 1] - 1) - starts[at])
            for start, end in spans or sorted(own.span for own in parties)
            for at in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
        ]
        return Parties(parties, places, is_sure)

    def _all(self, matches: Iterable[re.Match[str]]) -> list[Party]:
        return _distinct(filter(None, map(self._party, matches)))

    def _in_preamble(self, text: str) -> tuple[list[Party], list[Span]]:
        has_contents = re.search("table of contents", text[:OPENING], re.I)
        limit = AFTER_CONTENTS if has_contents else OPENING
        recitals = None if has_contents else _RECITALS.search(text, 0, limit)
        for lead in _LEAD.finditer(text, 0, recitals.start() if recitals else limit):
            before = text[max(lead.end() - 400, 0) : lead.end()].replace("\n", " ")
            before = before[sentence_spans(before)[-1][0] :]
            is_its_own = _AGREEMENT.search(before) and not _ANOTHERS.search(before[-100:])
            if not is_its_own or (lead[0] == "by" and not _MADE.search(before)):
                continue
            end = _end_of_list(text, lead.end())
            # "Smith and Sons Ltd" is one party, unless that leaves no other.
            for pattern in (self._name, self._plain):
                parties = _distinct(self._listed(text, lead.end(), end, pattern))
                if len(parties) > 1 and any(own.is_named for own in parties):
                    return parties, [(lead.start(), end)]
        return [], []

    def _listed(self, text: str, at: int, end: int, pattern: re.Pattern[str]) -> Iterator[Party]:
        """Each is a name, perhaps a description, and perhaps its role in brackets."""
        is_due, is_first, blank = True, True, None
        while at < end:
            filler = _FILLER.match(text, at, end)
            start, is_joined = (filler.end(), _JOINS.search(filler[0])) if filler else (at, None)
            found = pattern.match(text, start, end) if is_due or is_joined else None
            party = found and self._party(found)
            if party and (is_first or self._stands_alone(party, text, end, bool(is_joined))):
                yield party
                at, is_due, is_first, blank = party.span[1], True, False, None
                continue
            if (is_first or (is_due and is_joined)) and _BLANK.match(text, start, end):
                blank = start
            elif is_first:
                return
            bracket = _BRACKET.match(text, start)
            role = bracket and _ROLE.search(bracket[0])
            is_last = bracket and not text.startswith(" of ", bracket.end())
            if role and is_last and blank is not None and "greement" not in role[0]:
                yield Party(role[1] or role[2], (blank, start + role.end()), is_named=False)
                blank = None
            step = bracket or re.compile(r"[^\s,;(]+|.|$").match(text, start, end)
            at, is_due, is_first = max(step.end() if step else end, at + 1), bool(role), False

    def _stands_alone(self, party: Party, text: str, end: int, is_joined: bool) -> bool:
        """It is no part of the description of the party before it."""
        after = text[party.span[1] : end]
        is_described = re.match(r"\s*\(|, an? ", after)
        is_last = re.match(r"\W*$|,? (?:of|residing|located|whose|with|having)\b", after)
        is_last = is_last if " " in party.name else None
        return bool(self._form.search(party.name) or is_described or (is_joined and is_last))

    def _party(self, found: re.Match[str]) -> Party | None:
        group = "name" if found["name"] else "person"
        name = re.sub(r"(?<=[a-z]{5})\.$|(?<=LLC|LLP|mbH)\.$", "", found[group])
        own = self._form.sub("", name)
        is_role = name.lower().removeprefix("the ") in self._roles or _NO_PARTY.search(name)
        is_described = not name[len(own) :].strip(", ")[:1].isupper()  # "Delaware corporation".
        if is_role or not own or (is_described and self._names.kind_of(own) is Kind.PLACE):
            return None
        return Party(" ".join(name.split()), (found.start(group), found.start(group) + len(name)))

    def _signers(self, text: str) -> list[Party]:
        """The firms over "By:", and the people who sign in no office."""
        if not (closing := _CLOSING.search(text)):
            return []
        start = max(closing.start() - 100 * closing[0].endswith("/s/"), 0)
        annex = _ANNEX.search(text, closing.end(), start + LONGEST_CLOSING)
        signers = []
        for found in self._signer.finditer(
            text, start, annex.start() if annex else start + LONGEST_CLOSING
        ):
            lines = " ".join(text[found.start() : found.end() + 100].split("\n")[:3])
            is_agent = text[max(found.start() - 2, 0) : found.start() + 1].lower() in ("by:", "me:")
            is_firm = found["name"] and self._form.search(found["name"])
            if not is_agent and (is_firm or not _OFFICE.search(found["name"] or lines)):
                signers.append(self._party(found))
        return _distinct(filter(None, signers))


def _end_of_list(text: str, start: int) -> int:
    recitals = _RECITALS.search(text, start, start + LONGEST_PREAMBLE)
    piece = text[start : recitals.start() if recitals else start + LONGEST_PREAMBLE]
    piece = re.sub(r"\n\d\.(?= )", "   ", piece).replace("\n", " ")
    ends = (end for _, end in sentence_spans(piece) if not _GOES_ON.match(piece, end))
    return start + next(ends, len(piece))


def _distinct(parties: Iterable[Party]) -> list[Party]:
    """ "Acme" after "Acme, Inc." is the same party."""
    kept: dict[str, Party] = {}
    for party in parties:
        key = "".join(words(party.name))
        if not any(own.startswith(key) for own in kept):
            kept[key] = party
    return list(kept.values())
