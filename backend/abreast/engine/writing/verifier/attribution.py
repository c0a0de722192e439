"""Which document a figure is said of, and whether one that is called the highest is so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from abreast.engine.compare.comparison import Column, Row
from abreast.engine.magnitudes import in_common_units
from abreast.engine.writing.verifier.figures import Figure

_AGAINST = re.compile(
    r"\b(?:against|versus|vs|compared (?:with|to)|than|as opposed to|the other|while|whereas)\b"
)
_FORMERLY = re.compile(r"\b(?:from|instead of|previously|formerly)(?: the| a| an)? *$")
_BEFORE_ITS_OWNER = re.compile(
    r"(?:(?: ++|-)(?!and|but|than|to|or|vs|versus|against|while|whereas)[\w-]++){0,4}?"
    r" +(?:(?:for|at|in|of|under|on|by) +(?:the +)?|\()[*_]*"
)
_OPENS_ON_ITS_OWNER = re.compile(r"(?:At|With) (?:(?!, | vs| versus| against).)+, (?:the )?")
_JOINED = re.compile(r"(?:['’]s)?[*_]*(?:,|,? +(?:and|&|or)) +(?:the +)?[*_]*")
_COMPARED_WITH = re.compile(r"\b(?:than|exceeds?|above|below|over|beats?|trails?)\b[^,;\d]*$")
_ITS_OWN = re.compile(r"[*_]*(?:['’]s\b[^,;]*| *\(|,? +(?:which|whose|where)\b.*)$")
_UP = "higher|highest|greater|greatest|larger|largest|bigger|biggest|longer|longest"
_DOWN = "lower|lowest|smaller|smallest|shorter|shortest"
_RANK = re.compile(rf"\b(?:(?P<up>{_UP})|{_DOWN})\b")
_CLAUSE = re.compile(r"(?:(?!\b(?:but|while|whereas|and|although|though|which)\b|[;:]|, ).)+")
_HEDGE = re.compile(r"\b(?:not|no|if|would|could|may|might|second|next|your?|last year)\b|n't")


@dataclass(frozen=True)
class NamedDocument:
    document_id: str
    start: int
    end: int


@dataclass(frozen=True)
class Owners:
    """A figure must hold for one of these documents or, with `each`, for every one."""

    ids: tuple[str, ...]
    each: bool = False


class Names:
    """A document goes by its name, its tag, or the first word that only its name has."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._ids = [column.document_id for column in columns]
        groups = ("({})".format("|".join(_spellings(column, columns))) for column in columns)
        self._pattern = re.compile(rf"(?<![\w$€£.,-])(?:{'|'.join(groups)})(?![\w%-]|[.,]\d)")

    def find(self, text: str) -> list[NamedDocument]:
        found = self._pattern.finditer(text)
        return [
            NamedDocument(self._ids[name.lastindex - 1], *name.span())
            for name in found
            if name.lastindex
        ]


def _spellings(column: Column, columns: Sequence[Column]) -> Iterator[str]:
    words = column.name.replace("…", " ").split()
    others = [other.name for other in columns if other is not column]
    # "Lease" must not take the start of "Lease Amendment".
    longer = (
        re.escape(name[len(column.name) :]) for name in others if name.startswith(column.name)
    )
    whole = r"\\?[ _-]".join(map(re.escape, words)) + "".join(f"(?!{rest})" for rest in longer)
    yield f"(?i:{whole})" if len(words) > 1 else whole
    yield rf"Doc(?:ument)? ?{column.tag.removeprefix('Doc')}"
    taken = {word.casefold() for name in others for word in name.split()}
    own = next((word for word in words if word.casefold() not in taken), "")
    if own == "A":
        yield r"(?<=[a-z,;] )A|A(?=['’]s| (?:has|is|and|offers)\b)"
    elif own and own not in ("The", "I") and (not own.isdigit() or len(own) == 4):
        yield re.escape(own)


