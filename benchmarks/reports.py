"""How long a report takes with a language model that gives 50 tokens a second.

    python -m benchmarks.reports annual_report_1.pdf annual_report_2.pdf

The model is scripted and writes back its passages, so the files must hold 4,000 words of prose.
Everything else is real: evidence, verification, the repetition filter, validation and SQL.
"""

import sys
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.overlap.judge import Judge
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from benchmarks.samples import read
from benchmarks.timing import TOKEN_CHARACTERS, TOKENS_A_SECOND
from tests.answering import OWNER
from tests.features.reports.reporter import Reporter
from tests.features.reports.scripted_author import ScriptedAuthor
from tests.scripted_model import ScriptedModel

QUESTION = "How did the company's finances, strategy, competition, operations and risks change?"


def main() -> None:
    documents = [read(Path(name)) for name in sys.argv[1:]]
    models, author, answers = load_models(Settings()), ScriptedAuthor(), []

    def respond(request: dict[str, object]) -> str:
        answers.append(answer := author(request))
        return answer

    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Path(folder) / "benchmark.sqlite3")) as database,
        ScriptedModel(respond=respond, tokens_a_second=TOKENS_A_SECOND) as model,
    ):
        judge = Judge(models.embedder, models.entailment)
        reporter = Reporter(database, models, load_glossary(), judge, documents, model)
        times, id = [time.monotonic()], reporter.start(QUESTION)
        times += (time.monotonic() for _ in reporter.reports.watch(OWNER, id))
        report = reporter.finished(id)

    streaming = sum(map(len, answers)) / TOKEN_CHARACTERS / TOKENS_A_SECOND
    print(f"{report.status}: {report.metadata.words:,} words in {times[-1] - times[0]:.0f} s")
    print(f"{report.metadata.sections} sections, {len(answers)} calls that took {streaming:.0f} s")
    print(f"Longest silence: {max(b - a for a, b in pairwise(times)):.1f} s")
    print(*(warning.text for warning in report.warnings), sep="\n")


if __name__ == "__main__":
    main()
