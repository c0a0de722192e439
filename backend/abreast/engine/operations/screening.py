"""Whether a language model reads well enough to be let near plans and cells.

A quote on the page shows that an answer is the document's, but not that it is the right one.
A small model always finds some figure, and would turn honest doubts into wrong values.
"""

import logging
import re
from dataclasses import dataclass
from threading import Condition

from cachetools import LRUCache, cached

from abreast.engine.operations.reply import Reply, paired
from abreast.platform.llm.language import LanguageModel, WrongFormError, ask_json
from abreast.platform.llm.prompts import cells_prompt
from abreast.platform.settings import Settings

log = logging.getLogger(__name__)

RIGHT_FOR_A_SLIP = 3
"""Four questions have an answer, so a model that reads most of them may get one wrong."""

_PAGE = """\
Hall hire, booking 5127
Hirer: Eastside Choir | Owner: Mill Lane Trust
Charge | 2023 | 2024
Main hall, a day | $410 | $445
Kitchen, a day | $65 | $80
A deposit of $300 is due 21 days before the event. The owner may cancel on 45 days' notice, and the
hirer on 14 days' notice. The hall seats 180."""
# What a right answer holds. None where the page has only something like it.
_KEY = {
    "daily kitchen charge in 2023": "65",
    "late payment fee": None,
    "notice that the hirer must give": "14",
    "number of parking spaces": None,
    "who lets the hall": "Mill Lane",
    "main hall charge in 2025": None,
    "amount paid in advance": "300",
    "name of the insurer": None,
}


@dataclass(frozen=True)
class Result:
    """A model that gives no answer misleads nobody, so that is neither right nor wrong."""

    right: int
    wrong: int

    @property
    def passes(self) -> bool:
        return self.right >= RIGHT_FOR_A_SLIP * self.wrong

    def __str__(self) -> str:
        return f"got {self.right} of its answers to a reading test right, and {self.wrong} wrong"


def screen(model: LanguageModel) -> Result:
    """Asks about a made-up page. Raises UnavailableError if the server fails."""
    try:
        cells = ask_json(model, cells_prompt(list(_KEY), [(1, _PAGE)]), Reply).cells
    except WrongFormError:
        return Result(0, len(_KEY))
    answers = zip(_KEY.values(), paired(list(_KEY), cells), strict=True)
    marks = [
        bool(key and re.search(rf"\b{key}\b", said.answer)) for key, said in answers if said.answer
    ]
    return Result(marks.count(True), marks.count(False))


def may_read(model: LanguageModel, settings: Settings) -> bool:
    """Each model is screened once, at its first use."""
    return not settings.llm_screening or _passes(model)


@cached(LRUCache(16), key=lambda model: model.name, condition=Condition())
def _passes(model: LanguageModel) -> bool:
    if not (result := screen(model)).passes:
        log.warning("The language model %s, so it only writes prose.", result)
    return result.passes
