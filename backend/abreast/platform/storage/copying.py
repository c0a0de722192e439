"""Copies every table from one database to another, of either kind."""

from sqlalchemy import Connection, Table, func, insert, select

from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import Row

_ROWS_AT_ONCE = 500


def library_tables() -> list[Table]:
    """Each after those that it refers to. Who is running is no part of a library."""
    return [table for table in Row.metadata.sorted_tables if table.name != "processes"]


def used_tables(database: Database) -> list[str]:
    with database.transaction() as session:
        return [t.name for t in library_tables() if session.execute(select(t).limit(1)).first()]


def copy_tables(source: Database, target: Database) -> None:
    """The source as it is at one moment, into empty tables: all of it or nothing."""
    with source.transaction() as reading, target.transaction() as writing:
        level = "REPEATABLE READ" if _is_postgresql(source) else "SERIALIZABLE"
        reader = reading.connection(execution_options={"isolation_level": level})
        writer = writing.connection()
        for table in library_tables():
            query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in reader.execute(query).mappings().partitions():
                writer.execute(insert(table), [dict(row) for row in rows])
            if _is_postgresql(target):
                _continue_numbering(writer, table)


def _is_postgresql(database: Database) -> bool:
    return database.engine.dialect.name == "postgresql"


def _continue_numbering(connection: Connection, table: Table) -> None:
    """PostgreSQL's counter does not notice rows that bring their own number."""
    if (column := table.autoincrement_column) is not None:
        counter = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(counter, func.max(column))))
