"""A document as its headings divide it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from abreast.documents.facts.clauses import Clause, joined, unnumbered
from abreast.documents.facts.document import LONG_DOCUMENT
from abreast.documents.facts.fact import Sentence
from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation, Passage
from abreast.engine.compare.comparison import Unpaired
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.verdict import clause_cell
from abreast.text.words import terms

SHORTEST = 14
"""In words. Less under a heading is a subtitle or a signature."""
LONGEST_TITLE = 20
RUNNING_LABEL = 4
"""A heading that comes back this often, such as "Initials", names no topic."""

_TITLED_BULLET = re.compile(r"[•●▪]\s+([A-Z][^.:\n]{2,40})[.:]\s")


@dataclass(frozen=True, eq=False)
class DocumentSection:
    """The passages under one heading, or one item of a list."""

    document: DocumentIndex
    topic: str
    positions: tuple[int, ...]
    span: tuple[int, int] | None = None
    """For an item of a list: its characters in the passage."""

    @property
    def passage(self) -> Passage:
        return self.document.passages[self.positions[0]]

    @cached_property
    def text(self) -> str:
        if self.span:
            return self.passage.text[slice(*self.span)]
        return "\n".join(self.document.passages[position].text for position in self.positions)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def body(self) -> list[Sentence]:
        """Its sentences of prose."""
        structure = structure_of(self.document)
        prose = [n for n in self.positions if not self.document.passages[n].table]
        sentences = [sentence for position in prose for sentence in structure.body(position)]
        if self.span:
            return [s for s in sentences if self.span[0] <= s.offset < self.span[1]]
        return sentences

    def cite(self) -> Citation:
        """Its first passage, without the heading."""
        text, headings = self.passage.text, self.passage.heading.split(SEPARATOR)
        start = 0
        while (end := text.find("\n", start)) > 0 and text[start:end] in headings:
            start = end + 1
        return self.passage.cite(self.document.id, *self.span or (start, len(text)))

    def cell(self, start: int = 0) -> Cell:
        """The section as a clause, from one of its sentences on."""
        sentence = self.body[start]
        clauses = structure_of(self.document).section(sentence.position)
        offsets = ((n, clause.offset_of(sentence.place)) for n, clause in enumerate(clauses))
        first, offset = next(((n, at) for n, at in offsets if at is not None), (0, None))
        if self.span or offset is None:
            end = self.span[1] if self.span else sentence.place.end
            text = unnumbered(sentence.passage.text[sentence.place.start : end])
            place = sentence.place._replace(start=end - len(text), end=end)
            clause = Clause((place,), (text,), sentence.passage, 0)
        else:
            rest = [
                c
                for c in clauses[first + 1 :]
                if self.topic and c.places[0].position in self.positions
            ]
            clause = joined([clauses[first].starting_at(offset), *rest])
        return replace(clause_cell(self.document, clause), label=self.topic or None)

    def unpaired(self) -> Unpaired:
        return Unpaired.of(self.cell().citation or self.cite(), self.topic)


def is_long(document: DocumentIndex) -> bool:
    return bool(document.passages) and document.passages[-1].page > LONG_DOCUMENT


def passage_section(document: DocumentIndex, position: int) -> DocumentSection:
    return DocumentSection(document, topic(document.passages[position].heading), (position,))


def sections(document: DocumentIndex, glossary: Glossary) -> list[DocumentSection]:
    """Those with prose of their own, without the cover and the exhibits."""
    found = []
    for heading, positions in _runs(document, _body_end(document, glossary)):
        if not heading:
            found += [passage_section(document, position) for position in positions]
        elif positions[0] > 0 or topic(heading).casefold() not in document.title.casefold():
            found.append(DocumentSection(document, topic(heading), positions))
    uses = Counter(section.topic for section in found if section.topic)
    return [s for s in found if uses[s.topic] < RUNNING_LABEL and _is_substantial(s)]


def subsections(document: DocumentIndex, names: Sequence[str]) -> list[DocumentSection]:
    """What stands under the largest heading that has one of the names in it."""
    wanted = [set(phrase) for name in names if (phrase := terms(name))]
    under: dict[str, list[DocumentSection]] = {}
    sizes: Counter[str] = Counter()
    for heading, positions in _runs(document, len(document.passages)):
        levels = heading.split(SEPARATOR)
        parent = next((h for h in levels if any(w <= set(terms(h)) for w in wanted)), None)
        if parent:
            sizes[parent] += sum(len(document.passages[n].text) for n in positions)
        if parent == levels[-1]:
            under.setdefault(levels[-1], []).extend(_titled_items(document, positions))
        elif parent:
            under.setdefault(parent, []).append(
                DocumentSection(document, topic(heading), positions)
            )
    largest = under[sizes.most_common(1)[0][0]] if sizes else []
    return [section for section in largest if section.body]


def is_boilerplate(subject: str, glossary: Glossary) -> bool:
    """Whether a heading, or one part of "Waiver; Severability", is a stock one."""
    if any(name.casefold() in subject.casefold() for name in glossary.listed("technical_headings")):
        return True
    stock = {tuple(terms(name)) for name in glossary.listed("boilerplate")}
    return any(
        tuple(terms(part)) in stock for part in [subject, *re.split(r"[;,/]| and ", subject)]
    )


def _runs(document: DocumentIndex, end: int) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A section that runs over a page may lose its outer headings, so the innermost decides."""
    passages = document.passages
    for _, run in groupby(range(end), lambda n: passages[n].heading.rpartition(SEPARATOR)[2]):
        positions = tuple(run)
        yield passages[positions[0]].heading, positions


def _body_end(document: DocumentIndex, glossary: Glossary) -> int:
    """What follows the signatures of a long document is exhibits, and no part of its story."""
    passages = document.passages
    closing = {name.casefold().replace(" ", "") for name in glossary.listed("closing_headings")}
    for position, passage in enumerate(passages):
        lines = passage.text.casefold().replace(" ", "").splitlines()
        if passage.page > LONG_DOCUMENT and not closing.isdisjoint(lines):
            return position
    return len(passages)


def _titled_items(document: DocumentIndex, positions: Sequence[int]) -> Iterator[DocumentSection]:
    for position in positions:
        text = document.passages[position].text
        for bullet in _TITLED_BULLET.finditer(text):
            end = f"{text}\n".index("\n", bullet.end())
            yield DocumentSection(document, bullet[1], (position,), (bullet.start(), end))


def _is_substantial(section: DocumentSection) -> bool:
    words = sum(len(sentence.text.split()) for sentence in section.body)
    return words >= SHORTEST and len(section.topic.split()) <= LONGEST_TITLE
