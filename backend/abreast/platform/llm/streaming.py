"""What holds for every provider: prompts fit, failures are retried, and only whole answers pass."""

import logging
import random
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import BaseModel

from abreast.platform.llm.language import (
    BadAnswerError,
    ModelError,
    PromptMessage,
    StalledError,
    estimate_tokens,
    prompt_tokens,
)
from abreast.platform.llm.providers.provider import (
    THINKING_TOKENS,
    Delta,
    Provider,
    ProviderRequest,
)
from abreast.platform.metrics import TOKENS
from abreast.platform.settings import Settings
from abreast.platform.work import Cancellation, current_work

BACKOFF_SECONDS = 0.5
"""Before the first retry. Short, because the composer can answer instead."""
LONGEST_RETRY_AFTER = 10
# How servers say that the model ended by itself, and that it was not allowed to.
FINISHED = {"stop", "stop_sequence", "eos", "eos_token", "end_turn"}
TOO_LONG = {"length", "max_tokens"}
# A sentence's worth of text for the fourth time is a loop. The filter deals with fewer repeats.
LOOP_CHARACTERS = 160
LOOP_REPEATS = 4
DATA_LOOP_REPEATS = 12
"""One quote may rightly stand in several cells."""
THINKING_SHARE = 0.25
"""Thinking that takes more of the length limit puts the answer at risk."""
CHARACTERS_A_TOKEN = 4
MOST_CHARACTERS_A_TOKEN = 3 * CHARACTERS_A_TOKEN
"""It ends an answer from a server that ignores the length limit."""

_OPENING_TAGS, _CLOSING_TAGS = ("<think>", "<thinking>"), ("</think>", "</thinking>")
_TAG = re.compile(f"({'|'.join(_OPENING_TAGS + _CLOSING_TAGS)})")

log = logging.getLogger(__name__)


class _ThinksError(Exception):
    """The model thinks although it was told not to, and its length limit has no room for that."""


class LateReasoningError(Exception):
    """A closing tag came with no opening one, after text had already been passed on."""


class ReasoningFilter:
    """Takes `<think>` and `<thinking>` blocks out of a stream of text.

    Some chat templates put the opening tag in the prompt, so that only the closing one arrives.
    The first paragraph is therefore held until it ends. With `expected`, for a model that is known
    to do this, all is held until the closing tag or the end of the stream.
    """

    def __init__(self, *, expected: bool = False) -> None:
        self._expected = expected
        self._undecided = True
        self._inside = False
        self._spoken = False
        self._held = ""
        self._partial_tag = ""
        self.dropped = 0
        """How many characters were reasoning."""

    @property
    def is_inside(self) -> bool:
        return self._inside

    def feed(self, piece: str) -> str:
        text = self._partial_tag + piece
        _, bracket, tail = text.rpartition("<")
        tail = bracket + tail
        partial = any(tag.startswith(tail) and tag != tail for tag in _OPENING_TAGS + _CLOSING_TAGS)
        self._partial_tag = tail if partial else ""
        for part in _TAG.split(text.removesuffix(self._partial_tag)):
            self._take(part)
        if self._undecided and (self._expected or "\n\n" not in self._held.lstrip()):
            return ""
        self._undecided = False
        return self._release()

    def flush(self) -> str:
        self._take(self._partial_tag)
        self._partial_tag = ""
        return self._release()

    def _take(self, part: str) -> None:
        if part in _OPENING_TAGS:
            self._inside, self._undecided = True, False
        elif part in _CLOSING_TAGS:
            if not self._inside:
                if self._spoken:
                    raise LateReasoningError
                self.dropped += len(self._held)
                self._held = ""
            self._inside = self._undecided = False
        elif self._inside:
            self.dropped += len(part)
        else:
            self._held += part

    def _release(self) -> str:
        text, self._held = self._held if self._spoken else self._held.lstrip(), ""
        self._spoken = self._spoken or bool(text)
        return text


