"""How many cells a second a grid fills.

    python -m benchmarks.grid [FILE ...] [--contracts 100] [--aspect TEXT ...]

Without files it generates contracts. The clock starts once all are indexed.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from benchmarks.contracts import ASPECTS, contract
from benchmarks.serving import serving

POLL_SECONDS = 0.25


def fill(server, ids, aspects):
    """Gives the seconds that it took, and how many cells have each status."""
    started = time.perf_counter()
    path = "/v1/grids/" + server.post("/v1/grids", document_ids=ids, aspects=aspects)["id"]
    while server.get(path)["status"] != "done":
        time.sleep(POLL_SECONDS)
    seconds = time.perf_counter() - started
    rows = server.get(f"{path}/comparison")["rows"]
    return seconds, Counter(cell["status"] for row in rows for cell in row["cells"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--contracts", type=int, default=100, help="How many to generate.")
    parser.add_argument("--aspect", action="append")
    arguments = parser.parse_args()
    files = [(path.name, path.read_bytes()) for path in arguments.files]
    aspects = arguments.aspect or ASPECTS

    with serving() as server:
        ids = [server.send(*file) for file in files or map(contract, range(arguments.contracts))]
        server.wait(ids)
        seconds, statuses = fill(server, ids, aspects)
    print(f"{len(ids)} documents × {len(aspects)} aspects in {seconds:.1f} s")
    print(f"{statuses.total() / seconds:.1f} cells a second; {dict(statuses)}")


if __name__ == "__main__":
    main()