def owners(
    figure: Figure,
    sentence: str,
    figures: Sequence[Figure],
    names: Sequence[NamedDocument],
    everyone: Sequence[str],
) -> Owners:
    """With no name to go by, the figure may be any document's."""
    start, end = figure.span
    before = [name for name in names if name.end <= start]
    after = [name for name in names if name.start >= end]
    if after and _owns_what_precedes(sentence, figure, figures, after[0]):
        group = _group(sentence, after)
        if len(group) == 1 or not _in_order(figure, figures, group):
            return Owners(_ids(group), each=not figure.value.range)
    if in_order := _respectively(figure, sentence, figures, names):
        return in_order
    if not before:
        if after and _OPENS_ON_ITS_OWNER.fullmatch(sentence, 0, after[0].start):
            return Owners(_ids(_group(sentence, after)))
        return Owners(tuple(everyone))
    last = before[-1]
    between = sentence[last.end : start]
    if figure.value.range and len(_ids(names)) > 1:
        return Owners(_ids(names))
    if _FORMERLY.search(between):
        return Owners(tuple(everyone))
    has_had_its_own = any(last.end <= other.span[0] < start for other in _alike(figure, figures))
    if has_had_its_own and _AGAINST.search(between):
        return Owners(tuple(id for id in everyone if id != last.document_id) or _ids([last]))
    # In "A is higher than B, at 6.2%" the figure is the subject's, but writers are not consistent.
    if len(before) > 1 and _is_yardstick(sentence, before) and not _ITS_OWN.match(between):
        return Owners(_ids(before[-2:]))
    return Owners(_ids(_group(sentence, before[::-1])), each=not figure.value.range)


def _owns_what_precedes(
    sentence: str, figure: Figure, figures: Sequence[Figure], name: NamedDocument
) -> bool:
    """As in "6.2% for Property A" and "the 6.2% cap rate of Property A"."""
    is_next = not any(figure.span[1] <= other.span[0] < name.start for other in figures)
    return is_next and bool(_BEFORE_ITS_OWNER.fullmatch(sentence, figure.span[1], name.start))


def _respectively(
    figure: Figure, sentence: str, figures: Sequence[Figure], names: Sequence[NamedDocument]
) -> Owners | None:
    """All the names stand on one side of as many figures."""
    alike = _alike(figure, figures)
    before = [name for name in names if name.end <= alike[0].span[0]]
    after = [name for name in names if name.start >= alike[-1].span[1]]
    is_mixed = len(before) + len(after) < len(names)
    if is_mixed or figure.value.range or _FORMERLY.search(sentence[: alike[0].span[0]]):
        return None
    return _in_order(figure, figures, before or after)


def _in_order(
    figure: Figure, figures: Sequence[Figure], names: Sequence[NamedDocument]
) -> Owners | None:
    alike, ids = _alike(figure, figures), _ids(names)
    return Owners((ids[alike.index(figure)],)) if len(alike) == len(ids) > 1 else None


def _alike(figure: Figure, figures: Sequence[Figure]) -> list[Figure]:
    kind = figure.value.kind, figure.value.unit
    return [other for other in figures if (other.value.kind, other.value.unit) == kind]


def _is_yardstick(sentence: str, before: Sequence[NamedDocument]) -> bool:
    return bool(_COMPARED_WITH.search(sentence[before[-2].end : before[-1].start]))


def _group(sentence: str, names: Sequence[NamedDocument]) -> list[NamedDocument]:
    """The first name, and those that are listed with it: "A, B and C"."""
    group = [names[0]]
    for name in names[1:]:
        gap = min(name.end, group[-1].end), max(name.start, group[-1].start)
        if not _JOINED.fullmatch(sentence, *gap):
            break
        group.append(name)
    return group if _is_one_list(sentence, group) else group[:1]


def _is_one_list(sentence: str, group: Sequence[NamedDocument]) -> bool:
    """Not so in "Unlike A, B has 5.8%", or in "It is 6.2% for A, and B has 5.8%"."""
    start, end = min(name.start for name in group), max(name.end for name in group)
    listing = sentence[start:end]
    return bool(re.search(r" (?:and|&) ", listing)) and (len(group) > 2 or "," not in listing)


def _ids(names: Sequence[NamedDocument]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.document_id for name in names))


def aspect_spans(row: Row, text: str) -> list[tuple[int, int]]:
    """Where the text names the row, by its title or by a label that a document gave it."""
    titles = {row.aspect, *(cell.label for cell in row.cells if cell.label)}
    pattern = "|".join(re.escape(title) for title in sorted(titles, key=len, reverse=True))
    return [found.span() for found in re.finditer(rf"\b(?:{pattern})s?\b", text, re.I)]


def rank_claims(
    sentence: str, names: Sequence[NamedDocument], rows: Sequence[Row]
) -> Iterator[tuple[NamedDocument, Row, str, bool]]:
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
