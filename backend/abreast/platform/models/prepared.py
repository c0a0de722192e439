"""Where a prepared model lives, and what its folder holds."""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
MANIFEST_FILE = "manifest.json"

# Part of every folder's name. Raise it when the export changes, and models are prepared again.
FORMAT = 4

Precision = Literal["int8", "fp32"]


class Role(StrEnum):
    EMBEDDER = "embedder"
    RERANKER = "reranker"
    READER = "reader"
    ENTAILMENT = "entailment"
    CHOOSER = "chooser"

    @property
    def variable(self) -> str:
        return f"ABREAST_{self.name}_MODEL"


class ModelManifest(BaseModel, frozen=True):
    """What a server needs to know about a model without loading the original."""

    id: str
    max_tokens: int
    pad_id: int
    precision: Precision = "fp32"
    labels: tuple[str, ...] = ()
    query_prompt: str = ""
    passage_prompt: str = ""


@dataclass(frozen=True)
class ModelSource:
    """A role, and the hub name or folder that fills it."""

    role: Role
    name: str

    @property
    def location(self) -> str:
        path = Path(self.name).expanduser()
        return str(path.resolve()) if path.is_dir() else self.name

    def folder(self, models_dir: Path) -> Path:
        identity = repr((FORMAT, self.location, _file_stamps(Path(self.location))))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
        stem = re.sub(r"[^\w.-]", "_", Path(self.location).name)[:60]
        return models_dir / f"{self.role}-{stem}-{digest}"

    def is_prepared(self, models_dir: Path) -> bool:
        folder = self.folder(models_dir)
        return all(
            (folder / name).is_file() for name in (GRAPH_FILE, TOKENIZER_FILE, MANIFEST_FILE)
        )


def _file_stamps(folder: Path) -> list[tuple[str, int, int]]:
    """Changes when a model in a folder is trained again; empty for a hub name."""
    return [
        (str(path), path.stat().st_size, path.stat().st_mtime_ns)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
