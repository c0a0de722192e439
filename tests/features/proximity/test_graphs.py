from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from abreast.errors import ConflictError, InvalidError, NotFoundError, TooLargeError
from abreast.features.proximity.graph import Item
from abreast.features.proximity.items import source_of
from abreast.platform.storage.documents import DocumentStore, StoredPassage
from abreast.platform.storage.graph_nodes import NodeFeatures, NodeStore
from abreast.platform.storage.graphs import GraphStore, Purpose

SURVEY = "Send a questionnaire to 500 people and run a regression on their answers."
STUDIES = [
    Item("sleep", "Late coffee shortens teenagers' sleep.", protocol=SURVEY),
    Item("rest", "Caffeine at night keeps students awake.", protocol="Record brain waves by EEG."),
    Item("bonds", "Investors sell bonds when inflation rises.", protocol=SURVEY),
]
TOPICS = {
    "football": (
        ["The striker", "The goalkeeper", "The captain", "The winger"],
        ["won", "lost", "missed", "saved"],
        "the football match",
    ),
    "bread": (
        ["The baker", "The chef", "The cook", "Grandmother"],
        ["kneaded", "baked", "sliced", "toasted"],
        "the bread",
    ),
    "shares": (
        ["The bank", "The fund", "The investor", "The broker"],
        ["bought", "sold", "valued", "shorted"],
        "the shares",
    ),
}
NEWS = [
    Item(f"{topic} {n}", f"{who} {did} {what}.")
    for topic, (people, deeds, what) in TOPICS.items()
    for n, (who, did) in enumerate(product(people, deeds))
]
TRIAL = "Give patients {} mg of the antibiotic twice a day, and count the bacteria in their blood."
LEASE = ["The tenant shall pay the monthly rent to the landlord.", "The lease ends in March."]


def topics_of(cluster):
    return {id.split()[0] for id in cluster.item_ids}


def upload(bench, name):
    documents = DocumentStore(bench.database)
    return documents.add(bench.owner, documents.reserve(bench.owner), name, name)


def read(bench, document, texts):
    passages = [StoredPassage(1, "", text, b"", {}) for text in texts]
    details = {"title": "", "pages": 1, "warnings": [], "reader_version": 1, "embedder_id": "any"}
    return DocumentStore(bench.database).save_reading(document, passages, **details)


def index(bench, document, texts):
    bench.vectors.save(bench.owner, document.id, 0, bench.embedder.embed(texts))
    return DocumentStore(bench.database).save_progress(document, len(texts))


def indexed(bench, name, texts):
    return index(bench, read(bench, upload(bench, name), texts), texts)


def test_another_goal_gives_other_neighbours(bench):
    nearest = {}
    for goal in ("Remove repeated ideas", "Which studies could run on the same lab setup?"):
        graph = bench.make(STUDIES, goal=goal)
        strongest = graph.edges[0]
        assert strongest.source_id == "sleep"
        assert bench.ask(graph, "find_similar", "sleep").similar[0].id == strongest.target_id
        nearest[strongest.similarity_type] = strongest.target_id
    assert nearest == {"semantic": "rest", "methodological": "bonds"}
    assert len(bench.embedder.batches) == 1, "the second graph reuses the first one's vectors"


def test_a_score_is_the_weighted_sum_of_its_parts(bench):
    graph = bench.make(STUDIES, goal="Organise them by line of business")
    assert graph.weights.domain == max(vars(graph.weights).values())
    (pair,) = bench.ask(graph, "compute_similarity", "sleep", "rest").pairs
    expected = sum(vars(graph.weights)[part] * score for part, score in vars(pair.parts).items())
    assert pair.similarity_score == pytest.approx(expected, abs=0.001)


def test_a_graph_is_sparse_and_new_items_join_it_without_moving_the_rest(bench):
    graph = bench.make(NEWS)
    assert [len(batch) for batch in bench.embedder.batches] == [20, 20, 8]
    degrees = Counter(id for edge in graph.edges for id in (edge.source_id, edge.target_id))
    assert max(degrees.values()) == 10
    assert min(edge.similarity_score for edge in graph.edges) >= 0.3
    assert all(len(topics_of(cluster)) == 1 for cluster in graph.clusters)
    assert all(cluster.centroid_id in cluster.item_ids for cluster in graph.clusters)
    assert graph.metrics.coverage == 1
    assert graph.metrics.connectivity == pytest.approx(1 / 3, abs=0.01)

    late = [Item("bread late", "A boy ate the bread."), Item("odd", "Quasars emit radio waves.")]
    bench.graphs.add(bench.owner, graph.id, late)
    after = bench.ready(graph.id)
    assert after.nodes[:-2] == graph.nodes
    assert [len(batch) for batch in bench.embedder.batches[3:]] == [2]
    (home,) = (cluster for cluster in after.clusters if "bread late" in cluster.item_ids)
    assert topics_of(home) == {"bread"}
    assert "bread" in home.name.lower()
    assert after.nodes[-1].cluster_id is None
    assert bench.ask(after, "find_distant", max_results=1).distant[0].id == "odd"
    far = bench.ask(after, "find_distant", "bread 0", max_results=5).distant
    assert not any(neighbour.id.startswith("bread") for neighbour in far)


