"""Whether two documents are versions of one: guessed from sketches, settled by lining them up."""

from abreast.documents.library.file_names import Named, are_across_years, are_versions
from abreast.features.redline.alignment import Alignment
from abreast.features.redline.sketch import SIZE, Sketch, share

LEAST_KEPT = 0.5
"""Documents that share less of their text are not versions, and are better compared by aspect."""
MOST_YEARLY_EDITS = 200
"""Two annual reports share most of their text, but differ in more places than anyone would read."""
LEAST_PHRASES = 0.3
"""Well under `LEAST_KEPT`, since an edited sentence is kept but loses some of its phrases."""
FEW_FIGURES = 4
"""A draft may change all of so few."""
LEAST_FIGURES = 0.5
"""Two deals that are written on one template share their sentences, but not their figures."""
LEAST_OF_MANY_FIGURES = 0.8
"""An annual report repeats up to 0.7 of last year's figures, in its columns for earlier years."""


def suits_redline(before: Named, after: Named, alignment: Alignment) -> bool:
    edited = sum(bool(step.edits) for step in alignment.steps)
    is_new_edition = are_across_years(before, after) and edited > MOST_YEARLY_EDITS
    return alignment.kept >= LEAST_KEPT and not is_new_edition


def may_be_versions(first: Named, sketch: Sketch, second: Named, other: Sketch) -> bool:
    """Stricter about figures than `suits_redline`, because nobody has asked for a redline yet."""
    if share(sketch.phrases, other.phrases) < LEAST_PHRASES:
        return False
    figures = min(len(sketch.figures), len(other.figures))
    is_named_so = are_versions([first, second]) and not are_across_years(first, second)
    if is_named_so or figures <= FEW_FIGURES:
        return True
    least = LEAST_OF_MANY_FIGURES if figures == SIZE else LEAST_FIGURES
    return share(sketch.figures, other.figures) >= least
