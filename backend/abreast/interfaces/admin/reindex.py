"""Makes all vectors again, from the stored text or from the files.

The documents are marked as outdated in SQL, and the ordinary jobs do the rest. So the next start
finishes a reindex that was cut short.
"""

import shutil
import time
from collections.abc import Callable
from contextlib import closing

from sqlalchemy import update

from abreast.app import App
from abreast.errors import UnavailableError
from abreast.platform.settings import Settings
from abreast.platform.storage.data_folder import DataFolder, check_library
from abreast.platform.storage.database import Database, open_database
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.tables import DocumentRow

_POLL_SECONDS = 0.3
_NO_READER = 0
"""Older than any `READER_VERSION`."""


def reindex(
    settings: Settings, reread: bool, progress: Callable[[float], None]
) -> list[StoredDocument]:
    """Gives the documents as they end up. One that could not be indexed has an `error`."""
    check_library(settings.data_dir)
    with closing(DataFolder(settings.data_dir, settings.is_shared)) as folder:
        with closing(open_database(settings)) as database:
            wanted = _mark_outdated(database, reread)
        # Without Chroma, which may be unable to open it.
        shutil.rmtree(folder.vectors, ignore_errors=True)
        if folder.vectors.exists():
            raise UnavailableError(
                f"{folder.vectors} cannot be removed. Delete it, and run this again.",
                "vectors_unavailable",
            )
    with (
        App(settings.model_copy(update={"run_jobs": True})),
        closing(open_database(settings)) as database,
    ):
        store = DocumentStore(database)
        while left := [d for d in store.unfinished() if (d.owner, d.id) in wanted and not d.error]:
            progress(1 - sum(1 - d.progress for d in left) / len(wanted))
            time.sleep(_POLL_SECONDS)
        return [document for key in sorted(wanted) if (document := store.find(*key))]


def _mark_outdated(database: Database, reread: bool) -> set[tuple[str, str]]:
    query = update(DocumentRow).where(DocumentRow.status != "failed").values(embedder_id=None)
    if reread:
        query = query.values(reader_version=_NO_READER)
    with database.transaction() as session:
        rows = session.execute(query.returning(DocumentRow.owner, DocumentRow.id))
        return {(owner, id) for owner, id in rows}
