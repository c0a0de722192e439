"""What a language model sees of the sections that are written, however many there are."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from abreast.engine.overlap.markup import plain, split_tables
from abreast.features.reports.report import Draft
from abreast.platform.llm.language import estimate_tokens
from abreast.platform.settings import Settings
from abreast.text.numbers import printed_figures
from abreast.text.sentences import sentences

_CONTRAST = re.compile(r"\b(?:than|while|whereas|against|rose|fell|from|only|but)\b", re.I)
_INSIGHT_SHARE = 0.25
"""Of the context, so that insights never crowd out the sections."""
_INSIGHT_TOKENS = 80


@dataclass(frozen=True)
class EarlierSection:
    title: str
    draft: Draft
    digest: str


@dataclass(frozen=True)
class WrittenContext:
    """Also the JSON in a prompt. Marks are left out: only given passages may be cited."""

    key_insights: tuple[str, ...] = ()
    summaries: tuple[tuple[str, str], ...] = ()
    """Each with its title, in reading order, as are the recent sections."""
    recent_sections: tuple[tuple[str, str], ...] = ()

    @property
    def tokens(self) -> int:
        return estimate_tokens(json.dumps(asdict(self), ensure_ascii=False))


def digest(draft: Draft, settings: Settings) -> str:
    """A section's most informative sentences, then the figures that they leave out.

    It is taken from the text rather than written, so it costs no call and invents nothing.
    """
    said = _sentences(draft)
    longest = (1 - settings.report_summary_compression) * estimate_tokens(plain(draft.markdown))
    room = min(settings.report_summary_tokens, longest)
    figures = list(dict.fromkeys(printed_figures(" ".join(said))))
    while figures and estimate_tokens(_digest([], figures)) > room:
        figures.pop()
    kept: list[str] = []
    for sentence in sorted(said, key=_sentence_score, reverse=True):
        more = [one for one in said if one in kept or one == sentence]
        kept = more if estimate_tokens(_digest(more, figures)) <= room else kept
    return _digest(kept, figures)


def context_of(earlier: Sequence[EarlierSection], room: int, settings: Settings) -> WrittenContext:
    """At most `room` tokens. The last sections go in whole, then summaries, the newest first."""
    fewest, most = settings.report_recent_sections
    insights = _insights(earlier, settings.report_key_insights, int(room * _INSIGHT_SHARE))

    def context(whole: int, summarised: int) -> WrittenContext:
        cut = len(earlier) - whole
        return WrittenContext(
            insights,
            tuple((one.title, one.digest) for one in earlier[cut - summarised : cut]),
            tuple((one.title, plain(one.draft.markdown)) for one in earlier[cut:]),
        )

    for whole in range(min(most, len(earlier)), fewest, -1):
        if (everything := context(whole, len(earlier) - whole)).tokens <= room:
            return everything
    whole = min(fewest, len(earlier))
    while whole and context(whole, 0).tokens > room:
        whole -= 1
    summarised = 0
    while whole + summarised < len(earlier) and context(whole, summarised + 1).tokens <= room:
        summarised += 1
    return context(whole, summarised)


def overview_of(earlier: Sequence[EarlierSection], room: int, settings: Settings) -> WrittenContext:
    """For the summary and the conclusion, which need a little of every section."""
    insights = _insights(earlier, settings.report_key_insights, int(room * _INSIGHT_SHARE))
    overview = WrittenContext(insights, tuple((one.title, one.digest) for one in earlier))
    length = max((len(one.digest) for one in earlier), default=0)
    while overview.tokens > room and overview.summaries:
        length = length * 4 // 5
        shorter = ((title, _opening(text, length)) for title, text in overview.summaries)
        overview = replace(overview, summaries=tuple(one for one in shorter if one[1]))
    return overview


def _opening(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rpartition(" ")[0]


def _insights(earlier: Sequence[EarlierSection], most: int, room: int) -> tuple[str, ...]:
    """The best sentence of each section, the best of those first."""
    best = []
    for one in earlier:
        brief = [s for s in _sentences(one.draft) if estimate_tokens(s) <= _INSIGHT_TOKENS]
        best += [max(brief, key=_sentence_score)] if brief else []
    insights = sorted(dict.fromkeys(best), key=_sentence_score, reverse=True)[:most]
    while insights and WrittenContext(tuple(insights)).tokens > room:
        insights.pop()
    return tuple(insights)


def _sentences(draft: Draft) -> list[str]:
    """Of the verified paragraphs. A table's row counts as one."""
    said = []
    for paragraph in draft.paragraphs:
        prose, tables = split_tables(paragraph.markdown) if paragraph.verified else ("", [])
        said += [f"{row[0]}: {'; '.join(row[1:])}." for table in tables for row in table[1:]]
        said += sentences(prose)
    return list(dict.fromkeys(said))


def _sentence_score(sentence: str) -> int:
    return min(len(printed_figures(sentence)), 3) + bool(_CONTRAST.search(sentence))


def _digest(kept: Sequence[str], figures: Sequence[str]) -> str:
    given = set(printed_figures(" ".join(kept)))
    rest = [figure for figure in figures if figure not in given]
    return " ".join([*kept, *([f"Other figures: {'; '.join(rest)}."] if rest else [])])
