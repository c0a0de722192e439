"""Filtering and scoring each section, asking again for a poor one, and keeping the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from abreast.engine.overlap.decision import Checked, FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.markup import plain
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.overlap.vectors import Vectors
from abreast.errors import Notice, UnavailableError
from abreast.features.reports.context import digest
from abreast.features.reports.report import Draft
from abreast.features.reports.saved import BELOW_STANDARD, Journal, SavedSection, SectionPlace
from abreast.platform import metrics
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back
from abreast.text.words import listed, word_runs

OVERLAP_RUN = 8
"""So many words in a row do not recur by chance."""
SIMILARITY_RUN = 3
"""Short enough to survive light rewording. Cosines would not do: one subject scores 0.7."""
FULL_COHERENCE = 0.4
"""The cosine that counts as a coherence of 1. It puts the default standard just above the
unrelated texts of `benchmarks/coherence.py`, since the sections of a chapter do differ in topic."""

Write = Callable[[Sequence[str]], Draft]
"""Takes the faults of the attempt before."""


@dataclass(frozen=True)
class Scores:
    words: int
    citations: int
    """Those of verified paragraphs."""
    overlap: float
    """The share of its eight-word runs that stand in any other section."""
    similarity: float
    """The largest share of its three-word runs that stand in one other section."""
    coherence: float


@dataclass(frozen=True)
class _ScoredDraft:
    draft: Draft
    written: SavedSection
    checked: dict[int, Checked]
    scores: Scores


class SectionEditor:
    """Stands between a writer and the saved report."""

    def __init__(
        self,
        journal: Journal,
        places: Sequence[SectionPlace],
        judge: Judge,
        settings: Settings,
    ) -> None:
        self._journal = journal
        self._places = places
        self._judge = judge
        self._embedder = judge.vectors.embedder
        self._settings = settings
        self._lenient = settings.model_copy(update={"repetition_never_skip": True})
        self._validator = Validator(judge.vectors, settings)

    def accept(self, place: SectionPlace, draft: Draft, is_thin: bool) -> None:
        """A draft that would come out the same if it were written again."""
        with self._journal.lock:
            self._keep(place, self._scored(place, draft), is_thin)

    def accept_overview(self, place: SectionPlace, draft: Draft) -> None:
        """A computed summary or conclusion, which is there to say things again."""
        self._journal.save_section(
            place, SavedSection(draft.paragraphs, series=draft.series), {}, ()
        )

    def write_until_valid(self, place: SectionPlace, write: Write, is_thin: bool) -> bool:
        """False, and nothing is kept, if no attempt had a paragraph that could be verified."""
        attempts = self._settings.report_regenerations + 1
        usable: list[_ScoredDraft] = []
        faults: list[str] = []
        for _ in range(attempts):
            draft = write(faults)
            # Chapters are written side by side, but checked one by one, so each sees all others.
            with self._journal.lock:
                scored = self._scored(place, draft)
                faults = self._validator.faults(scored.scores, _may_be_short(place, is_thin))
                if scored.scores.citations and not faults:
                    self._keep(place, scored, is_thin)
                    return True
            usable += [scored] if scored.scores.citations else []
        if usable:
            best = max(usable, key=lambda one: self._validator.quality(one.scores))
            with self._journal.lock:
                self._keep(place, self._scored(place, best.draft), is_thin, attempts)
        return bool(usable)

    def _scored(self, place: SectionPlace, draft: Draft) -> _ScoredDraft:
        others = {self._places[n]: one.shown for n, one in sorted(self._journal.written.items())}
        # A summary is there to say things again, and a report always has a conclusion.
        settings = self._lenient if place.part == "summary" else self._settings
        checked = self._filtered(place, draft, others, settings)
        cited = (c for c, own in zip(checked, draft.paragraphs, strict=True) if own.citations)
        if place.part == "conclusion" and all(c.decision.action == "SKIP" for c in cited):
            checked = self._filtered(place, draft, others, self._lenient)
        verdicts = [one.decision for one in checked]
        written = SavedSection(
            tuple(
                replace(paragraph, flag=verdict if verdict.action == "FLAG" else None)
                for paragraph, verdict in zip(draft.paragraphs, verdicts, strict=True)
            ),
            frozenset(at for at, verdict in enumerate(verdicts) if verdict.action == "SKIP"),
            series=draft.series,
        )
        neighbours = [text for other, text in others.items() if other.chapter == place.chapter]
        scores = self._validator.score(draft, written.shown, [*others.values()], neighbours)
        return _ScoredDraft(draft, written, dict(enumerate(checked)), scores)

    def _filtered(
        self,
        place: SectionPlace,
        draft: Draft,
        others: dict[SectionPlace, Draft],
        settings: Settings,
    ) -> list[Checked]:
        earlier = [one for other, text in others.items() for one in _for_filter(other, text)]
        repetition = RepetitionFilter(self._judge, self._embedder, settings, earlier)
        return [repetition.examine(paragraph) for paragraph in _for_filter(place, draft)]

    def _keep(
        self, place: SectionPlace, scored: _ScoredDraft, is_thin: bool, best_of: int = 0
    ) -> None:
        written = replace(scored.written, is_thin=is_thin)
        if place.part == "chapter":
            written = replace(written, digest=digest(written.shown, self._settings))
        shortfalls = self._notices(place, scored.scores, is_thin, best_of)
        self._journal.save_section(
            place, written, scored.checked, [*scored.draft.warnings, *shortfalls]
        )
        if place.part == "chapter":
            _measure(scored.scores, "thin" if is_thin else "below" if shortfalls else "met")

    def _notices(
        self, place: SectionPlace, scores: Scores, is_thin: bool, best_of: int
    ) -> list[Notice]:
        if not scores.words:  # It is left out, which is told with the report's shortness.
            return []
        if place.part != "chapter" and not best_of:  # These two are there to say things again.
            return []
        shortfalls = self._validator.shortfalls(scores, _may_be_short(place, is_thin))
        if not (shortfalls or best_of):
            return []
        text = f"“{place.plan.title}” {listed(shortfalls) or 'repeats another section'}."
        return [
            Notice(BELOW_STANDARD, text + f" It is the best of {best_of} attempts." * (best_of > 1))
        ]


class Validator:
    """Whether a section is long enough, cited enough, new, and of a piece with its neighbours."""

    def __init__(self, vectors: Vectors, settings: Settings) -> None:
        self._vectors = vectors
        self._settings = settings

    def score(
        self, draft: Draft, shown: Draft, others: Sequence[Draft], neighbours: Sequence[Draft]
    ) -> Scores:
        """`shown` is what the repetition filter left of the draft."""
        runs, phrases = _runs(shown.markdown, OVERLAP_RUN), _runs(draft.markdown, SIMILARITY_RUN)
        repeated = {run for other in others for run in runs & _runs(other.markdown, OVERLAP_RUN)}
        shared = (len(phrases & _runs(other.markdown, SIMILARITY_RUN)) for other in others)
        return Scores(
            shown.words,
            sum(len(p.citations) for p in shown.paragraphs if p.verified),
            len(repeated) / (len(runs) or 1),
            max(shared, default=0) / (len(phrases) or 1),
            self.coherence(shown.markdown, [one.markdown for one in neighbours]),
        )

    def coherence(self, text: str, neighbours: Sequence[str]) -> float:
        """How near its subject is to that of the nearest neighbour. With none, it is 1."""
        if not (text and any(neighbours)):
            return 1.0
        try:
            cosines = self._vectors.similarities(plain(text), [plain(n) for n in neighbours if n])
        except UnavailableError as error:
            fall_back("The embedder failed, so the sections' coherence was not checked.", error)
            return 1.0
        return min(max(*cosines, 0.0) / FULL_COHERENCE, 1.0)

    def faults(self, scores: Scores, is_thin: bool = False) -> list[str]:
        """The reasons to write it again. Thin evidence excuses a short section."""
        settings = self._settings
        found = {
            f"has only {scores.words} words": not is_thin
            and scores.words < settings.report_regenerate_words,
            _few_citations(scores): self._density(scores) < settings.report_regenerate_density,
            "repeats another section": scores.similarity > settings.report_regenerate_similarity,
        }
        return [fault for fault, is_found in found.items() if is_found]

    def shortfalls(self, scores: Scores, is_thin: bool = False) -> list[str]:
        """The standards that it misses, for its reader."""
        settings = self._settings
        found = {
            f"has only {scores.words} words": not is_thin
            and scores.words < settings.report_section_words[0],
            _few_citations(scores): self._density(scores) < 1,
            f"shares {scores.overlap:.0%} of its wording with other sections": scores.overlap
            > settings.report_max_overlap,
            "follows on only loosely from its neighbours": scores.coherence
            < settings.report_min_coherence,
        }
        return [shortfall for shortfall, is_found in found.items() if is_found]

    def quality(self, scores: Scores) -> float:
        """To choose among attempts that all have faults: the words that are cited and new."""
        length = min(scores.words, self._settings.report_section_words[1])
        return length * min(self._density(scores), 1.0) * (1 - scores.overlap)

    def _density(self, scores: Scores) -> float:
        """1 for just enough citations."""
        return scores.citations * self._settings.report_words_per_citation / (scores.words or 1)


def _few_citations(scores: Scores) -> str:
    count = scores.citations
    return f"has {count or 'no'} verified citation{'s' * (count != 1)} in {scores.words} words"


def _runs(markdown: str, length: int) -> set[tuple[str, ...]]:
    return word_runs(plain(markdown), length)


def _may_be_short(place: SectionPlace, is_thin: bool) -> bool:
    return is_thin or place.part != "chapter" or bool(place.plan.question)


def _for_filter(place: SectionPlace, draft: Draft) -> list[FilterParagraph]:
    return [FilterParagraph(p.markdown, place.plan.title, place.depth) for p in draft.paragraphs]


def _measure(scores: Scores, outcome: str) -> None:
    metrics.REPORT_SECTIONS.labels(outcome).inc()
    metrics.SECTION_WORDS.observe(scores.words)
    metrics.SECTION_CITATIONS.observe(scores.citations)
    metrics.SECTION_OVERLAP.observe(scores.overlap)
    metrics.SECTION_COHERENCE.observe(scores.coherence)
