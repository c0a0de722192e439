"""Claims such as "Property B has the higher cap rate", which can be false with no figure."""

import re
from collections.abc import Iterator, Sequence

from abreast.engine.compare.comparison import Row
from abreast.engine.magnitudes import in_common_units
from abreast.engine.writing.verifier.attribution import Name

_UP = "higher|highest|greater|greatest|larger|largest|bigger|biggest|longer|longest"
_DOWN = "lower|lowest|smaller|smallest|shorter|shortest"
_RANK = re.compile(rf"\b(?:(?P<up>{_UP})|{_DOWN})\b")
_CLAUSE = re.compile(r"(?:(?!\b(?:but|while|whereas|and|although|though|which)\b|[;:]|, ).)+")
_HEDGE = re.compile(r"\b(?:not|no|if|would|could|may|might|second|next|your?|last year)\b|n't")


def aspect_spans(row: Row, text: str) -> list[tuple[int, int]]:
    """Where the text names the row, by its title or by a label that a document gave it."""
    titles = {row.aspect, *(cell.label for cell in row.cells if cell.label)}
    pattern = "|".join(re.escape(title) for title in sorted(titles, key=len, reverse=True))
    return [found.span() for found in re.finditer(rf"\b(?:{pattern})s?\b", text, re.I)]


def rank_claims(
    sentence: str, names: Sequence[Name], rows: Sequence[Row]
) -> Iterator[tuple[Name, Row, str, bool]]:
    """The subject, row and word of each plain claim, and whether the table agrees with it."""
    for clause in _CLAUSE.finditer(sentence):
        words = list(_RANK.finditer(sentence, *clause.span()))
        named = [name for name in names if clause.start() <= name.start < clause.end()]
        if len(words) != 1 or not named or _HEDGE.search(clause[0]):
            continue
        word, before = words[0], sentence[clause.start() : words[0].start()]
        meant = [
            row for row in rows if _is_ranked(row, before, sentence[word.end() : clause.end()])
        ]
        than = sentence.find(" than ", word.end(), clause.end())
        subjects = [name for name in named if than < 0 or name.start < than]
        if len(meant) != 1 or len(subjects) != 1 or (than >= 0 and len(named) == 1):
            continue
        sizes = _sizes(meant[0], 1 if word["up"] else -1)
        rivals = [n.document_id for n in named[1:]] or sizes.keys() - {subjects[0].document_id}
        own = sizes.get(subjects[0].document_id)
        if own is not None and rivals and all(id in sizes for id in rivals):
            # Among several, "a higher rate" need not be the highest.
            beats = [own > sizes[id] for id in rivals]
            yield subjects[0], meant[0], word[0], (all if word[0].endswith("est") else any)(beats)


def _is_ranked(row: Row, before: str, after: str) -> bool:
    """As in "a higher cap rate" and "its cap rate is higher", but not "higher rent growth"."""
    follows = any(
        not after[:start].strip() and re.match(r" *(?:$|[.(]|than\b|of\b|at\b)", after[end:])
        for start, end in aspect_spans(row, after)
    )
    link = r"(?: (?:of|for|at|in) .+| *\(.*\))? +(?:is|are|was|were) (?:\w+ly |much |the )?"
    return follows or any(re.fullmatch(link, before[end:]) for _, end in aspect_spans(row, before))


def _sizes(row: Row, sign: int) -> dict[str, float]:
    """Empty for negative values, of which "larger" can mean either."""
    pairs = zip(row.cells, in_common_units(row.cells), strict=True)
    sizes = {cell.document_id: float(size) for cell, size in pairs if size is not None}
    return {id: sign * size for id, size in sizes.items()} if min([0, *sizes.values()]) >= 0 else {}
