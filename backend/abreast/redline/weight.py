"""Whether an edit is material: it touches a number, date, party, negation or obligation."""

import re
from collections.abc import Sequence

from abreast.overlap.tokens import Token, tokenize
from abreast.redline.changes import Run
from abreast.redline.clauses import plain
from abreast.text import stem, words

CLAUSE_WORDS = 6
"""From so many words, what came or went inside a sentence is a clause of it."""

_ROLES = ("figure", "name", "negation", "modal", "condition")
_WEIGHTY = frozenset(
    map(
        stem,
        """buyer seller purchaser vendor supplier customer client contractor landlord tenant lessor
        lessee licensor licensee lender borrower employer employee company guarantor insurer
        recipient discloser party affiliate either both each neither mutual jointly severally
        agree require oblige obligate entitle permit prohibit forbid allow liable responsible waive
        indemnify warrant guarantee consent optional mandatory best reasonable sole exclusive
        perpetual irrevocable written oral automatically immediately promptly include exclude
        and or all any before after prior within earlier later more less greater lesser minimum
        maximum least most increase decrease gross net plus minus one first second third last half
        twice double hour day week month quarter year daily weekly monthly quarterly annual yearly
        business calendar""".split(),  # noqa: SIM905
    )
)
_OPPOSITES = ("un", "in", "im", "ir", "il", "dis", "non")
_BOX = re.compile(r"[☐☑☒]|\[[ xX]\]")
_MINUS = re.compile(r"(?<![\w%)])[-−–](?= ?[$€£¥]?\d)")
_BRACKETED = re.compile(r"\(\W?([\d.,]+)\W?\)")


def is_material(runs: Sequence[Run], is_heading: bool = False) -> bool:
    old = "".join(run.text for run in runs if run.kind != "added")
    new = "".join(run.text for run in runs if run.kind != "removed")
    if plain(old).casefold() == plain(new).casefold():
        return False
    struck, put = (
        [word for run in runs if run.kind == kind for word in words(run.text)]
        for kind in ("removed", "added")
    )
    if is_heading and not any(word[0].isdigit() for word in struck + put):
        old, new = old.lower(), new.lower()  # Its capitals do not make names.
    return (
        _substance(old) != _substance(new)
        or _BOX.findall(old) != _BOX.findall(new)
        or len(_MINUS.findall(old)) != len(_MINUS.findall(new))
        or _bracketed_figures_differ(old, new)
        or any(p + a == b or p + b == a for p in _OPPOSITES for a in struck[:20] for b in put[:20])
        or abs(len(struck) - len(put)) >= CLAUSE_WORDS
        or min(len(struck), len(put)) >= CLAUSE_WORDS
    )


def _substance(text: str) -> list[str]:
    """In order, so that it matters who pays whom. After a first word, "Tenant" is a name."""
    return [token.key for token in tokenize(f"the {text}") if _weighs(token)]


def _weighs(token: Token) -> bool:
    return token.role in _ROLES or stem(token.text.lower()) in _WEIGHTY


def _bracketed_figures_differ(old: str, new: str) -> bool:
    """ "Thirty (45) days" reads as one value, and an accountant's "(45)" is negative."""
    first, second = _BRACKETED.findall(old), _BRACKETED.findall(new)
    if len(first) == len(second):
        return first != second
    return words(old) == words(new)
