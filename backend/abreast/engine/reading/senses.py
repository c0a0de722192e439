"""Which of a name's senses is meant: "liability" in a contract is not a balance sheet's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.search.query import phrases
from abreast.text.values.value import Kind

_CLAUSE_WORD = re.compile(r"(?<!\s)\s+(?:clause|provision|section|language|wording)s?$", re.I)


def aspect_in(text: str, documents: Sequence[DocumentIndex], glossary: Glossary) -> Aspect:
    """The documents are of the field whose vocabulary they use most of."""

    def fit(titles: Sequence[str]) -> float:
        labels = [phrases(glossary.aspect(title).labels[:3]) for title in titles]
        used = (
            any(document.keywords.containing(label) for label in own)
            for own in labels
            for document in documents
        )
        return sum(used) / len(titles)

    # A document heads it "Publicity", and its reader asks for "the publicity clause".
    bare = _CLAUSE_WORD.sub("", text)
    if bare == text or glossary.knows(text):
        return glossary.aspect(text, fit)
    aspect = glossary.aspect(bare, fit)
    return aspect if glossary.knows(bare) else replace(aspect, kinds=(Kind.CLAUSE,))
