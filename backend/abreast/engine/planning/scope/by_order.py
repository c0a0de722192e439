"""Documents called by their place: "the first two", "the latter", "the old lease", "DocB"."""

import re
from collections.abc import Sequence

from abreast.documents.library.file_names import (
    NEW_WORDS,
    OLD_WORDS,
    are_versions,
    version_age,
)
from abreast.documents.library.index import DocumentIndex
from abreast.engine.planning.scope.message import DocumentMention, ParsedMessage
from abreast.text import english


def find_by_order(
    message: ParsedMessage,
    documents: Sequence[DocumentIndex],
    before: Sequence[int],
    taken: frozenset[int],
) -> list[DocumentMention]:
    """`before` holds the documents of the last answer, which "the former" points into."""
    mentions: list[DocumentMention] = []
    for at in range(len(message)):
        if at in taken or at in message.bound or (mentions and at < mentions[-1].end):
            continue
        mention = (
            _ordinal(message, at, len(documents))
            or _former(message, at, before if len(before) > 1 else range(len(documents)))
            or _by_age(message, at, documents)
            or _numbered(message, at, len(documents))
        )
        if mention and taken.isdisjoint(range(*mention.span)):
            mentions.append(mention)
    return mentions


def _ordinal(message: ParsedMessage, at: int, count: int) -> DocumentMention | None:
    word, after = message.word(at), message.word(at + 1)
    figure = re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word)
    place = int(figure[1]) if figure else english.ORDINALS.get(word)
    place = place or {"last": count, "middle": 2 if count == 3 else None}.get(word)
    if not place or after in english.GRADES:  # "The second highest" is no place in the chat.
        return None
    end, found = at + 1, tuple(range(count))[place - 1 : place]
    many = english.NUMBERS.get(after, int(after) if re.fullmatch(r"[2-9]", after) else 1)
    if many > 1 and word in ("first", "last"):
        end += 1
        found = tuple(range(count))[:many] if word == "first" else tuple(range(count))[-many:]
    if message.noun(end):
        return DocumentMention(at, end, found)
    if _qualifies_next(message, end) or not found:
        return None
    return DocumentMention(at, end, found, sure=message.word(at - 1) == "the" or len(found) > 1)


def _former(message: ParsedMessage, at: int, among: Sequence[int]) -> DocumentMention | None:
    if message.word(at) not in ("former", "latter") or _qualifies_next(message, at + 1):
        return None
    return DocumentMention(at, at + 1, (among[0 if message.word(at) == "former" else -1],))


def _by_age(
    message: ParsedMessage, at: int, documents: Sequence[DocumentIndex]
) -> DocumentMention | None:
    word = message.word(at)
    if word not in OLD_WORDS | NEW_WORDS or _qualifies_next(message, at + 1):
        return None
    ages = [version_age(document) for document in documents]
    order = sorted(range(len(documents)), key=ages.__getitem__)
    # "The newer building" asks about buildings; "the new lease" picks a file.
    is_plain = not word.endswith(("er", "est")) or word == "latest"
    sure = message.word(at - 1) == "the" and message.noun(at + 1) == "DOC"
    sure = sure and (message.word(at + 1) == "version" or (is_plain and word != "current"))
    is_alone = message.word(at - 1) == "the" and not message.is_content(at + 1)
    sure = sure or (
        is_alone and message.word(at - 2) in ("and", "about") and are_versions(documents)
    )
    return DocumentMention(at, at + 1, (order[0 if word in OLD_WORDS else -1],), sure)


def _numbered(message: ParsedMessage, at: int, count: int) -> DocumentMention | None:
    """ "Document 2" and "DocB" count through the chat when no file is called so."""
    label, start = message.word(at + 1), message.tokens[at].start
    if message.text[start - 1 : start] == "#" and message.word(at - 1) not in english.PARTS:
        places = [(place,) for place in range(count) if message.word(at) == str(place + 1)]
        return DocumentMention(at, at + 1, places[0], sure=False) if places else None
    if message.word(at) not in ("doc", "document", "file", "pdf"):
        return None
    if message.text[start:].startswith("file a ") and _qualifies_next(message, at + 2):
        return None  # "file a claim"
    if re.fullmatch(r"\d\d?", label):
        place = int(label)
    elif re.fullmatch("[b-h]", label) or (
        label == "a" and message.word(at - 1) not in ("the", "this")
    ):
        place = ord(label) - ord("a") + 1
    else:
        return None
    return DocumentMention(at, at + 2, (place - 1,) if 0 < place <= count else ())


def _qualifies_next(message: ParsedMessage, at: int) -> bool:
    """Whether a noun follows that is not a document, as in "the first year"."""
    word = message.word(at)
    is_verb = word in english.ASKING or any(at == start for start, _ in message.comparatives)
    return message.is_content(at) and not message.noun(at) and not is_verb
