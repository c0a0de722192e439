"""Chapters that the question asks for, of sections that the documents can fill."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations, pairwise
from operator import add

from abreast.documents.outline import SEPARATOR, topic
from abreast.reports.briefing.catalogue import Kind, Perspective, Topic, phrase
from abreast.reports.briefing.choosing import are_alike
from abreast.reports.briefing.focus import Focus
from abreast.reports.briefing.sorting import on_topic
from abreast.reports.briefing.statements import Statement, content_terms, statements_of
from abreast.reports.report import ChapterPlan, SectionPlan
from abreast.retrieval.index import DocumentIndex
from abreast.text import listed, words

LONGEST_HEADING = 8
FEWEST_STATEMENTS = 3
SPARE = 1.15
"""Another section may take some of a topic's sentences, so it needs more than it prints."""
PLENTY = 800
SHORTEST_SECTION = 60
ROW_WORDS = 20
FRAME_WORDS = 400
"""The summary and the conclusion."""


@dataclass(frozen=True)
class Shape:
    """How large a report is to be."""

    words: int
    section_words: tuple[int, int]
    sections: tuple[int, int]
    chapters: tuple[int, int]
    simple_chapters: int
    most_chapters: int


@dataclass(frozen=True)
class _Stock:
    """What there is to say on one or more topics."""

    topics: tuple[Topic, ...]
    statements: tuple[Statement, ...]

    @cached_property
    def words(self) -> int:
        """Of the statements that do not repeat each other, up to more than any section needs."""
        kept: list[Statement] = []
        count = ROW_WORDS * sum(len(t.aspects) for t in self.topics) if self.statements else 0
        for statement in self.statements:
            if count >= PLENTY:
                return PLENTY
            if not any(are_alike(statement, other) for other in kept):
                kept.append(statement)
                count += statement.length
        return count

    def __add__(self, other: "_Stock") -> "_Stock":
        return _Stock(self.topics + other.topics, self.statements + other.statements)


