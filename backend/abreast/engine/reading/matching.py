"""How far a printed text says what an aspect says, word for word or nearly."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from abreast.documents.facts.fact import Sentence
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.cue import SLOT, Cue, parse_cue
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.search.query import Phrase, phrases
from abreast.text.tokens import Span
from abreast.text.words import terms

NEARLY = 0.7
"""What an abbreviation, a part of a compound or a misprint counts for."""
GENERAL_WORD = 0.35
"""What "amount" or "date" weighs beside a word that tells which one."""

# What follows one of these only describes a label: "Receivables, net of allowances".
_DESCRIPTION = re.compile(
    r"[,:;—–(\[@]| - |\b(?:net of|attributable|applicable|including|excluding|less|as of|at)\b",
    re.I,
)

Found = Mapping[str, float]
"""The aspect's terms that a text has, each with how nearly."""


class LabelMatch(NamedTuple):
    """A label held against the way of putting the aspect that it fits best."""

    fit: float = 0
    """From 0 to 1: the harmonic mean of the next two."""
    recall: float = 0
    precision: float = 0
    extra: int = 0
    """The label's words that make it another thing: "deferred" in "deferred revenue"."""
    in_order: bool = False
    wording: int = 0
    """Which of the aspect's labels that is."""


class Matcher:
    """For one aspect in one document, whose rare words weigh most."""

    def __init__(self, aspect: Aspect, glossary: Glossary, document: DocumentIndex) -> None:
        self.aspect = aspect
        self.wordings = phrases(map(_spelt, aspect.labels)) or ((),)
        self.own = frozenset(term for wording in self.wordings for term in wording)
        self.cues = tuple(map(parse_cue, aspect.cues))
        self.sections = phrases(aspect.sections)
        self.ruled_out = tuple(cue for cue in map(parse_cue, aspect.avoid) if cue.has_slot)
        self._never = tuple(map(parse_cue, aspect.never))
        self._asked = frozenset(terms(aspect.text))
        self.avoid = self._unasked(phrases(t for t in aspect.avoid if not parse_cue(t).has_slot))
        self.not_plain = tuple(
            p for p in self._unasked(glossary.phrases_of("not_plain")) if not self.own.issuperset(p)
        )
        self.side_sections = self._unasked(glossary.phrases_of("side_sections"))
        self.keys = frozenset(terms(" ".join(aspect.keys)))
        self.glossary = glossary
        self._neutral = glossary.terms_of("neutral")
        self._spellings = {s: term for term in self.own for s in glossary.same_as(term)}
        self._spellings |= {term: term for term in self.own}
        self._initials = {
            "".join(term[0] for term in wording[start:end]): wording[start:end]
            for wording in self.wordings
            for start in range(min(len(wording), 8))
            for end in range(start + 2, min(len(wording), start + 5) + 1)
        }
        counts = {t: max(map(document.keywords.count, glossary.same_as(t))) for t in self.own}
        general = self._neutral | glossary.terms_of("general_words")
        size = len(document.passages)
        self.weights = {
            term: (1 + log((size + 2) / (count + 1)) / log(size + 2))
            * (GENERAL_WORD if term in general else 1)
            for term, count in counts.items()
        }
        self._totals = [sum(self.weights[t] for t in set(w)) or 1 for w in self.wordings]
        self.in_document = {term: 1.0 for term, count in counts.items() if count}
        self._found: dict[str, Found] = {}
        self._matches: dict[str, LabelMatch] = {}

    def forbids(self, sentence: Sentence, span: Span = (0, 0)) -> bool:
        """Whether the aspect is never stated so. `span` is that of the value."""
        cues = (cue for cue in self._never if cue.may_match(sentence.term_set))
        return any(has_cue(sentence, cue, span) for cue in cues)

    def found(self, text: str) -> Found:
        if text not in self._found:
            found: dict[str, float] = {}
            for term in (said := _terms(text)):
                for own, nearness in self._meant(term, text):
                    found[own] = max(found.get(own, 0), nearness)
            initials = "".join(term[0] for term in said[:6])
            if 1 < len(initials) < 6 and initials in self.own:
                found[initials] = NEARLY
            self._found[text] = found
        return self._found[text]

    def recall(self, *found: Found) -> float:
        """The share of the aspect's weight that some texts have between them."""
        merged: dict[str, float] = {}
        for own in found:
            for term, nearness in own.items():
                merged[term] = max(merged.get(term, 0), nearness)
        return max(self._recall(merged, n) for n in range(len(self.wordings))) if merged else 0

    def match(self, label: str) -> LabelMatch:
        if label not in self._matches:
            is_found = bool(self.found(label))
            matches = (self._match(label, n) for n in range(len(self.wordings) * is_found))
            self._matches[label] = max(matches, key=lambda m: m.fit, default=LabelMatch())
        return self._matches[label]

    def unexplained(self, text: str) -> int:
        """How many of its words are neither the aspect's nor idle."""
        return sum(
            term.isalpha() and term not in self._neutral and not self._meant(term, text)
            for term in _terms(text)
        )

    def term_for(self, term: str) -> str | None:
        """The aspect's term that a printed one is, exactly."""
        return self._spellings.get(term)

    def is_another(self, label: str) -> bool:
        """Whether the glossary knows the label as that of another aspect."""
        said = frozenset(_terms(re.split(r"\(\w+\) (?=includ)| includ", label)[0]))
        return said in self.glossary.label_terms and said not in map(frozenset, self.wordings)

    def _recall(self, found: Found, n: int) -> float:
        wording = self.wordings[n]
        return (
            sum(self.weights[t] * share for t, share in found.items() if t in wording)
            / self._totals[n]
        )

    def _match(self, label: str, n: int) -> LabelMatch:
        wording, said = self.wordings[n], _terms(label)
        if not (recall := self._recall(self.found(label), n)):
            return LabelMatch()
        cut = _DESCRIPTION.search(label, 2)
        core = len(_terms(label[: cut.start()])) if cut else len(said)
        meant = [[own for own, _ in self._meant(term, label) if own in wording] for term in said]
        if not any(meant[:core]):
            core = len(said)
        places = [at for own in wording for at, owns in enumerate(meant) if own in owns]
        if re.search(r"\b(?:in|ex)cluding\b", label, re.I) and places != sorted(places):
            # "Net income including minority interests" is not interest income.
            recall = min(recall, self._recall({own: 1 for owns in meant[:core] for own in owns}, n))
        others = [
            at
            for at, term in enumerate(said)
            if not meant[at]
            and term not in self._neutral
            and not term[0].isdigit()
            and len(term) > 1
        ]
        # An abbreviation of the whole label leaves nothing of it over.
        extra = sum(at < core for at in others) if any(meant) else 0
        matched = sum(map(bool, meant)) or 1
        precision = matched / (matched + extra + 0.1 * min(len(others) - extra, 3))
        in_order = tuple(own for owns in meant for own in owns) == wording
        fit = 2 * recall * precision / (recall + precision) - 0.001 * min(n, 10)
        return LabelMatch(fit, recall, precision, extra, in_order, n)

    def _meant(self, term: str, text: str) -> Sequence[tuple[str, float]]:
        if own := self._spellings.get(term):
            return [(own, 1.0)]
        if term in self._initials and term.upper() in text.replace(".", "").replace("/", ""):
            return [(own, NEARLY) for own in self._initials[term]]
        return _nearly(term, self.own)

    def _unasked(self, options: Iterable[Phrase]) -> tuple[Phrase, ...]:
        """ "Pro forma" counts against a figure, unless the pro forma figure is the one wanted."""
        return tuple(phrase for phrase in options if not self._asked.issuperset(phrase))


