"""Does reading grow faster than the file? One PDF at 200 and at 2,000 pages.

    python -m benchmarks.pages [FILE.pdf] [--pages 200 2000]

The pages of the file are repeated or cut to each length. Without a file, pages of prose and
figures are generated.
"""

import argparse
import random
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from benchmarks.samples import pdf
from benchmarks.serving import POLL_SECONDS, serving

WORDS = """the company expects revenue from leases to grow while costs of maintenance and insurance
in each region depend on contracts that tenants may renew or terminate during a year""".split()  # noqa: SIM905
SAMPLE_PAGES = 50


def generated():
    """Pages of about 500 words: a heading, prose and a table."""
    draw = random.Random(0)
    document = pymupdf.open()
    for number in range(1, SAMPLE_PAGES + 1):
        page = document.new_page()
        sentences = [" ".join(draw.choices(WORDS, k=18)).capitalize() + "." for _ in range(24)]
        prose = "\n\n".join(" ".join(sentences[n : n + 6]) for n in range(0, 24, 6))
        page.insert_text((60, 70), f"Region {number}", fontsize=14, fontname="hebo")
        page.insert_textbox((60, 90, 540, 580), prose, fontsize=10)
        page.insert_text((60, 614), "\n".join(draw.sample(WORDS, 10)).title(), lineheight=1.3)
        for x, year in ((300, 2025), (380, 2024), (460, 2023)):
            figures = [f"{draw.randrange(1_000, 99_999):,}" for _ in range(10)]
            page.insert_text((x, 600), "\n".join([str(year), *figures]), lineheight=1.3)
    return document


def of_length(source, pages):
    document = pymupdf.open()
    while len(document) < pages:
        document.insert_pdf(source, to_page=min(len(source), pages - len(document)) - 1)
    return document.tobytes(deflate=True, garbage=1)


def children_mb(server):
    total = 0
    for child in server.process.children():
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total / 2**20


def measure(server, content):
    """Seconds to searchable, and the memory of the child processes: before, at most and after."""
    peak = before = children_mb(server)
    started = time.perf_counter()
    id = server.send("long.pdf", content)
    while (document := server.get(f"/v1/documents/{id}"))["status"] == "queued":
        peak = max(peak, children_mb(server))
        time.sleep(POLL_SECONDS)
    seconds = time.perf_counter() - started
    if document["error"]:
        raise SystemExit(document["error"])
    server.http.delete(f"/v1/documents/{id}").raise_for_status()  # Its embedding is not timed.
    time.sleep(2)  # For a reader that was replaced to start.
    return seconds, before, peak, children_mb(server)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--pages", nargs=2, type=int, default=[200, 2000])
    arguments = parser.parse_args()
    source = pymupdf.open(arguments.file) if arguments.file else generated()
    files = [(pages, of_length(source, pages)) for pages in arguments.pages]

    rates = []
    with serving() as server:
        server.wait([server.send("note.pdf", pdf(["The first upload pays for imports."]))])
        for pages, content in files:
            seconds, before, peak, after = measure(server, content)
            rates.append(1000 * seconds / pages)
            print(
                f"{pages:,} pages: searchable in {seconds:.1f} s, {rates[-1]:.1f} ms a page; "
                f"children {before:.0f} MB before, {peak:.0f} at the peak, {after:.0f} after."
            )
    print(f"A page of the second takes {rates[1] / rates[0]:.2f}× as long as one of the first.")


if __name__ == "__main__":
    main()
