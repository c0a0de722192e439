"""The last resort: a value that the document states in other words than the aspect's."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.verdict import FOUND, UNSURE
from abreast.compare.cells.wanted import Wanted
from abreast.models.embedder import Embedder
from abreast.models.entailment import Entailment
from abreast.text import STOP_WORDS, singular, stem, words

# "Inception date: 12 June" entails "The launch date is 12 June", and a signing bonus entails no
# relocation bonus. The reader model refuses both, and similarity alone accepts both.
ENTAILED = 0.9
ON_TOPIC = 0.24
"""The cosine under which an entailment is a fluke."""
# The model also agrees that a security deposit is a key deposit. So each word of the aspect needs a
# counterpart in the statement, by cosine: "holdings" has "stocks" at 0.65, "key" none above 0.47.
SAME_WORD = 0.6
RELATED_WORD = 0.53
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

    def confirmed(self, wanted: Wanted, statements: Sequence[Statement]) -> list[Candidate]:
        """The values of which their statement says that they are the aspect."""
        aspect = wanted.aspect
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
        confirmed = []
        for (text, found), inference in zip(near, inferences, strict=True):
            cover = self._cover(wanted, text) if inference.entailment >= ENTAILED else 0
            if cover >= RELATED_WORD:
                points = FOUND + 3 * (cosines[text] - ON_TOPIC) if cover >= SAME_WORD else UNSURE
                confirmed.append(replace(found, points=points))
        return confirmed

    def _cover(self, wanted: Wanted, statement: str) -> float:
        """How near the statement comes to the aspect's word that it is furthest from."""
        said = _content(statement)
        # A hyphen at the end of a line is lost when the word is mended.
        closed = [(word, word.replace("-", "")) for word in wanted.aspect.text.lower().split()]
        asked = _content(" ".join(one if one in said else word for word, one in closed))
        telling = [w for w in asked if singular(w) not in wanted.type_words] or asked
        present = set(map(stem, said)) | wanted.neutral | wanted.own_nouns
        missing = [word for word in telling if stem(word) not in present]
        if not (missing and said):
            return float(not missing)
        vectors = self._embedder.embed([*missing, *said])
        return float((vectors[: len(missing)] @ vectors[len(missing) :].T).max(axis=1).min())


def _content(text: str) -> list[str]:
    return [w for w in dict.fromkeys(words(text)) if w.isalpha() and w not in STOP_WORDS]