def contains(sequence: Sequence[str], options: Iterable[Phrase]) -> bool:
    """Whether any of the phrases stands in the terms, word for word."""
    present, text = set(sequence), f" {' '.join(sequence)} "
    return any(f" {' '.join(phrase)} " in text for phrase in filter(present.issuperset, options))


def _spelt(label: str) -> str:
    return re.sub(r"\bsub[ -](?=\w)", "sub", label.replace("#", " no "), flags=re.I)


@lru_cache(maxsize=20_000)
def _short_terms(text: str) -> tuple[str, ...]:
    text = re.sub(r"\b([A-Z])[./]([A-Z])\b\.?", r"\1\2", text)  # "P.O.", "B/L"
    return tuple(terms(_spelt(text)))


def _terms(text: str) -> Sequence[str]:
    return _short_terms(text) if len(text) < 80 else terms(text)


@lru_cache(maxsize=50_000)
def _nearly(printed: str, own: frozenset[str]) -> Sequence[tuple[str, float]]:
    return [(term, NEARLY) for term in sorted(own) if _is_near(printed, term)][:1]


def _is_near(printed: str, own: str) -> bool:
    shorter, longer = sorted((printed, own), key=len)
    if len(shorter) < 3 or not shorter.isalpha():
        return False
    if longer.startswith(shorter):
        return len(shorter) > 3 or shorter is printed
    return len(shorter) > 4 and (
        shorter in longer
        or (len(shorter) > 5 and Levenshtein.distance(printed, own, score_cutoff=1) < 2)
    )


def has_cue(sentence: Sentence, cue: Cue, span: Span = (0, 0)) -> bool:
    """`span` is that of the value, for a cue that has a place for one."""
    if not cue.has_slot:
        return cue.find([stem for stem, _ in sentence.stems]) is not None
    before = [stem for stem, own in sentence.stems if own[1] <= span[0]]
    after = [stem for stem, own in sentence.stems if own[0] >= span[1]]
    return cue.find([*before, SLOT, *after]) is not None
