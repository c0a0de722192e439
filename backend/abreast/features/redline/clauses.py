"""Two versions cut into clauses (sentences, headings and rows) at the same places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from abreast.features.redline.numbering import is_label, labels_of
from abreast.features.redline.spelling import TYPOGRAPHY, plain
from abreast.features.redline.version import Version
from abreast.text.sentences import sentence_spans
from abreast.text.tokens import Span

_WORD = re.compile(r"\S+")

_Context = tuple[str, ...]
FRONT_MATTER = 12
"""The most pages by which a printed page number is taken to lag behind the physical one."""
PAGE_NUMBER = "…"
"""Stands for it in an entry's key. No other key has it, for `plain` makes it three dots."""

_CONTENTS_ENTRY = re.compile(r"(.*\D)(\d{1,4})")


@dataclass(frozen=True)
class VersionClause:
    start: int
    end: int
    label: str
    """The number or bullet that it opens with."""
    body: str
    key: str
    """Equal for clauses that differ only in layout and label."""
    is_note: bool = False


def clauses_of(before: Version, after: Version) -> tuple[list[VersionClause], list[VersionClause]]:
    """Reading guesses where paragraphs end, and guesses otherwise in another layout. So the words
    around a place decide for both versions: it is a cut if it is one wherever those words occur,
    or if a table row starts there."""
    old, new = _Cuts(before), _Cuts(after)
    proposed = {cuts.context(at) for cuts in (old, new) for at in cuts.starts}
    rows = {cuts.context(at) for cuts in (old, new) for at in cuts.rows}
    places = [list(cuts.places(proposed)) for cuts in (old, new)]
    disputed = {
        context
        for cuts, found in zip((old, new), places, strict=True)
        for at, context in found
        if at not in cuts.starts
    }
    agreed = (proposed - disputed) | rows
    first, second = ([at for at, context in found if context in agreed] for found in places)
    return _clauses(before, old.spans(first)), _clauses(after, new.spans(second))


class _Cuts:
    """Places are counted in words."""

    def __init__(self, version: Version) -> None:
        self._spans = [word.span() for word in _WORD.finditer(version.text)]
        self._words = ["", "", *version.text.translate(TYPOGRAPHY).split(), ""]
        place = {start: at for at, (start, _) in enumerate(self._spans)}
        sentences = (start for start, _ in sentence_spans(version.text))
        self.starts = {place[start] for start in sentences if start in place}
        rows = (row for table in version.tables for row in table.rows)
        edges = (edge for row in rows for edge in (row.start, row.end + 1))
        self.rows = {place[edge] for edge in edges if edge in place} & self.starts

    def context(self, at: int) -> _Context:
        """Two words on either side."""
        return tuple(self._words[at : at + 4])

    def places(self, contexts: set[_Context]) -> Iterator[tuple[int, _Context]]:
        everywhere = zip(*(self._words[shift:] for shift in range(4)), strict=False)
        return ((at, context) for at, context in enumerate(everywhere) if context in contexts)

    def spans(self, cuts: list[int]) -> list[Span]:
        edges = sorted({0, *cuts, len(self._spans)})
        return [(self._spans[start][0], self._spans[end - 1][1]) for start, end in pairwise(edges)]


def _clauses(version: Version, spans: list[Span]) -> list[VersionClause]:
    spans = list(_with_labels_attached(version.text, spans))
    texts = [version.text[start:end].replace("\n", " ") for start, end in spans]
    clauses = []
    for span, text, label in zip(spans, texts, labels_of(texts), strict=True):
        if not label and (note := version.marks.get(span[0])):
            label = text[: len(text) - len(text[len(note.mark) :].lstrip())]
        label = label if label != text else ""
        body = text[len(label) :]
        clauses.append(
            VersionClause(*span, label, body, plain(body), version.line_at(span[0]).is_note)
        )
    return clauses


def _with_labels_attached(text: str, spans: list[Span]) -> Iterator[Span]:
    """The full stop of "Section 4." ends no sentence."""
    opened = None
    for start, end in spans:
        opened = start if opened is None else opened
        if end == spans[-1][1] or not is_label(text[start:end]):
            yield opened, end
            opened = None


def without_page_numbers(version: Version, clauses: list[VersionClause]) -> list[VersionClause]:
    """A table of contents is a series of lines, each a later heading and about its page."""
    pages = {clause.key.casefold(): version.page_at(clause.start) for clause in clauses}
    titles = {}
    for at, clause in enumerate(clauses):
        if (entry := _CONTENTS_ENTRY.fullmatch(clause.key)) and (
            page := pages.get(entry[1].casefold())
        ):
            is_ahead = page >= version.page_at(clause.start)
            if is_ahead and 0 <= page - int(entry[2]) <= FRONT_MATTER:
                titles[at] = entry[1]
    return [
        replace(clause, key=titles[at] + PAGE_NUMBER)
        if at in titles and (at - 1 in titles or at + 1 in titles)
        else clause
        for at, clause in enumerate(clauses)
    ]
