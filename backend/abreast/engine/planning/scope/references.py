"""Everything that a message says about which documents it means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.planning.scope.by_content import find_by_content, find_labelled
from abreast.engine.planning.scope.by_name import FileNameFinder
from abreast.engine.planning.scope.by_order import find_by_order
from abreast.engine.planning.scope.message import DocumentMention, ParsedMessage, covered, runs
from abreast.text.tokens import Span

_EXCLUDING = re.compile(
    r"\b(?:(?:all|everything|every\w*)(?: \w+){0,3} but|except(?: for)?|excluding|exclude|without"
    r"|other than|apart from|aside from|besides|not|ignor(?:e|ing)|skip|drop|remove|minus"
    r"|leav(?:e|ing) out|instead of)(?: the)?$"
)
# The longest of those is "all of the four properties but the".
_EXCLUDING_REACH = 7
_SELECTING = re.compile(
    r"\b(?:which|how many|any)(?: of)?(?: the| my)?(?: ones?| DOCS?| these| those| them)?"
    r"(?: is| are| was| were)(?: not)?(?: \w+ed)? (?:in|under|from|near|at)"
    r"(?:(?: the)? NAME(?: ,| or| and)+)*(?: the)? NAME$"
)
_LINKS = frozenset({",", "&", "/", "and", "or", "vs", "v", "versus", "with", "to", "against"})
_LINKS |= {"than", "from"}
_BESIDE_LINKS = frozenset({"the", "compare", "compares", "compared", "differ", "differs", "in"})
_BESIDE_LINKS |= {"different", "stack", "up", "of", "for", "that", "'s"}


@dataclass(frozen=True)
class References:
    named: tuple[int, ...]
    """Positions in the chat, in the order of the message."""
    excluded: frozenset[int]
    unknown: tuple[str, ...]
    sides: int
    """How many times documents were named. "Acme" is one side, however many files it has."""
    names: tuple[Span, ...]
    shared: tuple[Span, ...]
    """Names that all the documents have, and so choose none."""


def find_references(
    message: ParsedMessage, documents: Sequence[DocumentIndex], before: Sequence[int]
) -> References:
    finder = FileNameFinder(message, documents)
    found = finder.find()
    ordered = find_by_order(message, documents, before, covered(m.span for m in found))
    labelled = find_labelled(message, documents, found + ordered)
    overruled = covered(mention.span for mention in labelled)
    found = [m for m in found + ordered if m.start not in overruled] + labelled
    shared = [m for m in found if m.keys and len(m.documents) == len(documents) > 1]
    described = find_by_content(message, documents, covered(m.span for m in found))
    mentions = _confirmed(message, [m for m in found + described if m not in shared])
    mentions = [m for m in mentions if not _is_period(message, m, mentions)]
    mentions = [m for m in mentions if not _is_condition(message, m, mentions)]
    if len(documents) == 1:
        mentions = [own for mention in mentions for own in _without_years(message, mention)]
    mentions = [_with_noun(message, mention, mentions) for mention in mentions]

    excluded = _excluded(message, mentions)
    chosen = finder.narrowed([m for m in mentions if m.documents and m not in excluded])
    chosen = [mention for mention in chosen if not _is_spelt_out(mention, chosen)]
    return References(
        named=tuple(dict.fromkeys(d for mention in chosen for d in mention.documents)),
        excluded=frozenset(d for mention in excluded for d in mention.documents),
        unknown=tuple(dict.fromkeys(message.quote(*m.span) for m in mentions if not m.documents)),
        sides=len({mention.documents for mention in chosen}),
        names=tuple(mention.span for mention in mentions),
        shared=tuple(m.span for m in shared if m.sure and not message.tokens[m.start].is_year),
    )


def _confirmed(
    message: ParsedMessage, mentions: Sequence[DocumentMention]
) -> list[DocumentMention]:
    """The sure mentions, and the doubtful ones that are set against another, in order."""
    ordered = sorted(mentions, key=lambda mention: mention.start)
    return [
        mention
        for at, mention in enumerate(ordered)
        if mention.sure
        or any(
            (
                other.documents != mention.documents
                or not (mention.documents or mention.faint or other.faint)
            )
            and _are_linked(message, mention.span, other.span)
            for other in (*ordered[max(at - 1, 0) : at], *ordered[at + 1 : at + 2])
        )
    ]


def _are_linked(message: ParsedMessage, one: Span, other: Span) -> bool:
    """Whether two spans stand as in "X and Y", "X versus the Y" or "X is cheaper than Y"."""
    (_, start), (end, _) = sorted((one, other))
    between = [message.word(at) for at in range(start, end) if not message.noun(at)]
    if "than" in between[-3:]:
        return True
    return bool(_LINKS.intersection(between)) and set(between) <= _LINKS | _BESIDE_LINKS


def _is_period(
    message: ParsedMessage, mention: DocumentMention, mentions: Sequence[DocumentMention]
) -> bool:
    """In "Globex's revenue in 2022", the year does not name another company's 2022 report."""
    names = [other for other in mentions if not message.tokens[other.start].is_year]
    if mention in names or message.noun(mention.end):
        return False
    if not names:  # "compare revenue in 2022" would be left with nothing to compare
        is_lone = len(mention.documents) == sum(token.is_year for token in message.tokens) == 1
        is_dated = message.word(mention.start - 1) in ("in", "for", "during")
        return is_lone and is_dated and message.word(0) == "compare"
    return not any(
        set(name.documents) & set(mention.documents)
        or name.keys & {key for other in mentions for key in other.keys if key.isdigit()}
        or _are_linked(message, name.span, mention.span)
        for name in names
    )


