"""The data folder, which one process uses at a time."""

from pathlib import Path

from filelock import FileLock, Timeout

from abreast.errors import UnavailableError


class DataFolder:
    """Holds the folder's lock. The system releases it if the process is killed."""

    def __init__(self, path: Path) -> None:
        path = path.expanduser().resolve()
        self.database = path / "abreast.sqlite3"
        self.jobs = path / "jobs.sqlite3"
        self.files = path / "files"
        self.vectors = path / "vectors"
        self._lock = FileLock(path / "lock", thread_local=False)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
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
        self._lock.release()
