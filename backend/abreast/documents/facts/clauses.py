"""Clauses, whole: a lead-in with its items and its exceptions, across passages and pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from abreast.documents.facts.choices import EMPTY_BOX, TICK
from abreast.documents.facts.fact import Place, Sentence
from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.passage import Citation, Passage
from abreast.text.sentences import sentence_spans
from abreast.text.tokens import Span

LONGEST_CLAUSE = 400
"""In words, as are the next two."""
SHORTEST_CLAUSE = 4
LONGEST_EXCEPTION = 60

_ITEM = re.compile(r"\(?(?:[a-z]{1,2}|[ivx]{1,5})[.)]\s|\(\w{1,4}\)|[•●▪◦·\uf0b7–*-]\s?")
_NUMBER = re.compile(
    r"(?:(?i:section|article|clause) )?(?:\d+(?:\.\d+)+\.?|\d+[.)]|[A-Z]\.|\(\w{1,3}\)|[•●▪])\s+"
)
_EXCEPTION = re.compile(
    r"\b(?:except|unless|provided(?:,? however| further| that|,)|notwithstanding|however|other than"
    r"|save (?:that|for|as|where)|subject to|but|without|nothing in"
    r"|(?:does|do|shall|will) not apply"
    r"|(?:the )?(?:foregoing|preceding))\b",
    re.I,
)
_QUALIFIES = re.compile(r"However|Provided|Notwithstanding|Nothing in|The (?:foregoing|preceding)")
_GOES_ON = re.compile(r"(?:[:,;]|\b(?:and|or))$")


@dataclass(frozen=True, eq=False)
class Clause:
    places: tuple[Place, ...]
    """Its paragraphs, without its number and title."""
    texts: tuple[str, ...]
    passage: Passage
    """The one that it starts in."""
    order: int
    """How many clauses come before it under its heading."""

    @cached_property
    def text(self) -> str:
        return " ".join(self.texts)

    @cached_property
    def spans(self) -> list[Span]:
        """Of the sentences in `text`. A lead-in and its items are one."""
        spans: list[Span] = []
        for start, end in sentence_spans(self.text):
            is_item = (
                spans and _ITEM.match(self.text, start) and ":" in self.text[slice(*spans[-1])]
            )
            spans.append((spans.pop()[0] if is_item else start, end))
        return spans

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Their offsets are those of `spans`."""
        position = self.places[0].position
        return [Sentence(self.passage, position, self.text[a:b], a) for a, b in self.spans]

    def starting_at(self, offset: int) -> "Clause":
        """From the sentence at a character of `text`, or from the rule that this qualifies."""
        first = max((n for n, (start, _) in enumerate(self.spans) if start <= offset), default=0)
        while first and _QUALIFIES.match(self.sentences[first].text):
            first -= 1
        return self._of(list(self._pieces(self.spans[first][0], len(self.text))))

    def opening(self, most_words: int) -> "Clause":
        """As many whole sentences as fit, and at least one. An exception stays with its rule."""
        end = self.spans[0][1]
        for start, stop in self.spans[1:]:
            is_full = len(self.text[:stop].split()) > most_words
            if is_full and not _QUALIFIES.match(self.text, start):
                break
            end = stop
        return self._of(list(self._pieces(0, end)))

    def limited(self) -> "Clause":
        """As far as it is quoted: of an overlong one, its start and the exception that ends it."""
        words = list(re.finditer(r"\S+", self.text))
        if len(words) <= LONGEST_CLAUSE:
            return self
        cut = words[LONGEST_CLAUSE - LONGEST_EXCEPTION - 1].end()
        spans = [(0, words[LONGEST_CLAUSE - 1].end())]
        if exception := _EXCEPTION.search(self.text, cut):
            end = _end_of_phrase(self.text, exception.start(), LONGEST_EXCEPTION)
            spans = [(0, cut), (exception.start(), end)]
        pieces = [piece for span in spans for piece in self._pieces(*span)]
        return self._of(pieces)

    def offset_of(self, place: Place) -> int | None:
        """The character of `text` at which a place starts, if they meet."""
        offset = 0
        for own, text in zip(self.places, self.texts, strict=True):
            if own.overlaps(place):
                return offset + max(place.start - own.start, 0)
            offset += len(text) + 1
        return None

    def _of(self, pieces: Sequence[tuple[Place, str]]) -> "Clause":
        places, texts = zip(*pieces, strict=True)
        return Clause(places, texts, self.passage, self.order)

    def _pieces(self, start: int, end: int) -> Iterator[tuple[Place, str]]:
        """Of characters of `text`."""
        offset = 0
        for place, text in zip(self.places, self.texts, strict=True):
            first, last = max(start - offset, 0), min(end - offset, len(text))
            if first < last:
                yield (
                    Place(place.position, place.start + first, place.start + last),
                    text[first:last],
                )
            offset += len(text) + 1


