"""An aspect as terms, to hold labels, headings and sentences against."""

from collections.abc import Iterable, Sequence

from abreast.glossary.aspect import Aspect
from abreast.glossary.cue import parse_cue
from abreast.glossary.glossary import Glossary
from abreast.retrieval.query import Phrase, phrases
from abreast.text import terms
from abreast.values.value import FIGURE_KINDS


class Wanted:
    def __init__(self, aspect: Aspect, glossary: Glossary) -> None:
        self.aspect = aspect
        self.labels = phrases(aspect.labels)
        self.cues = tuple(map(parse_cue, aspect.cues))
        self.has_own_wording = any(cue.has_slot for cue in self.cues)
        """The glossary knows the sentences that state it."""
        self.sections = phrases(aspect.sections)
        self.own_terms = frozenset(term for label in self.labels for term in label)
        self.neutral = frozenset(terms(" ".join(glossary.listed("neutral"))))
        self.own_nouns = frozenset(terms(" ".join(glossary.document_nouns)))
        self.type_words = glossary.type_words
        self.other_labels = glossary.label_terms - set(map(frozenset, self.labels))
        self._asked = set(terms(aspect.text))
        self.ruled_out = tuple(cue for cue in map(parse_cue, aspect.avoid) if cue.has_slot)
        self.avoid = self._unasked(text for text in aspect.avoid if not parse_cue(text).has_slot)
        self.not_plain = tuple(
            phrase
            for phrase in self._unasked(glossary.listed("not_plain"))
            if not self.own_terms.issuperset(phrase)
        )
        of_figures = not aspect.kinds or not FIGURE_KINDS.isdisjoint(aspect.kinds)
        self.side_sections = self._unasked(glossary.listed("side_sections") if of_figures else ())
        # Tables repeat their labels and headers, so each is weighed once.
        self.label_matches: dict[tuple[str, str], float] = {}
        self.plain_headers: dict[str, bool] = {}

    def is_another(self, label: str) -> bool:
        """Whether the glossary knows the label as that of another aspect."""
        return frozenset(terms(label)) in self.other_labels

    def _unasked(self, texts: Iterable[str]) -> tuple[Phrase, ...]:
        """ "Pro forma" counts against a figure, unless the pro forma figure is the one wanted."""
        return tuple(phrase for phrase in phrases(texts) if not self._asked.issuperset(phrase))


def contains(sequence: Sequence[str], options: Iterable[Phrase]) -> bool:
    """Whether any of the phrases stands in the terms, word for word."""
    present, text = set(sequence), f" {' '.join(sequence)} "
    return any(f" {' '.join(phrase)} " in text for phrase in filter(present.issuperset, options))
