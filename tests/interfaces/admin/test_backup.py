import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from hashlib import sha256

import pytest
from sqlalchemy import select

from abreast.interfaces.admin.backup import back_up, restore
from abreast.platform.settings import Settings
from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import Database, library_tables, open_database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.folders import FolderStore, GridLink
from abreast.platform.storage.tables import DocumentRow, GridRow
from tests.commands import complaint, run
from tests.compatibility.make_folder import FOLDERS, unpack


@pytest.fixture
def backup(folder, tmp_path):
    """Of the library once it is upgraded, and has a folder that a grid follows."""
    with closing(open_database(Settings(data_dir=folder))) as database:
        with database.transaction() as session:
            document, grid = (session.scalar(select(row.id)) for row in (DocumentRow, GridRow))
        folders = FolderStore(database)
        leases = folders.create("local", "Leases", [document])
        folders.save_link(GridLink("local", grid, leases.id, leases.document_ids, 0, False))
    path = tmp_path / "library.backup"
    assert run(folder, "backup", path).stdout == f"Saved 3 documents to {path}.\n"
    return path


def contents(folder, **settings):
    """Every row and every file. Who made the vectors is not kept, for they are not."""
    found = {path.relative_to(folder): path.read_bytes() for path in folder.glob("files/*/*/*")}
    database = open_database(Settings(data_dir=folder, **settings))
    with closing(database), database.transaction() as session:
        for table in library_tables():
            columns = [c for c in table.c if (table.name, c.name) != ("documents", "embedder_id")]
            found[table.name] = sorted(map(repr, session.execute(select(*columns))))
    return found


def rewrite(path, change):
    with zipfile.ZipFile(path) as package:
        members = {name: package.read(name) for name in package.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as package:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            package.writestr(name, content)


def test_a_backup_is_private_and_restores_every_row_and_file(folder, backup, tmp_path):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [folder, backup]
    assert "Restored 3 documents" in run(tmp_path / "new", "restore", backup).stdout
    restored = contents(tmp_path / "new")
    assert restored == contents(folder)
    tables = "api_keys", "reports", "graph_nodes", "grid_cells", "folder_documents", "folder_grids"
    assert all(restored[table] for table in tables)


def test_a_library_moves_to_postgresql_and_back(folder, backup, tmp_path, postgresql_url):
    shared = {"database_url": postgresql_url, "chroma_url": "http://127.0.0.1"}
    settings = Settings(data_dir=tmp_path / "shared", **shared)
    restore(settings, backup, lambda share: None)
    assert contents(settings.data_dir, **shared) == contents(folder)

    with closing(open_database(settings)) as database:
        chats = ChatStore(database)
        chat = chats.list("local").items[0]
        chats.add_message("local", chat.id, "user", "And now?")
        assert chats.messages("local", chat.id)[-1].text == "And now?"
    back_up(settings, backup, lambda share: None)
    assert run(tmp_path / "back", "restore", backup).returncode == 0
    assert contents(tmp_path / "back") == contents(settings.data_dir, **shared)


def test_an_older_library_is_saved_untouched_and_migrated_when_restored(tmp_path):
    old, path = tmp_path / "old", tmp_path / "old.backup"
    unpack(min(FOLDERS.iterdir()), old)
    before = (old / "abreast.sqlite3").read_bytes()
    assert run(old, "backup", path).returncode == 0
    assert (old / "abreast.sqlite3").read_bytes() == before
    assert run(tmp_path / "new", "restore", path).returncode == 0
    assert contents(tmp_path / "new") == contents(old)


def test_a_document_that_is_deleted_meanwhile_is_left_out_and_a_lost_file_is_named(
    folder, tmp_path
):
    lost, kept, deleted = sorted(folder.glob("files/local/*"))
    shutil.rmtree(lost)
    with closing(DataFolder(folder)), closing(Database(folder / "abreast.sqlite3")) as database:

        def delete(share):
            DocumentStore(database).delete("local", deleted.name)
            shutil.rmtree(deleted, ignore_errors=True)

        saved = back_up(Settings(data_dir=folder), tmp_path / "backup", delete)
    assert (saved.documents, saved.without_file) == (2, (lost.name,))
    run(tmp_path / "new", "restore", tmp_path / "backup")
    restored = contents(tmp_path / "new")
    assert restored == contents(folder) and kept.relative_to(folder) / "original" in restored


def test_what_other_programs_left_among_the_files_does_not_spoil_a_backup(folder, tmp_path):
    before, document = contents(folder), min(folder.glob("files/local/*"))
    (document / "original (conflicted copy)").write_text("From a sync tool")
    (document / "@eaDir").mkdir()
    assert run(folder, "backup", tmp_path / "backup").returncode == 0
    assert run(tmp_path / "new", "restore", tmp_path / "backup").returncode == 0
    assert contents(tmp_path / "new") == before


def test_the_next_backup_removes_what_a_killed_one_left_but_not_a_running_ones(folder, tmp_path):
    killed = (
        "import os, pathlib, sys; from abreast.platform.settings import Settings;"
        "from abreast.interfaces.admin.backup import back_up;"
        "back_up(Settings(data_dir=sys.argv[1]), pathlib.Path('a'), lambda share: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", killed, folder], cwd=tmp_path).returncode == 9
    [left] = set(tmp_path.iterdir()) - {folder}
    assert left.name.startswith("abreast-unfinished-backup-")
    shutil.copytree(left, tmp_path / ".abreast-0a1b2c3d")
    shutil.copytree(folder, tmp_path / ".abreast-archived")

    def another(share):
        back_up(Settings(data_dir=folder), tmp_path / "c", lambda share: None)

    assert back_up(Settings(data_dir=folder), tmp_path / "b", another).documents == 3
    assert {path.name for path in tmp_path.iterdir()} == {"library", ".abreast-archived", "b", "c"}


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(folder, backup, tmp_path):
    def fail(share):
        raise KeyboardInterrupt

    before = backup.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        back_up(Settings(data_dir=folder), backup, fail)
    assert backup.read_bytes() == before and sorted(tmp_path.iterdir()) == [folder, backup]
    assert run(folder, "backup", backup).returncode == 0
    assert "is not a backup" in complaint(run(folder, "backup", folder / "abreast.sqlite3"))
    assert "No such file" in complaint(run(folder, "backup", tmp_path / "nowhere" / "backup"))
    assert "no library" in complaint(run(tmp_path / "nowhere", "backup", backup))


