"""Candidates from sentences: typed values, weighed by their wording and by the reader model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.figures import basis_in
from abreast.compare.cells.labels import label_match
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.offers import Offer, offers, takes_any_words
from abreast.compare.cells.periods import years_in
from abreast.compare.cells.quotes import quote_span
from abreast.compare.cells.respective import in_respective_list
from abreast.compare.cells.source import Sentence, Source
from abreast.compare.cells.wanted import Wanted, contains
from abreast.compare.cells.wording import Wording
from abreast.documents.lines import is_figure
from abreast.documents.outline import topic
from abreast.models.reader import Reader, Reading
from abreast.text import Span, terms
from abreast.values.display import show
from abreast.values.value import YEAR_UNIT, Kind

# Points, on top of the wording's.
UNDER_HEADING = 0.8
ALONE_UNDER_HEADING = 5.4
OPENING = 0.8
FIRST_SAID = 0.5
LARGEST_COUNT = 0.6
SIDE_SECTION = -2.5
IN_PASSING = -3.0
"""For a sentence with an amount that belongs in one of a long report's statements."""
OTHER_BASIS = -1.0
UNTYPED = -0.7
MODEL = 2.3
MODEL_IF_TIED = 0.8

OWN_HEADING = 0.9
"""How well a heading must match the aspect, from 0 to 1."""
SHORTEST_WORDED_ENTRY = 30
"""In characters. From here a table's entry is a phrase, as in a term sheet."""


@dataclass(frozen=True)
class Option:
    """A candidate that the reader model has not seen. With no `span`, the model chooses one."""

    candidate: Candidate
    sentence: Sentence
    span: Span | None
    at_stake: float
    """The most points that the model can add."""

    @property
    def hope(self) -> float:
        return self.candidate.points + self.at_stake


