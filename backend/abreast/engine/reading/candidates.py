"""The facts and clauses that may answer an aspect, each read as an answer to it."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np

from abreast.documents.facts.choices import EMPTY_BOX
from abreast.documents.facts.clauses import Clause
from abreast.documents.facts.document import Facts, Structure
from abreast.documents.facts.fact import Fact, Label, Relation, Sentence
from abreast.documents.facts.figures import as_cost, value_of
from abreast.documents.facts.names import NameFinder
from abreast.documents.facts.wording import opening_term
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.reading.matching import LabelMatch, Matcher, contains
from abreast.engine.search.query import aspect_query, phrases
from abreast.engine.search.retriever import DocumentSearch
from abreast.engine.search.shortlist import Scores, keyword_parts, shortlist
from abreast.text.numbers import years_in
from abreast.text.values.display import show
from abreast.text.values.value import FIGURE_KINDS, TEXT_KINDS, YEAR_UNIT, Kind, Value
from abreast.text.words import listed, terms

WHOLE_DOCUMENT = 24
"""In passages. No search is needed in one that short."""
ONE_PAGE = 6
"""In one longer than this, the glossary's wordings say which passages to read."""
PASSAGES_SEARCHED = 14
PASSAGES_CUED = 10
TABLES_NAMED = 3
MOST_CANDIDATES = 60

_ALIKE = (
    {Kind.AMOUNT, Kind.COUNT},
    {Kind.PERCENT, Kind.COUNT},
    {Kind.DURATION, Kind.COUNT},
    {Kind.IDENTIFIER, Kind.COUNT},
    {Kind.NAME, Kind.ORGANISATION, Kind.PLACE, Kind.IDENTIFIER},
    {Kind.NAME, Kind.PLACE, Kind.ADDRESS},
)
_NUMBERING = re.compile(r"#|\b(?:no|nr|id|ref|code)\b(?!\.? of)|number$", re.I)
_CHANGE_ASKED = re.compile(r"\b(?:chang|(?:in|de)creas|gr[oe]w|r[io]se|f[ae]ll|drop|declin)", re.I)
EARLIER_ASKED = re.compile(
    r"\b(?:original(?:ly)?|previous(?:ly)?|former|old|before the amendment)\b", re.I
)
_TAG = re.compile(r" (?:per |for )?([a-z-]+)(?= ?(?:[/,;.]|and |or |$))")
_SPAN_LINK = re.compile(r" ?(?:[-–—]|to|through|until|thru) ?", re.I)

_structures: WeakKeyDictionary[DocumentIndex, Structure] = WeakKeyDictionary()
_facts: WeakKeyDictionary[DocumentIndex, Facts] = WeakKeyDictionary()


def structure_of(document: DocumentIndex) -> Structure:
    """Kept for as long as the library keeps the document open."""
    if document not in _structures:
        _structures[document] = Structure(document.passages)
    return _structures[document]


@dataclass(eq=False)
class Candidate:
    fact: Fact
    label: Label | None
    """The one of its labels that fits the aspect best."""
    match: LabelMatch
    text: str
    value: Value | None
    period: str | None = None
    end: int = 0
    """1 if it is the end of a range that was asked for, and -1 if it is the other end."""
    clause: Clause | None = None
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0
    """The log odds that it is right."""
    doubt: str = ""
    """Why it cannot be called found, whatever its score."""
    earlier: "Candidate | None" = None
    """What the agreement said before an amendment put this in its place."""

    @cached_property
    def answer(self) -> Hashable:
        """Equal for candidates that say the same."""
        if self.value:
            return self.value.magnitude, self.value.range
        return "".join(re.findall(r"[^\W_]", self.text.casefold()))

    def agrees_with(self, other: "Candidate") -> bool:
        """ "$32.8 billion" is no rival to a statement's 32,765, nor "Acme" to "Acme Inc."."""
        a, b = self.answer, other.answer
        if a == b or (self.clause and other.clause):
            return a == b
        if self.value and other.value:
            return _rounds(self.value, other.value) or _rounds(other.value, self.value)
        if self.clause or other.clause:
            return False
        if isinstance(a, str) and isinstance(b, str):
            return min(len(a), len(b)) > 2 and (a in b or b in a)
        return self.fact.places[0].overlaps(other.fact.places[0])


