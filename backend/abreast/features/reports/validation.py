"""Whether a section is long enough, cited enough, new, and of a piece with its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.engine.overlap.markup import plain
from abreast.engine.overlap.vectors import Vectors
from abreast.errors import UnavailableError
from abreast.features.reports.report import Draft
from abreast.platform.settings import Settings
from abreast.platform.work import fall_back
from abreast.text.words import words

OVERLAP_RUN = 8
"""So many words in a row do not recur by chance."""
SIMILARITY_RUN = 3
"""Short enough to survive light rewording. Cosines would not do: one subject scores 0.7."""
FULL_COHERENCE = 0.4
"""The cosine that counts as a coherence of 1. It puts the default standard just above the
unrelated texts of `benchmarks/coherence.py`, since the sections of a chapter do differ in topic."""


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


class Validator:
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

    def merit(self, scores: Scores) -> float:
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
    said = words(plain(markdown))
    return {tuple(said[at : at + length]) for at in range(len(said) - length + 1)}
