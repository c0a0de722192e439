"""The filter that every paragraph passes before it is shown."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from abreast.config import Settings
from abreast.errors import UnavailableError
from abreast.models.embedder import Embedder
from abreast.overlap.decision import Action, Analysis, ContentType, Decision, Paragraph
from abreast.overlap.judge import Judge
from abreast.overlap.markup import content_type_of, plain, split_tables
from abreast.overlap.novelty import analyse
from abreast.overlap.tables import Tables
from abreast.overlap.tiers import propose, tier_of
from abreast.overlap.vectors import Vectors

log = logging.getLogger(__name__)

# A summary draws on a few earlier paragraphs. This bounds the work however long the chat is.
SOURCES = 5


@dataclass(frozen=True)
class _Entry:
    index: int
    paragraph: Paragraph

    @cached_property
    def content_type(self) -> ContentType:
        return self.paragraph.content_type or content_type_of(self.paragraph.text)

    @cached_property
    def text(self) -> str:
        return plain(self.paragraph.text)

    @cached_property
    def tables(self) -> Tables | None:
        grids = split_tables(self.paragraph.text)[1]
        return Tables(grids) if grids else None


class RepetitionFilter:
    """One for each answer or request. Share the judge between them: it holds the embeddings."""

    def __init__(
        self,
        judge: Judge,
        embedder: Embedder,
        settings: Settings,
        earlier: Sequence[Paragraph] = (),
    ) -> None:
        self._judge = judge
        self._vectors = judge.vectors if judge.vectors.embedder is embedder else Vectors(embedder)
        self._settings = settings
        self._kept = [_Entry(index, paragraph) for index, paragraph in enumerate(earlier)]
        self._seen = len(earlier)

    def check(self, paragraph: Paragraph) -> Decision:
        """Judge a paragraph against those kept so far, and keep it too unless it is skipped.

        `similar_to` counts `earlier` and then every paragraph checked, skipped or not.
        """
        entry = _Entry(self._seen, paragraph)
        decision = self._decide(entry)
        if decision.action == "SKIP" and self._settings.repetition_never_skip:
            decision = replace(
                decision, action="FLAG", reason=f"{decision.reason} Skipping is off."
            )
        self._seen += 1
        if decision.action != "SKIP":
            self._kept.append(entry)
        log.info("%s at similarity %.3f: %s", decision.action, decision.similarity, decision.reason)
        return decision

    def _decide(self, entry: _Entry) -> Decision:
        if not self._is_checked(entry.content_type):
            return _accepted(entry, f"The filter is off for {entry.content_type}s.")
        if not entry.text:
            return _accepted(entry, "It has no content to compare.")
        if twin := next((old for old in self._kept if old.text == entry.text), None):
            analysis = Analysis(
                content_type=entry.content_type,
                tier="high",
                relation="same",
                similar_section=twin.paragraph.section,
            )
            return Decision("SKIP", "It was said before, word for word.", 1.0, twin.index, analysis)
        try:
            ranked = self._most_similar(entry)
        except UnavailableError:
            return _accepted(entry, "The embedder is unavailable, so the text is kept unchecked.")
        if not ranked:
            return _accepted(entry, "There is nothing earlier to compare it with.")
        return self._weigh(entry, ranked)

    def _weigh(self, entry: _Entry, ranked: list[tuple[float, _Entry]]) -> Decision:
        similarity, closest = ranked[0]
        sources = [old.paragraph for _, old in ranked]
        depths = {entry.paragraph.depth, closest.paragraph.depth} - {None}
        analysis = replace(
            analyse(entry.paragraph, sources),
            content_type=entry.content_type,
            tier=tier_of(similarity, len(depths) > 1, self._settings),
            similar_section=closest.paragraph.section,
        )
        action, reason = propose(analysis, self._settings)
        if action != "ACCEPT":
            verdict = self._judge.relate(entry.paragraph.text, [old.text for old in sources])
            overruled: dict[str, Action] = {"same": action, "adds": "FLAG"}
            action = overruled.get(verdict.relation, "ACCEPT")
            reason = verdict.reason if action == "ACCEPT" else f"{reason} {verdict.reason}"
            analysis = replace(analysis, relation=verdict.relation)
        similar_to = None if analysis.tier == "none" else closest.index
        return Decision(action, reason, similarity, similar_to, analysis)

    def _most_similar(self, entry: _Entry) -> list[tuple[float, _Entry]]:
        """Tables meet tables and prose meets prose: explaining a table does not repeat it."""
        if tables := entry.tables:
            scored = [(tables.share_in(old.tables), old) for old in self._kept if old.tables]
        elif prose := [old for old in self._kept if old.text and not old.tables]:
            scores = self._vectors.similarities(entry.text, [old.text for old in prose])
            scored = list(zip(scores, prose, strict=True))
        else:
            return []
        scored.sort(key=lambda pair: -pair[0])
        return [(round(min(max(score, 0.0), 1.0), 4), old) for score, old in scored[:SOURCES]]

    def _is_checked(self, content_type: ContentType) -> bool:
        return {
            "paragraph": self._settings.repetition_check_paragraphs,
            "table": self._settings.repetition_check_tables,
            "equation": self._settings.repetition_check_equations,
        }[content_type]


def _accepted(entry: _Entry, reason: str) -> Decision:
    analysis = replace(analyse(entry.paragraph, []), content_type=entry.content_type)
    return Decision("ACCEPT", reason, 0.0, None, analysis)
