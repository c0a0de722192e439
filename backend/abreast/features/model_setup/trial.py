"""Whether a language model answers and can read. No document of the user's is sent."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from abreast.engine.operations.screening import screen
from abreast.errors import AbreastError
from abreast.platform.llm.language import LanguageModel
from abreast.platform.llm.prompts import greeting_prompt
from abreast.platform.work import Usage, counted

State = Literal["ok", "note", "failed"]


@dataclass(frozen=True)
class Finding:
    part: str
    state: State
    text: str


def tried(part: str, trial: Callable[[], tuple[State, str]]) -> Finding:
    try:
        return Finding(part, *trial())
    except AbreastError as error:
        return Finding(part, "failed", error.message)


def try_model(model: LanguageModel, name: str | None) -> Iterator[Finding]:
    yield (answering := tried("Language model", lambda: _answers(model, name)))
    if answering.state == "ok":
        yield tried("Reading", lambda: _reads(model))


def _answers(model: LanguageModel, name: str | None) -> tuple[State, str]:
    usage, start = Usage(), time.monotonic()
    list(counted(model.stream(greeting_prompt()), usage))
    about = "about " * usage.estimated
    return "ok", (
        f"{name} answered in {time.monotonic() - start:.1f} s "
        f"(tokens: {about}{usage.input_tokens} in, {usage.output_tokens} out)."
    )


def _reads(model: LanguageModel) -> tuple[State, str]:
    if (result := screen(model)).passes:
        return "ok", f"It {result}."
    return "note", (
        f"It {result}. So it will write prose, but not plan or read cells. A larger model, or one "
        "that can answer in JSON, would do better."
    )
