"""The last paragraph: the answer to what was asked, and no verdict that the rows do not hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from abreast.compare.comparison import Row
from abreast.compare.edits import edits
from abreast.compare.ranking import HEADLINE
from abreast.compare.rows import agrees, found_cells, has_clauses
from abreast.questions.question import Goal
from abreast.text import listed
from abreast.writing.markup import Citer, Paragraph, escape
from abreast.writing.phrasing import degree, level, names, quoted, ranked, subject, verb

MOST_SUBJECTS = 4
MOST_OUTLIERS = 3
FEW_WORDS = 4

_NO_CRITERION = (
    "Which is better depends on what matters to you: name a criterion, such as the lowest price, "
    "to get a ranking."
)


def conclude(rows: Sequence[Row], goal: Goal, citer: Citer) -> Paragraph:
    plain = [row for row in rows if not row.under]
    compared = [row for row in plain if len(found_cells(row)) > 1]
    ordered = [row for row in compared if _has_leader(row)]
    same = [subject(row) for row in compared if row not in ordered and agrees(row)]
    others = [row for row in compared if row not in ordered and not agrees(row)]
    differ = [*_leaders(ordered[:HEADLINE], goal, citer), *_other(others, bool(ordered), citer)]
    differ += [text for row in compared for text in _outliers(row, citer)][:MOST_OUTLIERS]
    agree = [f"the documents agree on {_some(same)}."] if same else []
    if goal == "similarities" and compared:
        sentences = [*(agree or ["the documents agree on none of these points."]), *differ]
    else:
        sentences = [*differ, *agree]
    sentences += _topics([row for row in rows if row.under], citer)
    if unread := [subject(row) for row in plain if row not in compared]:
        sentences.append(f"the {_some(unread)} cannot be compared on what is clearly stated.")
    first, *rest = sentences or ["the documents have nothing in common to compare."]
    rest += [_NO_CRITERION] if goal == "better" else []
    return citer.paragraph(f"**In short:** {first}", *map(_capitalised, rest))


def _has_leader(row: Row) -> bool:
    order = ranked(row)
    return bool(order) and len(level(row, order)) < len(order)


def _leaders(rows: Sequence[Row], goal: Goal, citer: Citer) -> list[str]:
    leads: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        order = ranked(row)[:: -1 if goal == "lowest" else 1]
        top = level(row, order)
        how = degree(row, goal != "lowest", of_many=len(order) > 2)
        leads[f"{names(top, citer)} {verb(top, 'has', 'have')}"][how].append(subject(row))
    clauses = [
        f"{who} {listed([f'{how} {listed(what)}' for how, what in lead.items()])}"
        for who, lead in leads.items()
    ]
    return ["; ".join(clauses) + "."] if clauses else []


def _outliers(row: Row, citer: Citer) -> list[str]:
    odd = [cell for cell in row.cells if row.spread and cell.document_id in row.spread.outliers]
    if not odd or has_clauses(row):
        return []
    stands = verb(odd, "stands", "stand")
    return [f"{names(odd, citer)} {stands} far apart from the others on {subject(row)}."]


def _other(rows: Sequence[Row], also: bool, citer: Citer) -> list[str]:
    """Rows that differ with no higher or lower. One small insertion is named outright."""
    cells = found_cells(rows[0]) if len(rows) == 1 and has_clauses(rows[0]) else []
    changes = edits(*cells) if len(cells) == 2 else []
    if len(changes) == 1 and not (changes[0].added and changes[0].removed):
        words = changes[0].added or changes[0].removed
        if len(words.split()) <= FEW_WORDS:
            does, where = ("adds", "to") if changes[0].added else ("drops", "from")
            name = citer.name(cells[1].document_id)
            return [f"{name} {does} {quoted(words)} {where} the clause on {subject(rows[0])}."]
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
    return sentence[0].upper() + sentence[1:] if sentence.startswith(("the ", "of ")) else sentence


def _some(subjects: Sequence[str]) -> str:
    if len(subjects) <= MOST_SUBJECTS + 1:
        return listed(subjects)
    return listed([*subjects[:MOST_SUBJECTS], f"{len(subjects) - MOST_SUBJECTS} other points"])
