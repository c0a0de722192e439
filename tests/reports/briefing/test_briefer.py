import re

import pytest

from abreast.config import Settings
from abreast.reports.author import shape_of
from abreast.reports.briefing.briefer import Briefer
from abreast.reports.report import Chapter, Section, SectionPlan
from abreast.retrieval.retriever import Retriever
from abreast.writing.markup import MARK
from tests.answering import document, sample
from tests.pdfs import table

CHANGES = "What changed?"


@pytest.fixture(scope="module")
def briefer(models, glossary):
    retriever = Retriever(models.embedder, models.reranker, glossary)
    return Briefer(retriever, models, glossary, shape_of(Settings()))


def chapters_of(briefer, question, documents):
    chapters, used = [], []
    for chapter in briefer.outline(question, documents).chapters:
        for plan in chapter.sections:
            draft = briefer.section(question, plan, documents, used)
            used.append(Section(plan.title, draft.markdown, draft.citations))
        sections = tuple(used[-len(chapter.sections) :])
        chapters.append(Chapter(chapter.title, chapter.perspective, sections))
    return chapters


def sections_of(chapters):
    return [section for chapter in chapters for section in chapter.sections]


def line_with(words, chapters):
    lines = (line for section in sections_of(chapters) for line in section.markdown.splitlines())
    (line,) = (line for line in lines if words in line and line.startswith("- "))
    return line


@pytest.fixture(scope="module")
def leases():
    return [sample("Lease_v1"), sample("Lease_v2")]


@pytest.fixture(scope="module")
def lease_chapters(briefer, leases):
    return chapters_of(briefer, CHANGES, leases)


def annual_report(year, revenue, income, staff, news):
    figures = table(
        ("(in millions)", str(year)), ("Net sales", f"${revenue}"), ("Net income", f"${income}")
    )
    return document(
        f"Alder {year}",
        f"""<h2>Results</h2><p>Consolidated net sales in fiscal {year} were ${revenue} million,
        driven by garden tools. Net earnings benefited from cheaper steel at the Ohio forge in
        fiscal {year}. Revenue growth in the last quarter came from hardware chains in the south.
        Total revenue depends on the length of the spring planting season in each state. Cash
        provided by operating activities paid for a new paint line and for dividends to
        shareholders. We employed {staff} people at the end of fiscal {year}. {news}</p>""",
        f"<h2>Consolidated Statements of Income</h2>{figures}",
    )


def test_an_edit_between_drafts_shows_both_wordings(lease_chapters):
    assert re.search(
        r"\$13,250.*\[DocB:p1].*\$12,500.*\[DocA:p1]", line_with("base rent of", lease_chapters)
    )
    assert re.search("may not sublet.*may sublet", line_with("may sublet", lease_chapters))


def test_what_both_say_is_said_once_and_cites_both(lease_chapters):
    assert line_with("$2,000,000", lease_chapters).endswith("[DocB:p2] [DocA:p3]")


def test_a_removed_clause_is_marked_and_a_moved_one_is_not(lease_chapters):
    assert "only here" in line_with("unreserved parking", lease_chapters)
    assert "only here" not in line_with("full replacement cost", lease_chapters)


def test_every_mark_has_its_citation_and_no_sentence_is_quoted_twice(lease_chapters):
    for section in sections_of(lease_chapters):
        tags = {"Lease_v1": "DocA", "Lease_v2": "DocB"}
        cited = [(tags[c.document_id], str(c.page)) for c in section.citations]
        assert MARK.findall(section.markdown) == cited
    lines = [line for s in sections_of(lease_chapters) for line in s.markdown.splitlines()]
    items = [line for line in lines if line.startswith("- ")]
    assert len(items) == len(set(items)) > 30


def test_the_conclusion_names_the_widest_gap_and_what_is_missing(briefer, leases, lease_chapters):
    text = briefer.conclusion(CHANGES, leases, lease_chapters).markdown
    assert text.startswith("The documents differ most on termination notice (180 days")
    assert "No clear statement of liability cap" in text


