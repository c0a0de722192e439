"""Between a writer and the report: filter, validate, ask again, and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from abreast.engine.overlap.decision import Checked, FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.errors import Notice
from abreast.features.reports.context import digest
from abreast.features.reports.journal import Journal
from abreast.features.reports.report import Draft
from abreast.features.reports.saved import BELOW_STANDARD, Place, Written
from abreast.features.reports.validation import Scores, Validator
from abreast.platform import metrics
from abreast.platform.settings import Settings
from abreast.text.words import listed

Write = Callable[[Sequence[str]], Draft]
"""Takes the faults of the attempt before."""


@dataclass(frozen=True)
class _Judged:
    draft: Draft
    written: Written
    checked: dict[int, Checked]
    scores: Scores


class Editor:
    def __init__(
        self,
        journal: Journal,
        places: Sequence[Place],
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

    def take(self, place: Place, draft: Draft, is_thin: bool) -> None:
        """A draft that would come out the same if it were written again."""
        with self._journal.lock:
            self._keep(place, self._judged(place, draft), is_thin)

    def take_overview(self, place: Place, draft: Draft) -> None:
        """A computed summary or conclusion, which is there to say things again."""
        self._journal.finish(place, Written(draft.paragraphs, series=draft.series), {}, ())

    def commission(self, place: Place, write: Write, is_thin: bool) -> bool:
        """False, and nothing is kept, if no attempt had a paragraph that could be verified."""
        attempts = self._settings.report_regenerations + 1
        usable: list[_Judged] = []
        faults: list[str] = []
        for _ in range(attempts):
            draft = write(faults)
            # Chapters are written side by side, but judged one by one, so each sees all others.
            with self._journal.lock:
                judged = self._judged(place, draft)
                faults = self._validator.faults(judged.scores, _may_be_short(place, is_thin))
                if judged.scores.citations and not faults:
                    self._keep(place, judged, is_thin)
                    return True
            usable += [judged] if judged.scores.citations else []
        if usable:
            best = max(usable, key=lambda one: self._validator.merit(one.scores))
            with self._journal.lock:
                self._keep(place, self._judged(place, best.draft), is_thin, attempts)
        return bool(usable)

    def _judged(self, place: Place, draft: Draft) -> _Judged:
        others = {self._places[n]: one.shown for n, one in sorted(self._journal.written.items())}
        # A summary is there to say things again, and a report always has a conclusion.
        settings = self._lenient if place.part == "summary" else self._settings
        checked = self._filtered(place, draft, others, settings)
        cited = (c for c, own in zip(checked, draft.paragraphs, strict=True) if own.citations)
        if place.part == "conclusion" and all(c.decision.action == "SKIP" for c in cited):
            checked = self._filtered(place, draft, others, self._lenient)
        verdicts = [one.decision for one in checked]
        written = Written(
            tuple(
                replace(paragraph, flag=verdict if verdict.action == "FLAG" else None)
                for paragraph, verdict in zip(draft.paragraphs, verdicts, strict=True)
            ),
            frozenset(at for at, verdict in enumerate(verdicts) if verdict.action == "SKIP"),
            series=draft.series,
        )
        neighbours = [text for other, text in others.items() if other.chapter == place.chapter]
        scores = self._validator.score(draft, written.shown, [*others.values()], neighbours)
        return _Judged(draft, written, dict(enumerate(checked)), scores)

    def _filtered(
        self, place: Place, draft: Draft, others: dict[Place, Draft], settings: Settings
    ) -> list[Checked]:
        earlier = [one for other, text in others.items() for one in _for_filter(other, text)]
        repetition = RepetitionFilter(self._judge, self._embedder, settings, earlier)
        return [repetition.examine(paragraph) for paragraph in _for_filter(place, draft)]

    def _keep(self, place: Place, judged: _Judged, is_thin: bool, best_of: int = 0) -> None:
        written = replace(judged.written, is_thin=is_thin)
        if place.part == "chapter":
            written = replace(written, digest=digest(written.shown, self._settings))
        shortfalls = self._notices(place, judged.scores, is_thin, best_of)
        self._journal.finish(place, written, judged.checked, [*judged.draft.warnings, *shortfalls])
        if place.part == "chapter":
            _measure(judged.scores, "thin" if is_thin else "below" if shortfalls else "met")

    def _notices(self, place: Place, scores: Scores, is_thin: bool, best_of: int) -> list[Notice]:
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


def _may_be_short(place: Place, is_thin: bool) -> bool:
    return is_thin or place.part != "chapter" or bool(place.plan.question)


def _for_filter(place: Place, draft: Draft) -> list[FilterParagraph]:
    return [FilterParagraph(p.markdown, place.plan.title, place.depth) for p in draft.paragraphs]


def _measure(scores: Scores, outcome: str) -> None:
    metrics.REPORT_SECTIONS.labels(outcome).inc()
    metrics.SECTION_WORDS.observe(scores.words)
    metrics.SECTION_CITATIONS.observe(scores.citations)
    metrics.SECTION_OVERLAP.observe(scores.overlap)
    metrics.SECTION_COHERENCE.observe(scores.coherence)
