"""Documents called by what they say ("the Brooklyn deal"), and names that fit no document."""

import re
from collections.abc import Iterator, Sequence

from abreast.documents.library.file_names import file_stem
from abreast.documents.library.index import DocumentIndex
from abreast.engine.planning.scope.message import DocumentMention, ParsedMessage, covered, runs
from abreast.engine.search.rewording import parties_of
from abreast.text import english
from abreast.text.message_tokens import tokenize
from abreast.text.tokens import Span
from abreast.text.words import terms

# A document says what it is about on its cover and in its first paragraphs.
OPENING_PASSAGES = 4
# A memo may cite a rival's city once or twice; it names its own several times as often.
DOMINANCE = 3

_PLACING = frozenset({"in", "at", "on", "from", "for", "with", "near"})
_BEFORE_SUBJECT = frozenset({"does", "about", "in", "of", "for", "at"})
_AGAINST = frozenset({"vs", "versus", "against", "than"})
_AGAINST_IF_COMPARING = frozenset({"with", "to"})
"""Elsewhere they are ordinary prepositions: "can we renew early with Acme?"."""


def find_labelled(
    message: ParsedMessage, documents: Sequence[DocumentIndex], named: Sequence[DocumentMention]
) -> list[DocumentMention]:
    """A noun or a shared name with a label that no file has: "Property E", "Acme 2019"."""
    taken = covered(mention.span for mention in named)
    ends = {mention.end: mention for mention in named}
    names = (tokenize(file_stem(document)) for document in documents)
    lettered = {token.word.isalpha() for name in names for token in name if token.is_label}
    mentions = []
    for at, label in enumerate(message.tokens[1:], 1):
        if at in taken or at in message.bound or not label.is_label:
            continue
        stands_alone = not message.is_content(at + 1) or bool(message.noun(at + 1))
        if label.word == "v" and message.word(at + 1)[:1].isdigit():
            continue
        if label.word.isalpha():
            is_name = label.word not in ("a", "i", "v") or (
                message.is_capitalized(at) and label.word != "i"
            )
        else:
            is_name = stands_alone
        head = ends.get(at)
        if message.word(at - 1) == "v" and not label.word.isalpha():
            start = head.start if head else at - 1
        elif head and len(head.documents) > 1 and not message.tokens[at - 1].is_label:
            start = head.start
        elif message.noun(at - 1) == "DOC" and not label.is_year and at - 1 not in taken:
            start = at - 1
        else:
            continue
        if is_name and message.word(start) != "one":
            phrase = message.quote(start, at + 1)
            found = _about(phrase, documents, verbatim=True)
            # Where no file has such a label, "building 3" is more likely a part of a document.
            sure = bool(found) or label.word.isalpha() in lettered
            if len(found) < len(documents):
                mentions.append(DocumentMention(start, at + 1, found, sure))
    return mentions


def find_by_content(
    message: ParsedMessage, documents: Sequence[DocumentIndex], taken: frozenset[int]
) -> list[DocumentMention]:
    taken |= message.bound | covered(message.comparatives)
    free = [
        at
        for at in range(len(message))
        if at not in taken
        and message.is_content(at)
        and not message.noun(at)
        and message.word(at) not in ("fy", "fiscal")
        and (
            message.word(at) not in english.ASKING | english.VAGUE
            or (at > 0 and message.is_capitalized(at))
        )
    ]
    mentions: list[DocumentMention] = []
    for run in runs(free):
        own = _described(message, documents, *_name_within(message, run))
        parties = [] if own and own.sure else list(_parties(message, documents, run))
        mentions += parties or filter(None, [own])
    return mentions


def _parties(
    message: ParsedMessage, documents: Sequence[DocumentIndex], run: Span
) -> Iterator[DocumentMention]:
    """A party's name counts in any case and place, if the other documents never print it."""
    having: dict[int, tuple[int, ...]] = {}
    for at in range(*run):
        word = message.word(at)
        found = tuple(n for n, d in enumerate(documents) if d.keywords.containing(terms(word)))
        if len(found) < len(documents) and all(
            word in parties_of(documents[n], message.glossary) for n in found
        ):
            having |= {at: found} if found else {}
    for start, end in runs(having):
        yield DocumentMention(start, end, having[start])