def clauses_in(passages: Sequence[Passage], positions: range) -> list[Clause]:
    """`positions` are those of one section."""
    groups: list[list[tuple[Place, str]]] = []
    has_tick = any(TICK.search(passages[position].text) for position in positions)
    for position in positions:
        passage = passages[position]
        for place in _paragraphs(passage, position):
            text = passage.text[place.start : place.end]
            if has_tick and EMPTY_BOX.match(unnumbered(text)) and not TICK.search(text):
                continue
            runs_on = not place.start and (passage.runs_on or passage.lead_in)
            if groups and (runs_on or _belongs(groups[-1], text)):
                groups[-1].append((place, text))
            elif body := _without_title(place, text, passage.heading):
                groups.append([body])
    worded = [g for g in groups if sum(len(text.split()) for _, text in g) >= SHORTEST_CLAUSE]
    return [
        Clause(places, texts, passages[places[0].position], order)
        for order, (places, texts) in enumerate(zip(*group, strict=True) for group in worded)
    ]


def joined(clauses: Sequence[Clause]) -> Clause:
    """As many as fit, from the first on."""
    places, texts = clauses[0].places, clauses[0].texts
    for clause in clauses[1:]:
        if len(" ".join(texts + clause.texts).split()) > LONGEST_CLAUSE:
            break
        places, texts = places + clause.places, texts + clause.texts
    return Clause(places, texts, clauses[0].passage, clauses[0].order)


def abridged(text: str, most_words: int) -> str:
    """Its start, and any exception that a cut would lose: without it a condition reads as a ban."""
    words = list(re.finditer(r"\S+", text))
    if len(words) <= most_words:
        return " ".join(text.split())
    cut = words[most_words - 1].end()
    exceptions = list(_EXCEPTION.finditer(text, words[most_words * 3 // 4].start()))
    kept, position = "", 0
    stops = [(0, cut)] + [
        (e.start(), _end_of_phrase(text, e.end(), most_words // 2)) for e in exceptions[:3]
    ]
    for start, end in stops:
        if end > position:
            kept += (" … " if text[position:start].strip() else " ") + text[
                max(start, position) : end
            ]
            position = end
    return " ".join(kept.split()) + " …" * bool(text[position:].strip(" ."))


def is_exception(text: str) -> bool:
    return bool(_EXCEPTION.match(unnumbered(text)))


def unnumbered(text: str) -> str:
    number = _NUMBER.match(text)
    return text[number.end() :] if number else text


def has_exception(text: str) -> bool:
    return bool(_EXCEPTION.search(text))


def cite(document_id: str, passages: Sequence[Passage], places: Sequence[Place]) -> list[Citation]:
    """One citation for each page, in the order of the places."""
    by_page: dict[int, Citation] = {}
    for position, start, end in places:
        own = passages[position].cite(document_id, start, end)
        if earlier := by_page.get(own.page):
            quote, boxes = f"{earlier.quote} {own.quote}", earlier.boxes + own.boxes
            own = Citation(document_id, own.page, quote, boxes, earlier.locator, own.ocr)
        by_page[own.page] = own
    return list(by_page.values())


def _end_of_phrase(text: str, start: int, most_words: int) -> int:
    stop = re.compile(r"[.;](?!\S)|$").search(text, start)
    phrase = re.compile(r"\S+").finditer(text, start, stop.end() if stop else start)
    return max((word.end() for word in islice(phrase, most_words)), default=start)


def _paragraphs(passage: Passage, position: int) -> Iterator[Place]:
    """Without the headings. Of a table, only the rows that are items or hold a sentence."""
    headings = passage.heading.split(SEPARATOR)
    rows = {row.start for row in passage.table.rows} if passage.table else set()
    for line in re.finditer(r".+", passage.text):
        is_worded = len(line[0].split()) >= 12 or _ITEM.match(line[0])
        if line[0] not in headings and (line.start() not in rows or is_worded):
            yield Place(position, *line.span())


def _belongs(group: list[tuple[Place, str]], text: str) -> bool:
    if _GOES_ON.search(group[-1][1]) or text[0].islower() or is_exception(text):
        return True
    return bool(_ITEM.match(text)) and any(own.endswith(":") or ": (" in own for _, own in group)


def _without_title(place: Place, text: str, heading: str) -> tuple[Place, str] | None:
    number = _NUMBER.match(text)
    start, title = number.end() if number else 0, topic(heading)
    after = re.compile(r"\s?[.:]\s+|$").match(text, start + len(title))
    if title and after and text[start : start + len(title)].casefold() == title.casefold():
        start = after.end()
    return (place._replace(start=place.start + start), text[start:]) if text[start:] else None
