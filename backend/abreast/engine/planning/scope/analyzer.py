"""Which documents a message is about, whether to compare them and on what, given the last answer.

`references.py` finds the names in it, `classifier.py` reads its form and `aspects.py` its subjects.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from abreast.documents.library.file_names import are_versions, display_names, oldest_first
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.planning.scope.aspects import find_aspects, find_direction
from abreast.engine.planning.scope.classifier import ScopeLabels, labels_of
from abreast.engine.planning.scope.message import ParsedMessage
from abreast.engine.planning.scope.question import Goal, Question, Route
from abreast.engine.planning.scope.references import References, find_references
from abreast.errors import Notice
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.settings import Settings
from abreast.text.grammar import DO, MODALS
from abreast.text.words import listed, terms

# A question is read from the start of a message. The rest is pasted text, which is only searched.
LONGEST_QUESTION = 1_000

# What comes along when a question is pasted from a web page.
_EMPHASIS = re.compile(r"</?(?:b|i|u|em|strong|p|br)>", re.I)
_AUXILIARIES = (DO | MODALS) - {"do", "might", "shall", "should"}


class Analyzer:
    """Works from words alone, with no embedder or language model."""

    def __init__(self, glossary: Glossary, settings: Settings) -> None:
        self._glossary = glossary
        self._enabled = settings.comparison_enabled
        self._limit = settings.comparison_max_documents

    @STAGE_SECONDS.labels("analyze").time()
    def analyze(
        self, text: str, documents: Sequence[DocumentIndex], previous: Route | None = None
    ) -> Question:
        """`documents` are the chat's, in its order; `previous` is its last answer's route."""
        message = ParsedMessage(_EMPHASIS.sub(" ", text[:LONGEST_QUESTION]), self._glossary)
        places = {document.id: at for at, document in enumerate(documents)}
        before = [places[id] for id in previous.document_ids if id in places] if previous else []
        references = find_references(message, documents, before)
        labels = labels_of(message.sketch(references.names))
        if labels.asks == "case" and not references.named:
            references = replace(references, unknown=(), names=())

        was_comparing = previous is not None and previous.mode == "comparison"
        chat = _ChatState(documents, before, was_comparing, self._limit)
        phrases = find_aspects(message, references.names + references.shared)
        scope = _find_scope(labels, references, bool(phrases), chat)
        compares = scope.compares and self._enabled and len(scope.documents) > 1
        aspects = phrases if scope.compares or labels.form == "value" else ()
        query = _without_names(message, references) + text[LONGEST_QUESTION:]
        if previous and scope.keeps_aspects and not phrases and previous.aspects:
            aspects = previous.aspects
            query = ", ".join(aspects)

        used = [documents[at] for at in scope.documents]
        considered = tuple(document.id for document in used)
        asks_changes = compares and labels.edits != "none" and len(used) == 2
        versions = _versions(used, labels, references) if asks_changes else ()
        notices = [_unknown_name(references.unknown, documents)] if references.unknown else []
        if compares and len(used) > self._limit:
            kept = _most_relevant(used, " ".join(aspects) or query, self._limit, scope.pinned)
            notices.append(_too_many(kept, used, documents))
            used = kept
        ids = tuple(document.id for document in used)
        route = Route("comparison" if compares else "standard", ids, aspects)
        direction = find_direction(message, references.names)
        return Question(
            text,
            route,
            query,
            _goal(labels, direction, aspects) if compares else "differences",
            tuple(notices),
            phrases,
            considered,
            bool(references.named or references.excluded),
            direction,
            contrasts=compares and labels.asks not in ("plain", "each"),
            goes_on=labels.turn == "on",
            asks_changes=asks_changes,
            versions=versions,
            names_redline=asks_changes and labels.edits == "redline",
        )


@dataclass(frozen=True)
class _ChatState:
    """The chat as a message finds it."""

    documents: Sequence[DocumentIndex]
    before: Sequence[int]
    """The positions of the last answer's documents that the chat still has."""
    was_comparing: bool
    limit: int
    """The most documents that one answer compares."""


@dataclass(frozen=True)
class _Scope:
    documents: Sequence[int]
    """Positions in the chat, in column order."""
    compares: bool
    keeps_aspects: bool = False
    """Whether the last answer's aspects hold if the message names none."""
    pinned: int = 0
    """How many of the first documents must stay when there are too many."""


