"""The last resort: a value that the document states in other words than the aspect's."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.verdict import FOUND
from abreast.glossary.aspect import Aspect
from abreast.models.embedder import Embedder
from abreast.models.entailment import Entailment

# "Inception date: 12 June" entails "The launch date is 12 June", and a signing bonus entails no
# relocation bonus. The reader model refuses both, and similarity alone accepts both.
ENTAILED = 0.9
ON_TOPIC = 0.24
"""The cosine under which an entailment is a fluke."""
MOST_EMBEDDED = 30
MOST_TESTED = 4
LONGEST_STATEMENT = 60
"""In words. The model was trained on short sentences, and agrees to too much after long ones."""

Statement = tuple[str, Candidate]
"""A sentence, or a row put as one, and a value in it."""


class Paraphrases:
    def __init__(self, embedder: Embedder, entailment: Entailment) -> None:
        self._embedder = embedder
        self._entailment = entailment

    def confirmed(self, aspect: Aspect, statements: Sequence[Statement]) -> list[Candidate]:
        """The values of which their statement says that they are the aspect."""
        short = [s for s in statements if len(s[0].split()) <= LONGEST_STATEMENT][:MOST_EMBEDDED]
        if not short:
            return []
        texts = list(dict.fromkeys(text for text, _ in short))
        asked, *vectors = self._embedder.embed([aspect.text, *texts])
        cosines = {text: float(asked @ vector) for text, vector in zip(texts, vectors, strict=True)}
        near = [statement for statement in short if cosines[statement[0]] >= ON_TOPIC]
        near = sorted(near, key=lambda statement: -cosines[statement[0]])[:MOST_TESTED]
        claims = [(text, f"The {aspect.text} is {found.text}.") for text, found in near]
        inferences = self._entailment.infer(claims) if claims else []
        return [
            replace(found, points=FOUND + 3 * (cosines[text] - ON_TOPIC))
            for (text, found), inference in zip(near, inferences, strict=True)
            if inference.entailment >= ENTAILED
        ]
