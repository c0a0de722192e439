from abreast.reports.repair import Proposal, repaired
from abreast.reports.report import ChapterPlan, Outline, SectionPlan


def chapter(perspective, *titles):
    sections = (SectionPlan(title, queries=(title,), aspects=(title.lower(),)) for title in titles)
    return ChapterPlan(perspective.title(), perspective, tuple(sections))


GROUNDING = Outline(
    "Grounded",
    (
        chapter("financial", "Revenue", "Costs", "Debt"),
        chapter("legal", "Lawsuits", "Regulation", "Patents"),
        chapter("risk", "Supply", "Weather", "Currency"),
    ),
)


def repair(chapters, settings, bounds=(2, 3)):
    proposal = Proposal.model_validate({"chapters": chapters})
    return repaired(proposal, GROUNDING, bounds, lambda plan: plan.title != "Dragons", settings)


def shape(outline):
    return {c.perspective: [s.title for s in c.sections] for c in outline.chapters}


def test_a_careless_outline_is_repaired_from_the_evidence(settings):
    outline = repair(
        [
            {"title": "Executive Summary", "sections": ["Overview"]},
            {
                "title": "Chapter 1: **Money**",
                "perspective": "Financial",
                "sections": [{"title": "revenue", "target_words": 5000}, "Dragons", "Revenue"],
            },
            {"title": "More money", "perspective": "financial", "sections": ["1.2) Dividends"]},
        ],
        settings,
    )
    assert shape(outline) == {
        "financial": ["Revenue", "Dividends", "Costs"],
        "legal": ["Lawsuits", "Regulation", "Patents"],
    }
    revenue, dividends, _ = outline.chapters[0].sections
    assert (outline.title, outline.chapters[0].title) == ("Grounded", "Money")
    assert (revenue.target_words, revenue.aspects) == (500, ("revenue",))
    assert dividends.queries == ("Dividends",) and dividends.guidance


def test_an_outline_that_is_too_large_is_cut(settings):
    chapters = [
        {"title": name, "sections": [f"{name} topic {n}" for n in range(8)]}
        for name in ("Market", "People", "Plants", "Brands", "Taxes")
    ]
    outline = repair(chapters, settings.model_copy(update={"report_target_words": 9_000}))
    assert [len(chapter.sections) for chapter in outline.chapters] == [5, 5, 5]
    assert {s.target_words for c in outline.chapters for s in c.sections} == {300}


def test_an_outline_is_held_to_the_length_of_the_report(settings):
    chapters = [
        {"title": name, "sections": [{"title": name + n, "target_words": 500} for n in "abcde"]}
        for name in ("Market", "People", "Plants")
    ]
    outline = repair(chapters, settings)
    assert [len(chapter.sections) for chapter in outline.chapters] == [4, 4, 3]
    assert 3_300 <= sum(s.target_words for c in outline.chapters for s in c.sections) <= 3_400


def test_an_empty_outline_gives_way_to_the_grounded_one(settings):
    roomy = settings.model_copy(update={"report_target_words": 9_000})
    assert repair([], roomy, (3, 6)) == GROUNDING
