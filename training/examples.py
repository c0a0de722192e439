"""Each label put to its document, as the reader would put it: rows of features, right or wrong."""

import pickle
from dataclasses import dataclass
from functools import cache
from hashlib import sha256

import numpy as np

from abreast.documents.facts.names import NameFinder
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.reading.candidates import Pool
from abreast.engine.reading.features import aspect_features, describe
from abreast.engine.reading.reader import with_opinions
from abreast.engine.reading.scoring import STAGES, matrix
from abreast.engine.reading.senses import aspect_in
from abreast.engine.search.query import aspect_query
from abreast.engine.search.retriever import DocumentSearch, Retriever
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from training.corpus import indexed
from training.labels import Label, is_right


@dataclass(frozen=True)
class Example:
    source: str
    kind: str
    document: str
    label: Label
    shared: dict
    """The features of the aspect and the document."""
    names: list
    rows: np.ndarray
    right: np.ndarray
    texts: list
    answers: list
    """For each row, the first one with the same answer."""
    agree: set


class _Remembered:
    """Stands in for a model's engine, so that a second fit does not run it again."""

    def __init__(self, engine, model):
        self._engine, self._model, self.outputs = engine, model, {}

    def run(self, encodings, background):
        keys = [sha256(f"{self._model}{e.ids}".encode()).digest()[:12] for e in encodings]
        new = {key: e for key, e in zip(keys, encodings, strict=True) if key not in self.outputs}
        if new:
            self.outputs.update(
                zip(new, self._engine.run([*new.values()], background), strict=True)
            )
        return [self.outputs[key] for key in keys]


@cache
def _parts():
    models, glossary = load_models(Settings(threads=1)), load_glossary()
    engines = []
    for model in (models.embedder, models.reranker, models.reader, models.chooser):
        network = model._network
        network._engine = _Remembered(network._engine, network.manifest.id)
        engines.append(network._engine)
    return models, glossary, NameFinder(glossary.listed), engines


def examples(labelled, folder, earlier=()):
    """For the stage after the `earlier` scorers. Those that one of them settles are None."""
    models, glossary, names, engines = _parts()
    path = folder / f"{labelled.name}.outputs"
    outputs = pickle.loads(path.read_bytes()) if path.exists() else {}
    document = indexed(labelled, models.embedder, folder)
    for engine in engines:
        engine.outputs = outputs
    retriever, found = Retriever(models.embedder, models.reranker, glossary), []
    for label in labelled.labels:
        aspect = aspect_in(label.aspect, [document], glossary)
        search = DocumentSearch(retriever, aspect_query(aspect), document, 10)
        pool = Pool(aspect, document, glossary, names, search)
        describe(pool, candidates := pool.candidates())
        for scorer, stage in zip(earlier, STAGES[1:], strict=False):
            judgement = scorer.judge(pool, candidates)
            if judgement.settles(aspect):
                found.append(None)
                break
            candidates = with_opinions(stage, models, pool, judgement)
        else:
            found.append(_example(labelled, label, pool, candidates))
    path.write_bytes(pickle.dumps(outputs))
    return found


def _example(labelled, label, pool, candidates):
    names = sorted({name for candidate in candidates for name in candidate.features})
    first = {}
    answers = [first.setdefault(candidate.answer, n) for n, candidate in enumerate(candidates)]
    distinct = first.values()
    return Example(
        labelled.source,
        labelled.kind,
        labelled.name,
        label,
        dict(aspect_features(pool)),
        names,
        matrix([candidate.features for candidate in candidates], names),
        np.array([is_right(label, c.text, c.value, bool(c.clause)) for c in candidates], bool),
        [candidate.text[:80] for candidate in candidates],
        answers,
        {(a, b) for a in distinct for b in distinct if candidates[a].agrees_with(candidates[b])},
    )
