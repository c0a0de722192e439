import json
import socket
import subprocess
from contextlib import closing

import pytest

from abreast.storage.folder import DataFolder
from tests.pdfs import pdf
from tests.server import ABREAST, PATIENCE, environment, free_port


@pytest.fixture
def abreast(tmp_path):
    """Runs the command in a folder that has two leases and a letter."""
    for name, rent in (("Elm.pdf", "$2,400"), ("Oak.pdf", "$1,900")):
        (tmp_path / name).write_bytes(pdf(f"<p>The monthly rent is {rent}.</p>"))
    (tmp_path / "letter.pdf").write_text("Dear reader,")
    return lambda *arguments: subprocess.run(
        [ABREAST, *map(str, arguments)],
        cwd=tmp_path,
        env=environment(ABREAST_DATA_DIR=tmp_path / "data"),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def complaint(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line


def test_compare_prints_a_table_while_the_library_is_in_use(abreast, tmp_path):
    with closing(DataFolder(tmp_path / "data")):
        result = abreast("compare", "Elm.pdf", "Oak.pdf", "--aspect", "rent")
        assert [path.name for path in (tmp_path / "data").iterdir()] == ["lock"]
    assert result.returncode == 0, result.stderr
    assert all(text in result.stdout for text in ("$2,400", "$1,900", "+$500", "[DocB:p1]"))


def test_compare_prints_json_with_a_row_for_each_aspect(abreast):
    result = abreast("compare", "Elm.pdf", "Oak.pdf", "--aspect=rent", "--aspect=pool", "--json")
    rent, pool = (row for row in json.loads(result.stdout)["rows"] if not row["related"])
    assert [cell["value"] for cell in rent["cells"]] == [2400, 1900]
    assert [cell["status"] for cell in pool["cells"]] == ["not_stated"] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare Elm.pdf", "two or more"),
        ("compare Elm.pdf missing.pdf", "missing.pdf is not a file"),
        ("compare Elm.pdf Oak.pdf --aspect=", "aspect is empty"),
        ("compare Elm.pdf letter.pdf", "not a PDF"),
        ("serve --port 70000", "port"),
    ],
)
def test_a_mistake_gets_one_clear_line(abreast, arguments, cause):
    assert cause in complaint(abreast(*arguments.split()))


def test_a_port_in_use_is_named(abreast):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in complaint(abreast("serve", "--port", port))


def test_a_second_server_on_one_folder_is_told_why_it_cannot_start(abreast, tmp_path):
    with closing(DataFolder(tmp_path / "data")):
        assert "Another Abreast process" in complaint(abreast("serve", "--port", free_port()))


def test_leaving_loopback_warns_that_there_is_no_log_in(abreast):
    # The port is taken, so that this test never opens one to the network.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = abreast("serve", "--host", "0.0.0.0", "--port", taken.getsockname()[1])
    assert "there is no log-in" in result.stderr
