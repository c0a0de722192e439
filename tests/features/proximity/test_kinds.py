from contextlib import closing

import pytest

from abreast.engine.glossary.glossary import load_glossary
from abreast.features.proximity.graph import Item
from abreast.features.proximity.identity import Identifier
from abreast.platform.storage.database import Database
from abreast.platform.storage.graph_nodes import NodeStore
from abreast.platform.storage.graphs import GraphStore
from tests.compatibility.make_folder import FOLDERS, unpack
from tests.features.proximity.test_graphs import STUDIES, indexed

# The same in every contract, so that only what they call themselves tells them apart.
BOILERPLATE = [
    "Each party shall comply with the law, and neither may assign its rights without consent.",
    "Notices must be in writing. The courts of Ohio decide any dispute between the parties.",
]


def contract(title, one, other):
    return [f"{title}\nThis Agreement is made between {one} and {other}.", *BOILERPLATE]


def annual_report(firm, year):
    return [
        f"{firm}\nAnnual Report {year}",
        f"Revenue rose in the year ended December 31, {year}. Year Ended December 31.",
    ]


LIBRARY = {
    "n1": contract("MUTUAL NON-DISCLOSURE AGREEMENT", "Elmtek Inc.", "Birchwise LLC"),
    "n2": contract("Confidentiality Agreement", "Oakline Ltd.", "Firwell GmbH"),
    "s1": contract("SUPPLY AGREEMENT", "Ashcroft Corp.", "Elmtek Inc."),
    "s2": contract("Resin Supply Contract", "Yewbank LLC", "Oakline Ltd."),
    "e1": contract("ESCROW AGREEMENT", "Larchmont LLC", "Hazelby Inc."),
    "a1": annual_report("Rowanco, Inc.", 2021),
    "a2": annual_report("ROWANCO, INC.", 2022),
    "a3": annual_report("Alderix plc", 2021),
    "a4": annual_report("Alderix plc", 2022),
}


@pytest.fixture(scope="module")
def identify():
    return Identifier(load_glossary()).identify


def fill(bench, library):
    for name, texts in library.items():
        indexed(bench, name, texts)
    return bench.ready(bench.graphs.map(bench.owner).id)


def with_goal(bench, goal):
    return bench.ready(bench.graphs.change_map(bench.owner, goal, None).id)


def members(graph):
    labels = {node.id: node.label for node in graph.nodes}
    return {c.name: " ".join(sorted(labels[id] for id in c.item_ids)) for c in graph.clusters}


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        ("Exhibit 4\nAMENDED AND RESTATED WHARFAGE AGREEMENT\nIt is agreed.", "wharfage agreement"),
        ("Secrecy and\nNon-Solicitation Agreement", "non-disclosure agreement"),
        ("NON DISCLOSURE AGREEMENT", "non-disclosure agreement"),
        ("Dear Sir,\nThis Bailment Contract sets out our terms.", "bailment agreement"),
        ("BILL OF LADING\nThis Bill of Lading covers nine crates.", "bill of lading"),
        ("Statement of Work\nUnder the Services Agreement", "statement of work"),
        ("☐ TRANSITION REPORT\n☒ QUARTERLY REPORT PURSUANT TO THE ACT", "quarterly report"),
        ("INVOICE\nPurchase Order: 7\nPayment Policy", "invoice"),
        ("Falcon Report\nThe works are late.", "report"),
        ("ZX9\nFeatures\nLow noise\nAbsolute Maximum Ratings", "datasheet"),
        ("Ministers back a pension plan\nThe vote is on Monday.", ""),
        ("", ""),
    ],
)
def test_a_document_is_of_the_kind_that_it_calls_itself(identify, opening, kind):
    assert identify("", opening)["kind"] == kind


def test_parties_are_those_between_whom_it_is_made(identify):
    opening = "Made between ELMTEK, INC., a Delaware Corporation (the Company), and Firwell GmbH."
    assert identify("", opening)["parties"] == ["Elmtek", "Firwell"]


def test_kinds_stay_apart_and_are_named_with_a_party_only_if_all_share_it(bench):
    graph = fill(bench, LIBRARY)
    assert members(graph) == {
        "Non-disclosure agreements": "n1 n2",
        "Supply agreements": "s1 s2",
        "Annual reports · Rowanco": "a1 a2",
        "Annual reports · Alderix": "a3 a4",
    }
    assert [node.kind for node in graph.nodes if not node.cluster_id] == ["escrow agreement"]
    assert graph.goal_notice is None

    by_party = with_goal(bench, "Put each counterparty's documents together")
    assert members(by_party)["Agreements · Elmtek"] == "n1 s1"
    assert by_party.goal_notice is None
    for goal, why in [("Find the riskiest", "cannot be grouped"), ("by type", "by kind already")]:
        idle = with_goal(bench, goal)
        assert members(idle) == members(graph)
        assert why in idle.goal_notice.text
        assert "“by company”" in idle.goal_notice.text
    assert with_goal(bench, "").goal_notice is None


def test_a_goal_that_gives_items_other_neighbours_is_not_idle(bench):
    assert bench.make(STUDIES, goal="Which could run on the same lab setup?").goal_notice is None
    idle = bench.make(STUDIES, goal="Cure antibiotic resistance").goal_notice
    assert idle.code == "goal_changes_nothing"
    assert "company" not in idle.text


def test_a_late_document_joins_its_own_kind_and_moves_no_other_cluster(bench):
    ndas = {f"n{n}": [f"NDA {n}", BOILERPLATE[0]] for n in range(24)}
    invoices = {f"i{n}": [f"Invoice {n}"] for n in range(16)}
    before = fill(bench, ndas | invoices | {"s1": LIBRARY["s1"]})
    after = fill(bench, {"s2": LIBRARY["s2"], "late": LIBRARY["n2"]})
    assert members(after)["Supply agreements"] == "s1 s2"
    assert "late" in members(after)["Non-disclosure agreements"]
    assert after.nodes[:40] == before.nodes[:40]


def test_dates_and_boilerplate_name_no_cluster(bench):
    said = "Pursuant to Section 4, for the year ended December 31, {} harvested {}."
    graph = bench.make([Item(n, said.format(n, "barley")) for n in ("Kent", "Fife")])
    assert [cluster.name for cluster in graph.clusters] == ["Harvested barley"]


def test_clusters_of_one_kind_have_different_names(bench):
    subjects = {"a": "The bees made more honey in their hives.", "b": "The bridge's steel rusts."}
    library = {f"{k}{n}": [f"Report\n{said} {n}"] for k, said in subjects.items() for n in (1, 2)}
    names = {of: name for name, of in members(fill(bench, library)).items()}
    assert names["a1 a2"].startswith("Reports · ") and "bees" in names["a1 a2"]
    assert names["b1 b2"].startswith("Reports · ") and "steel" in names["b1 b2"]


def test_documents_in_an_earlier_graph_keep_their_places_and_are_described_again(tmp_path):
    unpack(FOLDERS / "schema-0011.tar.xz", tmp_path)
    with closing(Database(tmp_path / "abreast.sqlite3")) as database:
        (graph,) = GraphStore(database).list("local", None, 1).items
        nodes = NodeStore(database)
        documents = [node.id for node in nodes.placed(graph) if node.document_id]
        assert documents
        assert [source.id for source in nodes.new(graph, 10)] == documents
