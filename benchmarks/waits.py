"""The three waits on two long documents: first comparison, full index, later comparisons.

    python -m benchmarks.waits FIRST.pdf SECOND.pdf [--aspect TEXT ...] [--against URL]

`--against` names another running server with the same routes. It is measured straight afterwards,
and must not have seen the files.
"""

import argparse
import time
from pathlib import Path
from statistics import median

from benchmarks.samples import pdf
from benchmarks.serving import Server, serving

ASPECTS = ["revenue", "net income", "total assets", "number of employees", "auditor"]
WAITS = ["Upload to the first comparison", "Upload to fully indexed", "A later comparison"]


def waits(server, files, aspects):
    notes = [server.send(f"{n}.pdf", pdf([f"The rent is ${n},000 a month."])) for n in (1, 2)]
    server.wait(notes)
    server.ask(notes, "Compare the rent")  # The first answer of a process pays for its imports.

    started = time.perf_counter()
    ids = [server.send(path.name, path.read_bytes()) for path in files]
    server.ask(ids, f"Compare the {aspects[0]}")
    first = time.perf_counter() - started
    server.wait(ids)
    indexed = time.perf_counter() - started
    later = median(server.ask(ids, f"Compare the {aspect}")["done"] for aspect in aspects[1:])
    return first, indexed, later


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs=2, type=Path)
    parser.add_argument("--aspect", action="append", help="Give two or more.")
    parser.add_argument("--against", metavar="URL")
    arguments = parser.parse_args()
    aspects = arguments.aspect or ASPECTS
    if len(aspects) < 2:
        parser.error("give two or more aspects: one for the first comparison, and a later one")

    with serving() as server:
        ours = waits(server, arguments.files, aspects)
        print(f"Started in {server.start_seconds:.1f} s; {server.resident_mb():.0f} MB resident.")
    theirs = arguments.against and waits(Server(arguments.against), arguments.files, aspects)
    for n, name in enumerate(WAITS):
        beside = f", against {theirs[n]:.2f} s: {theirs[n] / ours[n]:.1f}×" if theirs else ""
        print(f"{name}: {ours[n]:.2f} s{beside}")


if __name__ == "__main__":
    main()
