from contextlib import closing

import pytest

from abreast.errors import UnavailableError
from abreast.storage.folder import DataFolder


def test_a_folder_has_one_user_at_a_time(tmp_path):
    with closing(DataFolder(tmp_path)), pytest.raises(UnavailableError, match="Another Abreast"):
        DataFolder(tmp_path)
    DataFolder(tmp_path).close()


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match="cannot be used"):
        DataFolder(tmp_path / "file")
