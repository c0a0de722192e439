"""Deleting from SQLite when the disk is full, and beside a backup."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from abreast.errors import UnavailableError
from abreast.platform.storage.backends import RESERVE_MB
from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.database import Database


def chat_that_says(chats, text):
    chat = chats.create("ann", [])
    chats.add_message("ann", chat.id, "user", text)
    return chat.id


def test_a_deletion_does_not_wait_for_a_backup_and_its_words_go_afterwards(tmp_path):
    def holders():
        return [path for path in tmp_path.iterdir() if b"Zorblaxian" in path.read_bytes()]

    with closing(Database(tmp_path / "db")) as database:
        chats = ChatStore(database)
        id = chat_that_says(chats, "Zorblaxian")
        with closing(sqlite3.connect(tmp_path / "db")) as backup:
            backup.execute("BEGIN")
            assert backup.execute("SELECT id FROM chats").fetchall() == [(id,)]
            with database.engine.connect() as connection:  # The only one, which `delete` gets too.
                connection.exec_driver_sql("PRAGMA busy_timeout = 3600000")
            chats.delete("ann", id)
            assert chats.create("ann", []) and holders()
        database.tidy()
        assert not holders()


def delete_on_a_full_disk(folder):
    with closing(Database(folder / "db")) as database:
        chats = ChatStore(database)
        ids = [chat_that_says(chats, "rent " * 200_000) for _ in range(2)]
        database.tidy()
        for id in ids:
            with suppress(OSError), (folder / "filler").open("ab") as filler:
                while True:
                    filler.write(os.urandom(4096))
            with pytest.raises(UnavailableError, match="full"):
                chats.create("ann", [])
            chats.delete("ann", id)
        assert not chats.list("ann").items


def test_a_full_disk_allows_one_deletion_after_another(tmp_path):
    """The disk is a small one in memory, which only the child process sees."""
    mount = f'mount -t tmpfs -o size={RESERVE_MB + 8}m small "$0" && exec "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("this system lets no user mount a disk of their own")
    child = subprocess.run(
        [*on_small_disk, sys.executable, __file__, tmp_path], capture_output=True
    )
    assert child.returncode == 0, child.stderr.decode()


if __name__ == "__main__":
    delete_on_a_full_disk(Path(sys.argv[1]))
