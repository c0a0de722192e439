import errno
from io import BytesIO

import pytest

from abreast.errors import UnavailableError
from abreast.platform.storage.files import FileStore


def test_a_working_copy_is_read_in_place_of_the_original(tmp_path):
    files = FileStore(tmp_path / "files")
    files.save_original("ann", "1", BytesIO(b"locked"))
    assert files.readable("ann", "1").read_bytes() == b"locked"
    with files.new_working_copy("ann", "1") as target:
        target.write_bytes(b"open")
    assert files.readable("ann", "1").read_bytes() == b"open"
    assert files.original("ann", "1").read_bytes() == b"locked"


def test_a_write_that_fails_leaves_nothing_behind(tmp_path):
    files = FileStore(tmp_path)
    files.save_original("ann", "1", BytesIO(b"locked"))
    with (
        pytest.raises(UnavailableError, match="No space left"),
        files.new_working_copy("ann", "1") as target,
    ):
        target.write_bytes(b"op")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [b"locked"]
