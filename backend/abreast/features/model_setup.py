"""Choosing and trying a language model, for the page and for `abreast doctor`.

A key goes in, and never comes out.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from abreast.engine.operations.model_reader import screen
from abreast.errors import AbreastError, ConflictError, UnavailableError
from abreast.platform.llm.configuration import (
    ModelFile,
    ModelServer,
    ServedModel,
    in_page_words,
    language_model,
    list_models,
)
from abreast.platform.llm.language import LanguageModel
from abreast.platform.llm.prompts import greeting_prompt
from abreast.platform.settings import Settings
from abreast.platform.work import Usage, counted

State = Literal["ok", "note", "failed"]

Server = TypeVar("Server", bound=ModelServer)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckResult:
    part: str
    state: State
    text: str


def run_check(part: str, check: Callable[[], tuple[State, str]]) -> CheckResult:
    try:
        return CheckResult(part, *check())
    except AbreastError as error:
        return CheckResult(part, "failed", error.message)


def try_model(model: LanguageModel, name: str | None) -> Iterator[CheckResult]:
    """Whether it answers and can read. No document of the user's is sent."""
    yield (answering := run_check("Language model", lambda: _answers(model, name)))
    if answering.state == "ok":
        yield run_check("Reading", lambda: _reads(model))


@dataclass(frozen=True)
class ModelInUse:
    source: Literal["environment", "page"] | None = None
    """None while there is no model."""
    provider: str | None = None
    base_url: str | None = None
    model: str | None = None
    has_key: bool = False
    problem: str | None = None
    """Why a saved one is not used."""


class ModelSetup:
    def __init__(self, settings: Settings, active: LanguageModel) -> None:
        self._settings = settings
        self._active = active
        self._file = ModelFile(settings.data_dir)

    def in_use(self) -> ModelInUse:
        if (settings := self._settings).llm_model:
            url = settings.llm_base_url and _without_secrets(settings.llm_base_url)
            has_key = bool(settings.llm_api_key)
            return ModelInUse(
                "environment", settings.llm_provider, url, settings.llm_model, has_key
            )
        try:
            saved = self._file.read()
        except UnavailableError as error:
            return ModelInUse(problem=error.message)
        if not saved:
            return ModelInUse()
        return ModelInUse("page", saved.provider, saved.base_url, saved.model, bool(saved.api_key))

    def list_models(self, server: ModelServer) -> list[str]:
        with self._editing():
            return list_models(self._without_retries(server))

    def test(self, served: ServedModel | None) -> list[CheckResult]:
        """With None, the one in use."""
        if not served:
            if not self._active:
                raise ConflictError("No language model is set up. Name one.", "no_language_model")
            return list(try_model(self._active, self.in_use().model))
        with self._editing(), self._opened(served) as model:
            results = try_model(model, served.model)
            return [replace(result, text=in_page_words(result.text)) for result in results]

    def save(self, served: ServedModel) -> ModelInUse:
        # Opening it sends nothing, but finds an address that the provider cannot use.
        with self._editing(), self._opened(served):
            self._file.write(self._with_key(served))
        log.info("The language model is now %s at %s", served.model, served.base_url)
        return self.in_use()

    def remove(self) -> None:
        with self._editing():
            self._file.delete()
        log.info("The language model was removed")

    @contextmanager
    def _editing(self) -> Iterator[None]:
        if self._settings.llm_model:
            raise ConflictError(
                "The server's settings name the language model. Change the ABREAST_LLM_ "
                "variables, or unset them to choose one here.",
                "set_by_environment",
            )
        try:
            yield
        except AbreastError as error:
            error.message = in_page_words(error.message)
            raise

    def _opened(self, served: ServedModel) -> "closing[LanguageModel]":
        model = language_model(self._without_retries(served))
        assert model  # It has a name.
        return closing(model)

    def _without_retries(self, server: ModelServer) -> Settings:
        """One who waits at a form would rather hear of a fault at once."""
        return self._with_key(server).over(self._settings).model_copy(update={"llm_retries": 0})

    def _with_key(self, server: Server) -> Server:
        """The saved key goes only to the provider and address that it was entered for."""
        if server.api_key is not None:
            return server
        try:
            saved = self._file.read()
        except UnavailableError as error:
            if error.code != "bad_model_file":
                raise
            return server
        if saved and (saved.provider, saved.base_url) == (server.provider, server.base_url):
            return server.model_copy(update={"api_key": saved.api_key})
        return server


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


def _without_secrets(url: str) -> str:
    parts = urlsplit(url.strip())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
