"""What adding 2,000 memories costs beside adding 200, verbatim and checked against the others.

    python -m benchmarks.memories [--most 2000]

Ten times as many should cost about ten times as much. Times are CPU seconds; it takes five minutes.
"""

import argparse
import random
from contextlib import closing
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from abreast.engine.overlap.judge import Judge
from abreast.features.memory.memories import Memories
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.memories import MemoryStore, Profile
from benchmarks.timing import cpu_timed

VERBS = "collect repair sell paint rent import design insure photograph restore"
THINGS = (
    "clocks boats stamps pianos barns bicycles maps lamps rugs radios kites coins tractors chairs "
    "violins mirrors quilts cameras stoves saddles"
)
PLACES = "Ohio Texas Maine Utah Spain Japan Kenya Peru Norway Canada"


def add(memories, profile, texts, verbatim):
    for text in texts:
        memories.remember(profile, text, verbatim=verbatim)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--most", type=int, default=2_000, help="Up to 2,000.")
    most = parser.parse_args().most
    parts = product(VERBS.split(), THINGS.split(), PLACES.split())
    texts = random.Random(0).sample(["I {} {} from {}".format(*own) for own in parts], most)
    few, settings = most // 10, Settings(max_memories=most)
    models = load_models(settings)
    with TemporaryDirectory() as folder, closing(Database(Path(folder, "db"))) as database:
        for way in ("verbatim", "checked"):
            judge, profile = Judge(models.embedder, models.entailment), Profile("local", way)
            memories = Memories(MemoryStore(database), judge, None, settings)
            warm = ["I like tea", "I like green tea"]
            add(memories, Profile("warming", way), warm, way == "verbatim")
            first, _ = cpu_timed(add, memories, profile, texts[:few], way == "verbatim")
            rest, _ = cpu_timed(add, memories, profile, texts[few:], way == "verbatim")
            print(
                f"{way}: {few:,} in {first:.2f} s, {most:,} in {first + rest:.2f} s: "
                f"{(first + rest) / first:.1f}×",
                flush=True,
            )


if __name__ == "__main__":
    main()
