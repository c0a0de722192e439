"""The servers and workers that share a database, in SQL."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, select, update

from abreast.platform.storage.database import Store
from abreast.platform.storage.tables import ProcessRow

_NO_ACCOUNT = ""


@dataclass(frozen=True)
class Process:
    id: str
    embedder_id: str
    folder_id: str
    runs_jobs: bool
    beats: int = 0
    """Rises for as long as it lives."""


class ProcessStore(Store):
    def all(self) -> list[Process]:
        return [
            Process(row.id, row.embedder_id, row.folder_id, row.runs_jobs, row.beats)
            for row in self._database.values(select(ProcessRow))
        ]

    def beat(self, process: Process) -> bool:
        """False if it is not listed: it is new, or was taken for dead."""
        query = update(ProcessRow).filter_by(id=process.id).values(beats=ProcessRow.beats + 1)
        return self._database.value(query.returning(ProcessRow.id)) is not None

    def add(self, process: Process) -> None:
        with self._database.transaction() as session:
            session.add(ProcessRow(owner=_NO_ACCOUNT, **asdict(process)))

    def remove(self, id: str) -> None:
        self._database.execute(delete(ProcessRow).filter_by(id=id))