def _find_scope(
    labels: ScopeLabels, references: References, has_aspects: bool, chat: _ChatState
) -> _Scope:
    places = range(len(chat.documents))
    every = [at for at in places if at not in references.excluded] or [*places]
    named = [at for at in references.named if at in every]
    before = [at for at in chat.before if at in every]
    earlier = [at for at in before if at not in named]
    rest = [at for at in every if at not in (named or before)]

    which, turn = labels.documents, labels.turn
    asks = _asks_to_compare(labels, references, chat)
    goes_on = bool(before) and turn in ("on", "fragment")
    stays = chat.was_comparing and (goes_on or turn == "they") and labels.asks != "summary"
    compares = asks or stays

    if references.unknown:
        return _Scope(every, compares, goes_on)
    if named and which == "others":
        return _Scope([*named, *rest], True, goes_on, pinned=len(named))
    # After a comparison, "what about D?" adds a column; "and D's price?" does not.
    is_added = stays and len(named) == 1 and earlier == before and not has_aspects
    if references.sides == 1 and earlier and which != "only" and (is_added or which == "joins"):
        return _Scope([*earlier[: max(chat.limit - len(named), 1)], *named], True, True)
    if len(named) == 1 and which == "older":
        return _Scope([*named, *rest[-1:]], True)
    if len(named) == 1 and (which == "newer" or labels.edits != "none"):
        return _Scope([*([at for at in rest if at < named[0]][-1:] or rest[:1]), *named], True)
    if len(named) == 1 and asks and which in ("against", "joins"):
        others = earlier if chat.was_comparing and earlier else rest
        return _Scope([*named, *others], True, keeps_aspects=True, pinned=1)
    if named:
        return _Scope(named, compares, goes_on)

    if which == "others" and rest:
        if before and asks and (len(before) == 1 or turn == "they"):
            return _Scope([*before, *rest], True, keeps_aspects=True, pinned=len(before))
        return _Scope(rest, asks or chat.was_comparing, keeps_aspects=True)
    points_back = bool(before) and turn in ("it", "they")
    # A full set of columns may have been cut down to the limit, and not chosen by the user.
    was_chosen = chat.was_comparing and (len(before) < chat.limit or turn != "command")
    carries_on = (goes_on or points_back or (compares and was_chosen)) and which != "all"
    keeps_aspects = goes_on or (points_back and compares and not chat.was_comparing)
    documents = before if carries_on and len(before) > compares else every
    return _Scope(documents, compares, keeps_aspects)


def _asks_to_compare(labels: ScopeLabels, references: References, chat: _ChatState) -> bool:
    if references.sides + len(references.unknown) > 1:
        return labels.asks != "summary"
    if labels.asks == "change":
        return are_versions([chat.documents[at] for at in references.named] or chat.documents)
    return labels.asks in ("contrast", "each") or labels.edits != "none"


def _without_names(message: ParsedMessage, references: References) -> str:
    """A name that is the subject becomes "it", so that the models still read a sentence."""
    text = message.text
    for start, end in reversed(references.names):
        if not any(message.quote(start, end) == name for name in references.unknown):
            article = message.word(start - 1) == "the"
            is_subject = message.word(start - 1 - article) in _AUXILIARIES and references.sides == 1
            is_subject &= message.word(end) != "'s"
            start -= article and is_subject
            end += message.word(end) == "'s"
            before, after = text[: message.tokens[start].start], text[message.tokens[end - 1].end :]
            text = before + "it" * is_subject + after
    return " ".join(text.split()) or message.text


def _goal(labels: ScopeLabels, direction: Goal | None, aspects: Sequence[str]) -> Goal:
    if direction and labels.goal != "similarities" and (aspects or direction == "better"):
        return direction
    if labels.goal == "ranking":
        return "highest" if aspects else "differences"
    return labels.goal


def _versions(
    pair: Sequence[DocumentIndex], labels: ScopeLabels, references: References
) -> tuple[str, ...]:
    """The earlier first: by "from X to Y", else by the files' names, else as they were named."""
    if labels.documents == "newer" and len(references.named) == 2:
        pair = pair[::-1]
    if labels.documents != "older" and are_versions(pair):
        pair = oldest_first(pair)
    return tuple(document.id for document in pair)


def _most_relevant(
    documents: Sequence[DocumentIndex], query: str, limit: int, pinned: int
) -> list[DocumentIndex]:
    """Those that have most of the query's words in one passage, in the order given.

    BM25 scores of different documents cannot be compared, so words are counted.
    """
    asked = set(terms(query))

    def relevance(at: int) -> tuple[bool, int]:
        keywords = documents[at].keywords
        hits = Counter(place for term in asked for place in keywords.containing([term]))
        return at < pinned, max(hits.values(), default=0)

    best = sorted(range(len(documents)), key=relevance, reverse=True)[:limit]
    return [documents[at] for at in sorted(best)]


def _unknown_name(unknown: Sequence[str], documents: Sequence[DocumentIndex]) -> Notice:
    missing = listed([f"“{name}”" for name in unknown], "or")
    return Notice(
        "unknown_name",
        f"No document in this chat matches {missing}, so all of them were considered. "
        f"The chat has {listed(display_names(documents))}.",
    )


def _too_many(
    kept: Sequence[DocumentIndex],
    considered: Sequence[DocumentIndex],
    chat: Sequence[DocumentIndex],
) -> Notice:
    names = dict(zip((document.id for document in chat), display_names(chat), strict=True))
    used = [names[document.id] for document in kept]
    left = [names[document.id] for document in considered if document not in kept]
    return Notice(
        "too_many_documents",
        f"A chat compares up to {len(kept)} documents at a time, so this answer covers the most "
        f"relevant of the {len(considered)}: {listed(used)}. To see others, name them, as in "
        f"“Compare {used[0]} with {left[0]}”.",
    )
