"""What is kept of an item or a document to compare it by: its vectors and its terms."""

import json
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import PurePath

import numpy as np

from abreast.errors import UnavailableError
from abreast.features.proximity.anchors import Anchors
from abreast.features.proximity.identity import Identifier
from abreast.features.proximity.items import item_of, tidy
from abreast.features.proximity.space import BY_WORDS, packed, unit
from abreast.features.proximity.themes import terms_of, without_shouting
from abreast.platform.models.inference import Embedder
from abreast.platform.models.network import Floats
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.graph_nodes import NodeFeatures, NodeSource, NodeStore
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import fall_back, working

# A passage that is this much further from a procedure counts e times less for the method.
PROCEDURE_STEP = 0.05
# Spread over a document, this many passages show its vocabulary as well as all of them.
PASSAGES_FOR_TERMS = 200
# They stand in for a document until it is indexed. The embedder reads no further.
OPENING_PASSAGES = 3


class Describer:
    def __init__(
        self,
        nodes: NodeStore,
        documents: DocumentStore,
        vectors: VectorStore,
        embedder: Embedder,
        anchors: Anchors,
        identifier: Identifier,
    ) -> None:
        self._nodes = nodes
        self._documents = documents
        self._vectors = vectors
        self._embedder = embedder
        self._anchors = anchors
        self._identifier = identifier
        self.embedder_id = embedder.id

    def describe(self, owner: str, sources: Sequence[NodeSource]) -> list[NodeFeatures]:
        """A document that has been deleted is left out."""
        done: list[NodeFeatures] = []
        texts: list[tuple[NodeFeatures, str, str]] = []
        for source in sources:
            if source.document_id is None:
                texts.append(_of_item(source))
            elif document := self._documents.find(owner, source.document_id):
                features, opening = self._of_document(document)
                if features.semantic:
                    done.append(features)
                else:
                    texts.append((features, opening, ""))
        try:
            return done + self._embedded(owner, texts)
        except UnavailableError as error:
            fall_back(BY_WORDS, error)
            return done + [features for features, _, _ in texts]

    def _of_document(self, document: StoredDocument) -> tuple[NodeFeatures, str]:
        """Its features, and the text to embed if they have no vectors yet."""
        passages = [row.text for row in self._documents.passages(document.owner, document.id)]
        name = PurePath(document.name).stem.replace("_", " ")
        spread = passages[:: len(passages) // PASSAGES_FOR_TERMS + 1]
        title = "" if document.title.isupper() else document.title
        features = NodeFeatures(
            document.id,
            terms_of(f"{name}\n{title}", without_shouting("\n".join(spread))),
            incomplete=True,
            revision=document.revision,
            stage="failed" if document.error else document.status,
            identity=self._identifier.identify(document.title, "\n".join(passages)),
        )
        if document.status == "indexed" and passages:
            vectors = self._vectors.load(document.owner, document.id, len(passages))
            if vectors is not None:
                features = self._from_passages(features, vectors)
        return features, "\n".join([name, *passages[:OPENING_PASSAGES]])

    def _from_passages(self, features: NodeFeatures, vectors: Floats) -> NodeFeatures:
        try:
            shares = np.exp(vectors @ self._anchors.procedure / PROCEDURE_STEP)
        except UnavailableError as error:
            fall_back(BY_WORDS, error)
            return replace(features, incomplete=False)
        return replace(
            features,
            incomplete=False,
            embedder_id=self.embedder_id,
            semantic=packed(unit(vectors.mean(axis=0))),
            method=packed(unit(shares / shares.sum() @ vectors)),
        )

    def _embedded(
        self, owner: str, texts: Sequence[tuple[NodeFeatures, str, str]]
    ) -> list[NodeFeatures]:
        """Each comes with the text of its meaning and that of its method, which may be empty."""
        by_digest = {_digest(meaning, method): (meaning, method) for _, meaning, method in texts}
        cached = self._nodes.embedded(owner, self.embedder_id, list(by_digest))
        missing = (text for key, pair in by_digest.items() if key not in cached for text in pair)
        wanted = list(dict.fromkeys(filter(None, missing)))
        with working(lane="indexing"):
            rows = self._embedder.embed(wanted) if wanted else ()
        vectors = {text: packed(row) for text, row in zip(wanted, rows, strict=True)}

        def complete(features: NodeFeatures, meaning: str, method: str) -> NodeFeatures:
            known = cached.get(digest := _digest(meaning, method))
            return replace(
                features,
                embedder_id=self.embedder_id,
                digest=digest,
                semantic=known.semantic if known else vectors[meaning],
                method=known.method if known else vectors.get(method),
            )

        return [complete(*one) for one in texts]


def _of_item(source: NodeSource) -> tuple[NodeFeatures, str, str]:
    item = item_of(source)
    terms = terms_of(item.summary, f"{item.description}\n{item.protocol}")
    method = tidy(item.protocol)
    meaning = f"{tidy(item.summary)}\n{tidy(item.description)}".strip() or method or item.id
    return NodeFeatures(item.id, terms, incomplete=not tidy(item.summary)), meaning, method


def _digest(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()
