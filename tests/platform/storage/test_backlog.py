import pytest
from sqlalchemy import update

from abreast.errors import BusyError, UnreadableError
from abreast.platform.settings import Settings
from abreast.platform.storage.backlog import Backlog
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.graphs import GraphStore, Purpose
from abreast.platform.storage.grids import GridPlan, GridStore
from abreast.platform.storage.reports import ReportStore
from abreast.platform.storage.tables import GraphRow, GridRow, ReportRow


def upload(documents, owner):
    id = documents.reserve(owner)
    return documents.add(owner, id, "a.pdf", id)


def test_an_owner_has_room_for_documents_again_when_one_ends(database):
    backlog = Backlog(database, Settings(max_queued_documents=2))
    documents = DocumentStore(database)
    first, _ = upload(documents, "a"), upload(documents, "a")
    with pytest.raises(BusyError, match=r"2 documents.*ABREAST_MAX_QUEUED_DOCUMENTS"):
        backlog.check_room("a", "documents")
    backlog.check_room("b", "documents")
    documents.save_error(first, UnreadableError("Damaged.", "damaged"))
    backlog.check_room("a", "documents")


@pytest.mark.parametrize(
    ("work", "table", "running", "ended"),
    [
        ("grids", GridRow, {"is_reading": True}, {"is_reading": False}),
        ("reports", ReportRow, {"status": "running"}, {"status": "done"}),
        ("graphs", GraphRow, {"is_updating": True}, {"is_updating": False}),
    ],
)
def test_only_an_owners_unfinished_jobs_count(database, work, table, running, ended):
    backlog = Backlog(database, Settings(max_queued_jobs=1))
    made = {
        "grids": GridStore(database).create("a", GridPlan("Rent", {}, (GridColumn("rent"),))),
        "reports": ReportStore(database).create("a", "Why?", [], structured=True),
        "graphs": GraphStore(database).create("a", Purpose()),
    }
    with database.transaction() as session:
        session.execute(update(table).values(running))
    with pytest.raises(BusyError, match=f"1 {work}.*ABREAST_MAX_QUEUED_JOBS"):
        backlog.check_room("a", work)
    backlog.check_room("b", work)
    backlog.check_room("a", work, besides=made[work].id)
    with database.transaction() as session:
        session.execute(update(table).values(ended))
    backlog.check_room("a", work)


def test_the_owner_who_has_waited_longest_is_behind_no_one(database):
    documents = DocumentStore(database)
    first = upload(documents, "m")
    assert not documents.is_behind_others("m")
    _, _, last = (upload(documents, owner) for owner in "azm")
    assert [documents.is_behind_others(owner) for owner in "amz"] == [True, False, True]
    assert [documents.count_queued("m", until=d.created_at) for d in (first, last)] == [1, 2]
    documents.save_ocr_progress(first, 0)  # It has left for another queue.
    assert [documents.is_behind_others(owner) for owner in "amz"] == [False, True, True]
