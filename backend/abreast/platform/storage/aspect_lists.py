"""Saved lists of aspects, in SQL."""

from collections.abc import Sequence
from uuid import uuid4

from sqlalchemy import delete, select, update

from abreast.errors import NotFoundError
from abreast.platform.storage.columns import AspectList, GridColumn, columns_from, typed_json
from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import AspectListRow


class AspectListStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, owner: str) -> list[AspectList]:
        query = select(AspectListRow).filter_by(owner=owner).order_by(AspectListRow.name)
        with self._database.transaction() as session:
            return [
                AspectList.of(row.id, row.name, columns_from(row.aspects, row.typed))
                for row in session.scalars(query)
            ]

    def save(self, owner: str, name: str, columns: Sequence[GridColumn]) -> AspectList:
        """Replaces the owner's list of that name."""
        fields = {"aspects": [own.name for own in columns], "typed": typed_json(columns)}
        query = update(AspectListRow).filter_by(owner=owner, name=name).values(fields)
        with self._database.exclusive(f"lists {owner}"), self._database.transaction() as session:
            if not (id := session.scalar(query.returning(AspectListRow.id))):
                id = uuid4().hex
                session.add(AspectListRow(id=id, owner=owner, name=name, **fields))
        return AspectList.of(id, name, columns)

    def delete(self, owner: str, id: str) -> None:
        query = delete(AspectListRow).filter_by(owner=owner, id=id).returning(AspectListRow.id)
        with self._database.deletion() as session:
            if not session.scalar(query):
                raise NotFoundError(
                    "You have saved no such list. Starters cannot be deleted.", "list_not_found"
                )
