"""The filter that every paragraph passes before it is shown.

Similarity puts a paragraph in a tier, the tier proposes an action, and the judge has the last word.
"""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from abreast.engine.overlap.claims import claims_across, claims_of, shortlist_for
from abreast.engine.overlap.decision import (
    Action,
    Analysis,
    Checked,
    ContentType,
    Decision,
    FilterParagraph,
    Tier,
)
from abreast.engine.overlap.judge import UNCHECKED, Judge
from abreast.engine.overlap.markup import TableCells, content_type_of, plain, split_tables
from abreast.engine.overlap.novelty import analyse, drawn_on, with_model_concepts
from abreast.engine.overlap.vectors import Vectors
from abreast.errors import UnavailableError
from abreast.platform.llm.language import LanguageModel
from abreast.platform.metrics import FILTER_DECISIONS, STAGE_SECONDS
from abreast.platform.models.inference import Embedder
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back
from abreast.text.words import listed, terms

log = logging.getLogger(__name__)

# A summary draws on a few earlier paragraphs. This bounds the work however long the chat is.
SOURCES = 5
# Only those that share the most words are embedded, or a long chat would stall after a restart.
SHORTLIST = 2 * SOURCES


@dataclass(frozen=True)
class _SeenParagraph:
    index: int
    paragraph: FilterParagraph

    @cached_property
    def content_type(self) -> ContentType:
        return self.paragraph.content_type or content_type_of(self.paragraph.text)

    @cached_property
    def text(self) -> str:
        return plain(self.paragraph.text)

    @cached_property
    def stems(self) -> set[str]:
        return set(terms(self.text))

    @cached_property
    def tables(self) -> TableCells | None:
        grids = split_tables(self.paragraph.text)[1]
        return TableCells(grids) if grids else None


class RepetitionFilter:
    """One for each answer or request. Share the judge between them: it holds the embeddings."""

    def __init__(
        self,
        judge: Judge,
        embedder: Embedder,
        settings: Settings,
        earlier: Sequence[FilterParagraph] = (),
        model: LanguageModel | None = None,
    ) -> None:
        """`model` names the concepts. Pass none that is busy writing the text being checked."""
        self._model = model
        self._judge = judge
        self._vectors = judge.vectors if judge.vectors.embedder is embedder else Vectors(embedder)
        self._settings = settings
        self._kept = [_SeenParagraph(index, paragraph) for index, paragraph in enumerate(earlier)]
        self._seen = len(earlier)

    def check(self, paragraph: FilterParagraph) -> Decision:
        """Judge a paragraph against those kept so far, and keep it too unless it is skipped.

        `similar_to` counts `earlier` and then every paragraph checked, skipped or not.
        """
        return self.examine(paragraph).decision

    def examine(self, paragraph: FilterParagraph) -> Checked:
        """As `check`, for a caller that stores the decision for review."""
        started = time.perf_counter()
        entry = _SeenParagraph(self._seen, paragraph)
        decision, similar = self._decide(entry)
        if decision.action == "SKIP" and self._settings.repetition_never_skip:
            decision = replace(
                decision, action="FLAG", reason=f"{decision.reason} Skipping is off."
            )
        self._seen += 1
        if decision.action != "SKIP":
            self._kept.append(entry)
        log.info("%s at similarity %.3f: %s", decision.action, decision.similarity, decision.reason)
        sources = [] if decision.action == "ACCEPT" else drawn_on(paragraph, similar)
        earlier = tuple(source.text for source in sources)
        seconds = time.perf_counter() - started
        FILTER_DECISIONS.labels(decision.action).inc()
        STAGE_SECONDS.labels("filter").observe(seconds)
        return Checked(paragraph, decision, earlier, seconds)

    def _decide(self, entry: _SeenParagraph) -> tuple[Decision, list[FilterParagraph]]:
        """The decision, and the paragraphs that it was made against."""
        if not self._is_checked(entry.content_type):
            return _accepted(entry, f"The filter is off for {entry.content_type}s."), []
        if not entry.text:
            return _accepted(entry, "It has no content to compare."), []
        if original := next((old for old in self._kept if old.text == entry.text), None):
            return _word_for_word(entry, original), [original.paragraph]
        try:
            ranked = self._most_similar(entry)
            if not ranked:
                return _accepted(entry, "There is nothing earlier to compare it with."), []
            sources = [old.paragraph for _, old in ranked]
            return self._weigh(entry, *ranked[0], sources), sources
        except UnavailableError as error:
            fall_back(UNCHECKED, error)
            reason = "The embedder is unavailable, so the text is kept unchecked."
            return _accepted(entry, reason), []

    def _weigh(
        self,
        entry: _SeenParagraph,
        similarity: float,
        closest: _SeenParagraph,
        sources: list[FilterParagraph],
    ) -> Decision:
        relate = cache(lambda: self._judge.relate(entry.paragraph.text, [s.text for s in sources]))
        analysis = analyse(entry.paragraph, sources)
        # Sentences gathered from several paragraphs, or taken out of a long one, are a repeat
        # although no one paragraph is like them.
        if not entry.tables and analysis.novelty < self._settings.repetition_novelty_threshold:
            by_claim = self._similarity_by_claim(entry, sources)
            is_closer = by_claim > max(similarity, self._settings.repetition_medium_threshold)
            if is_closer and relate().relation == "same":
                similarity = by_claim
        depths = {entry.paragraph.depth, closest.paragraph.depth} - {None}
        analysis = replace(
            analysis,
            content_type=entry.content_type,
            tier=tier_of(similarity, len(depths) > 1, self._settings),
            similar_section=closest.paragraph.section,
        )
        # Only in this tier do concepts bear on the action.
        if self._model and analysis.tier == "medium" and relate().relation != "conflicts":
            analysis = with_model_concepts(self._model, analysis, entry.paragraph, sources)
        action, reason = propose(analysis, self._settings)
        if action != "ACCEPT":
            verdict = relate()
            overruled: dict[str, Action] = {"same": action, "adds": "FLAG"}
            action = overruled.get(verdict.relation, "ACCEPT")
            reason = verdict.reason if action == "ACCEPT" else f"{reason} {verdict.reason}"
            analysis = replace(analysis, relation=verdict.relation)
        similar_to = None if analysis.tier == "none" else closest.index
        return Decision(action, reason, similarity, similar_to, analysis)

    def _similarity_by_claim(self, entry: _SeenParagraph, sources: list[FilterParagraph]) -> float:
        """Every sentence has an earlier one that is at least this similar."""
        said = claims_across(plain(source.text) for source in sources)
        wordings = {old.wording for old in said}
        lowest = 1.0
        for claim in claims_of(entry.text):
            if claim.wording not in wordings:
                akin = [
                    old.text for old in shortlist_for(claim, said) if old.content & claim.content
                ]
                lowest = min(lowest, max(self._vectors.similarities(claim.text, akin), default=0))
            if lowest < self._settings.repetition_medium_threshold:
                break
        return round(lowest, 4)

    def _most_similar(self, entry: _SeenParagraph) -> list[tuple[float, _SeenParagraph]]:
        """Tables meet tables and prose meets prose: explaining a table does not repeat it."""
        if tables := entry.tables:
            scored = [(tables.share_in(old.tables), old) for old in self._kept if old.tables]
        elif prose := [old for old in self._kept if old.text and not old.tables]:
            prose = sorted(prose, key=lambda old: -_shared(entry, old))[:SHORTLIST]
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


