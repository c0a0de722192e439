"""Redlines of the documents in a library."""

from abreast.documents.library.library import Library
from abreast.features.redline.changes import Redline
from abreast.features.redline.finder import find_changes
from abreast.features.redline.tracked import TrackedText, tracked_text
from abreast.platform.cores import urgent


class Redlines:
    def __init__(self, library: Library) -> None:
        self._library = library

    def changes(self, owner: str, before_id: str, after_id: str) -> Redline:
        """What changed from one version of a document to another, the material changes first."""
        with urgent():
            return find_changes(*(self._library.open(owner, id) for id in (before_id, after_id)))

    def tracked_text(self, owner: str, before_id: str, after_id: str) -> TrackedText:
        """The whole of the later version with the changes marked in it, for `redline_docx`."""
        with urgent():
            return tracked_text(*(self._library.open(owner, id) for id in (before_id, after_id)))
