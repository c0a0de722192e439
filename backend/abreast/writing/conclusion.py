"""The last paragraph: the answer to what was asked, and no verdict that the rows do not hold."""

from collections import defaultdict
from collections.abc import Sequence

from abreast.compare.comparison import Cell, Row
from abreast.compare.differences import wording
from abreast.questions.question import Goal
from abreast.text import listed
from abreast.writing.markup import Citer, Paragraph
from abreast.writing.phrasing import degree, level, names, ranked, subject, verb

MOST_SUBJECTS = 4


def conclude(rows: Sequence[Row], goal: Goal, citer: Citer) -> Paragraph:
    leads: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    same, other, open_rows = [], [], []
    for row in rows:
        order = ranked(row)[:: -1 if goal == "lowest" else 1]
        found = [cell for cell in row.cells if cell.status == "found"]
        if order and len(top := level(row, order)) < len(order):
            how = degree(row, goal != "lowest", of_many=len(order) > 2)
            leads[names(top, citer), verb(top, "has", "have")][how].append(subject(row))
        elif len(found) < 2:
            open_rows.append(row)
        else:
            (same if order or _agree(row, found) else other).append(subject(row))
    differ = []
    if leads:
        clauses = [
            f"{who} {has} {listed([f'{how} {_some(what)}' for how, what in lead.items()])}"
            for (who, has), lead in leads.items()
        ]
        differ.append("; ".join(clauses) + ".")
    if other:
        differ.append(f"the documents {'also ' * bool(leads)}differ on {_some(other)}.")
    agree = [f"the documents agree on {_some(same)}."] if same else []
    if goal == "similarities":
        sentences = [*(agree or ["the documents agree on none of these points."]), *differ]
    else:
        sentences = [*differ, *agree]
    if open_rows:
        what = _some([subject(row) for row in open_rows])
        sentences.append(f"the {what} cannot be compared on what the documents clearly state.")
    if goal == "better":
        sentences.append(
            "Which is better depends on what matters to you: name a criterion, such as the "
            "lowest price, to get a ranking."
        )
    first, *rest = sentences or ["the documents have nothing in common to compare."]
    return citer.paragraph(f"**In short:** {first}", *(_capitalised(text) for text in rest))


def _capitalised(sentence: str) -> str:
    return "The" + sentence[3:] if sentence.startswith("the ") else sentence


def _agree(row: Row, found: Sequence[Cell]) -> bool:
    if row.difference:
        return row.difference.kind == "same"
    return len({wording(cell.text) for cell in found}) == 1


def _some(subjects: Sequence[str]) -> str:
    if len(subjects) <= MOST_SUBJECTS + 1:
        return listed(subjects)
    return listed([*subjects[:MOST_SUBJECTS], f"{len(subjects) - MOST_SUBJECTS} other rows"])
