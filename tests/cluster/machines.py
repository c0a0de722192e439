"""Real processes on loopback, which stand for several machines."""

import subprocess
from contextlib import suppress
from pathlib import Path

import httpx

from tests.server import ABREAST, Server, environment, free_port, until


class Machine(Server):
    """`abreast serve` or `abreast worker`. Entering does not wait, so that all start at once."""

    def __init__(self, command, folder, name, **env):
        super().__init__(folder / "shared", **env)
        self._command = command
        self._log = folder / f"{name}.log"

    def __enter__(self):
        options = "--port", str(self.port), "--data-dir", str(self.data_dir)
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [ABREAST, self._command, *options],
                stdout=log,
                stderr=log,
                env=environment(**self.env),
                cwd=self._log.parent,
            )
        return self

    def wait_until_ready(self):
        until(self._is_ready, "the process to start")


class Chroma:
    def __init__(self, folder):
        self.folder = folder
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        options = "--path", self.folder, "--host", "127.0.0.1", "--port", str(self._port)
        command = [Path(ABREAST).with_name("chroma"), "run", *options]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        with httpx.Client(base_url=self.url, trust_env=False) as http:
            until(lambda: self._answers(http), "Chroma to start")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _answers(self, http):
        assert self._process.poll() is None, "Chroma exited"
        with suppress(httpx.TransportError):
            return http.get("/api/v2/heartbeat").is_success
        return False