@pytest.mark.parametrize("clustering", ["hierarchy", "topic"])
def test_the_other_ways_to_cluster_keep_topics_apart(bench, clustering):
    graph = bench.make(NEWS, clustering=clustering)
    assert all(len(topics_of(cluster)) == 1 for cluster in graph.clusters)
    assert graph.metrics.coverage == 1


@pytest.mark.parametrize(
    ("numbers", "sizes"),
    [([], []), ([0], []), ([0, 1], [2]), ([0, 16], []), ([0, 1, 5, 16, 21, 32], [3, 2])],
)
def test_a_few_items_are_clustered_only_where_they_are_alike(bench, numbers, sizes):
    graph = bench.make([NEWS[n] for n in numbers])
    assert [len(cluster.item_ids) for cluster in graph.clusters] == sizes
    assert len({(node.x, node.y) for node in graph.nodes}) == len(numbers)
    assert all(0 < node.x < 1 and 0 < node.y < 1 for node in graph.nodes)


def test_incomplete_items_are_flagged_and_placed(bench):
    graph = bench.make([NEWS[0], Item("half", description=NEWS[1].summary), Item("bare")])
    assert [node.incomplete for node in graph.nodes] == [False, True, True]
    assert graph.clusters[0].item_ids == (NEWS[0].id, "half")


def test_advice_on_duplicates_follows_the_judge_and_the_items_origins(bench):
    first = Item("first", TRIAL.format(5), generation_method="literature")
    items = {
        "copy": replace(first, summary=f"  {first.summary[:-1]}\r\n"),
        "child": replace(first, generation_method="evolution", parents=("first",)),
        "convergent": replace(first, generation_method="debate"),
        "dose": replace(first, summary=TRIAL.format(50)),
    }
    graph = bench.make([first, *(replace(item, id=id) for id, item in items.items()), NEWS[0]])
    reports = bench.ask(graph, "check_duplicate", "first", *items, NEWS[0].id).reports
    about_first = {r.item_id: d for r in reports for d in r.duplicates if d.duplicate_id == "first"}
    assert {id: duplicate.recommendation for id, duplicate in about_first.items()} == {
        "copy": "discard",
        "child": "discard",
        "convergent": "merge",
        "dose": "keep",
    }
    assert {"same summary", "same lineage", "antibiotic"} <= {*about_first["child"].overlap_aspects}
    overall = {report.item_id: report.recommendation for report in reports}
    assert (overall["first"], overall["dose"], overall[NEWS[0].id]) == ("merge", "keep", "keep")
    assert graph.metrics.duplicate_rate == pytest.approx(5 / 6, abs=0.001)
    assert bench.ready(graph.id).nodes == graph.nodes


def test_without_the_embedder_words_are_compared_until_it_is_back(bench):
    bench.embedder.is_broken = True
    graph = bench.make([NEWS[0], NEWS[1], NEWS[16]], goal="Find repeats")
    assert [warning.code for warning in graph.warnings] == ["model_failed"]
    assert [(e.target_id, e.similarity_type) for e in graph.edges] == [(NEWS[1].id, "lexical")]
    answer = bench.ask(graph, "find_similar", NEWS[0].id)
    assert "striker" in answer.similar[0].reason
    assert answer.warnings == graph.warnings

    bench.embedder.is_broken = False
    bench.ask(graph, "update_graph")
    graph = bench.ready(graph.id)
    assert (graph.warnings, graph.edges[0].similarity_type) == ((), "semantic")


def test_a_vector_of_another_embedder_is_made_again(bench):
    graph = bench.make(NEWS[:2])
    stored = GraphStore(bench.database).get(bench.owner, graph.id)
    foreign = NodeFeatures(NEWS[0].id, [], False, embedder_id="other", semantic=bytes(8))
    NodeStore(bench.database).save_features(stored, [foreign])
    assert bench.ready(graph.id).edges[0].similarity_score == pytest.approx(
        graph.edges[0].similarity_score, abs=0.01
    )
    assert bench.embedder.batches[1:] == [[NEWS[0].summary[:-1]]]


