import pytest

from abreast.engine.writing.markup import Paragraph
from abreast.features.reports.context import EarlierSection, context_of, digest, overview_of
from abreast.features.reports.report import Draft
from abreast.platform.llm.language import estimate_tokens


def section(number):
    plain = [f"The staff of depot {'xyz'[n % 3] * n} went about its usual work." for n in range(36)]
    figures = [f"Depot sales were ${number}.{n} million [DocA:p1]." for n in range(1, 5)]
    return Draft((Paragraph(" ".join(plain[:20])), Paragraph(" ".join(plain[20:] + figures))))


@pytest.fixture(scope="module")
def fifty(settings):
    drafts = [section(number) for number in range(50)]
    return [EarlierSection(f"Part {n}", one, digest(one, settings)) for n, one in enumerate(drafts)]


def test_a_summary_is_short_and_keeps_the_numbers(fifty):
    summary, whole = fifty[7].digest, fifty[7].draft.markdown
    assert estimate_tokens(summary) <= min(200, 0.4 * estimate_tokens(whole))
    assert all(f"$7.{n} million" in summary for n in range(1, 5)) and "[Doc" not in summary


def test_numbers_outlive_their_sentences_but_not_a_failed_verification(settings):
    text = " ".join(f"The long and winding road to town cost us ${n}00." for n in range(1, 10))
    summary = digest(Draft((Paragraph(text), Paragraph("It is $77.", verified=False))), settings)
    assert all(f"${n}00" in summary for n in range(1, 10)) and "77" not in summary


@pytest.mark.parametrize("room", [100, 1000, 3276, 50_000])
def test_fifty_sections_never_overflow(fifty, settings, room):
    for fit in (context_of, overview_of):
        context = fit(fifty, room, settings)
        assert context.tokens <= room and len(context.key_insights) <= 10


def test_the_last_sections_are_whole_and_the_rest_summarised(fifty, settings):
    ample, tight = context_of(fifty, 50_000, settings), context_of(fifty, 3276, settings)
    assert [title for title, _ in ample.recent_sections] == [f"Part {n}" for n in range(45, 50)]
    assert len(ample.summaries) == 45
    assert len(tight.recent_sections) == 3 and tight.summaries[-1][0] == "Part 46"
    assert len(overview_of(fifty, 3276, settings).summaries) == 50
