"""Documents called by their place: "the first two", "the latter", "the old lease", "DocB"."""

import re
from collections.abc import Sequence
from typing import TypeVar

from abreast.documents.library.index import DocumentIndex
from abreast.engine.scope import language
from abreast.engine.scope.mention import Mention
from abreast.engine.scope.names import Named, file_stem
from abreast.engine.scope.tokens import tokenize
from abreast.engine.scope.wording import Wording
from abreast.text.numbers import YEAR_IN_LABEL

_OLD = frozenset({"old", "original", "earlier", "previous", "prior", "older", "oldest", "earliest"})
_NEW = frozenset({"new", "revised", "amended", "updated", "later", "latest", "newer", "newest"})
_NEW |= {"current"}

Sorted = TypeVar("Sorted", bound=Named)


def find_by_order(
    wording: Wording,
    documents: Sequence[DocumentIndex],
    before: Sequence[int],
    taken: frozenset[int],
) -> list[Mention]:
    """`before` holds the documents of the last answer, which "the former" points into."""
    mentions: list[Mention] = []
    for at in range(len(wording)):
        if at in taken or at in wording.bound or (mentions and at < mentions[-1].end):
            continue
        mention = (
            _ordinal(wording, at, len(documents))
            or _former(wording, at, before if len(before) > 1 else range(len(documents)))
            or _by_age(wording, at, documents)
            or _numbered(wording, at, len(documents))
        )
        if mention and taken.isdisjoint(range(*mention.span)):
            mentions.append(mention)
    return mentions


def are_versions(documents: Sequence[Named]) -> bool:
    """Whether the file names differ only by a year or a version, as "Lease v1" and "Lease v2"."""
    names = [tokenize(file_stem(document)) for document in documents]
    marks = {*_OLD, *_NEW, "draft", "final", "signed", "v", "version", "rev", "q", "fy"}
    subjects = {
        tuple(t.word for t in name if t.word.isalpha() and t.word not in marks) for name in names
    }
    has_mark = any(token.is_year or token.word in marks for name in names for token in name)
    return len(names) > 1 and len(subjects) == 1 and has_mark


def are_across_years(first: Named, second: Named) -> bool:
    years, others = (set(re.findall(YEAR_IN_LABEL, document.name)) for document in (first, second))
    return bool(years and others) and years != others


def oldest_first(documents: Sequence[Sorted]) -> list[Sorted]:
    return sorted(documents, key=_age)


def _ordinal(wording: Wording, at: int, count: int) -> Mention | None:
    word, after = wording.word(at), wording.word(at + 1)
    figure = re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word)
    place = int(figure[1]) if figure else language.ORDINALS.get(word)
    place = place or {"last": count, "middle": 2 if count == 3 else None}.get(word)
    if not place or after in language.GRADES:  # "The second highest" is no place in the chat.
        return None
    end, found = at + 1, tuple(range(count))[place - 1 : place]
    many = language.NUMBERS.get(after, int(after) if re.fullmatch(r"[2-9]", after) else 1)
    if many > 1 and word in ("first", "last"):
        end += 1
        found = tuple(range(count))[:many] if word == "first" else tuple(range(count))[-many:]
    if wording.noun(end):
        return Mention(at, end, found)
    if _qualifies_next(wording, end) or not found:
        return None
    return Mention(at, end, found, sure=wording.word(at - 1) == "the" or len(found) > 1)


def _former(wording: Wording, at: int, among: Sequence[int]) -> Mention | None:
    if wording.word(at) not in ("former", "latter") or _qualifies_next(wording, at + 1):
        return None
    return Mention(at, at + 1, (among[0 if wording.word(at) == "former" else -1],))


def _by_age(wording: Wording, at: int, documents: Sequence[DocumentIndex]) -> Mention | None:
    word = wording.word(at)
    if word not in _OLD | _NEW or _qualifies_next(wording, at + 1):
        return None
    ages = [_age(document) for document in documents]
    order = sorted(range(len(documents)), key=ages.__getitem__)
    # "The newer building" asks about buildings; "the new lease" picks a file.
    is_plain = not word.endswith(("er", "est")) or word == "latest"
    sure = wording.word(at - 1) == "the" and wording.noun(at + 1) == "DOC"
    sure = sure and (wording.word(at + 1) == "version" or (is_plain and word != "current"))
    is_alone = wording.word(at - 1) == "the" and not wording.is_content(at + 1)
    sure = sure or (
        is_alone and wording.word(at - 2) in ("and", "about") and are_versions(documents)
    )
    return Mention(at, at + 1, (order[0 if word in _OLD else -1],), sure)


def _age(document: Named) -> tuple[int, list[int], list[float]]:
    """Sorts versions by what their names say. Where they say nothing, the chat's order holds."""
    tokens = tokenize(file_stem(document))
    words = {token.word for token in tokens}
    stage = bool(words & {*_NEW, "final", "signed"}) - bool(words & {*_OLD, "draft"})
    figures = [float(t.word) for t in tokens if re.fullmatch(r"\d+(\.\d+)?", t.word)]
    return stage, [int(token.word) for token in tokens if token.is_year], figures


def _numbered(wording: Wording, at: int, count: int) -> Mention | None:
    """ "Document 2" and "DocB" count through the chat when no file is called so."""
    label, start = wording.word(at + 1), wording.tokens[at].start
    if wording.text[start - 1 : start] == "#" and wording.word(at - 1) not in language.PARTS:
        places = [(place,) for place in range(count) if wording.word(at) == str(place + 1)]
        return Mention(at, at + 1, places[0], sure=False) if places else None
    if wording.word(at) not in ("doc", "document", "file", "pdf"):
        return None
    if wording.text[start:].startswith("file a ") and _qualifies_next(wording, at + 2):
        return None  # "file a claim"
    if re.fullmatch(r"\d\d?", label):
        place = int(label)
    elif re.fullmatch("[b-h]", label) or (
        label == "a" and wording.word(at - 1) not in ("the", "this")
    ):
        place = ord(label) - ord("a") + 1
    else:
        return None
    return Mention(at, at + 2, (place - 1,) if 0 < place <= count else ())


def _qualifies_next(wording: Wording, at: int) -> bool:
    """Whether a noun follows that is not a document, as in "the first year"."""
    word = wording.word(at)
    is_verb = word in language.ASKING or any(at == start for start, _ in wording.comparatives)
    return wording.is_content(at) and not wording.noun(at) and not is_verb
