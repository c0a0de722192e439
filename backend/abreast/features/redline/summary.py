"""A change in a few words: "written notice: 30 → 45 days"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from abreast.features.redline.edits import Edit
from abreast.text.grammar import STOP_WORDS
from abreast.text.tokens import Span
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Mention

MOST_EDITS = 3
MOST_WORDS = 10
"""Of each quotation."""

_SUBJECT_BEFORE = re.compile(r"((?:[^\W\d]+ ){0,2}[^\W\d]+)(?: of| is| are| shall be| by|:) $")
_SUBJECT_AFTER = re.compile(r"['’]? ((?:(?:prior|advance|written) )*notice)\b", re.I)
_NO_SUBJECT = STOP_WORDS | {"a", "pay", "pays", "may", "must", "not", "than", "least", "excess"}
_PER = re.compile(r" (?:per|a) [a-z ]+$")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\S*\s*$"), re.compile(r"\s*\S*")


def edits_summary(
    old: str, new: str, edits: Sequence[Edit], subjects: Sequence[str], cells: Sequence[str]
) -> str:
    """`subjects` name each edit's row and column, where it has them. `cells` say what became of
    whole cells, and come first."""
    values = find_values(old), find_values(new)
    parts = dict.fromkeys(cells)
    for edit, subject in zip(edits, subjects, strict=True):
        was, now = _touched(values[0], edit.old), _touched(values[1], edit.new)
        if was and now and was.value != now.value:
            subject = subject or _subject(new, now)
            what = _values(old, was, new, now)
        else:
            what = _wording(old, new, edit)
        parts[f"{subject}: {what}" if subject else what] = None
    more = len(parts) - MOST_EDITS
    return "; ".join([*parts][:MOST_EDITS] + [f"and {more} more"] * (more > 0))


def quoted(text: str) -> str:
    found = text.split()
    kept = " ".join(found[:MOST_WORDS])[: MOST_WORDS * 12]
    is_whole = kept == " ".join(found)
    return f"“{kept.rstrip('.,;:') or kept}{'' if is_whole else '…'}”"


def _touched(mentions: Sequence[Mention], span: Span) -> Mention | None:
    """The value that holds the whole edit."""
    return next((m for m in mentions if m.start - 1 <= span[0] and span[1] <= m.end + 1), None)


def _values(old: str, was: Mention, new: str, now: Mention) -> str:
    if was.value.kind == now.value.kind == Kind.DURATION:
        first, second = show(was.value), show(now.value)
        if was.value.unit == now.value.unit and not (was.value.qualifier or now.value.qualifier):
            first = first.partition(" ")[0]
        return f"{first} → {second}"
    first, second = old[was.start : was.end], new[now.start : now.end]
    shared = _PER.search(second)
    return f"{first.removesuffix(shared[0]) if shared else first} → {second}"


def _subject(text: str, mention: Mention) -> str:
    if found := _SUBJECT_AFTER.match(text, mention.end):
        return found[1]
    found = _SUBJECT_BEFORE.search(text[max(mention.start - 80, 0) : mention.start])
    backwards = reversed(found[1].split()) if found else ()
    return " ".join([*takewhile(lambda word: word.lower() not in _NO_SUBJECT, backwards)][::-1])


def _wording(old: str, new: str, edit: Edit) -> str:
    struck, put = old[slice(*edit.old)].strip(), new[slice(*edit.new)].strip()
    # "Shall" for "may" says little without the words around it; a name or a figure stands alone.
    is_small = struck.islower() and put.islower() and len(f"{struck} {put}".split()) == 2
    if any(map(str.isalnum, struck)) and any(map(str.isalnum, put)) and not is_small:
        return f"{quoted(struck)} → {quoted(put)}"
    if len(f"{struck} {put}".split()) > 3:
        return f"added {quoted(put)}" if len(put) > len(struck) else f"removed {quoted(struck)}"
    return f"{quoted(_in_context(old, edit.old))} → {quoted(_in_context(new, edit.new))}"


def _in_context(text: str, span: Span) -> str:
    """With a word on either side."""
    before = _WORD_BEFORE.search(text[max(span[0] - 40, 0) : span[0]])
    after = _WORD_AFTER.match(text, span[1])
    return f"{before[0] if before else ''}{text[slice(*span)]}{after[0] if after else ''}"
