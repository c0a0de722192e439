"""`python -m abreast.platform.models.export FOLDER ROLE=NAME ...`

Progress goes to standard error. Standard output carries only the reason for a failure.
"""

import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from filelock import FileLock, Timeout

from abreast.errors import UnavailableError
from abreast.platform.models.prepared import ModelSource, Role


def main(models_dir: str, *assignments: str) -> int:
    pairs = (assignment.split("=", 1) for assignment in assignments)
    try:
        with redirect_stdout(sys.stderr):
            _prepare_all([ModelSource(Role(role), name) for role, name in pairs], Path(models_dir))
    except UnavailableError as error:
        print(error)
    except OSError as error:
        print(f"Cannot write the models to {models_dir} ({error}). Check ABREAST_MODELS_DIR.")
    except KeyboardInterrupt:
        print("Preparing the models was interrupted. The finished ones are kept.")
    else:
        return 0
    return 1


def _prepare_all(sources: Sequence[ModelSource], models_dir: Path) -> None:
    models_dir.mkdir(parents=True, exist_ok=True)
    lock = FileLock(models_dir / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another process that is preparing the models ...", flush=True)
        lock.acquire()
    try:
        missing = [source for source in sources if not source.is_prepared(models_dir)]
        for number, source in enumerate(missing, 1):
            print(f"[{number}/{len(missing)}] Preparing {source.name}, once ...", flush=True)
            _prepare(source, models_dir)
    finally:
        lock.release()


def _prepare(source: ModelSource, models_dir: Path) -> None:
    # Imported late: it takes seconds, which come after the first line of progress or not at all.
    from abreast.platform.models.export.graph import export

    started = time.monotonic()
    # The folder gets its real name only when it is complete, so a kill leaves no half model.
    unfinished, folder = models_dir / ".unfinished", source.folder(models_dir)
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        manifest = export(source, unfinished)
        shutil.rmtree(folder, ignore_errors=True)
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    seconds = time.monotonic() - started
    print(f"      The {source.role} model is ready: {manifest.precision}, {seconds:.0f} s.")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
