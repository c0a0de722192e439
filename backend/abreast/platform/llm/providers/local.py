"""A small model in a child process, so that the server itself never imports PyTorch."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict
from queue import Empty, SimpleQueue

from pydantic import BaseModel

from abreast.platform.llm.language import ModelError
from abreast.platform.llm.providers.provider import (
    THINKING_TOKENS,
    Delta,
    Provider,
    ProviderRequest,
    silence,
)
from abreast.platform.settings import Settings
from abreast.platform.work import Cancellation, current_work

LOADING_SECONDS = 1800
"""The first start downloads the model."""
POLL_SECONDS = 0.1


class _ChildMessage(BaseModel):
    request: int
    """The number of the request that it answers. Replies about loading have 0."""
    error: str = ""
    delta: Delta = Delta()


class LocalProvider(Provider):
    """The child starts with the first question, and writes one answer at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turn = threading.Lock()
        self._child: _ModelProcess | None = None

    def attempt(self, request: ProviderRequest) -> Generator[Delta, None, None]:
        cancellation = current_work().cancellation
        while not self._turn.acquire(timeout=POLL_SECONDS):
            cancellation.check()
        try:
            if not (self._child and self._child.is_alive):
                self.close()
                self._child = _ModelProcess(self._settings)
            yield from self._child.answer(request, cancellation)
        finally:
            self._turn.release()

    def models(self) -> list[str]:
        """There is no server to ask."""
        return [self._settings.llm_model] if self._settings.llm_model else []

    def close(self) -> None:
        if self._child:
            self._child.end()


class _ModelProcess:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__name__}_child", settings.llm_model or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent. The child ends when its input does.
            start_new_session=True,
        )
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._is_loaded = False
        self._requests = 0
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def answer(
        self, request: ProviderRequest, cancellation: Cancellation
    ) -> Generator[Delta, None, None]:
        if not self._is_loaded:
            self._receive(LOADING_SECONDS, cancellation)
            self._is_loaded = True
        self._requests += 1
        limit = request.max_tokens + THINKING_TOKENS * request.thinks
        messages = [*map(asdict, request.messages)]
        self._send(request=self._requests, messages=messages, max_tokens=limit)
        try:
            while True:
                reply = self._receive(self._settings.llm_timeout, cancellation)
                if reply.request == self._requests:
                    yield reply.delta
                    if reply.delta.finish:
                        return
        finally:
            self._send(request=0)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):  # What it had not read cannot be flushed.
            self._process.stdin.close()

    def _send(self, **request: object) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # `_receive` reports a child that has ended.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, seconds: float, cancellation: Cancellation) -> _ChildMessage:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            cancellation.check()
            with suppress(Empty):
                return self._read(self._replies.get(timeout=POLL_SECONDS))
        self.end()
        raise silence(seconds)

    def _read(self, line: bytes) -> _ChildMessage:
        if not line.endswith(b"\n"):
            self.end()
            status = self._process.returncode
            raise ModelError(f"stopped with status {status}. Check that there is free memory")
        reply = _ChildMessage.model_validate_json(line)
        if reply.error and reply.request == self._requests:
            if not self._is_loaded:
                self.end()
            raise ModelError(reply.error)
        return reply

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._replies.put(line)
        self._replies.put(b"")


PROVIDER = LocalProvider