def changed(manifest, members):
    name = max(members)
    members[name] = members[name][:-1] + b"?"


def missing(manifest, members):
    del members[max(members)]


def newer(manifest, members):
    manifest.update(format=2, members="of another shape")


def leaving(manifest, members):
    members["files/../../escaped"] = b""
    manifest["members"]["files/../../escaped"] = {"size": 0, "sha256": sha256().hexdigest()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [(changed, "checksum"), (missing, "no item"), (newer, "newer Abreast"), (leaving, "no place")],
)
def test_a_bad_backup_is_refused_before_anything_is_made(backup, tmp_path, change, cause):
    rewrite(backup, change)
    before = sorted(tmp_path.iterdir())
    assert cause in complaint(run(tmp_path / "new", "restore", backup))
    assert sorted(tmp_path.iterdir()) == before


def test_half_a_file_or_none_is_refused(backup, tmp_path):
    backup.write_bytes(backup.read_bytes()[:-500])
    assert "is damaged" in complaint(run(tmp_path / "new", "restore", backup))
    assert "No such file" in complaint(run(tmp_path / "new", "restore", tmp_path / "none"))


def test_a_newer_schema_is_refused(folder, backup, tmp_path):
    with closing(sqlite3.connect(folder / "abreast.sqlite3")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    run(folder, "backup", backup)
    assert f"{backup} was made by a newer" in complaint(run(tmp_path / "new", "restore", backup))


def test_a_library_that_is_used_or_held_is_left_alone(folder, backup, tmp_path):
    before = contents(folder)
    assert "not empty" in complaint(run(folder, "restore", backup))
    assert contents(folder) == before
    with closing(DataFolder(tmp_path / "held")):
        assert "Another Abreast" in complaint(run(tmp_path / "held", "restore", backup))


def test_a_restore_that_is_cut_short_leaves_nothing_and_can_be_run_again(folder, backup, tmp_path):
    def fail(share):
        if share == 1:
            shutil.copytree(new, tmp_path / "killed")
            raise KeyboardInterrupt

    new = tmp_path / "new"
    with pytest.raises(KeyboardInterrupt):
        restore(Settings(data_dir=new), backup, fail)
    assert not any(contents(new).values())
    assert run(tmp_path / "killed", "restore", backup).returncode == 0
    assert contents(tmp_path / "killed") == contents(folder)
    assert not (tmp_path / "killed" / "restoring").exists()
