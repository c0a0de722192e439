"""The data folder, which one process uses at a time, and how others find that process.

A private server only borrows it, and gives it up when `abreast serve` starts. With a database
server it holds only files, and all servers and workers share it.
"""

import fcntl
import json
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from abreast.errors import NotFoundError, UnavailableError

log = logging.getLogger(__name__)

_DATABASE = "abreast.sqlite3"
_SHARED = "shared"
"""Marks a folder whose library is in a database server, and holds the folder's id."""
_LOCK = "lock"
_ADDRESS = "address.json"
_LOCK_SECONDS = 0.2
"""`is_held` takes the lock for an instant, which must not turn a starting server away."""


# Not `filelock`'s locks, which cannot be shared: two processes that only look would then take each
# other for a server. The system releases these too if a process is killed.
_BORROWED = "borrowed.lock"
_STARTING = "wanted.lock"


@dataclass(frozen=True)
class Address:
    """Where the process that holds a folder answers HTTP."""

    url: str
    socket: str | None = None
    """A Unix socket to reach it by, if it has no port."""


class DataFolder:
    """Holds the folder's lock, unless `shared`. The system releases it if the process is killed."""

    def __init__(self, path: Path, shared: bool = False) -> None:
        path = check_folder(path, shared)
        self.database = database_file(path)
        self.jobs = path / "jobs.sqlite3"
        self.files = files_folder(path)
        self.vectors = path / "vectors"
        self._address = path / _ADDRESS
        self._marker = path / _SHARED
        self._lock = FileLock(path / _LOCK, thread_local=False)
        if shared:
            return
        try:
            self._lock.acquire(timeout=_LOCK_SECONDS)
            self._address.unlink(missing_ok=True)  # A process that was killed leaves its own.
        except Timeout as error:
            raise UnavailableError(
                f"Another Abreast process is using the data folder {path}. "
                "Stop it, or choose another folder with --data-dir.",
                "data_folder_in_use",
            ) from error
        except OSError as error:
            raise _unusable(path, error) from error

    def id(self) -> str:
        """Of a shared folder, wherever it is mounted. For one process at a time to call."""
        try:
            if not self._marker.read_text("utf-8"):
                self._marker.write_text(uuid4().hex, "utf-8")
            return self._marker.read_text("utf-8")
        except OSError as error:
            raise _unusable(self._marker.parent, error) from error

    def close(self) -> None:
        if self._lock.is_locked:
            self._address.unlink(missing_ok=True)
        self._lock.release()


def check_folder(path: Path, shared: bool) -> Path:
    """Make the folder if need be, and refuse one of the other kind. Gives its full path."""
    path = path.expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if shared and database_file(path).exists():
            raise UnavailableError(
                f"The data folder {path} holds the library of a single machine. Choose an empty "
                "one with --data-dir, or unset ABREAST_DATABASE_URL and ABREAST_CHROMA_URL.",
                "wrong_data_folder",
            )
        if not shared and is_shared(path):
            raise UnavailableError(
                f"The data folder {path} is shared by several machines. Set ABREAST_DATABASE_URL "
                "and ABREAST_CHROMA_URL as they do, or choose another folder with --data-dir.",
                "wrong_data_folder",
            )
        if shared:
            (path / _SHARED).touch()
    except OSError as error:
        raise _unusable(path, error) from error
    return path


def database_file(folder: Path) -> Path:
    return folder.expanduser() / _DATABASE


def files_folder(folder: Path) -> Path:
    return folder.expanduser() / "files"


def check_library(folder: Path) -> None:
    if not has_library(folder):
        raise NotFoundError(
            f"There is no library in {folder}. Name its folder with --data-dir.", "no_library"
        )


def has_library(folder: Path) -> bool:
    return database_file(folder).exists() or is_shared(folder)


def is_shared(folder: Path) -> bool:
    return (folder.expanduser() / _SHARED).exists()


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


def borrowing(folder: Path) -> AbstractContextManager[None]:
    """For a private server, around its use of the folder. It stops once `is_server_starting`."""
    return _locked(folder, _BORROWED, fcntl.LOCK_SH)


@contextmanager
def taking_over(folder: Path) -> Iterator[None]:
    """For a server, around its start. Waits until no private server has the folder."""
    with _locked(folder, _STARTING, fcntl.LOCK_EX):
        if _is_locked(folder, _BORROWED, fcntl.LOCK_EX):
            log.info("Waiting for a command or an assistant to hand the data folder over.")
        with _locked(folder, _BORROWED, fcntl.LOCK_EX):
            yield


def is_server_starting(folder: Path) -> bool:
    """Whether a server is starting on the folder."""
    return _is_locked(folder, _STARTING, fcntl.LOCK_SH)


def _unusable(path: Path, error: OSError) -> UnavailableError:
    return UnavailableError(
        f"The data folder {path} cannot be used: {error.strerror}. Choose another with --data-dir.",
        "bad_data_folder",
    )


@contextmanager
def _locked(folder: Path, name: str, kind: int) -> Iterator[None]:
    folder = check_folder(folder, shared=False)
    try:
        file = (folder / name).open("a+")
    except OSError as error:
        raise _unusable(folder, error) from error
    with file:
        fcntl.flock(file, kind)
        yield


def _is_locked(folder: Path, name: str, kind: int) -> bool:
    try:
        with (folder.expanduser() / name).open("r+") as file:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
