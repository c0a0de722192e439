"""A private server only borrows the data folder, and gives it up when `abreast serve` starts.

Two locks say so, which the system releases if a process is killed. They are not `filelock`'s, which
cannot be shared: two processes that only look would then take each other for a server.
"""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from abreast.platform.storage.folder import check_folder, unusable

_BORROWED = "borrowed.lock"
_WANTED = "wanted.lock"

log = logging.getLogger(__name__)


def borrowing(folder: Path) -> AbstractContextManager[None]:
    """For a private server, around all its use of the folder. It must stop once `is_wanted`."""
    return _locked(folder, _BORROWED, fcntl.LOCK_SH)


@contextmanager
def taking_over(folder: Path) -> Iterator[None]:
    """For a server, around its start. Waits until no private server has the folder."""
    with _locked(folder, _WANTED, fcntl.LOCK_EX):
        if _is_barred(folder, _BORROWED, fcntl.LOCK_EX):
            log.info("Waiting for a command or an assistant to hand the data folder over.")
        with _locked(folder, _BORROWED, fcntl.LOCK_EX):
            yield


def is_wanted(folder: Path) -> bool:
    """Whether a server is starting on the folder."""
    return _is_barred(folder, _WANTED, fcntl.LOCK_SH)


@contextmanager
def _locked(folder: Path, name: str, kind: int) -> Iterator[None]:
    folder = check_folder(folder, shared=False)
    try:
        file = (folder / name).open("a+")
    except OSError as error:
        raise unusable(folder, error) from error
    with file:
        fcntl.flock(file, kind)
        yield


def _is_barred(folder: Path, name: str, kind: int) -> bool:
    try:
        with (folder.expanduser() / name).open("r+") as file:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
