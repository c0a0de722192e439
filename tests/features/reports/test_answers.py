"""Whether a report answers its question."""

from functools import cache

import pytest

from abreast.features.export.report import export_report
from abreast.features.reports.outliner import clauses_of
from abreast.platform.llm.providers.provider import THINKING_TOKENS
from tests.answering import document
from tests.features.reports.scripted_author import prose, task_of
from tests.pdfs import table

REVENUE = {2020: (500, 100), 2021: (520, 200), 2022: (540, 300), 2023: (560, 440)}
PROFIT = {2020: (50, -30), 2021: (52, -20), 2022: (54, -10), 2023: (56, 64)}
"""In millions, of the Orchards and of Cold Storage."""
PAID_OUT = {2020: 10, 2021: 12, 2022: 14, 2023: 18}
CASH_FLOW = {2020: 40, 2021: 48, 2022: 56, 2023: 90}


def by_year(title, years, rows):
    def printed(figure):
        return f"({-figure})" if figure < 0 else f"${figure:,}"

    body = ((label, *(printed(of(year)) for year in years)) for label, of in rows.items())
    return f"<h2>{title}</h2>{table(('(in millions)', *map(str, years)), *body)}"


@cache
def annual_report(year):
    years = year, year - 1, year - 2
    income = {
        "Revenue": lambda y: sum(REVENUE[y]),
        "Freight and handling": lambda y: REVENUE[y][0] // 10,
        "Operating income": lambda y: sum(PROFIT[y]),
    }
    cash = {
        "Net cash provided by (used in) operating activities": CASH_FLOW.get,
        "Dividends paid": PAID_OUT.get,
    }
    cause = {2022: "a new warehouse in Leeds", 2023: "a contract with a vaccine maker"}[year]

    def segment(name, n):
        rows = {"Revenue": lambda y: REVENUE[y][n], "Operating income": lambda y: PROFIT[y][n]}
        return by_year(f"{name} Segment", years, rows)

    return document(
        f"Pippin {year}",
        f"<h1>Pippin Farms, Inc.</h1><p>Annual report for the year ended December 31, {year}</p>",
        by_year("Consolidated Statements of Income", years, income)
        + by_year("Consolidated Statements of Cash Flows", years, cash),
        segment("Orchards", 0)
        + segment("Cold Storage", 1)
        + f"<p>Cold Storage revenue increased in {year}, primarily due to {cause}.</p>",
        by_year("Stock Awards", years, {"Freight and handling": lambda y: y - 2018})
        + "<h2>Employees</h2><p>We employ seasonal pickers from August until the first frost.</p>",
    )


@pytest.fixture
def ask(reporter_with):
    return reporter_with(model=None, documents=[annual_report(2022), annual_report(2023)]).write


@pytest.mark.parametrize(
    ("question", "clauses"),
    [
        ("What is the rent, and can it rise?", ["What is the rent?", "Can it rise?"]),
        ("Did sales fall? Why?", ["Did sales fall, and why?"]),
        ("Who pays for heat and light?", ["Who pays for heat and light?"]),
        ("Is there a cap? If so, how high is it?", ["Is there a cap?", "How high is it?"]),
    ],
)
def test_a_question_is_split_only_where_it_asks_again(question, clauses):
    assert clauses_of(question) == clauses


def test_a_narrow_question_gets_a_short_report_that_opens_with_its_figures(ask):
    question = "How has cold storage grown, and does it make money?"
    report = ask(question)

    (chapter,) = report.chapters
    assert [own.title for own in chapter.sections] == clauses_of(question)
    opening = report.summary.paragraphs[0].markdown
    assert all(figure in opening for figure in ("$300M", "$440M", "+46.67%", "−$10M", "$64M"))
    assert "**Does it make money?** **Yes**." in report.summary.markdown
    assert "vaccine maker" in report.summary.markdown and "Leeds" not in report.summary.markdown
    assert "pickers" not in report.markdown and not report.warnings
    assert "turned positive in 2023, for the first time" in report.conclusion.markdown
    assert "The figures end with 2023" in report.conclusion.markdown
    assert report.title == question and report.metadata.written_by == "briefing"
    assert "cold storage" in export_report(report, "md", None).filename.lower().replace("-", " ")


def test_a_series_is_stitched_across_reports_and_charted(ask):
    (section,) = ask("How has cold storage grown?").chapters[0].sections
    (line,) = section.series[0].lines
    assert [(int(point.label), point.cell.value) for point in line.points] == [
        (year, storage * 10**6) for year, (_, storage) in REVENUE.items()
    ]
    assert [point.cell.citation.document_id for point in line.points] == [
        "Pippin 2022",
        *["Pippin 2023"] * 3,
    ]


