"""Stored values that the client and the command line need too, without loading SQLAlchemy."""

from typing import Literal

LOCAL_OWNER = "local"
"""Every row, file, vector and cache key has an owner. Without an account, it is this one."""

ReportStatus = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[ReportStatus, ...] = ("queued", "running")