class ProseReader:
    """For one aspect and one document."""

    def __init__(self, wanted: Wanted, source: Source, names: NameFinder) -> None:
        self._wanted = wanted
        self._source = source
        self._names = names
        self._standings: dict[int, float] = {}
        self._offered: dict[int, list[Option]] = {}

    def options(self, positions: Iterable[int]) -> list[Option]:
        """What the passages at these positions offer, in reading order."""
        return self._with_preference([o for at in sorted(positions) for o in self.offered(at)])

    def offered(self, position: int) -> list[Option]:
        """What one passage offers, whatever the others do."""
        if position not in self._offered:
            options = list(self._in_passage(position))
            self._offered[position] = self._alone_under_heading(position, options)
        return self._offered[position]

    def judged(self, options: Sequence[Option], reader: Reader) -> list[Candidate]:
        """The options with the model's points added."""
        sentences = list(dict.fromkeys(option.sentence for option in options))
        contexts = [_lead(sentence) + sentence.text for sentence in sentences]
        read = reader.read(self._wanted.aspect.question, contexts) if contexts else []
        readings = dict(zip(sentences, read, strict=True))
        return [c for option in options for c in self._judged(option, readings[option.sentence])]

    def statements(self, position: int) -> Iterator[tuple[str, Candidate]]:
        """Each typed value of a passage that nothing speaks against, with its sentence."""
        for sentence in self._source.sentences(position):
            if any(self._wanted.is_another(row.label) for row in sentence.rows):
                continue
            wording = Wording(self._wanted, sentence, self._source.year)
            for offer in self._offers(sentence):
                candidate = self._option(sentence, wording, offer).candidate
                if candidate.points >= -0.5 and not wording.is_look_alike(offer.span, offer.value):
                    yield sentence.text, candidate

    def _offers(self, sentence: Sentence) -> list[Offer]:
        found = () if _is_row_of_figures(sentence) else offers(self._wanted, sentence, self._names)
        return [offer for offer in found if _is_shown(sentence, offer.span)]

    def _in_passage(self, position: int) -> Iterator[Option]:
        wanted, is_promising = self._wanted, self._standing(position) > 0
        for sentence in self._source.sentences(position):
            wording = Wording(wanted, sentence, self._source.year)
            if not (wording.may_state_it or is_promising) or _is_row_of_figures(sentence):
                continue
            typed = self._offers(sentence)
            yield from (self._option(sentence, wording, offer) for offer in typed)
            if takes_any_words(wanted) and not (wanted.aspect.kinds and typed):
                blank = Candidate(0, "", None, sentence.passage, (0, 0))
                yield Option(blank, sentence, None, wording.promise + self._standing(position))

    def _alone_under_heading(self, position: int, options: list[Option]) -> list[Option]:
        """Under the heading "Rent", the only amount is the rent, whatever the sentence calls it."""
        wanted, passages = self._wanted, self._source.passages
        heading = passages[position].heading
        typed = [option for option in options if option.candidate.value]
        if (
            wanted.has_own_wording
            or not wanted.aspect.kinds
            or len({o.candidate.answer for o in typed}) != 1
        ):
            return options
        beside = [
            *passages[max(position - 1, 0) : position],
            *passages[position + 1 : position + 2],
        ]
        is_whole = all(passage.heading != heading for passage in beside)
        first = typed[0]
        is_plain = first.candidate.points >= UNDER_HEADING
        if not (is_whole and is_plain and label_match(wanted, topic(heading)) >= OWN_HEADING):
            return options
        points = max(first.candidate.points, ALONE_UNDER_HEADING)
        return [*options, replace(first, candidate=replace(first.candidate, points=points))]

    def _standing(self, position: int) -> float:
        """Points for where the passage stands."""
        if position not in self._standings:
            self._standings[position] = self._by_place(position)
        return self._standings[position]

    def _by_place(self, position: int) -> float:
        wanted, heading = self._wanted, self._source.passages[position].heading
        titled = contains(terms(topic(heading)), wanted.labels)
        titled = titled or contains(terms(heading), wanted.sections)
        opens = wanted.aspect.opening and position in self._source.opening
        aside = contains(terms(heading), wanted.side_sections)
        return UNDER_HEADING * titled + OPENING * opens + SIDE_SECTION * aside

    def _option(self, sentence: Sentence, wording: Wording, offer: Offer) -> Option:
        weight = wording.weigh(offer.span, offer.value)
        points = weight.points + offer.fit + self._standing(sentence.position)
        value, anchor, label = offer.value, weight.anchor, None
        if anchor and anchor.is_label and anchor.strength > 0.8:
            label = sentence.text[anchor.start : anchor.end]
        if value and value.kind is Kind.AMOUNT:
            if anchor and not value.per and 0 <= offer.span[0] - anchor.end < 40:
                before = sentence.text[max(anchor.start - 20, 0) : offer.span[0]]
                value = replace(value, per=basis_in(before))
            points += IN_PASSING * bool(self._wanted.sections and self._source.is_long)
            points += OTHER_BASIS * (self._wanted.aspect.per not in (None, value.per))
        candidate = Candidate(
            points,
            show(value) if value else offer.text,
            value,
            sentence.passage,
            quote_span(sentence, offer.span),
            label,
            self._period(sentence, offer),
        )
        return Option(candidate, sentence, offer.span, MODEL_IF_TIED if weight.is_tied else MODEL)

    def _period(self, sentence: Sentence, offer: Offer) -> str | None:
        value, reported = offer.value, self._source.year
        if not (value and reported) or value.kind is Kind.DATE or value.unit == YEAR_UNIT:
            return None
        _, own = in_respective_list(sentence, offer.span)
        years = {own} if own else set(years_in(sentence.text))
        return str(min(years)) if len(years) == 1 and min(years) <= reported else None

    def _with_preference(self, options: list[Option]) -> list[Option]:
        """Among those worded about as well: a whole before its parts, else the first said."""
        best = max((option.candidate.points for option in options), default=0)
        tied = {o: best - o.candidate.points for o in options if o.at_stake == MODEL_IF_TIED}
        counts = {o: size for o, behind in tied.items() if behind < 1 and (size := _count(o))}
        close = [option for option, behind in tied.items() if behind < FIRST_SAID]
        if counts:
            chosen, bonus = max(counts, key=counts.__getitem__), LARGEST_COUNT
        elif close and self._wanted.aspect.opening:
            chosen, bonus = close[0], FIRST_SAID
        else:
            return options
        preferred = replace(chosen, candidate=chosen.candidate.plus(bonus))
        return [preferred if option is chosen else option for option in options]

    def _judged(self, option: Option, reading: Reading) -> Iterator[Candidate]:
        sentence, shift = option.sentence, len(_lead(option.sentence))
        if option.span is None:
            start, end = (edge - shift for edge in reading.best)
            text = sentence.text[max(start, 0) : end].strip(" .,;:")
            heading = sentence.passage.heading
            is_typed = any(m.start < end and start < m.end for m in sentence.mentions)
            is_heading = sentence.text.lstrip("0123456789. ").rstrip(".") in heading
            says_nothing = is_heading or self._wanted.own_terms.issuperset(terms(text))
            if start < 0 or says_nothing or not _is_shown(sentence, (start, end)):
                return
            if is_typed and len(text.split()) <= 6:
                return
            wording = Wording(self._wanted, sentence, self._source.year)
            option = self._option(sentence, wording, Offer((start, end), text, None, UNTYPED))
            # Without a type, wording alone says too little.
            option = replace(
                option, candidate=option.candidate.plus(option.at_stake - MODEL), at_stake=MODEL
            )
        assert option.span
        start, end = (edge + shift for edge in option.span)
        yield option.candidate.plus(option.at_stake * reading.probability(start, end))


def _count(option: Option) -> Decimal | None:
    value = option.candidate.value
    if value and value.kind is Kind.COUNT and value.unit != YEAR_UNIT:
        assert isinstance(value.magnitude, Decimal)
        return value.magnitude
    return None


def _is_shown(sentence: Sentence, span: Span) -> bool:
    """What stands in the sentence's lead-in belongs to the passage before."""
    return span[1] + sentence.offset > 0


def _is_row_of_figures(sentence: Sentence) -> bool:
    """Read as a sentence, a row would lose its columns and its table's scale."""
    entries = [entry for row in sentence.rows for entry in row.entries]
    if not entries or entries[-1].end - entries[-1].start >= SHORTEST_WORDED_ENTRY:
        return False
    last = sentence.passage.text[entries[-1].start : entries[-1].end]
    return ":" not in sentence.text or bool(entries[-1].header and is_figure(last))


def _lead(sentence: Sentence) -> str:
    subject = topic(sentence.passage.heading)
    return f"{subject}. " if subject and not sentence.text.startswith(subject) else ""
