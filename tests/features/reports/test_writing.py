import json
import re
import threading

import pytest

from abreast.features.export.markdown import blocks
from tests.answering import OWNER
from tests.features.reports.leases import PAGES
from tests.features.reports.scripted_author import task_of
from tests.scripted_model import INPUT_TOKENS

QUESTION = "How do the two leases compare?"

pytestmark = pytest.mark.usefixtures("outlined")


def sections_of(report):
    return {section.title: section for chapter in report.chapters for section in chapter.sections}


def warnings_of(report, code):
    return " ".join(warning.text for warning in report.warnings if warning.code == code)


def test_a_model_writes_a_cited_report(reporter_with, author, model):
    report = reporter_with().write(QUESTION)

    assert report.status == "done" and report.progress == 1
    assert re.findall(r"^#+ .*", report.markdown, re.M) == [
        "# Two leases",
        "## Contents",
        "## Executive summary",
        *("## Money", "### Rent", "### Insurance", "## Daily life", "### Parking", "### Pets"),
        "## Conclusion",
        "## Sources",
    ]
    assert "$2,400 on the first day of each month [DocA:p1]" in sections_of(report)["Rent"].markdown
    for section in sections_of(report).values():
        assert len(section.citations) == section.markdown.count("[Doc") > 0
    assert [(s.tag, s.pages) for s in report.chapters[1].sources] == [
        ("DocA", (2, 3)),
        ("DocB", (2, 3)),
    ]
    metadata = report.metadata
    assert (metadata.sections, metadata.perspectives) == (6, ("financial", "operational"))
    assert metadata.words == len(report.markdown.split()) and metadata.compression >= 0.6
    assert metadata.input_tokens == INPUT_TOKENS * len(model.requests)

    tasks = [task_of(request) for request in model.requests]
    assert [task["section"] for task in author.sections] == ["Rent", "Insurance", "Parking", "Pets"]
    assert "$2,400" in json.dumps(author.sections[1]["written"]["recent_sections"])
    assert all(len(task["written"]["summaries"]) == 4 for task in tasks[-2:])
    assert {request["max_tokens"] for request in model.requests} == {2048}


def test_chapters_are_written_side_by_side(reporter_with, author):
    both = threading.Barrier(2, timeout=20)

    def meet(task):
        if task["section"] in ("Rent", "Parking"):
            both.wait()

    author.instead = meet
    report = reporter_with(report_parallel_chapters=2).write(QUESTION)
    assert report.status == "done" and not both.broken and len(sections_of(report)) == 4


def test_a_poor_section_is_written_again_and_the_best_attempt_kept(reporter_with, author):
    answers = {
        "Rent": ["Rent is due monthly [DocA:p1]."],
        "Parking": [
            "Visitors park outside [DocA:p2].",
            "Visitors must park along the street, outside the gated yard [DocA:p2].",
            "Parking matters. " * 3,
        ],
        "Pets": ["The pet fee is $7,777 [DocA:p9]."] * 3,
    }
    author.instead = lambda task: (answers.get(task["section"]) or [None]).pop(0)
    report = reporter_with().write(QUESTION)

    asked = [task["section"] for task in author.sections]
    assert [asked.count(title) for title in ("Insurance", "Rent", "Parking")] == [1, 2, 3]
    assert "has only" in author.sections[1]["faults"][0]
    assert "outside the gated yard" in sections_of(report)["Parking"].markdown
    assert "“Parking” has only 11 words. It is the best of 3" in warnings_of(
        report, "below_standard"
    )
    assert "“Pets”" in warnings_of(report, "unverified")
    assert report.warnings[0].code == "unverified"
    assert "7,777" not in report.markdown and "guide dogs" in sections_of(report)["Pets"].markdown


def test_a_section_that_is_cut_off_is_never_shown(reporter_with, author, model):
    def instead(task):
        is_first = task["section"] == "Rent" and "faults" not in task
        model.finish_reason = "length" if is_first else "stop"
        return "The rent is $2,400 [DocA:p1].\n\nAnd furtherm" if is_first else None

    author.instead = instead
    report = reporter_with().write(QUESTION)
    assert "cut off" in author.sections[1]["faults"][0]
    assert "furtherm" not in report.markdown and "$90" in sections_of(report)["Rent"].markdown