def test_an_update_that_a_crash_cut_short_is_resumed(bench):
    store = GraphStore(bench.database)
    graph = store.create(bench.owner, Purpose())
    NodeStore(bench.database).add(graph, [source_of(item) for item in STUDIES], 3)
    store.first_turn(graph)  # Its job was never queued.
    waiting = bench.graphs.get(bench.owner, graph.id)
    assert (waiting.status, waiting.metrics.pending) == ("updating", 3)
    with pytest.raises(ConflictError, match="has not joined"):
        bench.ask(graph, "find_similar", "sleep")
    bench.graphs.resume()
    assert len(bench.ready(graph.id).nodes) == 3


def test_a_cover_in_capitals_names_no_cluster(bench):
    cover = "ANNUAL REPORT PURSUANT TO THE ACT. " * 9
    for name in ("Elm.pdf", "Oak.pdf"):
        indexed(bench, name, [*LEASE, cover])
    indexed(bench, "Cake.pdf", ["Whisk the eggs with sugar, then bake for an hour."])
    (cluster,) = bench.ready(bench.graphs.map(bench.owner).id).clusters
    assert "tenant" in cluster.themes and not any(map(str.isupper, cluster.themes))


def test_the_map_follows_a_document_from_upload_to_deletion(bench):
    indexed(bench, "Elm.pdf", LEASE)
    indexed(bench, "Cake.pdf", ["Whisk the eggs with sugar, then bake for an hour."])
    id = bench.graphs.map(bench.owner).id
    assert len(bench.ready(id).nodes) == 2
    assert not bench.embedder.batches, "passage vectors are reused"

    texts = [*LEASE, "Zebrawood floors are the tenant's to polish."]
    document = upload(bench, "Oak.pdf")
    early = bench.settled(id)
    assert (early.status, early.nodes[-1].incomplete) == ("updating", True)
    document = read(bench, document, texts)
    assert bench.settled(id).clusters[0].item_ids[-1] == document.id
    index(bench, document, texts)
    graph = bench.ready(id)
    assert not graph.nodes[-1].incomplete
    assert "tenant" in graph.clusters[0].themes
    own = bench.make([NEWS[0]], [document.id])
    assert [head.id for head in bench.graphs.list(bench.owner, None, 10).items] == [own.id]

    assert b"Zebrawood" in files_of(bench.database)
    DocumentStore(bench.database).delete(bench.owner, document.id)
    assert b"zebrawood" not in files_of(bench.database).lower()
    assert document.id not in repr(bench.graphs.map(bench.owner))
    assert (bench.ready(id).clusters, len(bench.ready(own.id).nodes)) == ((), 1)


def files_of(database):
    return b"".join(
        p.read_bytes() for p in Path(database.engine.url.database).parent.glob("graphs*")
    )


def test_a_failed_document_leaves_the_map(bench):
    document = upload(bench, "Broken.pdf")
    id = bench.graphs.map(bench.owner).id
    assert len(bench.settled(id).nodes) == 1
    DocumentStore(bench.database).save_error(document, InvalidError("It is damaged.", "damaged"))
    assert bench.ready(id).nodes == ()


def test_bad_requests_name_the_cause_and_change_nothing(bench, settings):
    graph = bench.make(STUDIES)
    long = Item("long", "a" * (settings.proximity_max_item_length + 1))
    for error, words, items in [
        (ConflictError, "already has “sleep”", [NEWS[0], STUDIES[0]]),
        (InvalidError, "“football 0” is given twice", [NEWS[0], NEWS[0]]),
        (TooLargeError, "MAX_ITEM_LENGTH", [NEWS[0], long]),
        (TooLargeError, "MAX_ITEMS", [Item(str(n)) for n in range(settings.proximity_max_items)]),
    ]:
        with pytest.raises(error, match=words):
            bench.graphs.add(bench.owner, graph.id, items)
    with pytest.raises(NotFoundError, match="no item “nap”"):
        bench.ask(graph, "find_similar", "nap")
    with pytest.raises(InvalidError, match="2 or more"):
        bench.ask(graph, "compute_similarity", "sleep", "sleep")
    with pytest.raises(NotFoundError, match="no such graph"):
        bench.graphs.get("another owner", graph.id)
    assert bench.ready(graph.id) == graph
