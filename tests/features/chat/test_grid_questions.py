"""Questions to a grid, on cells that are given: what is understood, and which rows follow."""

from pathlib import Path

import pytest

from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.answers.query import answer_query
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.operations.query import CellTable
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.features.chat.grid_tables import GridTable
from abreast.features.grids.corrections import Correction, fitted
from abreast.platform.storage.columns import GridColumn

GLOSSARY = load_glossary()
NO_HIRE = (
    "For twelve months the Recipient shall not solicit or hire any employee of the Company with "
    "whom it had contact."
)


def table(columns, rows, reviewed=()):
    """A text ending in "!" is a correction, "?" is unsure, and "" is not stated."""

    def cell(name, column, text):
        unsure = Cell(name, "unsure", COULD_NOT_TELL)
        typed = unsure
        if text != "?":
            typed = fitted(column, Correction(text.rstrip("!")).of(unsure, None), unsure, GLOSSARY)
        return typed if text.endswith("!") else Cell(**vars(typed) | {"origin": "text"})

    cells = {
        (name, column.name): cell(name, column, text)
        for name, row in rows.items()
        for column, text in zip(columns, row.split("|"), strict=True)
    }
    ticked = {place for place in cells if place in reviewed or place[0] in reviewed}
    return CellTable(
        GLOSSARY, {own.name: own for own in columns}, {name: name for name in rows}, cells, ticked
    )


GRIDS = {
    "ndas": table(
        [
            GridColumn("Counterparty"),
            GridColumn("Term", None, "duration", (), None, "at most 2 years", "at most 3 years"),
            GridColumn("Governing law", standard="Delaware or New York"),
            GridColumn("Standstill", "Is there a standstill?", "yes_no"),
            GridColumn("Non-solicitation", type="clause"),
            GridColumn("Type", "Who discloses?", "choice", ("Mutual", "One-way")),
            GridColumn("Liability cap", type="money"),
            GridColumn("Effective date", type="date"),
        ],
        {
            "Alder": f"Norwood Bank|3 years|Delaware|Yes|{NO_HIRE}|Mutual|$500,000|1 March 2023",
            "Birch": "Quill Labs|18 months|New York|||One-way|$2,000,000|15 June 2024",
            "Cedar": f"Tarn Energy|5 years!|Texas|No|{NO_HIRE}|Mutual||30 November 2021",
            "Elder": "Norwood Bank|2 years|England and Wales|Yes||One-way|$1,000,000|10 May 2024",
            "Fir": f"Vesper Foods|?|Delaware||{NO_HIRE}|Mutual|$250,000|1 July 2022",
            "Hazel": "Orrin Steel|Perpetual|State of New York|?||Mutual|$750,000|1 February 2025",
        },
        {"Alder", ("Birch", "Term")},
    ),
    "leases": table(
        [
            GridColumn("Tenant"),
            GridColumn("Monthly rent", type="money", standard="at most $8,000"),
            GridColumn("Security deposit"),
            GridColumn("Ends", "When does the lease expire?", "date"),
            GridColumn("Escalation", "By how much does the rent rise each year?", "percent"),
            GridColumn("Break option", "Can the tenant terminate early?", "yes_no", standard="yes"),
            GridColumn("Subletting allowed?", "May the tenant sublet?", "yes_no"),
            GridColumn("Use", None, "choices", ("Office", "Retail", "Storage")),
            GridColumn("Floor area"),
        ],
        {
            "Dock": "Pellam Freight|$12,000|$24,000|31 March 2031|3%|Yes|No|Storage|9,000 sq ft",
            "Mill": "Ivel Books|$4,500|$4,500|30 June 2028|2%|No|Yes|Retail; Storage|2,100 sq ft",
            "Park": "Sorrel Law|$8,000|$16,000!|31 December 2029|?|Yes|Yes|Office|3,400 sq ft",
            "Quay": "Ivel Books|$6,200||30 September 2028|4.5%||No|Retail|1,800 sq ft",
            "Yard": "Tolley Tools|?|$10,000|31 January 2033||Yes|?|Office; Storage|5,000 sq ft",
        },
        {"Dock", "Mill"},
    ),
}


def threads():
    """Each question with its follow-ups."""
    found, grid = [], None
    for line in Path(__file__).with_name("grid_questions.txt").read_text().splitlines():
        fields = [field.strip() for field in f"{line.lstrip('+')}|||".split("|")[:4]]
        if line.startswith("["):
            grid = line.strip("[]")
        elif line.startswith("+"):
            found[-1][1].append(fields)
        elif line and not line.startswith("#"):
            found.append((grid, [fields]))
    return found


@pytest.fixture(scope="module")
def planner(models, glossary, settings):
    return Planner(Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS)


def answer(query, grid):
    material = answer_query(query, grid, GridTable(grid).columns(query.rows(grid.names)))
    return material, "\n\n".join(own.markdown for own in material.composed)


@pytest.mark.parametrize(("grid", "thread"), threads(), ids=[own[0][0] for _, own in threads()])
def test_a_question_selects_its_rows(planner, grid, thread):
    query = None
    for question, matches, undecided, words in thread:
        query = planner.query(question, GRIDS[grid], query)
        assert (query is None) == (matches == "-"), query
        if query:
            material, markdown = answer(query, GRIDS[grid])
            rows = {key: sorted(ids) for key, ids in material.events[0].data.items()}
            assert rows == {"matches": matches.split(), "undecided": undecided.split()}, query.text
            assert words in markdown and not (query.not_applied or query.unlisted)


@pytest.mark.parametrize(
    ("question", "unlisted", "not_applied"),
    [
        ("which are retail and have parking?", ("Parking spaces",), ()),
        ("which are retail with a cure period over 10 days?", ("Cure period",), ()),
        ("retail with a break option after 3 years?", ("Break option period",), ()),
        ("which have a break option without penalty?", (), ("without penalty",)),
        ("which are retail or storage but not both?", (), ("not both",)),
        ("which have a rent over $5,000 payable quarterly?", (), ("payable quarterly",)),
    ],
)
def test_no_condition_is_dropped_silently(planner, question, unlisted, not_applied):
    query = planner.query(question, GRIDS["leases"], None)
    assert (query.unlisted, query.not_applied) == (unlisted, not_applied)
    notices = answer(query, GRIDS["leases"])[0].notices
    assert all(any(words in notice.text for notice in notices) for words in not_applied)


def test_cells_that_are_not_read_yet_leave_their_rows_open(planner):
    whole = GRIDS["ndas"]
    read = {place: cell for place, cell in whole.cells.items() if place[1] != "Standstill"}
    grid = CellTable(GLOSSARY, whole.columns, whole.names, read)
    material, markdown = answer(planner.query("one-way with no standstill", grid, None), grid)
    assert material.events[0].data == {"matches": [], "undecided": ["Birch", "Elder"]}
    assert "| Birch | One-way | Not read yet |" in markdown


def test_a_standing_needs_a_standard(planner):
    grid = GRIDS["ndas"]
    _, markdown = answer(planner.query("which deviate on the standstill?", grid, None), grid)
    assert markdown == "The column “Standstill” has no standard to hold its cells against."