def test_a_line_that_no_glossary_knows_is_read_from_the_statement_and_not_a_note(ask):
    opening = ask("Is more being spent on freight?").summary.markdown
    assert opening.startswith("Freight and handling rose from $54M") and "**$56M**" in opening


def test_a_question_on_all_segments_says_which_leads(ask):
    assert ask("Which segment does best?").summary.markdown.startswith(
        "**Orchards Segment** had the highest revenue in 2023, "
        "and **Cold Storage Segment** had the highest operating income in 2023."
    )


def test_the_conclusion_weighs_the_figures_and_says_what_is_open(ask):
    report = ask("Will the dividend be safe?")
    assert report.summary.markdown.startswith("Dividends paid rose from $14M")
    assert "Cold Storage" not in report.summary.markdown
    follows, limits = (paragraph.markdown for paragraph in report.conclusion.paragraphs)
    assert "20.0%" in follows and "operating cash flow of $90M" in follows and "25.0%" in follows
    assert "is a judgement" in limits and "not found: share repurchases" in limits


def test_each_lease_answers_and_nothing_else_is_quoted(reporter_with):
    report = reporter_with(model=None).write("What is the rent, and is there a swimming pool?")
    answer, unanswered = report.summary.markdown.split("**Is there a swimming pool?**")
    assert "$2,400" in answer and "$1,900" in answer and "Nothing was found" in unanswered
    assert "guide dogs" not in report.markdown and "$500,000" not in report.markdown
    follows, limits = (paragraph.markdown for paragraph in report.conclusion.paragraphs)
    assert "higher in Elm by $500" in follows and "swimming pool" in limits


def test_a_broad_question_opens_with_the_comparison_and_then_follows_the_headings(reporter_with):
    report = reporter_with(model=None).write("How do the two leases compare?")
    assert [[own.title for own in chapter.sections] for chapter in report.chapters] == [
        ["How do the two leases compare?"],
        ["Parking"],  # All that they say on rent is in the comparison.
        ["Pets", "Insurance"],
    ]
    assert "$2,400" in report.summary.markdown and "$1,900" in report.summary.markdown


def test_a_model_adds_questions_and_writes_around_the_same_figures(reporter_with, author, model):
    author.questions = ["What were the dividends?"]
    documents = [annual_report(2022), annual_report(2023)]
    reporter = reporter_with(documents=documents, report_research_rounds=2)
    report = reporter.write("How has cold storage grown?")

    (asked,), (added,) = (chapter.sections for chapter in report.chapters)
    assert added.title == "What were the dividends?" and "$18M" in added.markdown
    assert "| $440M [DocB:p3] |" in asked.markdown and asked.series
    assert "vaccine maker [DocB:p3]" in asked.markdown and "“" not in asked.markdown
    assert "**$440M**" in report.summary.markdown and report.metadata.written_by == "model"
    rounds = [task["asked"] for task in map(task_of, model.requests) if "asked" in task]
    assert rounds == [[asked.title], [asked.title, added.title]]


@pytest.mark.parametrize("in_tags", [False, True])
def test_a_model_that_thinks_by_default_writes_a_report(reporter_with, model, in_tags):
    thought = " ".join(f"Step {number}." for number in range(400))

    def respond(request):
        answer = prose(task, set()) if "words" in (task := task_of(request)) else "{}"
        return f"<think>{thought}</think>" * in_tags + answer

    model.respond, model.reasoning = respond, thought * (not in_tags)
    report = reporter_with(report_research_rounds=1).write("Are pets allowed?")
    assert report.status == "done" and "Step" not in report.markdown
    assert "guide dogs [DocB:p3]" in report.chapters[0].sections[0].markdown
    assert "the landlord [DocA:p3]" in report.summary.markdown
    assert model.requests[-1]["max_tokens"] == 2048 + THINKING_TOKENS


def test_one_pass_stands_in_when_no_outline_can_be_made(reporter_with):
    notes = [document("Note", "<p>Rent: $900</p>"), document("Memo", "<p>Floors: 3</p>")]
    report = reporter_with(documents=notes, model=None).write("Write a full report")
    assert report.status == "done" and not report.metadata.structured
    assert "no_outline" in [warning.code for warning in report.warnings]
    assert "$900" in report.markdown