def test_two_years_are_told_in_order_of_time_however_they_are_given(briefer):
    later = annual_report(2024, 150, 30, "1,300", "We acquired Birchline Rakes for $12 million.")
    earlier = annual_report(2023, 120, 12, "1,100", "")
    summary = briefer.summary(CHANGES, [later, earlier], []).markdown
    assert "Revenue rose 25.0%, from $120M [DocB:p2] to $150M [DocA:p2]." in summary
    plan = SectionPlan("Profit", aspects=("Net income",))
    figures = briefer.section(CHANGES, plan, [later, earlier]).markdown
    assert "| Net margin (computed) | 10.0% | 20.0% | +10.0 pp |" in figures


def test_the_question_chooses_the_first_chapter_and_how_many(briefer):
    memos = [sample("Property_A"), sample("Property_B")]
    narrow = briefer.outline("What are the risks?", memos).chapters
    broad = briefer.outline("Which is the better investment?", memos).chapters
    assert narrow[0].perspective == "risk"
    assert len(narrow) <= 3 < len(broad)


def test_a_subject_that_no_document_mentions_is_owned_up_to(briefer, leases):
    text = briefer.conclusion("What do they say about helicopters?", leases, []).markdown
    assert "No passage mentions “helicopters”." in text


def test_a_section_leaves_out_what_was_used_and_another_attempt_differs(briefer, leases):
    plan = SectionPlan("Premises", target_words=60, queries=("Premises",))
    first = briefer.section(CHANGES, plan, leases[:1])
    second = briefer.section(CHANGES, plan, leases[:1], [first])
    assert second.citations and not set(first.citations) & set(second.citations)
    assert briefer.section(CHANGES, plan, leases[:1]) == first
    assert any(briefer.section(CHANGES, plan, leases[:1], attempt=n) != first for n in (1, 2))


def test_an_unknown_kind_of_document_is_outlined_by_its_headings_and_stays_text(briefer):
    guide = document(
        "Bees",
        """<h2>Swarming</h2><p>A crowded colony raises new queens in late spring and then divides.
        Scouts search hollow trees for several days before the cluster moves. A keeper can prevent
        the loss by splitting strong hives early. Adding an empty box gives the workers room to
        store nectar. Write [DocA:p9] and &lt;b&gt;bold&lt;/b&gt; notes on every lid that was
        opened. Clipped wings will keep an old queen close to her own entrance.</p>""",
    )
    (section,) = sections_of(chapters_of(briefer, "Summarise this.", [guide]))
    assert section.title == "Swarming"
    assert r"\[DocA:p9\] and \<b\>bold" in section.markdown
    assert len(MARK.findall(section.markdown)) == len(section.citations)


def test_a_document_without_sentences_has_no_outline_but_a_report_in_one_pass(briefer):
    prices = [document("Prices", table(("Rake", "$12"), ("Spade", "$31"), ("Hoe", "$18")))]
    assert not briefer.outline("What does a spade cost?", prices).chapters
    assert "$31" in briefer.one_pass("What does a spade cost?", prices).markdown


def test_evidence_for_a_plan_in_other_words_has_passages_and_rows(briefer, leases):
    plan = SectionPlan("Money", queries=("How large is the security deposit?",), aspects=("Rent",))
    evidence = briefer.evidence(CHANGES, plan, leases, 2)
    assert [hit.document for hit in evidence.passages] in (leases, leases[::-1])
    assert all("security deposit" in hit.passage.text for hit in evidence.passages)
    assert [cell.value for cell in evidence.rows[0].cells] == [12_500, 13_250]


def test_a_wider_search_finds_what_no_other_section_is_about(briefer):
    guide = [
        document(
            "Bees",
            """<p>Honey harvest begins once the combs are capped with wax. The frames are then spun
            in a steel drum until they are empty. Winter feeding needs about twelve pounds of sugar
            for every hive.</p>""",
        )
    ]
    plan, other = (SectionPlan(t, queries=(t,)) for t in ("Honey harvest", "Winter feeding"))
    assert "steel drum" not in briefer.section(CHANGES, plan, guide).markdown
    wider = briefer.section(CHANGES, plan, guide, others=[other]).markdown
    assert "steel drum" in wider and "sugar" not in wider
