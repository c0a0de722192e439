"""A document's other versions in its library: guessed from sketches, settled by lining them up."""

from contextlib import suppress
from dataclasses import dataclass

from abreast.documents.library.file_names import Named, are_across_years, are_versions, oldest_first
from abreast.documents.library.library import Library
from abreast.errors import ConflictError, NotFoundError
from abreast.features.redline.alignment import Alignment, align
from abreast.features.redline.sketch import SIZE, Sketch, share
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.indexes import SketchStore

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
MOST_OPENED = 5
"""Each is lined up in full, and a template may have hundreds of copies."""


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


@dataclass(frozen=True)
class OtherVersion:
    document_id: str
    name: str
    shared: float
    """The share of the two texts that both have, as it was or edited."""
    is_earlier: bool
    """Whether it came before the document that was asked about: by name, or else by upload."""


class VersionFinder:
    def __init__(self, library: Library, documents: DocumentStore, sketches: SketchStore) -> None:
        self._library = library
        self._documents = documents
        self._sketches = sketches

    def find(self, owner: str, document_id: str) -> list[OtherVersion]:
        """The closest first. Waits for the document to be read, but for no other."""
        document = self._library.readable(owner, document_id)
        versions = []
        for other in self._shortlist(document):
            with suppress(NotFoundError, ConflictError):  # Deleted or failed since it was listed.
                if version := self._confirmed(document, other):
                    versions.append(version)
        return versions

    def _shortlist(self, document: StoredDocument) -> list[StoredDocument]:
        usable = self._documents.usable(document.owner)
        others = [d for d in usable if d.status != "queued" and d.id != document.id]
        own, *sketches = self._sketched([document, *others])
        likely = [
            (share(own.phrases, sketch.phrases), other)
            for other, sketch in zip(others, sketches, strict=True)
            if may_be_versions(document, own, other, sketch)
        ]
        likely.sort(key=lambda found: (found[0], found[1].created_at), reverse=True)
        return [other for _, other in likely[:MOST_OPENED]]

    def _sketched(self, documents: list[StoredDocument]) -> list[Sketch]:
        """Sketches are made when they are first needed, so that no upload waits for one."""
        stored = self._sketches.current(documents[0].owner)
        for document in documents:
            if document.id not in stored:
                stored[document.id] = Sketch.of(self._sketches.texts(document)).stored()
                self._sketches.save(document, *stored[document.id])
        return [Sketch.restored(*stored[document.id]) for document in documents]

    def _confirmed(self, document: StoredDocument, other: StoredDocument) -> OtherVersion | None:
        pair = sorted([other, document], key=lambda side: side.created_at)
        before, after = oldest_first(pair) if are_versions(pair) else pair
        alignment = align(*(self._library.open(side.owner, side.id) for side in (before, after)))
        if not suits_redline(before, after, alignment):
            return None
        return OtherVersion(other.id, other.name, round(min(alignment.kept, 1), 3), before is other)
