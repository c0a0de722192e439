"""Decides where a message goes: to a comparison or a standard answer, of what, and on what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.scope.aspects import find_aspects, find_direction
from abreast.engine.scope.by_order import are_versions, oldest_first
from abreast.engine.scope.labels import Labels, labels_of
from abreast.engine.scope.names import display_names
from abreast.engine.scope.question import Goal, Question, Route
from abreast.engine.scope.references import References, find_references
from abreast.engine.scope.scope import Context, find_scope
from abreast.engine.scope.wording import Wording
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
        wording = Wording(_EMPHASIS.sub(" ", text[:LONGEST_QUESTION]), self._glossary)
        places = {document.id: at for at, document in enumerate(documents)}
        before = [places[id] for id in previous.document_ids if id in places] if previous else []
        references = find_references(wording, documents, before)
        labels = labels_of(wording.sketch(references.names))
        if labels.asks == "case" and not references.named:
            references = replace(references, unknown=(), names=())

        was_comparing = previous is not None and previous.mode == "comparison"
        context = Context(documents, before, was_comparing, self._limit)
        phrases = find_aspects(wording, references.names + references.shared)
        scope = find_scope(labels, references, bool(phrases), context)
        compares = scope.compares and self._enabled and len(scope.documents) > 1
        aspects = phrases if scope.compares or labels.form == "value" else ()
        query = _without_names(wording, references) + text[LONGEST_QUESTION:]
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
        direction = find_direction(wording, references.names)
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


def _without_names(wording: Wording, references: References) -> str:
    """A name that is the subject becomes "it", so that the models still read a sentence."""
    text = wording.text
    for start, end in reversed(references.names):
        if not any(wording.quote(start, end) == name for name in references.unknown):
            article = wording.word(start - 1) == "the"
            is_subject = wording.word(start - 1 - article) in _AUXILIARIES and references.sides == 1
            is_subject &= wording.word(end) != "'s"
            start -= article and is_subject
            end += wording.word(end) == "'s"
            before, after = text[: wording.tokens[start].start], text[wording.tokens[end - 1].end :]
            text = before + "it" * is_subject + after
    return " ".join(text.split()) or wording.text


def _goal(labels: Labels, direction: Goal | None, aspects: Sequence[str]) -> Goal:
    if direction and labels.goal != "similarities" and (aspects or direction == "better"):
        return direction
    if labels.goal == "ranking":
        return "highest" if aspects else "differences"
    return labels.goal


def _versions(
    pair: Sequence[DocumentIndex], labels: Labels, references: References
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
    wanted = set(terms(query))

    def relevance(at: int) -> tuple[bool, int]:
        keywords = documents[at].keywords
        hits = Counter(place for term in wanted for place in keywords.containing([term]))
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
    kept: Sequence[DocumentIndex], wanted: Sequence[DocumentIndex], chat: Sequence[DocumentIndex]
) -> Notice:
    names = dict(zip((document.id for document in chat), display_names(chat), strict=True))
    used = [names[document.id] for document in kept]
    left = [names[document.id] for document in wanted if document not in kept]
    return Notice(
        "too_many_documents",
        f"A chat compares up to {len(kept)} documents at a time, so this answer covers the most "
        f"relevant of the {len(wanted)}: {listed(used)}. To see others, name them, as in "
        f"“Compare {used[0]} with {left[0]}”.",
    )
