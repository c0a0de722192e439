"""The language model that was set up in the page, as a file in the data folder.

Not a row, so that its key is in no backup and no dump of the database.
"""

import json
import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import AfterValidator, BaseModel, Field, SecretStr, StringConstraints, ValidationError

from abreast.errors import UnavailableError
from abreast.platform.settings import Settings, names_host
from abreast.platform.storage.files import sync

FILE = "language-model.json"

_FIELDS_BY_VARIABLE = {
    "ABREAST_LLM_PROVIDER": "the provider",
    "ABREAST_LLM_BASE_URL": "the address",
    "ABREAST_LLM_API_KEY": "the key",
    "ABREAST_LLM_MODEL": "the model's name",
}


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("remove the line break or unusual character")
    return text


def _address(url: str) -> str:
    """An address is shown again, so it may hold no secret. Azure's names a version."""
    if not names_host(url, "http", "https"):
        raise ValueError("write the address as https://host/path or http://host:port")
    parts = urlsplit(url)
    if "@" in parts.netloc or parse_qs(parts.query, True).keys() - {"api-version"}:
        raise ValueError("take the password or query out of the address; a key has its own field")
    return url.rstrip("/")


def _key(key: SecretStr) -> SecretStr:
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
    provider: Literal["openai", "anthropic", "ollama"]
    base_url: Annotated[_Line, AfterValidator(_address)]
    api_key: Annotated[SecretStr, Field(max_length=4_000), AfterValidator(_key)] | None = Field(
        None,
        description="Left out, the saved key is used if the provider and the address are the "
        "saved ones. Empty, none is.",
    )

    def over(self, settings: Settings) -> Settings:
        """A key in the settings was not meant for this address, so it is always replaced."""
        mine = {f"llm_{name}": value for name, value in self}
        return settings.model_copy(update=mine | {"llm_api_key": self.api_key or None})


class ServedModel(ModelServer):
    model: _Line


class ModelFile:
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


def in_page_words(message: str) -> str:
    """A provider's remedy names variables, which say nothing to one who filled in a form."""
    for variable, field in _FIELDS_BY_VARIABLE.items():
        opening = field.capitalize() if message.startswith(variable) else ""
        message = opening + message.removeprefix(variable).replace(variable, field)
    return message
