"""Embeddings of texts of any length, remembered so that a chat's history is embedded once."""

import hashlib
import re
import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from abreast.platform.models.inference import Embedder
from abreast.platform.work import current_work
from abreast.text.sentences import sentences

Vector = NDArray[np.float32]

# At 1.5 KB a vector, about 12 MB: dozens of chats of a hundred paragraphs.
CACHED_TEXTS = 8192
# The embedder drops what follows its 256th token. Rare words take several, hence the margin.
PIECE_LENGTH = 170
_ROUGH_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,2}|\S")


class Vectors:
    """Keeps digests and vectors only, so no text outlives its chat here."""

    def __init__(self, embedder: Embedder, size: int = CACHED_TEXTS) -> None:
        self.embedder = embedder
        self._cache: LRUCache[bytes, Vector] = LRUCache(size)
        self._lock = threading.Lock()

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """Cosines. A long text is also compared piece by piece, so all of it counts."""
        mine, *theirs = self._pieces_of([text, *others])
        if not theirs:
            return []
        pieces, sizes = np.concatenate(theirs), np.array([len(other) for other in theirs])
        starts = np.cumsum(sizes) - sizes
        wholes = pieces[starts]
        for at in np.flatnonzero(sizes > 1):
            wholes[at] = _whole(theirs[at])
        # Not `@`, whose BLAS would start threads that spin beside the models'.
        by_piece = np.maximum.reduceat(np.einsum("ij,kj->ik", mine, pieces), starts, axis=1)
        as_wholes = np.einsum("ij,j->i", wholes, _whole(mine))
        scores: list[float] = np.maximum(as_wholes, by_piece.mean(axis=0)).tolist()
        return scores

    def _pieces_of(self, texts: Sequence[str]) -> list[Vector]:
        owner = current_work().owner
        keys = [hashlib.sha256(f"{owner} {t}".encode(errors="replace")).digest() for t in texts]
        with self._lock:
            found = {key: self._cache[key] for key in keys if key in self._cache}
        missing = {k: _pieces(text) for k, text in zip(keys, texts, strict=True) if k not in found}
        if missing:
            rows = self.embedder.embed([piece for pieces in missing.values() for piece in pieces])
            ends = np.cumsum([len(pieces) for pieces in missing.values()])[:-1]
            found |= {k: part.copy() for k, part in zip(missing, np.split(rows, ends), strict=True)}
        with self._lock:
            self._cache.update(found)
        return [found[key] for key in keys]


def _whole(pieces: Vector) -> Vector:
    total: Vector = pieces.sum(axis=0)
    return total / np.float32(np.linalg.norm(total))


def _pieces(text: str) -> list[str]:
    """Runs of whole sentences that the embedder reads in full. An endless sentence is cut."""
    pieces, used = [""], 0
    for sentence in sentences(text):
        starts = [token.start() for token in _ROUGH_TOKEN.finditer(sentence)]
        cuts = [*starts[::PIECE_LENGTH], len(sentence)]
        for part in range(len(cuts) - 1):
            length = min(PIECE_LENGTH, len(starts) - part * PIECE_LENGTH)
            if used + length > PIECE_LENGTH:
                pieces.append("")
                used = 0
            pieces[-1] += sentence[cuts[part] : cuts[part + 1]] + " "
            used += length
    return pieces
