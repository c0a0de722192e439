"""A grid's columns: reading them from a playbook, and teaching one by example."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel, TypeAdapter, ValidationError

from abreast.errors import InvalidError, NotFoundError, UnavailableError
from abreast.features.grids.offers import Offer, TeachingProgress
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.library import cannot_open
from abreast.platform.storage.columns import AspectList, GridColumn
from abreast.text.words import listed

_OFFERS_PER_REQUEST = 20
"""Each has its document opened."""
_EVENT = re.compile(r"^event: (\w+)\r?\ndata: ([^\r\n]*)", re.M)


def read_playbook(path: Path) -> list[GridColumn]:
    try:
        aspects = _PlaybookFile.model_validate(json.loads(path.read_bytes())).aspects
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
    return find_playbook(name, TypeAdapter(list[AspectList]).validate_python(found))


def find_playbook(name: str, lists: Sequence[AspectList]) -> list[GridColumn]:
    for own in lists:
        if name.casefold() in (own.id, own.name.casefold()):
            return [*own.columns]
    known = listed([f"“{own.name}”" for own in lists], "and")
    raise NotFoundError(
        f"{name} is neither a file nor a list. There are {known}.", "list_not_found"
    )


class TaughtColumn:
    def __init__(self, connection: Connection, grid: str, name: str) -> None:
        """`grid` is an id, or a title: the newest grid that has it."""
        self._connection = connection
        found = self._grid(grid)
        self._path = f"/v1/grids/{quote(found[0], safe='')}"
        known = {own.casefold(): own for own in found[1]}
        if name.casefold() not in known:
            names = listed([f"“{own}”" for own in found[1]])
            raise NotFoundError(f"The grid has no “{name}”. It has {names}.", "cell_not_found")
        self._aspect = {"aspect": known[name.casefold()]}

    def select(self, document_id: str, words: str, page: int | None, text: str | None) -> bytes:
        return self._connection.request(
            "PUT",
            f"{self._path}/cell/selection",
            params={"document_id": document_id, **self._aspect},
            json={"quote": words, "page": page, "text": text},
        )

    def offers(self) -> list[Offer]:
        stream = self._connection.request("GET", f"{self._path}/offers", params=self._aspect)
        *steps, (name, data) = _EVENT.findall(stream.decode()) or [("", "{}")]
        if name != "done":
            cause = json.loads(data)
            raise UnavailableError(
                cause.get("detail", "The server stopped. Try again."),
                cause.get("code", "server_gone"),
            )
        read = TypeAdapter(TeachingProgress).validate_json
        if not read(data).examples:
            raise InvalidError(
                "The column has no example yet. Quote a cell's words, or tick one.", "no_examples"
            )
        return [offer for _, data in steps if (offer := read(data).offer)]

    def approve(self, offers: Sequence[Offer]) -> int:
        approved = 0
        for start in range(0, len(offers), _OFFERS_PER_REQUEST):
            some = [
                {"document_id": own.offered.document_id, "key": own.key, "text": own.offered.text}
                for own in offers[start : start + _OFFERS_PER_REQUEST]
            ]
            answer = self._connection.request(
                "POST", f"{self._path}/offers", params=self._aspect, json={"offers": some}
            )
            approved += len(json.loads(answer)["approved"])
        return approved

    def _grid(self, name: str) -> tuple[str, list[str]]:
        """Its id and its aspects."""
        titles: list[str] = []
        page = {"next": ""}
        while page["next"] is not None:
            cursor = {"cursor": page["next"]} if page["next"] else {}
            page = listing = json.loads(self._connection.request("GET", "/v1/grids", params=cursor))
            for own in listing["items"]:
                if name.casefold() in (own["id"], own["title"].casefold()):
                    return own["id"], own["aspects"]
                titles.append(f"“{own['title']}”")
        newest = f" The newest: {listed(titles[:5])}." if titles else ""
        raise NotFoundError(f"No saved grid is called “{name}”.{newest}", "grid_not_found")


class _PlaybookFile(BaseModel):
    aspects: list[GridColumn | str]