def tier_of(similarity: float, at_other_depth: bool, settings: Settings) -> Tier:
    if similarity >= settings.repetition_high_threshold:
        spared = at_other_depth and similarity < settings.repetition_other_depth_threshold
        return "medium" if spared else "high"
    if similarity >= settings.repetition_medium_threshold:
        return "medium"
    return "low" if similarity >= settings.repetition_low_threshold else "none"


def propose(analysis: Analysis, settings: Settings) -> tuple[Action, str]:
    """The action of the paragraph's tier, and the reason."""
    match analysis.tier:
        case "high":
            return "SKIP", "Nearly the same as an earlier paragraph."
        case "medium":
            close = "Close to an earlier paragraph"
            if analysis.novelty >= settings.repetition_novelty_threshold:
                return "FLAG", f"{close}, but {analysis.novelty:.0%} of its concepts are new."
            if analysis.new_perspectives:
                return "FLAG", f"{close}, but from another perspective."
            return "SKIP", f"{close}, with few new concepts."
        case "low":
            related = "Related to an earlier paragraph"
            if analysis.new_elements:
                return "ACCEPT", f"{related}, with new {listed(analysis.new_elements)}."
            return "FLAG", f"{related}, with no new example, equation, reference or depth."
        case "none":
            return "ACCEPT", "Unlike anything said before."


def _shared(new: _SeenParagraph, old: _SeenParagraph) -> float:
    """Words in common, weighed so that a long paragraph does not win by its length."""
    return len(new.stems & old.stems) / math.sqrt(len(old.stems) or 1)


def _word_for_word(entry: _SeenParagraph, original: _SeenParagraph) -> Decision:
    analysis = Analysis(
        content_type=entry.content_type,
        tier="high",
        relation="same",
        similar_section=original.paragraph.section,
        same_wording=True,
    )
    return Decision("SKIP", "It was said before, word for word.", 1.0, original.index, analysis)


def _accepted(entry: _SeenParagraph, reason: str) -> Decision:
    analysis = replace(analyse(entry.paragraph, []), content_type=entry.content_type)
    return Decision("ACCEPT", reason, 0.0, None, analysis)
