"""The repetition filter on its own, for text that is written elsewhere."""

from collections.abc import Sequence

from abreast.engine.overlap.decision import Decision, Paragraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.errors import check_length
from abreast.platform.cores import urgent
from abreast.platform.llm.language import LanguageModel
from abreast.platform.settings import Settings
from abreast.platform.work import current_work


def check_repetition(
    judge: Judge, model: LanguageModel | None, settings: Settings, paragraphs: Sequence[Paragraph]
) -> list[Decision]:
    """Each paragraph is checked against those that were kept before it."""
    for paragraph in paragraphs:
        check_length("text", paragraph.text, settings.max_message_length)
    repetition = RepetitionFilter(judge, judge.vectors.embedder, settings, model=model)
    decisions = []
    with urgent():
        for paragraph in paragraphs:
            current_work().cancellation.check()
            decisions.append(repetition.check(paragraph))
    return decisions