def test_a_repeat_waits_in_the_review_queue_and_can_be_restored(reporter_with, author):
    repeat = "Visitors must find parking along the street, outside the gated yard [DocA:p2]."
    pets = PAGES["Oak"]["Pets"] + " [DocB:p3]\n\n" + PAGES["Elm"]["Pets"] + " [DocA:p3]"
    answers = {
        "Parking": f"{repeat}\n\n{PAGES['Oak']['Parking']} [DocB:p2]",
        "Pets": f"### Pets\n\n{pets}\n\n{repeat.replace(' [DocA:p2]', '')}",
    }
    author.instead = lambda task: answers.get(task["section"])
    reporter = reporter_with()
    report = reporter.write(QUESTION)

    def entries():
        return [entry for entry in reporter.reviews.entries(OWNER) if entry.source.id == report.id]

    def pets_now():
        return sections_of(reporter.reports.get(OWNER, report.id))["Pets"].markdown

    (entry,) = [entry for entry in entries() if entry.section == "Pets"]
    assert (entry.depth, entry.decision.action, entry.title) == (1, "SKIP", QUESTION)
    assert pets_now().startswith("Pets are forbidden") and "Visitors" not in pets_now()
    reporter.reviews.rule(OWNER, entry.id, "kept")
    assert "Visitors" in pets_now()
    reporter.reviews.rule(OWNER, entry.id, "pending")
    assert "Visitors" not in pets_now()
    reporter.reports.delete(OWNER, report.id)
    assert entries() == []


def test_a_models_markup_cannot_change_the_structure(reporter_with, author):
    rent = f"```markdown\n{PAGES['Elm']['Rent']} [DocA:p1]\n===\n\n{PAGES['Oak']['Rent']} [DocB:p1]"
    author.instead = lambda task: rent if task["section"] == "Rent" else None
    report = reporter_with().write(QUESTION)
    assert "$1,900" in sections_of(report)["Rent"].markdown
    tags = [block.tag for block in blocks(report.markdown)]
    assert (tags.count("h1"), tags.count("h3"), tags.count("code")) == (1, 4, 0)


def test_the_summary_may_repeat_a_section(reporter_with, author, model):
    answer = f"{PAGES['Elm']['Rent']} [DocA:p1]"
    news = "Keeping a dog is easier under the first lease [DocA:p3]."

    def respond(request):
        is_summary = "executive summary of" in request["messages"][0]["content"]
        return f"{answer}\n\n{news}" if is_summary else author(request)

    model.respond = respond
    first, _ = reporter_with().write(QUESTION).summary.paragraphs
    assert "$2,400" in first.markdown and first.flag


def test_thin_evidence_is_not_padded(reporter_with, author):
    report = reporter_with(report_min_passages=5, report_section_words=(300, 500)).write(QUESTION)
    assert len(author.sections) == 4 and all(task["words"] < 200 for task in author.sections)
    assert "“Parking”" in warnings_of(report, "thin_evidence")


def test_a_deleted_document_gives_a_warning_and_tags_stay(reporter_with, author):
    reporter = reporter_with()

    def instead(task):
        reporter.library.pop("Elm", None)
        return "Nothing." if task["section"] == "Pets" else None  # So the briefing writes this one.

    author.instead = instead
    report = reporter.write(QUESTION)
    assert report.status == "done" and "“Elm”" in warnings_of(report, "document_deleted")
    for title in ("Parking", "Pets"):
        assert set(re.findall(r"Doc\w", sections_of(report)[title].markdown)) == {"DocB"}


def test_one_pass_is_chosen_by_a_setting(reporter_with, model):
    report = reporter_with(report_structured=False).write(QUESTION)
    assert len(model.requests) == 1 and not report.metadata.structured
    assert report.chapters == () and report.summary.citations and "Contents" not in report.markdown
