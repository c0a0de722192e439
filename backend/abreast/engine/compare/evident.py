"""Where a document evidently has a known clause: by its title, or by its customary wording.

The cell reader gives its best guess when a clause is asked for. A row that nobody asked for needs
more, or "exclusive jurisdiction" would be shown as exclusivity.
"""

from dataclasses import dataclass

from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.sections import Section, is_long, passage_section
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.cue import Cue, parse_cue
from abreast.engine.reading.cell import Cell
from abreast.text.sentences import sentences
from abreast.text.words import stem, terms, words

TITLED = 1.5
"""In points, of which each matching cue gives one."""
OPENS_PASSAGE = 0.3


@dataclass(frozen=True)
class Evident:
    points: float
    section: Section
    start: int
    """The sentence of the section with which the clause begins."""

    def cell(self) -> Cell:
        return self.section.cell(self.start)


def evident_clause(aspect: Aspect, document: DocumentIndex) -> Evident | None:
    cues = [parse_cue(text) for text in aspect.cues]
    labels = {tuple(terms(label)) for label in aspect.labels}
    keywords = document.keywords
    positions = {n for cue in cues for n in keywords.containing_one_of_each(cue.needs)}
    positions.update(n for label in labels for n in keywords.containing(label))
    options = [_weigh(passage_section(document, n), cues, labels) for n in sorted(positions)]
    # Somewhere in a long document, any one cue is met by chance.
    least = TITLED * is_long(document)
    evident = (option for option in options if option and option.points >= least)
    return max(evident, key=lambda option: option.points, default=None)


def _weigh(section: Section, cues: list[Cue], labels: set[tuple[str, ...]]) -> Evident | None:
    stems = [[stem(word) for word in words(sentence.text)] for sentence in section.body]
    matched = [{cue for cue in cues if cue.find(own) is not None} for own in stems]
    titles = sentences(section.text) if section.positions[0] else ()  # Not the document's own.
    is_titled = any(tuple(terms(topic(title))) in labels for title in titles)
    if not stems or not (is_titled or any(matched)):
        return None
    start = next((n for n, found in enumerate(matched) if found), 0)
    points = len(set().union(*matched)) + TITLED * is_titled + OPENS_PASSAGE * (start == 0)
    return Evident(points, section, start)
