"""The commands with no server running. Those beside one are in api/test_commands.py."""

import socket
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from abreast.platform.storage.data_folder import DataFolder
from tests.commands import complaint, run
from tests.pdfs import pdf
from tests.server import ABREAST, PATIENCE, environment, free_port


@pytest.fixture
def abreast(tmp_path, monkeypatch):
    """Runs the command in a folder that has two leases, a copy of one, and a letter."""
    for name, rent in (("Elm.pdf", "$2,400"), ("Oak.pdf", "$1,900")):
        (tmp_path / name).write_bytes(pdf(f"<p>The monthly rent is {rent}.</p>"))
    (tmp_path / "copy.pdf").write_bytes((tmp_path / "Elm.pdf").read_bytes())
    (tmp_path / "letter.pdf").write_text("Dear reader,")
    (tmp_path / "notes.md").write_text("The rent is due.")
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    return partial(run, tmp_path / "data")


def test_compare_prints_a_table_while_the_library_is_in_use(abreast, tmp_path):
    with closing(DataFolder(tmp_path / "data")):
        result = subprocess.run(
            [ABREAST, "compare", "Elm.pdf", "Oak.pdf", "--aspect", "rent"],
            env=environment(ABREAST_DATA_DIR=tmp_path / "data"),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert [path.name for path in (tmp_path / "data").iterdir()] == ["lock"]
    assert (result.returncode, result.stderr) == (0, "")
    assert all(text in result.stdout for text in ("$2,400", "$1,900", "+$500", "[DocB:p1]"))


def test_a_grid_of_a_folder_says_what_it_left_out(abreast, tmp_path):
    result = abreast("grid", ".", "--aspect", "rent")
    assert result.returncode == 0, result.stderr
    elm, oak = (next(x for x in result.stdout.splitlines() if n in x) for n in ("Elm", "Oak"))
    assert "$2,400" in elm and "$1,900" in oak
    assert "letter.pdf could not be read" in result.stderr and "copies" in result.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare Elm.pdf", "two or more"),
        ("compare Elm.pdf missing.pdf", "missing.pdf is not a file"),
        ("compare missing.pdf gone.pdf", "missing.pdf is not a file"),
        ("compare Elm.pdf Oak.pdf --aspect=", "aspect is empty"),
        ("compare Elm.pdf letter.pdf", "not a PDF"),
        ("compare Elm.pdf copy.pdf", "same content as Elm.pdf"),
        ("compare Elm.pdf Oak.pdf --output table.pdf", ".xlsx"),
        ("compare Elm.pdf Oak.pdf --output missing/table.csv", "cannot be written"),
        ("redline Elm.pdf notes.md --output notes.md", "one of the inputs"),
        ("redline Elm.pdf .", "no folder"),
        ("grid Elm.pdf", "--aspect"),
        ("report Elm.pdf Oak.pdf", "Ask a question"),
        ("report Why? Elm.pdf -o report.xlsx", ".pdf"),
        ("add empty", "has no documents"),
        ("add Elm.pdf missing.pdf", "missing.pdf is not a file"),
        ("serve --port 70000", "port"),
    ],
)
def test_a_mistake_gets_one_clear_line(abreast, tmp_path, arguments, cause):
    assert cause in complaint(abreast(*arguments.split()))
    assert not (tmp_path / "data").exists()


def test_listing_a_library_that_does_not_exist_makes_none(abreast, tmp_path):
    assert abreast("list", "--json").stdout == "[]\n"
    assert not (tmp_path / "data").exists()


def test_a_port_in_use_is_named(abreast):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in complaint(abreast("serve", "--port", port))


def test_a_second_server_on_one_folder_is_told_why_it_cannot_start(abreast, tmp_path):
    with closing(DataFolder(tmp_path / "data")):
        assert "Another Abreast process" in complaint(abreast("serve", "--port", free_port()))


def test_the_package_and_the_command_import_nothing_heavy():
    script = (
        "import sys, abreast; print(*sys.modules); import abreast.interfaces.cli; "
        "[getattr(abreast, name) for name in abreast.__all__]; print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    bare, used = (set(line.split()) for line in printed.splitlines())
    assert not bare & {"httpx", "numpy", "pydantic"}
    assert not used & {"chromadb", "dbos", "fastapi", "mcp", "onnxruntime", "pymupdf", "sqlalchemy"}
