"""Chats of small documents to put questions to."""

from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Passage

BODY = (
    "The purchase price is $9,000,000. Net operating income is $540,000. Occupancy is 94%.",
    "The market is growing. The roof is old, and the view from the pool is a selling point.",
)


def document(name, city="Tampa", title="Offering Memorandum", more=()):
    texts = (f"This apartment community in {city} is offered for sale.", *BODY, *more)
    passages = [Passage(page, "", text, b"") for page, text in enumerate(texts, 1)]
    return DocumentIndex(f"{name}|{city}|{title}", name, title, passages)


def chat(files):
    """From "a.pdf; b.pdf@Denver", where the second is about Denver."""
    return [document(*file.strip().split("@")) for file in files.split(";")]
