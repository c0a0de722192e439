"""The columns of a playbook or list, from its file or by its name."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from abreast.errors import InvalidError, NotFoundError
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.files import cannot_open
from abreast.platform.storage.columns import AspectList, GridColumn
from abreast.text.words import listed


class _File(BaseModel):
    aspects: list[GridColumn | str]


def playbook_file(path: Path) -> list[GridColumn]:
    try:
        aspects = _File.model_validate(json.loads(path.read_bytes())).aspects
    except OSError as error:
        raise cannot_open(path, error) from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"] if part != "GridColumn") or "the top"
        raise InvalidError(
            f"{path} is no playbook. At {place}: {first['msg']}.", "bad_file"
        ) from None
    except ValueError as error:
        raise InvalidError(f"{path} is no playbook, which is JSON: {error}.", "bad_file") from None
    return [GridColumn(own) if isinstance(own, str) else own for own in aspects]


def saved_playbook(connection: Connection, name: str) -> list[GridColumn]:
    found = json.loads(connection.request("GET", "/v1/aspect-lists"))["items"]
    return named(name, TypeAdapter(list[AspectList]).validate_python(found))


def named(name: str, lists: Sequence[AspectList]) -> list[GridColumn]:
    for own in lists:
        if name.casefold() in (own.id, own.name.casefold()):
            return [*own.columns]
    known = listed([f"“{own.name}”" for own in lists], "and")
    raise NotFoundError(
        f"{name} is neither a file nor a list. There are {known}.", "list_not_found"
    )
