from contextlib import closing

import pytest

from abreast.errors import UnavailableError
from abreast.platform.storage.data_folder import Address, DataFolder, announce, announced, is_held


def test_a_folder_has_one_user_at_a_time(tmp_path):
    with closing(DataFolder(tmp_path)), pytest.raises(UnavailableError, match="Another Abreast"):
        DataFolder(tmp_path)
    DataFolder(tmp_path).close()


def test_a_shared_folder_has_many_users_and_one_id(tmp_path):
    with closing(DataFolder(tmp_path, shared=True)) as first:
        assert first.id() == DataFolder(tmp_path, shared=True).id()
        assert first.id() != DataFolder(tmp_path / "other", shared=True).id()


def test_the_two_kinds_of_folder_are_never_mixed_up(tmp_path):
    with closing(DataFolder(tmp_path / "own")) as own:
        own.database.touch()
    with pytest.raises(UnavailableError, match="library of a single machine"):
        DataFolder(tmp_path / "own", shared=True)
    DataFolder(tmp_path / "ours", shared=True)
    with pytest.raises(UnavailableError, match="shared by several machines"):
        DataFolder(tmp_path / "ours")


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match="cannot be used"):
        DataFolder(tmp_path / "file")


def test_the_holder_is_found_from_the_folder_until_it_leaves(tmp_path):
    address = Address("http://localhost", str(tmp_path / "socket"))
    with closing(DataFolder(tmp_path)):
        announce(tmp_path, address)
        assert is_held(tmp_path) and announced(tmp_path) == address
    assert not is_held(tmp_path) and announced(tmp_path) is None


def test_a_new_holder_drops_the_address_of_one_that_was_killed(tmp_path):
    announce(tmp_path, Address("http://localhost", str(tmp_path / "socket")))
    assert not is_held(tmp_path)
    with closing(DataFolder(tmp_path)):
        assert announced(tmp_path) is None
