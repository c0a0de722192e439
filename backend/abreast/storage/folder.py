"""The data folder, which one process uses at a time, and how others find that process."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from abreast.errors import UnavailableError

_DATABASE = "abreast.sqlite3"
_LOCK = "lock"
_ADDRESS = "address.json"
_LOCK_SECONDS = 0.2
"""`is_held` takes the lock for an instant, which must not turn a starting server away."""


@dataclass(frozen=True)
class Address:
    """Where the process that holds a folder answers HTTP."""

    url: str
    socket: str | None = None
    """A Unix socket to reach it by, if it has no port."""


class DataFolder:
    """Holds the folder's lock. The system releases it if the process is killed."""

    def __init__(self, path: Path) -> None:
        path = path.expanduser().resolve()
        self.database = path / _DATABASE
        self.jobs = path / "jobs.sqlite3"
        self.files = path / "files"
        self.vectors = path / "vectors"
        self._address = path / _ADDRESS
        self._lock = FileLock(path / _LOCK, thread_local=False)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(timeout=_LOCK_SECONDS)
            self._address.unlink(missing_ok=True)  # A process that was killed leaves its own.
        except Timeout as error:
            raise UnavailableError(
                f"Another Abreast process is using the data folder {path}. "
                "Stop it, or choose another folder with --data-dir.",
                "data_folder_in_use",
            ) from error
        except OSError as error:
            raise UnavailableError(
                f"The data folder {path} cannot be used: {error.strerror}. "
                "Choose another with --data-dir.",
                "bad_data_folder",
            ) from error

    def close(self) -> None:
        if self._lock.is_locked:
            self._address.unlink(missing_ok=True)
        self._lock.release()


def has_library(folder: Path) -> bool:
    return (folder.expanduser() / _DATABASE).exists()


def is_held(folder: Path) -> bool:
    lock = folder.expanduser() / _LOCK
    try:
        if lock.exists():
            with FileLock(lock, blocking=False):
                return False
    except Timeout:
        return True
    except OSError:  # Opening the folder will say what is wrong with it.
        return False
    return False


def announce(folder: Path, address: Address) -> None:
    """For the holder of the folder to call, once it takes requests."""
    (folder.expanduser() / _ADDRESS).write_text(json.dumps(asdict(address)), "utf-8")


def announced(folder: Path) -> Address | None:
    """None until the holder is ready. It means nothing unless the folder `is_held`."""
    try:
        fields = json.loads((folder.expanduser() / _ADDRESS).read_text("utf-8"))
    except (OSError, ValueError):
        return None
    return Address(fields["url"], fields["socket"])
