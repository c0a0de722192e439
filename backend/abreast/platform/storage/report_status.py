"""Where a report stands. Clients need this too, so it imports no SQL."""

from typing import Literal

ReportStatus = Literal["queued", "running", "done", "failed", "cancelled"]

UNFINISHED: tuple[ReportStatus, ...] = ("queued", "running")
