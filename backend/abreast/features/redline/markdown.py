"""A redline in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.features.redline.changes import Change, Redline, Run
from abreast.text.words import listed

_MARKERS = {"same": "", "removed": "~~", "added": "**"}


def redline_markdown(redline: Redline) -> str:
    """Every change with its text: struck words as ~~struck~~ and new ones as **new**."""
    citer = Citer([redline.before, redline.after])
    parts = [overview(redline)]
    for title, changes in _groups(redline):
        parts.append(f"## {title}")
        parts += (
            f"{_item(change, citer)}\n\n  > {''.join(map(_marked, change.words)).strip()}"
            for change in changes
        )
    return "\n\n".join(parts) + "\n"


def overview(redline: Redline) -> str:
    """One or two sentences that count the changes."""
    before, after = escape(redline.before.name), escape(redline.after.name)
    total = len(redline.changes)
    if not total:
        return f"The wording of {after} is the same as that of {before}."
    kinds = Counter(change.kind for change in redline.changes)
    counts = [f"{kinds[k]:,} {k}" for k in ("changed", "added", "removed", "moved") if kinds[k]]
    material = sum(change.material for change in redline.changes)
    if total == 1:
        weight = "material" if material else "minor"
        return f"From {before} to {after} there is one {weight} change."
    share = "All are" if material == total else f"{material:,} are" if material > 1 else ""
    return (
        f"From {before} to {after} there are {total:,} changes: {listed(counts)}. "
        f"{share or ('One is' if material else 'None is')} material."
    )


def listing(redline: Redline, changes: Sequence[Change]) -> Paragraph:
    """Those changes as a list of cited summaries."""
    citer = Citer([redline.before, redline.after])
    return citer.paragraph("\n".join(_item(change, citer) for change in changes))


def _groups(redline: Redline) -> Iterator[tuple[str, list[Change]]]:
    for title, material in (("Material changes", True), ("Other changes", False)):
        if changes := [change for change in redline.changes if change.material == material]:
            yield title, changes


def _item(change: Change, citer: Citer) -> str:
    is_named = change.section.casefold() in change.summary.casefold()
    section = "" if is_named else f" ({escape(change.section)})"
    summary = escape(change.summary[:1].upper() + change.summary[1:])
    return f"- {summary}{section}{citer.mark(change.before)}{citer.mark(change.after)}"


def _marked(run: Run) -> str:
    """Markdown wants the spaces outside of the markers."""
    if not run.text.strip():
        return run.text
    marker = _MARKERS[run.kind]
    lead, tail = " " * run.text[0].isspace(), " " * run.text[-1].isspace()
    return f"{lead}{marker}{escape(run.text)}{marker}{tail or ' ' * (run.kind == 'removed')}"
