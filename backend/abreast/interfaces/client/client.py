"""`abreast.Client`."""

import json
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from abreast.documents.library.names import find_document
from abreast.engine.compare.comparison import Comparison
from abreast.engine.reading.cell import Cell
from abreast.errors import AbreastError, InvalidError
from abreast.features.grids.offers import Offer
from abreast.features.redline.changes import Redline
from abreast.features.reports.report import Report
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.grids import TaughtColumn, read_playbook, saved_playbook
from abreast.interfaces.client.library import (
    FolderClient,
    Progress,
    add_files,
    files_in,
    list_documents,
)
from abreast.interfaces.client.results import (
    Answer,
    Document,
    Folder,
    Hit,
    parse_answer,
    save,
    save_issues,
)
from abreast.platform.llm.language import Estimate
from abreast.platform.settings import load_settings
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.constants import UNFINISHED

_GRID_POLL_SECONDS = 0.3

_REPORT_POLL_SECONDS = 0.5

Documents = Iterable[Document | str]
"""Each is a document, its id, or its file name with or without the extension."""
Aspects = Iterable[str] | Iterable[str | GridColumn]


class Client:
    """The library in a data folder, whether or not a server holds it, or on the server at `url`.

    If none holds the folder, the first call starts a private one, which `close` stops. With an
    `api_key` it acts as that account. What is left out comes from the settings, but a folder that
    is given goes before ABREAST_SERVER_URL. Every failure is an `AbreastError`.
    """

    def __init__(
        self,
        data_dir: str | os.PathLike[str] | None = None,
        *,
        url: str | None = None,
        api_key: str | None = None,
    ) -> None:
        if data_dir and url:
            raise InvalidError("Give a data folder or a URL, not both.", "bad_settings")
        settings = load_settings(data_dir=data_dir or None, server_url=url, api_key=api_key)
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        url = None if data_dir else settings.server_url
        self._connection = Connection(settings.data_dir, url, key)
        self.folders = FolderClient(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._connection.close(at_once=kind is KeyboardInterrupt)

    def close(self) -> None:
        """Let go of the data folder. A later call connects again."""
        self._connection.close()

    def add(
        self,
        *paths: str | os.PathLike[str],
        wait_for_vectors: bool = True,
        progress: Progress | None = None,
        on_error: Callable[[AbreastError], object] | None = None,
        folder: str | None = None,
    ) -> list[Document]:
        """Add files, and the documents in folders and ZIPs. The same content is stored once.

        A bad file does not stop the others. Its error goes to `on_error`, or is raised at the end.
        `folder` names a folder of the library to put them in, which is made if need be.
        """
        files = files_in(paths)
        folder_id = self.folders.create(folder, exist_ok=True).id if folder else None
        documents, errors = add_files(
            self._connection, files, wait_for_vectors, progress or _ignore, folder_id
        )
        if on_error:
            for error in errors:
                on_error(error)
        elif errors:
            raise AbreastError(" ".join(map(str, errors)), errors[0].code)
        return documents

    def documents(self) -> list[Document]:
        """The whole library, oldest first."""
        return list_documents(self._connection)

    def search(self, query: str, documents: Documents | None = None, limit: int = 10) -> list[Hit]:
        """The best passages of those documents, or of the whole library."""
        ids = None if documents is None else self._ids(documents)
        found = json.loads(self._post("/v1/search", query=query, document_ids=ids, limit=limit))
        return TypeAdapter(list[Hit]).validate_python(found["items"])

    def ask(
        self, question: str, documents: Documents | None = None, *, grid: str | None = None
    ) -> Answer:
        """Ask about those documents, a saved grid (its id or title), or else the whole library.
        No chat is saved."""
        completion = self._post(
            "/v1/chat/completions",
            model="abreast",
            messages=[{"role": "user", "content": question}],
            documents=None if documents is None else self._ids(documents),
            grid=grid,
        )
        return parse_answer(completion)

    def compare(self, documents: Documents, aspects: Iterable[str] = ()) -> Comparison:
        """Compare two or more documents. With no aspects, Abreast chooses the rows."""
        ids = self._ids(documents)
        answer = self._post("/v1/compare", document_ids=ids, aspects=_texts(aspects))
        return TypeAdapter(Comparison).validate_json(answer)

    def grid(
        self, documents: Documents, aspects: Aspects, *, progress: Progress | None = None
    ) -> Comparison:
        """Read every aspect from every document. The grid is saved, to review in the web app."""
        body: dict[str, object] = {"document_ids": self._ids(documents)}
        body["aspects"] = _columns(aspects)
        body["folder_id"] = documents.id if isinstance(documents, Folder) else None
        grid = json.loads(
            self._connection.request("POST", "/v1/grids", json=body, repeatable=False)
        )
        path = f"/v1/grids/{grid['id']}"
        while grid["status"] != "done":
            time.sleep(_GRID_POLL_SECONDS)
            grid = json.loads(self._connection.request("GET", path))
            (progress or _ignore)(grid["cells_read"] / max(grid["cells_total"], 1))
        return TypeAdapter(Comparison).validate_json(
            self._connection.request("GET", f"{path}/comparison")
        )

    def estimate_grid(self, documents: Documents, aspects: Aspects) -> Estimate:
        """The most that this grid would ask of the language model. Nothing is sent to it."""
        ids = self._ids(documents)
        answer = self._post("/v1/grids/estimate", document_ids=ids, aspects=_columns(aspects))
        return TypeAdapter(Estimate).validate_json(answer)

    def playbook(self, source: str | os.PathLike[str]) -> list[GridColumn]:
        """The columns of a playbook or list: its file, or the name of a starter or a saved one."""
        if Path(source).expanduser().is_file():
            return read_playbook(Path(source).expanduser())
        return saved_playbook(self._connection, os.fspath(source))

    def suggest_columns(self, documents: Documents) -> list[GridColumn]:
        """Going by what a few of the documents state."""
        found = json.loads(self._post("/v1/grids/suggestions", document_ids=self._ids(documents)))
        return TypeAdapter(list[GridColumn]).validate_python(found["items"])

    def save_issues(self, grid: Comparison, path: str | os.PathLike[str]) -> None:
        """Write the cells that miss their standards as DOCX, XLSX, Markdown or JSON."""
        save_issues(grid, Path(path).expanduser())

    def teach(
        self,
        grid: str,
        column: str,
        document: Document | str,
        quote: str,
        *,
        page: int | None = None,
        value: str | None = None,
    ) -> Cell:
        """Set a cell of the saved grid with that title or id from words on its page. `value` is
        what they come to, where they do not say it themselves: "yes", or a choice."""
        taught = TaughtColumn(self._connection, grid, column)
        answer = json.loads(taught.select(self._ids([document])[0], quote, page, value))
        return TypeAdapter(Cell).validate_json(json.dumps(answer["cell"]))

    def offers(self, grid: str, column: str) -> list[Offer]:
        """What the column's edited and reviewed cells would change in its other rows."""
        return TaughtColumn(self._connection, grid, column).offers()

    def approve(self, grid: str, column: str, offers: Iterable[Offer]) -> int:
        """Make those changes. Gives how many cells were set."""
        return TaughtColumn(self._connection, grid, column).approve([*offers])

    def redline(self, before: Document | str, after: Document | str) -> Redline:
        """What changed from one version to another, the material changes first."""
        before_id, after_id = self._ids([before, after])
        answer = self._post("/v1/redline", before_id=before_id, after_id=after_id)
        return TypeAdapter(Redline).validate_json(answer)

    def report(
        self, question: str, documents: Documents, *, progress: Progress | None = None
    ) -> Report:
        """Write a long, cited report. It is saved, to read in the web app. Ctrl-C cancels it."""
        return _write_report(self._connection, question, self._ids(documents), progress or _ignore)

    def save(
        self,
        result: Comparison | Redline | Report,
        path: str | os.PathLike[str],
        *,
        documents_as_rows: bool = False,
    ) -> None:
        """Write a comparison as XLSX or CSV, a redline as DOCX with tracked changes, a report as
        DOCX or PDF, or any of them as Markdown or JSON. The extension says which."""
        save(self._connection, result, Path(path).expanduser(), documents_as_rows)

    def _post(self, path: str, **body: object) -> bytes:
        return self._connection.request("POST", path, json=body)

    def _ids(self, documents: Documents) -> list[str]:
        given = [documents] if isinstance(documents, str | Document) else list(documents)
        has_names = any(isinstance(document, str) for document in given)
        known = [(document.id, document.name) for document in self.documents()] if has_names else []
        return [find_document(d, known) if isinstance(d, str) else d.id for d in given]


def _texts(aspects: Iterable[str]) -> list[str]:
    """A lone string is iterable too, but does not mean its letters."""
    return [aspects] if isinstance(aspects, str) else list(aspects)


def _columns(aspects: Aspects) -> list[object]:
    given = [aspects] if isinstance(aspects, str) else aspects
    return [own if isinstance(own, str) else asdict(own) for own in given]


def _ignore(share: float) -> None:
    pass


def _write_report(
    connection: Connection, question: str, document_ids: Sequence[str], progress: Progress
) -> Report:
    body = {"question": question, "document_ids": document_ids}
    started = json.loads(connection.request("POST", "/v1/reports", json=body, repeatable=False))
    path = f"/v1/reports/{started['id']}"
    try:
        report = _wait_for_report(connection, path, progress)
    except KeyboardInterrupt:
        # Otherwise it would go on spending a model's tokens, now or at the next start.
        with suppress(AbreastError):
            connection.request("POST", f"{path}/cancel")
        raise
    if report.status != "done":
        raise AbreastError(report.error or "The report was cancelled.", f"report_{report.status}")
    return report


def _wait_for_report(connection: Connection, path: str, progress: Progress) -> Report:
    adapter = TypeAdapter(Report)
    while True:
        report = adapter.validate_json(connection.request("GET", path))
        progress(report.progress)
        if report.status not in UNFINISHED:
            return report
        time.sleep(_REPORT_POLL_SECONDS)