class Pool:
    """One aspect, asked of one document. Without a `search`, keywords alone choose the passages."""

    def __init__(
        self,
        aspect: Aspect,
        document: DocumentIndex,
        glossary: Glossary,
        names: NameFinder,
        search: DocumentSearch | None,
    ) -> None:
        self.aspect = aspect
        self.document = document
        self.search = search
        self.structure = structure_of(document)
        self.matcher = Matcher(aspect, glossary, document)
        self.names = names
        if document not in _facts:
            _facts[document] = Facts(self.structure, names)
        self.facts = _facts[document]
        self._labels: dict[Fact, Label | None] = {}

    @cached_property
    def _parts(self) -> list[Scores]:
        search, document = self.search, self.document
        return search.keywords() if search else keyword_parts(aspect_query(self.aspect), document)

    @cached_property
    def keyword_scores(self) -> Scores:
        return sum(self._parts, np.zeros(len(self.document.passages)))

    @cached_property
    def named(self) -> set[int]:
        """The passages that have all the words of one of the aspect's labels."""
        having = self.document.keywords.containing
        return {at for wording in self.matcher.wordings for at in having(wording)}

    @cached_property
    def cued(self) -> set[int]:
        """Those that have all the words of one of its cues."""
        having = self.document.keywords.containing_one_of_each
        return {at for cue in self.matcher.cues for at in having(cue.needs)}

    @cached_property
    def positions(self) -> list[int]:
        """Of the passages to read, likeliest first."""
        document, scores = self.document, self.keyword_scores
        if len(document.passages) <= WHOLE_DOCUMENT:
            found = sorted(range(len(document.passages)), key=lambda at: -scores[at])
            if not self.aspect.is_listed or len(found) <= ONE_PAGE:
                return found
            kept = {
                *self.named,
                *self.cued,
                *(self.structure.opening if self.aspect.opening else ()),
            }
            return [at for n, at in enumerate(found) if at in kept or n < 3]
        if self.search:
            found = [hit.position for hit in self.search.shortlist()][:PASSAGES_SEARCHED]
        else:
            found = list(
                shortlist(aspect_query(self.aspect), self._parts, None, document, PASSAGES_SEARCHED)
            )
        found += sorted(self.cued.difference(found), key=lambda at: (-scores[at], at))[
            :PASSAGES_CUED
        ]
        if not self.aspect.is_listed:
            tabled = filter(self._has_named_row, self.named.difference(found))
            found += sorted(tabled, key=lambda at: (-scores[at], at))[:TABLES_NAMED]
        is_in_statements = (
            self.aspect.sections and self.structure.is_long and not self.aspect.opening
        )
        return list(dict.fromkeys([*found, *(() if is_in_statements else self.structure.opening)]))

    def _has_named_row(self, position: int) -> bool:
        """Keywords rank a segment's small table behind the prose about it."""
        table = self.document.passages[position].table
        paths = [set(terms(f"{row.section} {row.label}")) for row in table.rows] if table else []
        return any(path == set(wording) for path in paths for wording in self.matcher.wordings)

    @cached_property
    def offered(self) -> list[Fact]:
        """Every fact that is of the right type, or has a label that fits."""
        kinds = self.aspect.kinds
        wants_words = not self.aspect.is_listed or not TEXT_KINDS.isdisjoint(kinds) or not kinds
        facts: list[Fact] = []
        for position in (
            sorted(self.positions) if kinds != (Kind.CLAUSE,) or not self.aspect.is_listed else ()
        ):
            facts += self.facts.values(position)
            facts += self.facts.names(position) if wants_words else ()
        facts += _joined(facts, kinds) if self.aspect.several else ()
        fitting = (fact for fact in facts if self.type_fit(fact) > -1 or self._is_named(fact))
        return [fact for fact in fitting if not self._is_another(fact)]

    @cached_property
    def asks_earlier(self) -> bool:
        """For the value as it was before it was amended."""
        return EARLIER_ASKED.search(self.aspect.text) is not None

    def may_answer(self, fact: Fact) -> bool:
        return self.type_fit(fact) > -1 and not self._is_another(fact)

    def _is_another(self, fact: Fact) -> bool:
        """It is replaced, for another year, a change, the label, or in another aspect's row."""
        aspect, matcher = self.aspect, self.matcher
        if fact.replaces if self.asks_earlier else fact.is_replaced:
            return True
        if aspect.never and matcher.forbids(fact.sentence, fact.span):
            return True
        if aspect.year and fact.year:
            return fact.year != aspect.year
        text, (start, end), around = fact.sentence.text, fact.span, fact.around
        if fact.value and text[:start].endswith(" by ") and re.match(r" to \W?\d", text[end:]):
            return not _CHANGE_ASKED.search(aspect.text)
        if fact.value and not fact.is_whole and self._is_tagged_otherwise(fact):
            return True
        if around.is_label and fact.is_whole and not fact.value:
            return matcher.match(fact.text).fit > 0.85
        if fact.value and self._lacks_known_name:
            label, _ = self._best_label(fact)
            if label and matcher.is_another(label.text):
                return True
        if not (fact.value and fact.is_whole and (aspect.is_listed or years_in(around.header))):
            return False
        label, match = self._best_label(fact)
        if not label or not match.recall:
            return False
        if not aspect.is_listed:
            texts = label.text, around.header, around.section, fact.passage.heading
            recall = matcher.recall(
                *(matcher.found(text.partition(" includ")[0]) for text in texts)
            )
            return len(matcher.wordings[0]) == 2 and recall < 0.6 and matcher.is_another(label.text)
        is_part = match.recall < 0.9 and match.precision < 1 and label.relation is Relation.ROW
        return (
            is_part or matcher.is_another(label.text) or contains(terms(label.text), matcher.avoid)
        )

    @cached_property
    def _lacks_known_name(self) -> bool:
        """It names a glossary entry that the document does not, so other entries are not meant."""
        named = [] if self.aspect.is_listed else self.matcher.glossary.aspects_in(self.aspect.text)
        labels = phrases(label for own in named if own.kinds for label in own.labels)
        is_plain = any(" " in own.title for own in named)
        return is_plain and bool(labels) and not any(map(self.document.keywords.containing, labels))

    def _is_tagged_otherwise(self, fact: Fact) -> bool:
        """In "$500 individual / $900 family", the word after each value says whose it is."""
        text = fact.sentence.text
        alike = (m for m in fact.sentence.mentions if m.value.kind is fact.kind)
        tags = {m.end: found[1] for m in alike if (found := _TAG.match(text, m.end))}
        asked = {end for end, tag in tags.items() if self.matcher.found(tag)}
        return bool(asked) and fact.span[1] in tags.keys() - asked

    def _is_named(self, fact: Fact) -> bool:
        """A type that was only guessed from a word may be wrong."""
        matcher = self.matcher
        if self.aspect.is_listed:
            return not fact.in_prose and self._best_label(fact)[1].fit > 0.9
        return (
            self._best_label(fact)[1].recall > 0.4
            or matcher.recall(matcher.found(fact.sentence.text)) > 0.6
        )

    def candidates(self) -> list[Candidate]:
        """The likeliest of the facts and clauses, in reading order."""
        likeliest = sorted(self.offered, key=self._promise, reverse=True)[:MOST_CANDIDATES]
        facts = sorted(likeliest, key=lambda fact: fact.places)
        return [*map(self.read, facts), *self._clauses]

    def type_fit(self, fact: Fact) -> float:
        """From 1, the type that is likeliest, to -1. 0 when the aspect's type is not known."""
        kinds = self.aspect.kinds
        if fact.kind in kinds:
            return 1 if fact.kind is kinds[0] else 0.7
        is_measured = fact.value is not None and fact.value.unit not in (None, YEAR_UNIT)
        if fact.value and fact.value.unit == YEAR_UNIT and Kind.DATE in kinds:
            return 0.3
        if any(fact.kind in alike and not alike.isdisjoint(kinds) for alike in _ALIKE):
            return -0.3 if is_measured else 0.3
        return -1 if kinds else 0

    def _promise(self, fact: Fact) -> float:
        """Only to leave the hopeless out of the scoring."""
        matcher, around = self.matcher, fact.around
        label, match = self._best_label(fact)
        texts = label.text if label else "", around.header, around.row, around.section
        recall = matcher.recall(*map(matcher.found, (*texts, fact.sentence.text)))
        is_early = fact.position in self.structure.opening
        is_cued = any(cue.needs and cue.may_match(fact.sentence.term_set) for cue in matcher.cues)
        return (
            match.fit
            + recall
            + is_cued
            + 0.5 * self.type_fit(fact)
            + 0.1 * is_early
            - 0.2 * around.is_label
        )

    def _best_label(self, fact: Fact) -> tuple[Label | None, LabelMatch]:
        def fit(label: Label) -> float:
            doubt = 0.15 * label.taken + 0.01 * min(label.distance, 5) - 0.03 * label.marked
            is_context = label.relation in (
                Relation.BLOCK,
                Relation.COLUMN,
                Relation.BELOW,
                Relation.RIGHT,
            )
            return self.matcher.match(label.text).fit - doubt - 0.1 * is_context

        if fact not in self._labels:
            self._labels[fact] = max(fact.labels, key=fit, default=None)
        best = self._labels[fact]
        return best, self.matcher.match(best.text) if best else LabelMatch()

    def read(self, fact: Fact) -> Candidate:
        aspect, (label, match) = self.aspect, self._best_label(fact)
        name = label.text if label else ""
        value, end = value_of(fact, name, aspect.kinds, self.structure.currency), 0
        if value and self._is_identifier(fact, name):
            value = None
        if value and aspect.unsigned and isinstance(value.magnitude, Decimal):
            value = replace(value, magnitude=as_cost(name, value.magnitude))
        if value and aspect.end:
            value, end = _at_end(value, fact, aspect.end)
        text = show(value) if value else fact.text
        text = self.names.spelt_out(text) if Kind.PLACE in aspect.kinds else text
        return Candidate(fact, label, match, text, value, self._period(fact), end, doubt=fact.doubt)

    def _is_identifier(self, fact: Fact, label: str) -> bool:
        if fact.kind is not Kind.COUNT or not re.fullmatch(r"\d[\d -]*", fact.text):
            return False
        kinds = self.aspect.kinds
        return (
            kinds[0] in TEXT_KINDS
            if kinds
            else (len(fact.text) > 6 and " " not in fact.text)
            or bool(_NUMBERING.search(label.strip(" :.")))
        )

    def _period(self, fact: Fact) -> str | None:
        value = fact.value
        if not value or value.kind is Kind.DATE or (value.unit == YEAR_UNIT and not fact.is_whole):
            return None
        if not fact.in_prose:
            keys = (
                label.text
                for label in fact.labels
                if label.relation in (Relation.ROW, Relation.LEFT)
            )
            if dated := next(
                (text for text in (fact.around.header, *keys) if years_in(text)), None
            ):
                return dated
        years = {fact.year} if fact.year else set(years_in(fact.sentence.text))
        reported = self.structure.year or self.aspect.year
        return (
            str(min(years))
            if reported and len(years) == 1 and min(years) <= reported and not fact.is_whole
            else None
        )

    @cached_property
    def _clauses(self) -> list[Candidate]:
        """A value that the glossary knows is never answered with a clause."""
        if self.aspect.is_listed and Kind.CLAUSE not in self.aspect.kinds:
            return []
        found = dict.fromkeys(c for at in self.positions for c in self.structure.clauses(at))
        read = [self.read_clause(clause) for clause in found if not self.is_unticked(clause)]
        read = [own for own in read if not self.matcher.forbids(own.fact.sentence)]

        def promise(candidate: Candidate) -> float:
            sentence = candidate.fact.sentence
            is_cued = any(cue.may_match(sentence.term_set) for cue in self.matcher.cues)
            return (
                candidate.match.fit
                + self.matcher.recall(self.matcher.found(sentence.text))
                + is_cued
            )

        most = MOST_CANDIDATES // (3 if self.aspect.kinds in ((), (Kind.CLAUSE,)) else 15)
        return sorted(read, key=promise, reverse=True)[:most]

    def is_unticked(self, clause: Clause) -> bool:
        """It is a field with options, or some words asked stand only in its unticked ones."""
        if not EMPTY_BOX.search(clause.text):
            return False
        stated = " ".join(map(self.facts.stated, clause.places))
        if stated != clause.text and not clause.text.endswith("."):
            return True
        return len(self.matcher.found(stated)) < len(self.matcher.found(clause.text))

    def read_clause(self, clause: Clause) -> Candidate:
        """Its sentence is the one that comes nearest to the aspect."""
        matcher = self.matcher

        def nearness(sentence: Sentence) -> float:
            cued = (cue for cue in matcher.cues if cue.may_match(sentence.term_set))
            is_cued = any(cue.find([stem for stem, _ in sentence.stems]) for cue in cued)
            return matcher.recall(matcher.found(sentence.text)) + is_cued

        sentence = max(clause.sentences, key=nearness)
        labels: tuple[Label, ...] = (Label(topic(clause.passage.heading), Relation.HEADING),)
        if term := opening_term(clause.text[:80]):
            labels += (Label(term[1], Relation.DEFINED),)
        fact = Fact(
            clause.places, clause.text, Kind.CLAUSE, None, sentence, (0, 0), labels, in_prose=True
        )
        return Candidate(fact, *self._best_label(fact), clause.text, None, clause=clause)


