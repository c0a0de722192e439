"""One chat at a time and many at once, while a long document is being indexed.

    python -m benchmarks.chats [FIRST.pdf SECOND.pdf ...] [--chats 20] [--aspect TEXT ...]

Without files it generates contracts. Each chat compares one aspect of two documents, and no cell is
asked for twice, so none comes from a cache: two files need an aspect for every question.
"""

import argparse
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from threading import Event

from benchmarks.contracts import ASPECTS, contract
from benchmarks.samples import pdf
from benchmarks.serving import POLL_SECONDS, serving
from benchmarks.timing import timed

ROUNDS = 2
"""Of many chats at once. As many questions as in one round are also asked one at a time."""
LONG_PAGES = 400


def long_document():
    """No two passages are alike, so all must be embedded."""
    draw = random.Random(0)
    goods = ["pumps", "valves", "cables", "filters", "bearings", "gaskets", "motors"]

    def paragraph():
        return " ".join(
            f"Depot {draw.randint(1, 99)} shipped {draw.randint(2, 999)} {draw.choice(goods)} "
            f"in week {draw.randint(1, 52)}, and the rest of the order followed by road."
            for _ in range(6)
        )

    return pdf("\n\n".join(paragraph() for _ in range(4)) for _ in range(LONG_PAGES))


@contextmanager
def watching_health(server):
    """The list gets the seconds that each call of /health took during the block."""
    seconds, ended = [], Event()

    def watch():
        while not ended.wait(POLL_SECONDS):
            seconds.append(timed(server.get, "/health")[0])

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            yield seconds
        finally:
            ended.set()
        watcher.result()


def measure(server, questions, at_once):
    waits = []
    with watching_health(server) as health, ThreadPoolExecutor(at_once) as pool:
        for start in range(0, len(questions), at_once):
            waits += pool.map(lambda one: server.ask(*one), questions[start : start + at_once])
    print(f"{at_once} at once, {len(questions)} questions")
    print(f"  to the table: {spread([wait['comparison'] for wait in waits])}")
    print(f"  to the end:   {spread([wait['done'] for wait in waits])}")
    print(f"  /health:      {spread(health)}")


def spread(seconds):
    high = quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
    return f"median {median(seconds):.3f} s, 95th percentile {high:.3f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--chats", type=int, default=20)
    parser.add_argument("--aspect", action="append")
    arguments = parser.parse_args()
    chats, aspects = arguments.chats, arguments.aspect or ASPECTS
    needed = 1 + chats * (1 + ROUNDS)
    files = [(path.name, path.read_bytes()) for path in arguments.files]
    files = files or [*map(contract, range(2 * -(-needed // len(aspects))))]
    if len(files) // 2 * len(aspects) < needed:
        parser.error(f"{needed} different questions are needed: give more files or aspects")

    with serving() as server:
        ids = [server.send(*file) for file in files]
        server.wait(ids)
        pairs = [ids[at : at + 2] for at in range(0, len(ids) - 1, 2)]
        first, *questions = [(p, f"Compare the {aspect}") for p, aspect in product(pairs, aspects)]
        server.ask(*first)  # The first answer of a process pays for its imports.
        long = server.send("Long.pdf", long_document())
        server.wait([long], "searchable")
        measure(server, questions[:chats], 1)
        measure(server, questions[chats : needed - 1], chats)
        progress = server.get(f"/v1/documents/{long}")["progress"]
    print(f"By then the long document was {progress:.0%} indexed.")


if __name__ == "__main__":
    main()
