"""What the repetition filter adds to an answer that is generated at 50 tokens a second.

    python -m benchmarks.repetition

A thread writes at that rate, as a model's server does, while the filter checks finished paragraphs.
"Wait" is how much later the answer ends; "work" is all the filter's time, which is what it would
add if the writer paused for it. Both are shares of the time spent writing. The exit status is 1
if a wait reaches the limit.
"""

import sys
import time
from queue import SimpleQueue
from threading import Thread

from abreast.engine.overlap.decision import FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.writing.splitter import ParagraphSplitter
from abreast.platform.models.loading import load_models
from abreast.platform.settings import load_settings
from benchmarks.samples import sample_words
from benchmarks.timing import TOKEN_CHARACTERS, TOKENS_A_SECOND

LIMIT = 0.10
HISTORY = 40
HISTORY_WORDS = 50

PRICE = (
    "Alder Court is offered at $18.5M and Birch House at $19.0M [DocA:p1] [DocB:p1]. Alder Court "
    "has the higher cap rate, at 6.2% against 5.8%. The gap comes mostly from lower operating "
    "costs, because its tenants pay for water and power."
)
BUILDING = (
    "The roof of Alder Court was replaced in 2019, and the boilers were renewed two years later "
    "[DocA:p3]. The seller expects no large repairs before 2030. Birch House still has its "
    "original roof, and its memo sets aside $400,000 for the work [DocB:p4]."
)
LOAN = (
    "A buyer may assume the loan on Birch House, which carries an interest rate of 4.1% [DocB:p6]. "
    "The lender must approve the buyer first. No such loan comes with Alder Court, so its buyer "
    "has to borrow at the rates of the day."
)
LETTING = (
    "Occupancy is 96% at Alder Court and 91% at Birch House [DocA:p2] [DocB:p2]. A third of the "
    "leases at Birch House end within a year, which is a risk but also a chance to raise rents. "
    "Neither memo says how many tenants are behind with their payments."
)
CONCLUSION = (
    "Overall, Alder Court has the higher cap rate and needs less work, while Birch House offers "
    "cheaper debt and more room to raise rents. Which is the better purchase depends on whether "
    "steady income or growth matters more to you."
)
REWORDED = [
    "Alder Court has a higher cap rate, of 6.2% against 5.8%. The gap mainly comes from lower "
    "operating costs, since its tenants pay for water and power.",
    "No large repairs are expected by the seller before 2030. Birch House still has the original "
    "roof, and its memo reserves $400,000 for the work [DocB:p4].",
    "A buyer can assume the loan on Birch House, which has an interest rate of 4.1% [DocB:p6]. "
    "First, the buyer must be approved by the lender.",
]
PLAIN = [PRICE, BUILDING, LOAN, LETTING, CONCLUSION]
REPETITIVE = [PRICE, BUILDING, LOAN, *REWORDED]


def history():
    words = sample_words()
    starts = range(0, HISTORY * HISTORY_WORDS, HISTORY_WORDS)
    return [FilterParagraph(" ".join(words[start : start + HISTORY_WORDS])) for start in starts]


def write(tokens, queue):
    started = time.perf_counter()
    for number, token in enumerate(tokens, 1):
        time.sleep(max(0, started + number / TOKENS_A_SECOND - time.perf_counter()))
        queue.put(token)
    queue.put(None)


def paragraphs(tokens):
    queue, splitter = SimpleQueue(), ParagraphSplitter()
    Thread(target=write, args=(tokens, queue)).start()
    for token in iter(queue.get, None):
        yield from splitter.feed(token)
    yield from splitter.flush()


def measure(name, answer, repetition):
    text = "\n\n".join(answer)
    tokens = [text[at : at + TOKEN_CHARACTERS] for at in range(0, len(text), TOKEN_CHARACTERS)]
    writing, started = len(tokens) / TOKENS_A_SECOND, time.perf_counter()
    checked = [repetition.examine(FilterParagraph(paragraph)) for paragraph in paragraphs(tokens)]
    wait = (time.perf_counter() - started) / writing - 1
    work = sum(one.seconds for one in checked) / writing
    skipped = sum(one.decision.action == "SKIP" for one in checked)
    print(f"| {name} | {len(tokens)} | {skipped} of {len(checked)} | {wait:.1%} | {work:.1%} |")
    return wait


def main():
    settings, earlier = load_settings(), history()
    models = load_models(settings)
    models.embedder.embed(["Warming up."])
    models.entailment.infer([("Warming up.", "Getting ready.")])

    def new_filter(earlier=(), embedded=False):
        judge = Judge(models.embedder, models.entailment)
        repetition = RepetitionFilter(judge, models.embedder, settings, earlier)
        if embedded:
            repetition.check(FilterParagraph("An earlier answer."))
        return repetition

    print("| Answer | Tokens | Skipped | Wait | Work |\n|---|--:|--:|--:|--:|")
    waits = [
        measure("First in its chat", PLAIN, new_filter()),
        measure(f"After {HISTORY} paragraphs", PLAIN, new_filter(earlier, embedded=True)),
        measure("The same, just after a restart", PLAIN, new_filter(earlier)),
        measure("Second half rewords the first", REPETITIVE, new_filter()),
    ]
    return max(waits) >= LIMIT


if __name__ == "__main__":
    sys.exit(main())