def _joined(facts: Sequence[Fact], kinds: tuple[Kind, ...]) -> Iterator[Fact]:
    """For an aspect with several answers, such as the parties: the names of one sentence."""

    def is_one(fact: Fact) -> bool:
        is_defined = any(
            label.relation is Relation.DEFINED and label.distance < 2 for label in fact.labels
        )
        return fact.kind in kinds or (
            fact.kind is Kind.NAME
            and is_defined
            and " " in fact.text
            and "greement" not in fact.text.lower()
        )

    for _, group in groupby(filter(is_one, facts), lambda fact: fact.sentence):
        names = list(
            {fact.text.casefold(): fact for fact in sorted(group, key=lambda f: f.span)}.values()
        )
        if len(names) > 1:
            places = tuple(place for name in names for place in name.places)
            yield replace(
                names[0], places=places, text=listed([name.text for name in names]), kind=kinds[0]
            )


def _at_end(value: Value, fact: Fact, asked: int) -> tuple[Value, int]:
    """The end of a range that is asked for. Two dates that make a range are facts of their own."""
    if value.range:
        return replace(value, magnitude=value.range[asked > 0], range=None), 1
    if isinstance(value.magnitude, date):
        text, (start, end) = fact.sentence.text, fact.span
        for other in (m for m in fact.sentence.mentions if m.value.kind is Kind.DATE):
            if _SPAN_LINK.fullmatch(text[end : other.start]):
                return value, -asked
            if _SPAN_LINK.fullmatch(text[other.end : start]):
                return value, asked
    return value, 0


def _rounds(loose: Value, exact: Value) -> bool:
    """Whether one is the other, as far as its last digit. A single digit says too little."""
    a, b = loose.magnitude, exact.magnitude
    if loose.unit != exact.unit or loose.kind not in FIGURE_KINDS:
        return False
    assert isinstance(a, Decimal) and isinstance(b, Decimal)
    _, digits, exponent = a.normalize().as_tuple()
    if not isinstance(exponent, int) or exponent <= 2 or len(digits) < 2:
        return False
    return abs(a - b) <= Decimal(10) ** exponent / 2
