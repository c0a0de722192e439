"""The repetition filter, between a writer and the reader."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from abreast.engine.overlap import decision
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.chat.events import Event, event
from abreast.platform.work import collect_fallbacks

NewFilter = Callable[[Sequence[decision.Paragraph]], RepetitionFilter]


class Gate:
    """One for each answer. `said` is what the reader has seen."""

    def __init__(self, new_filter: NewFilter, said: Sequence[str]) -> None:
        self._filter = new_filter([decision.Paragraph(text) for text in said if text])
        self._told: list[Notice] = []

    def feed(self, paragraphs: Iterable[Paragraph]) -> Iterator[Event]:
        for paragraph in paragraphs:
            with collect_fallbacks() as fallbacks:
                judged = _judged(self._filter, paragraph)
            yield from (event("warning", n) for n in fallbacks if n not in self._told)
            self._told += fallbacks
            yield judged


def _judged(repetition: RepetitionFilter, paragraph: Paragraph) -> Event:
    checked = repetition.examine(decision.Paragraph(paragraph.markdown))
    verdict = checked.decision
    if verdict.action == "SKIP":
        # With all that it needs to be shown after all, if a reviewer keeps it.
        held = {k: v for k, v in vars(paragraph).items() if k not in ("markdown", "flag")}
        judged = event("skipped", held, verdict, text=paragraph.markdown)
    else:
        flag = verdict if verdict.action == "FLAG" else None
        judged = event("paragraph", replace(paragraph, flag=flag))
    return replace(judged, checked=checked)