def _is_condition(
    message: ParsedMessage, mention: DocumentMention, mentions: Sequence[DocumentMention]
) -> bool:
    """In "which ones are in Texas?", Texas is what to look for."""
    spans = [other.span for other in mentions if other.start <= mention.start]
    lead = message.sketch(spans).rpartition("NAME")[0]
    return bool(_SELECTING.search(f"{lead}NAME"))


def _without_years(message: ParsedMessage, mention: DocumentMention) -> list[DocumentMention]:
    """With one document there is none to choose, so a year is a period, bar "the 2023 report"."""
    if message.noun(mention.end) or message.noun(mention.end - 1):
        return [mention]
    fiscal = {n for at in range(len(message)) if message.word(at) == "fy" for n in (at, at + 1)}
    kept = (at for at in range(*mention.span) if not (message.tokens[at].is_year or at in fiscal))
    return [replace(mention, start=start, end=end) for start, end in runs(kept)]


def _with_noun(
    message: ParsedMessage, mention: DocumentMention, mentions: Sequence[DocumentMention]
) -> DocumentMention:
    """Takes in the "deal" of "the Brooklyn deal" and the "FY" of "FY2022"."""
    taken = covered(other.span for other in mentions)
    start, end = mention.span
    if message.noun(end) and end not in taken:
        end += 1
    if start - 1 not in taken and message.tokens[start].is_label:
        start -= bool(message.noun(start - 1)) or message.word(start - 1) in ("fy", "fiscal")
    return replace(mention, start=start, end=end)


def _excluded(message: ParsedMessage, mentions: Sequence[DocumentMention]) -> list[DocumentMention]:
    excluded: list[DocumentMention] = []
    for at, mention in enumerate(mentions):
        lead = " ".join(map(message.word, range(mention.start - _EXCLUDING_REACH, mention.start)))
        previous = mentions[at - 1]
        goes_on = previous in excluded and _are_linked(message, previous.span, mention.span)
        # "What does A have that is not in B" and "why A and not B" still need B.
        is_contrast = lead.endswith(("not", "not the")) and at == 1 and len(mentions) == 2
        if goes_on or (_EXCLUDING.search(lead) and not is_contrast):
            excluded.append(mention)
    return excluded


def _is_spelt_out(mention: DocumentMention, mentions: Sequence[DocumentMention]) -> bool:
    """Whether others name its documents one by one, as in "Acme's sales in 2022 and 2021"."""
    singles = {other.documents[0] for other in mentions if len(other.documents) == 1}
    return len(mention.documents) > 1 and singles.issuperset(mention.documents)
