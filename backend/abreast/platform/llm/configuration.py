"""Which language model is in use: that of the settings, or else the one set up in the page."""

import json
import logging
import os
from collections.abc import Generator
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Lock
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from pydantic import AfterValidator, BaseModel, Field, SecretStr, StringConstraints, ValidationError

from abreast.errors import AbreastError, InvalidError, UnavailableError
from abreast.platform.llm import providers
from abreast.platform.llm.language import LanguageModel
from abreast.platform.llm.providers.provider import Provider
from abreast.platform.llm.streaming import CheckedModel
from abreast.platform.settings import RemoteProviderName, Settings, names_host
from abreast.platform.storage.files import sync

FILE = "language-model.json"

_FIELDS_BY_VARIABLE = {
    "ABREAST_LLM_PROVIDER": "the provider",
    "ABREAST_LLM_BASE_URL": "the address",
    "ABREAST_LLM_API_KEY": "the key",
    "ABREAST_LLM_MODEL": "the model's name",
}


log = logging.getLogger(__name__)


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("remove the line break or unusual character")
    return text


def _checked_address(url: str) -> str:
    """An address is shown again, so it may hold no secret. Azure's names a version."""
    if not names_host(url, "http", "https"):
        raise ValueError("write the address as https://host/path or http://host:port")
    parts = urlsplit(url)
    if "@" in parts.netloc or parse_qs(parts.query, True).keys() - {"api-version"}:
        raise ValueError("take the password or query out of the address; a key has its own field")
    return url.rstrip("/")


def _checked_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("the key holds a line break or an unusual character; copy it again")
    return SecretStr(text)


_Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(_printable),
]


class ModelServer(BaseModel):
    # Not `local`: whoever names such a model has the server load code and weights.
    provider: RemoteProviderName
    base_url: Annotated[_Line, AfterValidator(_checked_address)]
    api_key: Annotated[SecretStr, Field(max_length=4_000), AfterValidator(_checked_key)] | None = (
        Field(
            None,
            description="Left out, the saved key is used if the provider and the address are the "
            "saved ones. Empty, none is.",
        )
    )

    def over(self, settings: Settings) -> Settings:
        """A key in the settings was not meant for this address, so it is always replaced."""
        mine = {f"llm_{name}": value for name, value in self}
        return settings.model_copy(update=mine | {"llm_api_key": self.api_key or None})


class ServedModel(ModelServer):
    model: _Line


class ModelFile:
    """A file and not a row, so that the key is in no backup and no dump of the database."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir.expanduser().resolve() / FILE

    def read(self) -> ServedModel | None:
        try:
            return ServedModel.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._unusable(error) from error
        except ValidationError:
            # Its message would quote the file.
            raise UnavailableError(
                f"{self._path} is damaged. Set the language model up again.", "bad_model_file"
            ) from None

    def write(self, model: ServedModel) -> None:
        key = model.api_key.get_secret_value() if model.api_key else None
        folder = self._path.parent
        try:
            # A temporary file is readable by its owner alone from its first moment.
            with NamedTemporaryFile("w", dir=folder, prefix=f".{FILE}.", delete=False) as draft:
                try:
                    json.dump(model.model_dump() | {"api_key": key}, draft)
                    draft.flush()
                    os.fsync(draft.fileno())
                    Path(draft.name).replace(self._path)
                finally:
                    Path(draft.name).unlink(missing_ok=True)
            sync(folder)
        except OSError as error:
            raise self._unusable(error) from error

    def delete(self) -> None:
        try:
            self._path.unlink(missing_ok=True)
            sync(self._path.parent)
        except OSError as error:
            raise self._unusable(error) from error

    def _unusable(self, error: OSError) -> UnavailableError:
        return UnavailableError(
            f"{self._path} cannot be used: {error.strerror}. "
            "Check the data folder and its free space.",
            "storage_unavailable",
        )


class ActiveModel:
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
        return self._in_use() is not None

    def __getattr__(self, name: str) -> Any:
        """A model that was removed since `if model:` still tells its size and name."""
        if name.startswith("_"):
            raise AttributeError(name)
        if (model := self._in_use() or self._latest) is None:
            raise _removed()
        return getattr(model, name)

    def stream(self, *args: Any, **kwargs: Any) -> Generator[str, None, None]:
        if (model := self._in_use()) is None:
            raise _removed()
        try:
            yield from model.stream(*args, **kwargs)
        except UnavailableError as error:
            if not self._settings.llm_model:
                error.message = in_page_words(error.message)
            raise

    def close(self) -> None:
        self._opened.close()

    def _in_use(self) -> LanguageModel | None:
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


def language_model(settings: Settings) -> LanguageModel | None:
    return CheckedModel(_provider(settings), settings) if settings.llm_model else None


def list_models(settings: Settings) -> list[str]:
    """The models of the server, whether or not one is named yet. Raises UnavailableError."""
    try:
        return _provider(settings).models()
    except InvalidError as error:
        raise UnavailableError(error.message, "model_failed") from error


def in_page_words(message: str) -> str:
    """A provider's remedy names variables, which say nothing to one who filled in a form."""
    for variable, field in _FIELDS_BY_VARIABLE.items():
        opening = field.capitalize() if message.startswith(variable) else ""
        message = opening + message.removeprefix(variable).replace(variable, field)
    return message


def _provider(settings: Settings) -> Provider:
    """Each client takes a second or two to import, so only the one in use is."""
    module = import_module(f"{providers.__name__}.{settings.llm_provider}")
    provider: Provider = module.PROVIDER(settings)
    return provider


def _removed() -> UnavailableError:
    return UnavailableError("The language model has been removed.", "model_failed")
