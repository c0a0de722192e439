import pytest

from abreast.errors import ConflictError, NotFoundError
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.folders import Checks, FolderStore, GridLink
from abreast.platform.storage.grids import GridPlan, GridStore, StoredCell


def test_a_folder_keeps_its_owners_documents_and_goes_without_them(database):
    documents, folders, grids = DocumentStore(database), FolderStore(database), GridStore(database)
    for owner, id in (("ann", "a"), ("ann", "b"), ("bob", "c")):
        documents.add(owner, id, f"{id}.pdf", id)
    id = folders.create("ann", "Leases", ["a"]).id
    folders.create("bob", "Leases")
    with pytest.raises(ConflictError):
        folders.create("ann", "LEASES")
    with pytest.raises(NotFoundError):
        folders.change("ann", id, {"b": None, "c": None}, ["a"])
    assert folders.get("ann", id).document_ids == ("a",)

    grid = grids.create("ann", GridPlan("Rents", {"a": "A"}, (GridColumn("x"), GridColumn("y"))))
    cells = [
        StoredCell("a", "x", True, None, "", ""),
        StoredCell("a", "y", True, None, "", "", "1"),
    ]
    grids.add_cells(grid, cells)
    assert folders.checks("ann", document_id="a") == [Checks(grid.id, "Rents", "a", 1, 2)]
    folders.save_link(link := GridLink("ann", grid.id, id, ("a",), 0, False))
    assert folders.links_behind() == []
    folders.change("ann", id, {"b": "/disk/./b.pdf"})
    folders.change("ann", id, {"b": None})
    assert folders.links_behind() == [link]

    documents.delete("ann", "a")
    assert [(f.document_id, f.path) for f in folders.files("ann", id)] == [("b", "/disk/./b.pdf")]
    folders.delete("ann", id)
    assert folders.link("ann", grid.id) is None
    assert [own.id for own in documents.list("ann", among=["b", "c", "it's"]).items] == ["b"]
    assert documents.list("ann", among=[]).items == ()
