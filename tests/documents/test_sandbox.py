import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from abreast.documents.pdf.reader import read_pdf
from abreast.documents.sandbox import LARGE_RESULT, Sandbox
from abreast.errors import UnavailableError, UnreadableError
from abreast.text.words import stem
from tests.server import PATIENCE, until


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox(1, PATIENCE)) as sandbox:
        yield sandbox


def test_work_runs_in_one_warm_child(sandbox):
    assert sandbox.run(os.getpid) == sandbox.run(os.getpid) != os.getpid()


def test_a_child_is_replaced_after_a_large_result(sandbox):
    before = sandbox.run(os.getpid)
    assert sandbox.run(bytes, LARGE_RESULT) == bytes(LARGE_RESULT)
    assert sandbox.run(os.getpid) != before
    assert not psutil.pid_exists(before)


def test_a_child_keeps_no_words_of_its_last_task(sandbox):
    assert sandbox.run(stem, "rents") == "rent"
    size = f"__import__('sys').modules['{stem.__module__}'].stem.cache_info().currsize"
    assert sandbox.run(eval, size) == 0


def test_a_crash_fails_that_task_alone(sandbox):
    with pytest.raises(UnreadableError, match="crashed"):
        sandbox.run(os._exit, 1)
    assert sandbox.run(pow, 2, 3) == 8


def test_a_child_that_died_while_idle_fails_no_task(sandbox):
    child = psutil.Process(sandbox.run(os.getpid))
    child.kill()
    child.wait()
    assert sandbox.run(pow, 2, 3) == 8


def test_a_hang_is_given_up_and_the_next_task_runs():
    with closing(Sandbox(1, timeout=1)) as sandbox:
        with pytest.raises(UnreadableError, match="more than 1 seconds"):
            sandbox.run(time.sleep, PATIENCE)
        assert sandbox.run(pow, 2, 3) == 8


def test_an_unexpected_error_is_logged_and_reported_as_damage(sandbox, caplog):
    with pytest.raises(UnreadableError, match="damaged"):
        sandbox.run(divmod, 1, 0)
    assert "ZeroDivisionError" in caplog.text


def test_a_parsers_warning_stays_out_of_the_log(capfd):
    with closing(Sandbox(1, PATIENCE)) as sandbox:
        sandbox.run(warnings.warn, "Cell A1 is marked as a date, but is 41000000.")
    assert capfd.readouterr().err == ""


def test_the_reader_keeps_its_own_errors_and_imports_nothing_heavy(sandbox, tmp_path):
    (tmp_path / "notes.pdf").write_text("Not a PDF at all")
    with pytest.raises(UnreadableError, match="not a PDF"):
        sandbox.run(read_pdf, tmp_path / "notes.pdf")
    modules = sandbox.run(eval, "list(__import__('sys').modules)")
    assert not {"torch", "onnxruntime", "chromadb", "sqlalchemy", "fastapi"} & set(modules)


def test_two_tasks_run_at_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")  # Neither end opens until the other does.
    with closing(Sandbox(2, PATIENCE)) as sandbox, ThreadPoolExecutor() as threads:
        heard = threads.submit(sandbox.run, Path.read_text, pipe)
        sandbox.run(Path.write_text, pipe, "hello")
        assert heard.result() == "hello"


def test_a_task_runs_aside_while_every_other_child_is_busy(sandbox, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        heard = threads.submit(sandbox.run, Path.read_text, pipe)
        sandbox.run_aside(Path.write_text, pipe, "hello")
        assert heard.result() == "hello"


def test_closing_does_not_blame_the_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    sandbox = Sandbox(1, PATIENCE)
    with ThreadPoolExecutor() as threads:
        reading = threads.submit(sandbox.run, Path.read_text, pipe)
        with pipe.open("w"):
            sandbox.close()
        assert isinstance(reading.exception(), UnavailableError)


def test_a_busy_child_dies_with_its_parent(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    program = (
        "import pathlib, sys; from abreast.documents.sandbox import Sandbox;"
        "Sandbox(1, 3600).run(pathlib.Path.read_text, pathlib.Path(sys.argv[1]))"
    )
    with subprocess.Popen([sys.executable, "-c", program, pipe]) as parent, pipe.open("w"):
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
        assert until(lambda: has_ended(child))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
