"""Fills a data folder with generated documents, for `library.py`.

Embedding 100,000 passages would take an hour, so the stores are filled directly. A passage is
three of 400 sentences and some made-up words. Its vector mixes those sentences' real ones.
"""

from contextlib import closing
from itertools import product

import numpy as np

from abreast.documents.library.passages import to_stored
from abreast.documents.library.postings import Postings
from abreast.documents.passage import READER_VERSION, Passage
from abreast.engine.search.library_search import DEPTH
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.indexes import PostingStore
from abreast.platform.storage.vectors import VectorStore

OWNER = "local"
PASSAGES = 100
"""In each document."""
THINGS = """boiler lift roof warehouse software vehicle kitchen pension vaccine harbour railway
orchard laboratory turbine bridge server clinic pipeline aircraft library""".split()  # noqa: SIM905
CLAUSES = [
    "The supplier inspects the {} twice a year.",
    "Insurance for the {} covers fire and flood.",
    "Payment for the {} is due within thirty days.",
    "The warranty on the {} lasts five years.",
    "Either party may cancel the {} contract by notice.",
    "Disputes about the {} go to arbitration.",
    "The buyer pays all taxes on the {}.",
    "Staff are trained before they work on the {}.",
    "Records of the {} are kept confidential.",
    "Late delivery of the {} incurs a penalty.",
    "The price of the {} rises with inflation.",
    "An auditor reviews spending on the {}.",
    "Repairs to the {} need written consent.",
    "The {} must meet emission standards.",
    "Ownership of the {} passes on completion.",
    "Accidents at the {} are reported at once.",
    "The bank holds the {} as security for the loan.",
    "Demand for the {} fell during the winter.",
    "Subcontracting work on the {} is forbidden.",
    "The board approved a new budget for the {}.",
]
SENTENCES = [clause.format(thing) for clause, thing in product(CLAUSES, THINGS)]
_MIX = np.array([1.0, 0.7, 0.5], np.float32)
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aeiou")]
_WORDS = np.array(["".join(word) for word in product(_SYLLABLES, repeat=3)])


def document_id(number):
    return f"{number:032x}"


def reference(number, position):
    """What one passage alone has."""
    return str(7_000_000 + number * PASSAGES + position)


def generated(number, sentence_vectors):
    """The passages and vectors of one document: the same every time."""
    random = np.random.default_rng(number)
    picks = random.integers(len(SENTENCES), size=(PASSAGES, len(_MIX)))
    made_up = _WORDS[random.zipf(1.2, (PASSAGES, 80)) * 7919 % len(_WORDS)]
    passages = []
    for position, (picked, words) in enumerate(zip(picks, made_up, strict=True)):
        said = " ".join(SENTENCES[at] for at in picked)
        text = f"{said} Reference {reference(number, position)}. {' '.join(words)}."
        passages.append(Passage(1 + position // 4, "", text, bytes(12 * len(text.split()))))
    vectors = _MIX @ sentence_vectors[picks]
    vectors += random.normal(0, 0.02, vectors.shape).astype(np.float32)
    return passages, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def recall(data_dir, size, embedder_id, sentence_vectors, questions):
    """The share of each question's ten truly nearest passages that a search gets from Chroma."""
    every = np.concatenate([generated(number, sentence_vectors)[1] for number in range(size)])
    found = 0
    with closing(VectorStore(data_dir / "vectors", embedder_id)) as store:
        for question in questions:
            nearest = set(store.nearest(OWNER, question, DEPTH))
            for at in np.argsort(-(every @ question))[:10]:
                found += (document_id(at // PASSAGES), at % PASSAGES) in nearest
    return found / (10 * len(questions))


def fill(data_dir, size, embedder_id, sentence_vectors):
    """Adds the documents that the folder lacks."""
    with (
        closing(DataFolder(data_dir)) as folder,
        closing(Database(folder.database)) as database,
        closing(VectorStore(folder.vectors, embedder_id)) as store,
    ):
        documents = DocumentStore(database)
        for number in range(size):
            id = document_id(number)
            if documents.find(OWNER, id):
                continue
            passages, vectors = generated(number, sentence_vectors)
            store.save(OWNER, id, 0, vectors)
            document = documents.save_reading(
                documents.add(OWNER, id, f"Contract {number}.pdf", id),
                [to_stored(passage) for passage in passages],
                title=f"Contract {number}",
                pages=passages[-1].page,
                warnings=[],
                reader_version=READER_VERSION,
                embedder_id=embedder_id,
            )
            documents.save_progress(document, PASSAGES)
        postings = Postings(documents, PostingStore(database), 0)
        for key in postings.pending(OWNER):
            postings.fill(*key)
