"""What ships with the package: its folders, and the sample documents with questions to try."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from abreast.documents.library.library import Library
from abreast.errors import NotFoundError
from abreast.platform.storage.documents import StoredDocument

_PACKAGE = Path(__file__).resolve().parents[2]


def bundled_folder(name: str) -> Path:
    """Inside the package when installed from a wheel, else at the top of the checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parents[1] / name


@dataclass(frozen=True)
class Sample:
    id: str
    title: str
    description: str
    files: tuple[str, ...]
    questions: tuple[str, ...]


_SAMPLES = TypeAdapter(tuple[Sample, ...])


class Samples:
    def __init__(self, folder: Path, library: Library) -> None:
        self._folder = folder
        self._library = library

    def list(self) -> tuple[Sample, ...]:
        return _SAMPLES.validate_json((self._folder / "samples.json").read_bytes())

    def add(self, owner: str, sample_id: str) -> tuple[StoredDocument, ...]:
        """Put a set's files in the owner's library."""
        for sample in self.list():
            if sample.id == sample_id:
                return tuple(self._add(owner, self._folder / name) for name in sample.files)
        raise NotFoundError("There is no such sample. See GET /v1/samples.", "sample_not_found")

    def _add(self, owner: str, path: Path) -> StoredDocument:
        with path.open("rb") as content:
            return self._library.add(owner, path.name, content).document