def _name_within(message: ParsedMessage, run: Span) -> Span:
    """ "Denver" out of "Denver occupancy"."""
    capitals = runs(at for at in range(*run) if message.is_capitalized(at))
    if capitals and (capitals[-1][1] > 1 or run[1] == 1):
        return capitals[-1]
    start, end = run
    while end - start > 1 and message.is_known(end - 1, end) and not message.noun(run[1]):
        end -= 1
    return start, end


def _described(
    message: ParsedMessage, documents: Sequence[DocumentIndex], start: int, end: int
) -> DocumentMention | None:
    phrase = message.quote(start, end)
    if message.is_known(start, end) or message.word(start) in english.NUMBERS:
        return None
    before = start - 1 - (message.word(start - 1) == "the")
    is_proper = message.is_capitalized(start) and start > 0
    compares = any(token.word in english.COMPARING for token in message.tokens)
    has_noun = bool(message.noun(end)) or (
        message.word(before) in _PLACING and message.noun(before - 1) == "DOC"
    )
    if not any(character.isalpha() for character in phrase) and not message.noun(end):
        return None
    if any(document.keywords.containing(terms(phrase)) for document in documents):
        found = _about(phrase, documents)
        if not found or len(found) == len(documents):
            return None
        is_name = _is_printed_as_name(phrase, documents[found[0]])
        if not (has_noun or is_name):
            return None
        is_subject = message.word(end) == "'s" or message.word(before) in _BEFORE_SUBJECT
        is_subject &= not compares
        sure = is_name and (has_noun or (is_subject and _opens_with(phrase, documents[found[0]])))
        return DocumentMention(start, end, found, sure)
    if not phrase[0].isalpha() or message.is_known(end - 1, end):
        return None
    if has_noun and message.word(start - 1) == "the" and is_proper and not phrase.isupper():
        return DocumentMention(start, end, ())
    against = _AGAINST | _AGAINST_IF_COMPARING if compares else _AGAINST
    is_opposed = message.word(before) in against or message.word(end) in against
    is_capitalized = message.is_capitalized(start) and not phrase.isupper()
    if is_capitalized or (is_opposed and has_noun):
        glossary = message.glossary
        could_be_aspect = not has_noun and (
            message.is_content(end) or glossary.aspects_in(phrase) or glossary.aspect(phrase).kinds
        )
        return DocumentMention(start, end, (), sure=False, faint=bool(could_be_aspect))
    if is_opposed and (end - start > 1 or phrase.isupper()):
        return DocumentMention(start, end, (), sure=False, faint=True)
    return None


def _about(
    phrase: str, documents: Sequence[DocumentIndex], verbatim: bool = False
) -> tuple[int, ...]:
    """The documents that open with the phrase, or else those that use it most."""
    places = [document.keywords.containing(terms(phrase)) for document in documents]
    if verbatim:
        pattern = _pattern(phrase)
        places = [
            [at for at in found if pattern.search(document.passages[at].with_context)]
            for found, document in zip(places, documents, strict=True)
        ]
    most = max(map(len, places))
    frequent = [d for d, found in enumerate(places) if found and len(found) * DOMINANCE > most]
    opening = [d for d in frequent if places[d][0] < OPENING_PASSAGES]
    on_cover = [d for d in opening if places[d][0] == 0]
    return tuple(on_cover or opening or frequent)


def _opens_with(phrase: str, document: DocumentIndex) -> bool:
    return any(at < OPENING_PASSAGES for at in document.keywords.containing(terms(phrase)))


def _is_printed_as_name(phrase: str, document: DocumentIndex) -> bool:
    places = document.keywords.containing(terms(phrase))[:OPENING_PASSAGES]
    pattern = _pattern(phrase)
    printed = [
        found for at in places for found in pattern.findall(document.passages[at].with_context)
    ]
    return bool(printed) and not any(found.islower() for found in printed)


def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(r"\b" + r"\s+".join(map(re.escape, phrase.split())) + r"\b", re.IGNORECASE)
