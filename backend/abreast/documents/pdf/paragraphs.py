"""Lines of prose into headings and paragraphs, with broken words joined again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from abreast.documents.pdf.lines import PrintedLine
from abreast.documents.pdf.page import Page, Word
from abreast.text.numbers import has_digit

LONGEST_HEADING = 16
LARGER = 1.12
"""How much larger than the body a heading is, when size alone marks it."""
# First halves whose hyphen is nearly always real.
KEEP_HYPHEN = frozenset(
    "non self third long short twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
)

_FINISHED = re.compile(r"""[.:;!?。]["'”’)]*$""")
_FIELD = re.compile(r"[^\W\d_][^\s:.,;]*(?: [^\s:.,;]+){0,3} ?: \S+(?: \S+){0,3}")
"""A whole line such as "Monthly rent: $215"."""
_NUMBERED = re.compile(
    r"(?:(?:item|note|article|section|part|schedule|exhibit) )?[\dIVX]+[A-Z.\d]*\W", re.I
)


_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_SOFT_HYPHEN = "\u00ad"
_HYPHENS = "-‐" + _SOFT_HYPHEN


@dataclass(frozen=True)
class PrintedParagraph:
    words: list[Word]
    is_heading: bool
    size: float


def paragraphs(
    lines: Sequence[PrintedLine], right: float, body_size: float
) -> Iterator[PrintedParagraph]:
    """`right` is where the column's full lines end."""
    gaps = sorted(b.y0 - a.y1 for a, b in pairwise(lines))
    usual_gap = min(gaps[len(gaps) // 4], 1.2 * body_size) if len(gaps) > 3 else 0.15 * body_size
    run: list[PrintedLine] = []
    for line in lines:
        if run and _breaks(run[-1], line, right, usual_gap):
            yield _paragraph(run, body_size)
            run = []
        run.append(line)
    if run:
        yield _paragraph(run, body_size)


class WordJoiner:
    """Joins words that a line break or the typesetter took apart.

    It decides by the document's own vocabulary, so it works in any language.
    """

    def __init__(self, pages: Iterable[Page]) -> None:
        printed = Counter([word.text for page in pages for word in page.words])
        self._counts: Counter[str] = Counter()
        for text, count in printed.items():
            self._counts[text.strip(_PUNCTUATION).lower()] += count

    def rejoined(self, words: Sequence[Word]) -> list[Word]:
        """Words in reading order, with the second half of a broken one glued to the first."""
        result = list(words)
        for position in self._suspects(words):
            before, word = result[position - 1], result[position]
            if word.x0 < before.x0 and before.text[-1] in _HYPHENS:
                if len(before.text) > 1 and word.text[0].isalnum():
                    if not self._hyphen_is_real(before.text, word.text):
                        result[position - 1] = before._replace(text=before.text[:-1])
                    result[position] = word._replace(glued=True)
            elif word.x0 > before.x0 and self._is_split(before, word):
                result[position] = word._replace(glued=True)
        return result

    def _suspects(self, words: Sequence[Word]) -> list[int]:
        """The few that follow a hyphen, or make a known word with the one before."""
        pairs = enumerate(pairwise([word.text.lower() for word in words]), 1)
        return [
            position
            for position, (head, tail) in pairs
            if head[-1] in _HYPHENS or (head + tail).rstrip(_PUNCTUATION) in self._counts
        ]

    def _hyphen_is_real(self, first: str, second: str) -> bool:
        head, tail = first[:-1].strip(_PUNCTUATION).lower(), second.strip(_PUNCTUATION).lower()
        if first[-1] == _SOFT_HYPHEN or self._counts[head + tail] > self._counts[f"{head}-{tail}"]:
            return False
        if not (head.isalpha() and second[0].islower()) or head in KEEP_HYPHEN:
            return True
        both_are_words = self._counts[head] > 0 and self._counts[tail] > 1
        return self._counts[f"{head}-{tail}"] > 0 or both_are_words

    def _is_split(self, first: Word, second: Word) -> bool:
        """ "Incom e": the whole is a word of this document, and more common than a part."""
        if not (first.text.isalpha() and second.text[0].isalpha()):
            return False
        head, tail = first.text.lower(), second.text.rstrip(_PUNCTUATION).lower()
        whole = self._counts.get(head + tail)
        if not whole or (second.text[0].isupper() and not first.text.isupper()):
            return False
        touching = second.x0 - first.x1 < 0.1 * first.size
        return touching or whole > 3 * min(self._counts[head], self._counts[tail])


def _breaks(above: PrintedLine, line: PrintedLine, right: float, usual_gap: float) -> bool:
    gap = line.y0 - above.y1
    finished = bool(_FINISHED.search(above.text))
    if gap > 3 * line.size or abs(above.size - line.size) > 0.15 * line.size:
        return not (line.text[0].islower() and gap < line.size)
    if not finished and line.text[0].islower() and not line.marked:
        return False
    if above.text[0].isupper() and _FIELD.fullmatch(above.text) and _ends_field(above, line):
        return True
    if finished and line.text[0].isupper() and _FIELD.fullmatch(line.text) and _gives_figure(line):
        return True
    restyled = above.bold != line.bold or abs(above.size - line.size) > 0.3
    if gap > usual_gap + 0.45 * line.size or (restyled and _room(above, line, right) > 1):
        return True
    if finished and line.bold and not above.bold and line.size > LARGER * above.size:
        return True  # a heading, after a paragraph whose last line is full
    if line.marked and (
        finished or line.text[0] not in "(0123456789" or above.text.endswith((" and", " or"))
    ):
        return True
    runs_on = above.words[-1].text.islower() and not finished and len(above.words) > 4
    return _room(above, line, right) > 8 and not runs_on


def _ends_field(field: PrintedLine, line: PrintedLine) -> bool:
    """On a slip of short lines, the longest is not full, and runs on into nothing."""
    return line.text[0].isupper() and (_gives_figure(field) or bool(_FIELD.match(line.text)))


def _gives_figure(line: PrintedLine) -> bool:
    return has_digit(line.text.partition(":")[2]) and line.text[-1] != ","


def _room(above: PrintedLine, line: PrintedLine, right: float) -> float:
    """The font sizes that the next word would have left spare. With many, the break was meant."""
    return (right - above.x1 - (line.words[0].x1 - line.x0)) / max(line.size, 1)


def _paragraph(lines: list[PrintedLine], body_size: float) -> PrintedParagraph:
    words = [word for line in lines for word in line.words]
    size = lines[0].size
    return PrintedParagraph(
        words, len(words) <= LONGEST_HEADING and _is_heading(lines, body_size), size
    )


def _is_heading(lines: list[PrintedLine], body_size: float) -> bool:
    text = " ".join(line.text for line in lines)
    if sum(map(str.isalpha, text)) < max(3, len(text) / 3) or text[0].islower() or text[-1] in ",;":
        return False
    numbered = bool(_NUMBERED.match(text))
    titled = all(word[0].isupper() for word in text.split() if len(word) > 4 and word[0].isalpha())
    if text.endswith(".") and not titled:
        return False
    marked = all(line.bold for line in lines) or lines[0].size > LARGER * body_size
    return marked or text.isupper() or (titled and numbered and len(text.split()) <= 8)
