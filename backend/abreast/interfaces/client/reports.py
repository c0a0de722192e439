"""Waiting for a report."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress

from pydantic import TypeAdapter

from abreast.errors import AbreastError
from abreast.features.reports.report import Report
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.documents import Progress
from abreast.platform.storage.report_status import UNFINISHED

_POLL_SECONDS = 0.5


def write_report(
    connection: Connection, question: str, document_ids: Sequence[str], progress: Progress
) -> Report:
    body = {"question": question, "document_ids": document_ids}
    started = json.loads(connection.request("POST", "/v1/reports", json=body, repeatable=False))
    path = f"/v1/reports/{started['id']}"
    try:
        report = _ended(connection, path, progress)
    except KeyboardInterrupt:
        # Otherwise it would go on spending a model's tokens, now or at the next start.
        with suppress(AbreastError):
            connection.request("POST", f"{path}/cancel")
        raise
    if report.status != "done":
        raise AbreastError(report.error or "The report was cancelled.", f"report_{report.status}")
    return report


def _ended(connection: Connection, path: str, progress: Progress) -> Report:
    adapter = TypeAdapter(Report)
    while True:
        report = adapter.validate_json(connection.request("GET", path))
        progress(report.progress)
        if report.status not in UNFINISHED:
            return report
        time.sleep(_POLL_SECONDS)