class CheckedModel:
    """The `LanguageModel` on top of any provider."""

    def __init__(self, provider: Provider, settings: Settings) -> None:
        self._provider = provider
        self._settings = settings
        self._reasons_unannounced = False
        self._thinks = False

    @property
    def name(self) -> str:
        parts = self._settings.llm_provider, self._provider.address, self._settings.llm_model
        return " ".join(filter(None, parts))

    @property
    def room(self) -> int:
        return self._settings.llm_context_tokens - self._answer_tokens

    def stream(
        self, messages: Sequence[PromptMessage], shape: type[BaseModel] | None = None
    ) -> Generator[str, None, None]:
        if (size := prompt_tokens(messages)) > self.room:
            raise ModelError(
                f"has room for a prompt of {self.room:,} tokens, and this one has about {size:,}. "
                "Raise ABREAST_LLM_CONTEXT_TOKENS"
            )
        # Half a surrogate pair is valid in JSON, but the clients cannot send it.
        messages = [
            replace(m, content=m.content.encode(errors="replace").decode()) for m in messages
        ]
        request = ProviderRequest(messages, self._answer_tokens, shape, self._thinks)
        try:
            yield from self._retried(request)
            return
        except _ThinksError:
            log.info("The language model thinks. Asking again, with room for that.")
        yield from self._retried(replace(request, thinks=True))

    def close(self) -> None:
        self._provider.close()

    @property
    def _answer_tokens(self) -> int:
        return current_work().long_answer_tokens or self._settings.llm_max_tokens

    def _retried(self, request: ProviderRequest) -> Generator[str, None, None]:
        work, spoke = current_work(), False
        cancellation, outages = work.cancellation, {} if work.outages is None else work.outages
        is_held_back = bool(work.long_answer_tokens or request.shape)
        backoffs = (BACKOFF_SECONDS * 2**n for n in range(self._settings.llm_retries))
        for backoff in (*backoffs, None):
            cancellation.check()
            if outage := outages.get(self.name):
                raise outage
            try:
                with closing(self._answer(request, is_held_back, cancellation)) as pieces:
                    for piece in _held_back(pieces) if is_held_back else pieces:
                        spoke = spoke or bool(piece)
                        yield piece
                return
            except ModelError as error:
                cancellation.check()  # Hanging up looks like a cut stream.
                if isinstance(error, StalledError) or (error.passing and backoff is None):
                    outages[self.name] = error
                # What was passed on cannot be taken back.
                if spoke or not error.passing or backoff is None:
                    raise
                log.info("%s Trying again.", error)
                wait = max(backoff * random.uniform(0.75, 1.25), error.wait)
                cancellation.sleep(min(wait, LONGEST_RETRY_AFTER))

    def _answer(
        self, request: ProviderRequest, is_held_back: bool, cancellation: Cancellation
    ) -> Generator[str, None, None]:
        reasoning = ReasoningFilter(expected=self._reasons_unannounced or bool(request.shape))
        repeats = DATA_LOOP_REPEATS if request.shape else LOOP_REPEATS
        most_tokens = request.max_tokens + THINKING_TOKENS * request.thinks
        written, length, thought, spoke, finish = "", 0, 0, False, None
        with (
            closing(self._provider.attempt(request)) as attempt,
            closing(_metered(attempt, prompt_tokens(request.messages))) as deltas,
        ):
            for delta in deltas:
                cancellation.check()
                piece = self._without_reasoning(reasoning, delta.text)
                spoke, finish = spoke or bool(piece), finish or delta.finish
                # Sound reasoning may well quote a passage several times.
                written = "" if reasoning.is_inside else written + delta.text
                length += len(delta.text) + len(delta.reasoning)
                thought += len(delta.reasoning)
                is_cut = (finish or "").lower() in TOO_LONG
                # Hidden thinking shows only in the count, or in a limit reached without a word.
                hidden = (delta.output_tokens or 0) - estimate_tokens(written) if finish else 0
                tokens = max(hidden, (thought + reasoning.dropped) / CHARACTERS_A_TOKEN)
                if tokens > THINKING_SHARE * request.max_tokens or (is_cut and not written.strip()):
                    self._thinks = True
                    may_start_again = not request.thinks and (is_held_back or not spoke)
                    if may_start_again and (is_cut or not finish):
                        raise _ThinksError
                if _loops(written, repeats):
                    raise BadAnswerError("began to repeat itself, and was stopped")
                if length > most_tokens * MOST_CHARACTERS_A_TOKEN:
                    raise _too_long()
                yield piece
        _require_whole(finish)
        if rest := reasoning.flush():
            yield rest
        elif not spoke:
            raise BadAnswerError("gave an empty answer")

    def _without_reasoning(self, reasoning: ReasoningFilter, text: str) -> str:
        try:
            return reasoning.feed(text)
        except LateReasoningError as error:
            self._reasons_unannounced = self._thinks = True
            cause = "sent its reasoning as if it were the answer. Ask again"
            raise BadAnswerError(cause) from error


def _held_back(pieces: Iterator[str]) -> Iterator[str]:
    whole = ""
    for piece in pieces:
        whole += piece
        yield ""
    yield whole


def _metered(deltas: Iterator[Delta], prompt_size: int) -> Generator[Delta, None, None]:
    """Records estimates as the text arrives, and corrects them when the server gives its count."""
    inputs = outputs = 0
    is_exact = is_finished = False
    try:
        for delta in deltas:
            guess = outputs + estimate_tokens(delta.text + delta.reasoning)
            now = delta.input_tokens or inputs or prompt_size, delta.output_tokens or guess
            _record(now[0] - inputs, now[1] - outputs)
            inputs, outputs = now
            is_finished = is_finished or bool(delta.finish)
            is_exact = is_finished and bool(delta.output_tokens)
            yield delta
            if is_exact:
                return
    except ModelError:
        # The count may follow the finish, and is not worth losing a whole answer for.
        if not is_finished:
            raise
    finally:
        _record(0, 0, estimated=bool(inputs) and not is_exact)


def _loops(text: str, repeats: int) -> bool:
    return len(text) > LOOP_CHARACTERS and text.count(text[-LOOP_CHARACTERS:]) >= repeats


def _require_whole(finish: str | None) -> None:
    if not finish:
        raise ModelError("was cut off before the end of its answer", passing=True)
    if finish.lower() in TOO_LONG:
        raise _too_long()
    if finish.lower() not in FINISHED:
        raise BadAnswerError(f"stopped early: {finish[:50]}")


def _too_long() -> ModelError:
    is_long = current_work().long_answer_tokens
    setting = "REPORT_SECTION_MAX_TOKENS" if is_long else "LLM_MAX_TOKENS"
    return BadAnswerError(f"was cut off at its length limit. Raise ABREAST_{setting}")


def _record(input_tokens: int, output_tokens: int, *, estimated: bool = False) -> None:
    TOKENS.labels("in").inc(max(input_tokens, 0))
    TOKENS.labels("out").inc(max(output_tokens, 0))
    for usage in current_work().usages:
        usage.input_tokens += input_tokens
        usage.output_tokens += output_tokens
        usage.estimated |= estimated
