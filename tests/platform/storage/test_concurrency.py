"""Changes that arrive at once. On PostgreSQL each thread stands for a process of its own."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta

import pytest

from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.graph_nodes import NodeFeatures, NodeStore, Placement
from abreast.platform.storage.graphs import Arrangement, GraphStore, Purpose
from abreast.platform.storage.grids import AspectListStore, GridPlan, GridStore, StoredCell
from abreast.platform.storage.indexes import PostingStore, SketchStore
from abreast.platform.storage.memories import MemoryStore, Profile
from abreast.platform.storage.reports import ReportStore
from abreast.platform.storage.reviews import DecisionSource, NewDecision, ReviewStore

MANY = 4
ANN = Profile("ann")


@pytest.fixture
def at_once(database, location):
    """Calls `work(database, number)` in several threads, and gives the results."""
    with ExitStack() as parts:
        pool = parts.enter_context(ThreadPoolExecutor(MANY))
        databases = [database] * MANY
        if isinstance(location, str):
            databases = [parts.enter_context(closing(Database(location))) for _ in databases]
        yield lambda work: list(pool.map(work, databases, range(MANY)))


@pytest.fixture
def document(database):
    return DocumentStore(database).add("ann", "1", "Elm.pdf", "digest")


def test_a_fact_that_all_check_for_is_stored_once(database, at_once):
    def remember(database, _):
        store = MemoryStore(database)
        with store.exclusive(ANN):
            if not store.current(ANN):
                time.sleep(0.05)
                store.add(ANN, "I like tea.")

    at_once(remember)
    assert len(MemoryStore(database).current(ANN)) == 1


def test_what_all_save_under_one_key_is_saved_once(database, document, at_once):
    def save(database, _):
        MemoryStore(database).switch(ANN, enabled=False)
        SketchStore(database).save(document, b"phrases", b"figures")
        PostingStore(database).save(document, [b"first", b"second"])
        graph = GraphStore(database).map("ann", Purpose())
        NodeStore(database).follow_library(graph)
        return AspectListStore(database).save("ann", "Leases", [GridColumn("rent")]).id, graph.id

    assert len(set(at_once(save))) == 1
    assert not MemoryStore(database).is_enabled(ANN)
    assert SketchStore(database).current("ann") == {"1": (b"phrases", b"figures")}
    assert PostingStore(database).bucket("ann", 1) == [("1", 1, b"second")]
    assert NodeStore(database).states(GraphStore(database).map("ann", Purpose())) == {"new": 1}


def test_no_amendment_of_a_grid_or_a_report_is_lost(database, document, at_once):
    grid = GridStore(database).create(
        "ann", GridPlan("Leases", {"1": "Elm.pdf"}, (GridColumn("rent"),))
    )
    report = ReportStore(database).create("ann", "Which is cheaper?", ["1"], structured=True)
    ReportStore(database).save(report, (0, ""))

    def amend(database, number):
        grids = GridStore(database)
        grids.add_cells(grid, [StoredCell("1", "rent", False, None, "", "")])
        grids.amend_cell(grid, "1", "rent", lambda c: replace(c, brief=f"{c.brief}{number}"))
        ReportStore(database).amend_section("ann", report.id, 0, lambda text: f"{text}{number}")

    at_once(amend)
    assert sorted(GridStore(database).cells(grid)[0].brief) == [*"0123"]
    assert sorted(ReportStore(database).sections(report)[0]) == [*"0123"]
    assert GridStore(database).sources(grid)["1"].cells == 1


def test_one_job_gets_a_graphs_turn_and_places_its_nodes(database, document, at_once):
    graphs, nodes = GraphStore(database), NodeStore(database)
    nodes.follow_library(graph := graphs.map("ann", Purpose()))
    assert [*filter(None, at_once(lambda one, _: GraphStore(one).first_turn(graph)))] == [1]

    graph = graphs.get("ann", graph.id)
    features = NodeFeatures("1", [], False, "model", b"s", None, None, 1, "queued")
    nodes.save_features(graph, [features])
    nodes.save_places(graph, Arrangement(), [Placement("1", b"", 1, None, 0.5, 0.25, 0.75)], {})
    nodes.renew_outdated(graph, "model")
    assert nodes.states(graph) == {"placed": 1} and nodes.placed(graph)[0].y == 0.75
    nodes.renew_outdated(graph, "another model")
    assert nodes.states(graph) == {"new": 1}


def test_decisions_from_all_are_tallied_by_band(database, at_once):
    def decide(database, number):
        decision = NewDecision(0, None, None, "ACCEPT", 0.15 * number, 0.5, {}, None)
        ReviewStore(database).add("ann", DecisionSource("report", "1"), [decision])

    at_once(decide)
    tallies = ReviewStore(database).tally("ann", bands=4)
    assert {(one.band, one.count, one.seconds) for one in tallies} == {(0, 2, 1.0), (1, 2, 1.0)}


def test_an_upload_in_progress_is_no_leftover_until_it_is_old(database):
    store = DocumentStore(database)
    id = store.reserve("ann")
    store.abandon_uploads(timedelta(hours=1))
    assert store.leftovers() == []
    store.abandon_uploads(timedelta(0))
    assert store.leftovers() == [("ann", id)]
