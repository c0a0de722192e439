"""The `abreast` command, run in the test's own process."""

import io
import signal
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from abreast.interfaces.cli import main
from tests.server import environment


def run(data_dir, *arguments):
    out, err, handler = io.StringIO(), io.StringIO(), signal.getsignal(signal.SIGTERM)
    with (
        patch("sys.argv", ["abreast", *map(str, arguments)]),
        patch.dict("os.environ", environment(ABREAST_DATA_DIR=data_dir), clear=True),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        try:
            main()
        finally:
            signal.signal(signal.SIGTERM, handler)
    return CompletedProcess(arguments, end.value.code, out.getvalue(), err.getvalue())


def complaint(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line
