"""A server of the benchmark's own, and ways to use and weigh it."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

POLL_SECONDS = 0.05


class Server:
    """Any server that speaks the HTTP API."""

    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=None, trust_env=False)

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(path, json=body).raise_for_status().json()

    def send(self, name, content):
        """Upload a file and give its id, without waiting."""
        response = self.http.post("/v1/documents", files={"file": (name, content)})
        return response.raise_for_status().json()["id"]

    def wait(self, ids, status="indexed"):
        for id in ids:
            path = f"/v1/documents/{id}"
            while (document := self.get(path))["status"] not in (status, "indexed"):
                if document["error"]:
                    raise SystemExit(f"{document['name']}: {document['error']}")
                time.sleep(POLL_SECONDS)

    def ask(self, ids, text):
        """Ask in a new chat. Gives the seconds until each kind of event first came."""
        started, seconds = time.perf_counter(), {}
        path = f"/v1/chats/{self.post('/v1/chats', document_ids=ids)['id']}/messages"
        with self.http.stream("POST", path, json={"text": text}) as response:
            for line in response.raise_for_status().iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    seconds.setdefault(value, time.perf_counter() - started)
                elif field == "data" and "error" in seconds:
                    raise SystemExit(json.loads(value)["detail"])
        return seconds


class OwnServer(Server):
    """`abreast serve`, started here."""

    def __init__(self, data_dir):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        super().__init__(f"http://127.0.0.1:{port}")
        command = [Path(sys.executable).with_name("abreast"), "serve", "--port", str(port)]
        started = time.perf_counter()
        self.process = psutil.Popen(
            [*command, "--data-dir", data_dir], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while not self._is_ready():
            time.sleep(POLL_SECONDS)
        self.start_seconds = time.perf_counter() - started

    def resident_mb(self):
        """With its child processes."""
        family = [self.process, *self.process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family) / 2**20

    def _is_ready(self):
        if self.process.poll() is not None:
            raise SystemExit("The server did not start. Run `abreast doctor`.")
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success
        return False


@contextmanager
def serving(data_dir=None):
    """A server on that data folder, or on an empty one."""
    with TemporaryDirectory() as empty:
        server = OwnServer(data_dir or empty)
        try:
            yield server
        finally:
            server.process.terminate()
            server.process.wait()
