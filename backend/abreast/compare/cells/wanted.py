"""An aspect as terms, to hold labels, headings and sentences against."""

from collections.abc import Iterable, Sequence

from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.retrieval.query import Phrase, phrases
from abreast.text import terms


class Wanted:
    def __init__(self, aspect: Aspect, glossary: Glossary) -> None:
        self.aspect = aspect
        self.labels = phrases(aspect.labels)
        self.cues = phrases(aspect.cues)
        self.sections = phrases(aspect.sections)
        self.own_terms = frozenset(term for label in self.labels for term in label)
        self.neutral = frozenset(terms(" ".join(glossary.listed("neutral"))))
        self._asked = set(terms(aspect.text))
        self.avoid = self._unasked(aspect.avoid)
        self.not_plain = self._unasked(glossary.listed("not_plain"))
        self.side_sections = self._unasked(glossary.listed("side_sections"))

    def _unasked(self, texts: Iterable[str]) -> tuple[Phrase, ...]:
        """ "Pro forma" counts against a figure, unless the pro forma figure is the one wanted."""
        return tuple(phrase for phrase in phrases(texts) if not self._asked.issuperset(phrase))


def contains(sequence: Sequence[str], options: Iterable[Phrase]) -> bool:
    """Whether any of the phrases stands in the terms, word for word."""
    text = f" {' '.join(sequence)} "
    return any(f" {' '.join(phrase)} " in text for phrase in options)
