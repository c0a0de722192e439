"""A document's stored passages, by page."""

from sqlalchemy import select

from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import StoredPassage
from abreast.platform.storage.tables import PassageRow


class PageStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def passages(self, owner: str, document_id: str, page: int) -> list[StoredPassage]:
        row = PassageRow
        query = (
            select(row.page, row.heading, row.text, row.word_boxes, row.details)
            .filter_by(owner=owner, document_id=document_id, page=page)
            .order_by(row.position)
        )
        with self._database.transaction() as session:
            return [StoredPassage(*columns) for columns in session.execute(query)]

    def texts(self, owner: str, document_id: str) -> list[tuple[int, str]]:
        """The page and text of every passage, in reading order."""
        query = (
            select(PassageRow.page, PassageRow.text)
            .filter_by(owner=owner, document_id=document_id)
            .order_by(PassageRow.position)
        )
        with self._database.transaction() as session:
            return [(page, text) for page, text in session.execute(query)]
