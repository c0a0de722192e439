"""Setting a language model up while the server runs. A key goes in, and never comes out."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from abreast.errors import AbreastError, ConflictError, UnavailableError
from abreast.features.model_setup.trial import Finding, try_model
from abreast.platform.llm.language import LanguageModel, language_model
from abreast.platform.llm.saved import ModelFile, ModelServer, ServedModel, in_page_words
from abreast.platform.settings import Settings

Server = TypeVar("Server", bound=ModelServer)

log = logging.getLogger(__name__)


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
    def __init__(self, settings: Settings, current: LanguageModel) -> None:
        self._settings = settings
        self._current = current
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
        # Imported late, so that only those who use a language model pay for importing its client.
        from abreast.platform.llm.providers.choice import list_models

        with self._editing():
            return list_models(self._impatient(server))

    def test(self, served: ServedModel | None) -> list[Finding]:
        """With None, the one in use."""
        if not served:
            if not self._current:
                raise ConflictError("No language model is set up. Name one.", "no_language_model")
            return list(try_model(self._current, self.in_use().model))
        with self._editing(), self._opened(served) as model:
            findings = try_model(model, served.model)
            return [replace(found, text=in_page_words(found.text)) for found in findings]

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
        model = language_model(self._impatient(served))
        assert model  # It has a name.
        return closing(model)

    def _impatient(self, server: ModelServer) -> Settings:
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


def _without_secrets(url: str) -> str:
    parts = urlsplit(url.strip())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
