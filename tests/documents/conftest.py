import pytest

from tests.documents.reading import read_file


@pytest.fixture
def read(tmp_path):
    def read(content, name="file.pdf", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / name, **settings)

    return read
