"""The last paragraph: what the rows come to, and no verdict that they do not hold."""

from collections import Counter
from collections.abc import Sequence

from abreast.engine.compare.comparison import Row
from abreast.engine.compare.ranking import relative_gap
from abreast.engine.compare.rows import agrees, found_cells, has_clauses
from abreast.engine.planning.scope.question import Goal
from abreast.engine.writing.clauses import what_differs
from abreast.engine.writing.leads import has_leader, is_dated, leading, percent, proportions
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import names, subject, verb
from abreast.text.words import listed

MOST_SUBJECTS = 4
MOST_OUTLIERS = 3

_NOTHING_SHARED = "nothing was found that the documents state under one name. Name what to compare."


def conclude(rows: Sequence[Row], goal: Goal, citer: Citer) -> Paragraph:
    plain = [row for row in rows if not row.under]
    compared = [row for row in plain if len(found_cells(row)) > 1]
    ordered = [row for row in compared if has_leader(row)]
    same = [subject(row) for row in compared if row not in ordered and agrees(row)]
    others = [row for row in compared if row not in ordered and not agrees(row)]
    differ = [*_overall(ordered, goal, citer), *_other(others, bool(ordered), citer)]
    differ += [text for row in compared for text in _outliers(row, citer)][:MOST_OUTLIERS]
    agree = [f"the documents agree on {_some(same)}."] if same else []
    sentences = [*agree, *differ] if goal == "similarities" else [*differ, *agree]
    sentences += _topics([row for row in rows if row.under], citer)
    if unread := [subject(row) for row in plain if row not in compared]:
        sentences.append(f"the {_some(unread)} cannot be compared on what is clearly stated.")
    first, *rest = sentences or [_NOTHING_SHARED]
    return citer.paragraph(f"**In short:** {first}", *map(_capitalised, rest))


def _overall(rows: Sequence[Row], goal: Goal, citer: Citer) -> list[str]:
    """Of one figure its proportion. Of several, whether one document leads throughout."""
    figures = [row for row in rows if not is_dated(row)] or rows
    if not figures:
        return []
    top, what = leading(figures[0], goal)
    who = names(top, citer)
    if len(figures) == 1:
        share = proportions(figures, citer) if len(rows) == 1 else ""
        return [f"{share}." if share else f"{who} {verb(top, 'has', 'have')} {what}."]
    end = "low" if goal == "lowest" else "high"
    is_pair = len(figures[0].cells) == 2
    end += "er" if is_pair else "est"
    if all(names(leading(row, goal)[0], citer) == who for row in figures):
        every = "both figures" if len(figures) == 2 else f"all {len(figures)} figures"
        said = f"{who} {verb(top, 'is', 'are')} {end} on {every}"
    else:
        said = f"{'neither' if is_pair else 'no'} document is {end} throughout"
    if len(measured := [row for row in figures if percent(row)]) > 1:
        said += f"; in proportion, the widest gap is in {subject(max(measured, key=relative_gap))}"
    return [f"{said}."]


def _outliers(row: Row, citer: Citer) -> list[str]:
    odd = [cell for cell in row.cells if row.spread and cell.document_id in row.spread.outliers]
    if not odd or has_clauses(row):
        return []
    stands = verb(odd, "stands", "stand")
    return [f"{names(odd, citer)} {stands} far apart from the others on {subject(row)}."]


def _other(rows: Sequence[Row], also: bool, citer: Citer) -> list[str]:
    """Rows that differ with no higher or lower."""
    if len(rows) == 1 and has_clauses(rows[0]):
        return [what_differs(rows[0], citer)]
    what = _some([subject(row) for row in rows])
    return [f"the documents {'also ' * also}differ on {what}."] if rows else []


def _topics(rows: Sequence[Row], citer: Citer) -> list[str]:
    """A count of listed topics, which says nothing of their weight."""
    if not rows:
        return []
    stated = [found_cells(row) for row in rows]
    own = Counter(cells[0].document_id for cells in stated if len(cells) == 1)
    shared = len(rows) - own.total()
    under = escape(listed(list(dict.fromkeys(row.under or "" for row in rows))))
    counts = [f"{shared or 'none'} {'are' if shared > 1 else 'is'} shared"]
    counts += [f"{count} only in {citer.name(document_id)}" for document_id, count in own.items()]
    return [f"of the {len(rows)} topics shown for {under}, {listed(counts)}."]


def _capitalised(sentence: str) -> str:
    """Not a document's name, which may start with a small letter."""
    return (
        sentence[0].upper() + sentence[1:]
        if sentence.startswith(("the ", "of ", "no ", "neither "))
        else sentence
    )


def _some(subjects: Sequence[str]) -> str:
    if len(subjects) <= MOST_SUBJECTS + 1:
        return listed(subjects)
    return listed([*subjects[:MOST_SUBJECTS], f"{len(subjects) - MOST_SUBJECTS} other points"])
