"""The one language model that every feature holds, though it may change while the server runs."""

import logging
from collections.abc import Generator
from contextlib import ExitStack
from threading import Lock
from typing import Any

from abreast.errors import AbreastError, UnavailableError
from abreast.platform.llm.language import LanguageModel, language_model
from abreast.platform.llm.saved import ModelFile, ServedModel, in_page_words
from abreast.platform.settings import Settings

log = logging.getLogger(__name__)


class CurrentModel:
    """Stands for the model of the settings, or else the saved one. False while there is none.

    It reads the file at each use, so what one process saves or removes holds at once in all.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = ModelFile(settings.data_dir)
        self._lock = Lock()
        # A replaced model may still be writing, so all are closed at the end.
        self._opened = ExitStack()
        self._latest = self._open(settings)
        self._saved: ServedModel | None = None
        self._fault: str | None = None

    def __bool__(self) -> bool:
        return self._now() is not None

    def __getattr__(self, name: str) -> Any:
        """A model that was removed since `if model:` still tells its size and name."""
        if name.startswith("_"):
            raise AttributeError(name)
        if (model := self._now() or self._latest) is None:
            raise _none()
        return getattr(model, name)

    def stream(self, *args: Any, **kwargs: Any) -> Generator[str, None, None]:
        if (model := self._now()) is None:
            raise _none()
        try:
            yield from model.stream(*args, **kwargs)
        except UnavailableError as error:
            if not self._settings.llm_model:
                error.message = in_page_words(error.message)
            raise

    def close(self) -> None:
        self._opened.close()

    def _now(self) -> LanguageModel | None:
        if self._settings.llm_model:
            return self._latest
        with self._lock:
            try:
                if (saved := self._file.read()) and saved != self._saved:
                    self._latest, self._saved = self._open(saved.over(self._settings)), saved
            except AbreastError as error:
                if error.message != self._fault:
                    log.warning("No language model is used. %s", error)
                self._fault = error.message
                return None
            self._fault = None
            return self._latest if saved else None

    def _open(self, settings: Settings) -> LanguageModel | None:
        if model := language_model(settings):
            self._opened.callback(model.close)
        return model


def _none() -> UnavailableError:
    return UnavailableError("The language model has been removed.", "model_failed")
