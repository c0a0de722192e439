"""A redline of two 200-page versions, beside the time it takes to read the two files.

    python -m benchmarks.redline

The versions are generated from the sample lease's words and set in different layouts. Times are
CPU seconds. The exit status is 1 if a planted edit is missed or another change is reported.
"""

import re
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path
from random import Random

import pymupdf

from abreast.features.export.redline import redline_docx
from abreast.features.redline.redlines import find_changes
from abreast.features.redline.tracked import tracked_text
from benchmarks.samples import LEASE, read
from benchmarks.timing import cpu_timed

WORDS = re.findall(r"(?<= )[a-z]{2,}(?= )", LEASE.read_text(encoding="utf-8"))
PAGES = 200
SENTENCES = 4_200
EDITS_OF_A_KIND = 50


def sentence(rng: Random) -> str:
    words = " ".join(rng.choices(WORDS, k=rng.randint(10, 30)))
    return f"Tenant shall {words} within {rng.randint(2, 90)} days."


def edited(sentences: list[str], rng: Random) -> list[str]:
    """Edits of four kinds, far enough apart for each to be one change."""
    slots = [[text] for text in sentences]
    places = iter(rng.sample(range(0, len(slots), 10), 5 * EDITS_OF_A_KIND))
    for _ in range(EDITS_OF_A_KIND):
        changed = slots[next(places)]
        changed[0] = changed[0].replace("shall", "may", 1)
        slots[next(places)].append(sentence(rng))
        slots[next(places)].clear()
        slots[next(places)].append(slots[next(places)].pop())
    return [text for slot in slots for text in slot]


def typeset(path: Path, sentences: list[str], width: int) -> Path:
    paragraphs = (" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4))
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, width), "")]
    document = pymupdf.open()
    for number in range(PAGES):
        own = lines[number * len(lines) // PAGES : (number + 1) * len(lines) // PAGES]
        page = document.new_page()
        page.insert_text((60, 40), f"{path.stem}, page {number + 1}", fontsize=8)
        page.insert_text((60, 90), own, fontsize=9)
    document.save(path)
    return path


def main() -> int:
    rng = Random(0)
    original = [sentence(rng) for _ in range(SENTENCES)]
    with tempfile.TemporaryDirectory() as folder:
        first = typeset(Path(folder, "First.pdf"), original, 105)
        second = typeset(Path(folder, "Second.pdf"), edited(original, rng), 90)
        other = typeset(Path(folder, "Other.pdf"), [sentence(rng) for _ in original], 90)
        reading, (before, after) = cpu_timed(lambda: (read(first), read(second)))
        unrelated = read(other)

    finding, redline = cpu_timed(find_changes, before, after)
    times = {
        "reading both files": reading,
        "redline": finding,
        "redline as DOCX": cpu_timed(lambda: redline_docx(tracked_text(before, after)))[0],
        "redline of unrelated texts": cpu_timed(find_changes, before, unrelated)[0],
    }
    print(f"{PAGES} pages and {sum(len(text.split()) for text in original):,} words a version")
    for name, seconds in times.items():
        print(f"{name:28}{seconds:6.1f} s {seconds / reading:6.2f} of reading")
    found = Counter(change.kind for change in redline.changes)
    print(f"{EDITS_OF_A_KIND} edits of each kind planted; found {dict(found)}")
    return int(sorted(found.values()) != [EDITS_OF_A_KIND] * 4)


if __name__ == "__main__":
    sys.exit(main())
