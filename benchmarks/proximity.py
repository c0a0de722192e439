"""Time and memory of a graph of 1,000 items and of one of 10,000.

    python -m benchmarks.proximity [--synthetic]

Each size runs in a process of its own, through the real jobs and database. With `--synthetic`,
vectors are sums of random word vectors, which measures the graph apart from the embedder. Times are
CPU seconds. The exit status is 1 if an item costs over twice as much in the larger graph.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.overlap.judge import Judge
from abreast.features.proximity.graph import Item, Task
from abreast.features.proximity.graphs import Graphs, build_graphs
from abreast.features.proximity.space import LINK, unit
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.graph_nodes import NodeStore
from abreast.platform.storage.graphs import GraphStore, Purpose
from abreast.platform.storage.vectors import VectorStore
from abreast.text.words import words
from benchmarks.samples import LEASE
from benchmarks.timing import cpu_timed

SIZES = 1_000, 10_000
TOPICS = 20
OWNER = "benchmark"
WORDS = sorted({word for word in words(LEASE.read_text(encoding="utf-8")) if len(word) > 4})


class SyntheticEmbedder:
    id = "synthetic"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return unit(np.array([sum(map(word_vector, words(text))) for text in texts]))


@cache
def word_vector(word: str) -> np.ndarray:
    return np.random.default_rng(crc32(word.encode())).standard_normal(384, np.float32)


def item(number: int) -> Item:
    """Eight words of its topic, and four of any."""
    rng = Random(number)
    chosen = rng.choices(WORDS[number % TOPICS :: TOPICS], k=8) + rng.choices(WORDS, k=4)
    return Item(str(number), " ".join(chosen))


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def measure(size: int, is_synthetic: bool) -> dict[str, float]:
    settings = Settings()
    models = load_models(settings)
    embedder = SyntheticEmbedder() if is_synthetic else models.embedder
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Path(folder, "graphs.db"))) as database,
        closing(VectorStore(Path(folder, "vectors"), embedder.id)) as vectors,
        closing(Jobs(Path(folder, "jobs.db"))) as jobs,
    ):
        judge, store = Judge(embedder, models.entailment), GraphStore(database)
        graphs = build_graphs(database, vectors, embedder, judge, load_glossary(), jobs, settings)
        jobs.start()

        def add(graph_id: str, numbers: range) -> None:
            graphs.add(OWNER, graph_id, [item(number) for number in numbers])
            while store.get(OWNER, graph_id).is_updating:
                time.sleep(0.2)

        small, id = (graphs.create(OWNER, Purpose(), []).id for _ in range(2))
        add(small, range(-40, 0))  # Libraries load at their first use.
        graphs.get(OWNER, small)
        before = peak_mb()
        figures = {"build, s": cpu_timed(add, id, range(size))[0]}
        figures["true neighbours, %"] = 100 * recall(graphs, NodeStore(database), store, id)
        figures["add 20, s"] = cpu_timed(add, id, range(size, size + 20))[0]
        figures["find similar, s"] = cpu_timed(graphs.run, OWNER, id, Task("find_similar", ("0",)))[
            0
        ]
        figures["read the graph, s"] = cpu_timed(graphs.get, OWNER, id)[0]
        figures["memory, MB"] = peak_mb() - before
        edges = graphs.get(OWNER, id).edges
        same = [(int(edge.source_id) - int(edge.target_id)) % TOPICS == 0 for edge in edges]
        figures["edges in a topic, %"] = 100 * float(np.mean(same))
        return figures


def recall(graphs: Graphs, nodes: NodeStore, store: GraphStore, id: str) -> float:
    """The share of their exact ten nearest to which some of the first items are linked."""
    found = []
    for node in nodes.placed(store.get(OWNER, id))[:20]:
        linked = set(np.frombuffer(node.links, LINK)["position"].tolist())
        exact = graphs.run(OWNER, id, Task("find_similar", (node.id,))).similar
        found += [int(neighbour.id) in linked for neighbour in exact]
    return float(np.mean(found))


def main() -> int:
    results = []
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as child:
            results.append(child.submit(measure, size, "--synthetic" in sys.argv).result())
    small, large = results
    print(f"{'items':22}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for name in small:
        ratio = large[name] / max(small[name], 1e-9)
        print(f"{name:22}{small[name]:10.2f}{large[name]:10.2f}{ratio:8.1f}")
    limit = 2 * SIZES[1] / SIZES[0]
    return int(any(large[name] > limit * small[name] for name in ("build, s", "memory, MB")))


if __name__ == "__main__":
    sys.exit(main())
