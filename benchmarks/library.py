"""A library of 100 and of 1,000 documents: search, a comparison, start-up and memory.

    python -m benchmarks.library FOLDER [SIZE...]

The libraries are generated in FOLDER, which takes minutes, and are used again by later runs.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from benchmarks import generated_library
from benchmarks.samples import SAMPLES
from benchmarks.serving import serving
from benchmarks.timing import timed

ASPECTS = ["cap rate", "net operating income", "occupancy", "asking price", "year built"]
QUESTIONS = [
    f"{asking} the {thing}?"
    for asking in ("Who checks", "When must we pay for", "How long is the guarantee on")
    for thing in generated_library.THINGS
]
SEARCHES = 5


def searches(server, size):
    """Each asks for the one passage that has a certain reference."""
    seconds, found = [], 0
    for n in range(SEARCHES + 1):
        reference = generated_library.reference(n * (size - 1) // SEARCHES, n)
        took, hits = timed(server.post, "/v1/search", query=f"terms of reference {reference}")
        seconds.append(took)
        found += any(reference in hit["text"] for hit in hits["items"])
    return {
        "first search, s": seconds[0],
        "later search, s": median(seconds[1:]),
        "share of sought passages found": found / len(seconds),
    }


def two_documents(server):
    started = time.perf_counter()
    paths = [next(SAMPLES.rglob(f"Property_{letter}.pdf")) for letter in "AB"]
    ids = [server.send(path.name, path.read_bytes()) for path in paths]
    server.wait(ids)
    indexed = time.perf_counter() - started
    search = partial(timed, server.post, "/v1/search")
    whole, chosen = (
        median(search(query=question, document_ids=own)[0] for question in QUESTIONS[:SEARCHES])
        for own in (None, [generated_library.document_id(0), generated_library.document_id(1)])
    )
    comparisons = [timed(server.ask, ids, f"Compare the {aspect}")[0] for aspect in ASPECTS]
    return {
        "whole search over one of two": whole / chosen,
        "two uploads to indexed, s": indexed,
        "comparison of the two, s": median(comparisons),
        "listing, s": timed(server.get, "/v1/documents")[0],
        "deletion, s": median(timed(server.http.delete, f"/v1/documents/{id}")[0] for id in ids),
    }


def measure(data_dir, size):
    with serving(data_dir) as server:
        figures = {"start to /health, s": server.start_seconds}
        figures["resident at start, MB"] = server.resident_mb()
        figures |= searches(server, size) | two_documents(server)
        return figures | {"resident at the end, MB": server.resident_mb()}


def main(folder, sizes):
    embedder = load_models(Settings()).embedder
    sentences, questions = embedder.embed(generated_library.SENTENCES), embedder.embed(QUESTIONS)
    columns = []
    for size in sizes:
        library = folder / str(size), size, embedder.id, sentences
        generated_library.fill(*library)
        recall = generated_library.recall(*library, questions)
        columns.append(measure(*library[:2]) | {"recall of the 10 nearest": recall})
    print(f"{'documents':32}", *(f"{size:9,}" for size in sizes))
    for name in columns[0]:
        print(f"{name:32}", *(f"{column[name]:9.2f}" for column in columns))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [100, 1000])
