"""Telling the reader why a report is shorter than it was meant to be."""

from collections.abc import Iterator, Mapping, Sequence

from abreast.errors import Notice
from abreast.features.reports.saved import Place, Written
from abreast.platform.settings import Settings
from abreast.text.words import listed

_MOST_NAMED = 4


def shortness(
    places: Sequence[Place], written: Mapping[int, Written], settings: Settings
) -> Iterator[Notice]:
    sections = {p.plan.title: written[p.number] for p in places if p.part == "chapter"}
    empty = [title for title, one in sections.items() if not one.shown.words]
    thin = [title for title, one in sections.items() if one.is_thin and title not in empty]
    words = sum(one.shown.words for one in written.values())
    if thin:
        text = f"The documents say little on {_named(thin)}, so the text is short, not padded."
        yield Notice("thin_evidence", text)
    if empty:
        text = f"Nothing new could be said on {_named(empty)}, so no such section is given."
        yield Notice("thin_evidence", text)
    is_survey = any(not p.plan.question for p in places if p.part == "chapter")
    is_broad = (
        is_survey and len({p.chapter for p in places} - {None}) > settings.report_simple_chapters[1]
    )
    if is_broad and words < settings.report_min_words and not (thin or empty):
        text = f"The report is under {settings.report_min_words:,} words, rather than padded."
        yield Notice("thin_evidence", text)
    if not sections and any(one.is_thin for one in written.values()):
        yield Notice("thin_evidence", "The documents say little on this question.")


def _named(titles: Sequence[str]) -> str:
    named = [f"“{title}”" for title in titles]
    if len(named) > _MOST_NAMED + 1:
        named[_MOST_NAMED:] = [f"{len(named) - _MOST_NAMED} more topics"]
    return listed(named)