class Outliner:
    def __init__(
        self, documents: Sequence[DocumentIndex], kind: Kind | None, focus: Focus, shape: Shape
    ) -> None:
        self._documents = documents
        self._kind = kind
        self._focus = focus
        self._shape = shape

    def chapters(self) -> list[ChapterPlan]:
        stocked = self._stocked(self._kind.perspectives) if self._kind else []
        stocked = stocked or self._stocked(self._from_headings())
        stocked = self._with_subjects(self._wanted(stocked))
        fewest, most = self._shape.sections
        shortest, longest = self._shape.section_words
        room = self._shape.words - FRAME_WORDS
        each = min(max(room // shortest // (len(stocked) or 1), fewest), most)
        kept = [(perspective, stocks[:each]) for perspective, stocks in stocked]
        count = sum(len(stocks) for _, stocks in kept) or 1
        target = min(max(room // count, shortest), longest)
        return [
            ChapterPlan(p.title, p.name, tuple(_plan(stock, target) for stock in stocks))
            for p, stocks in kept
        ]

    def _stocked(
        self, perspectives: Sequence[Perspective]
    ) -> list[tuple[Perspective, list[_Stock]]]:
        found = [(p, self._sections(list(map(self._stock, p.topics)))) for p in perspectives]
        return [(perspective, stocks) for perspective, stocks in found if stocks]

    def _stock(self, topic: Topic) -> _Stock:
        found = (on_topic(document, self._kind, topic.query) for document in self._documents)
        return _Stock((topic,), tuple(statement for fits in found for statement in fits))

    def _sections(self, stocks: Sequence[_Stock]) -> list[_Stock]:
        """A thin topic shares a section if it is among the most important, or else is left out."""
        fewest, full = self._shape.sections[0], SPARE * self._shape.section_words[0]
        stocks = [stock for stock in stocks if stock.statements]
        sections: list[_Stock] = []
        for place, stock in enumerate(stocks):
            if sections and sections[-1].words < full:
                sections[-1] += stock
            elif place < fewest or stock.words >= full:
                sections.append(stock)
        sections = [stock for stock in sections if stock.words >= full]
        if len(sections) < fewest:
            sections = _bundled(stocks, fewest)
        return sorted(sections, key=lambda stock: -self._hits([stock]))

    def _hits(self, stocks: Sequence[_Stock]) -> int:
        """How often the question's own subjects come up. A stray mention does not count."""
        count = sum(self._focus.is_in(s) for stock in stocks for s in stock.statements)
        return count if count >= FEWEST_STATEMENTS else 0

    def _wanted(
        self, stocked: list[tuple[Perspective, list[_Stock]]]
    ) -> list[tuple[Perspective, list[_Stock]]]:
        """What was asked for, then what bears on it, up to the size that the question merits."""
        asked, shape = self._focus.perspectives, self._shape
        breadth = len(asked) + len(self._focus.subjects)
        if not breadth:
            count = self._enough([stocks for _, stocks in stocked])
        elif breadth < shape.simple_chapters:
            count = shape.simple_chapters
        else:
            count = min(max(len(asked), shape.chapters[0]), shape.most_chapters)
        return sorted(stocked, key=lambda c: (c[0] not in asked, -self._hits(c[1])))[:count]

    def _enough(self, chapters: Sequence[Sequence[_Stock]]) -> int:
        """The fewest chapters that reach the report's length."""
        shape = self._shape
        sizes = [
            sum(min(stock.words, shape.section_words[0]) for stock in stocks[: shape.sections[0]])
            for stocks in chapters
        ]
        counts = range(*shape.chapters)
        needed = shape.words - FRAME_WORDS - shape.section_words[0]  # Within a section is near.
        enough = (count for count in counts if sum(sizes[:count]) >= needed)
        return next(enough, shape.chapters[1])

    def _with_subjects(
        self, stocked: list[tuple[Perspective, list[_Stock]]]
    ) -> list[tuple[Perspective, list[_Stock]]]:
        """The question's own subjects make a chapter, or open those that say most on them."""
        titles = {phrase(t.title) for _, stocks in stocked for s in stocks for t in s.topics}
        subjects = [s for s in self._focus.subjects if phrase(s) not in titles]
        stocks = [self._stock(Topic(s[0].upper() + s[1:], s)) for s in subjects]
        stocks = [stock for stock in stocks if not _is_thin(stock)]
        if stocks and (len(stocks) >= self._shape.sections[0] or not stocked):
            title = _joined([stock.topics[0].title for stock in stocks])
            rest = stocked[: self._shape.most_chapters - 1]
            return [(Perspective("question", title, (), ()), stocks), *rest]
        for stock in reversed(stocks):
            own = set(stock.statements)
            shared = [sum(len(own.intersection(s.statements)) for s in ss) for _, ss in stocked]
            stocked[shared.index(max(shared))][1].insert(0, stock)
        return stocked

    def _from_headings(self) -> list[Perspective]:
        """For any other kind of document: its fullest headings, in its own order."""
        sizes: Counter[str] = Counter()
        parts: dict[str, str] = {}
        for statement in (s for document in self._documents for s in statements_of(document)):
            above, _, own = statement.passage.heading.rpartition(SEPARATOR)
            if content_terms(title := topic(own)) and len(title.split()) <= LONGEST_HEADING:
                sizes[title] += statement.length
                parts.setdefault(title, topic(above))
        room = self._shape.chapters[1] * self._shape.sections[1]
        fullest = {title for title, _ in sizes.most_common(room)}
        titles = [title for title in sizes if title in fullest]
        if sizes.total() < self._words() / 3:
            titles = self._frequent_words()[: room // 2]
        size = self._shape.sections[1]
        groups = [titles[start : start + size] for start in range(0, len(titles), size)]
        return _named_apart([_perspective(group, parts) for group in groups])

    def _words(self) -> int:
        return sum(s.length for document in self._documents for s in statements_of(document))

    def _frequent_words(self) -> list[str]:
        """For text without headings. Short words are seldom subjects."""
        said = (set(words(s.text)) for d in self._documents for s in statements_of(d))
        counts = Counter(w for own in said for w in sorted(own) if len(w) > 5 and content_terms(w))
        distinct = {content_terms(word): word for word, _ in reversed(counts.most_common())}
        return [w.capitalize() for w in sorted(distinct.values(), key=lambda w: -counts[w])]


def _bundled(stocks: Sequence[_Stock], most: int) -> list[_Stock]:
    """Neighbours joined into as many sections as there is enough for, and as evenly as can be."""
    for count in range(min(most, len(stocks)), 0, -1):
        options = [
            [reduce(add, stocks[start:end]) for start, end in pairwise([0, *cuts, len(stocks)])]
            for cuts in combinations(range(1, len(stocks)), count - 1)
        ]
        best = max(options, key=lambda bundles: min(bundle.words for bundle in bundles))
        if not any(map(_is_thin, best)):
            return best
    return []


def _is_thin(stock: _Stock) -> bool:
    distinct = {statement.terms for statement in stock.statements}
    rows = ROW_WORDS * sum(len(topic.aspects) for topic in stock.topics)
    return stock.words - rows < SHORTEST_SECTION or len(distinct) < FEWEST_STATEMENTS


def _plan(stock: _Stock, target: int) -> SectionPlan:
    queries = tuple(topic.query for topic in stock.topics)
    return SectionPlan(
        _joined([topic.title for topic in stock.topics]),
        f"What each document says, and where they differ, on: {'; '.join(queries)}",
        target,
        queries,
        tuple(dict.fromkeys(aspect for topic in stock.topics for aspect in topic.aspects)),
    )


def _joined(titles: Sequence[str]) -> str:
    """ "Rent, deposit and operating costs"."""
    parts = [part for title in titles for part in title.split(" and ")]
    rest = [p[0].lower() + p[1:] if p[1:].islower() else p for p in parts[1:]]
    return listed([parts[0], *rest]) if len(titles) > 1 else titles[0]


def _perspective(titles: Sequence[str], parts: dict[str, str]) -> Perspective:
    above = {parts.get(title, "") for title in titles}
    title = (above.pop() if len(above) == 1 else "") or _joined(titles[:3])
    name = max(words(titles[0]), key=len)
    return Perspective(name, title, (), tuple(Topic(title, title) for title in titles))


def _named_apart(perspectives: Sequence[Perspective]) -> list[Perspective]:
    named: list[Perspective] = []
    for number, own in enumerate(perspectives, 1):
        if any(other.name == own.name for other in named):
            own = replace(own, name=f"{own.name}{number}")
        if any(other.title == own.title for other in named):
            own = replace(own, title=_joined([topic.title for topic in own.topics[:3]]))
        named.append(own)
    return named
