"""Child processes for PyMuPDF, which is not thread-safe and can crash or hang on a bad file.

Run as a program, this module is the child.

Pebble 5.2 cannot take this pool's place. Its children run the caller's script again, so a script
without a `__main__` guard fails. A child that dies while idle breaks its whole pool, and stopping
it leaves a running call unanswered. It was slower too: 250 ms to start against 160, and 0.4 ms a
call against 0.2.
"""

import gc
import logging
import math
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from queue import LifoQueue
from typing import ParamSpec, TypeVar, cast

from abreast.documents.limits import is_out_of_memory
from abreast.errors import AbreastError, UnavailableError, UnreadableError
from abreast.platform.logs import trace_of
from abreast.text.words import forget_texts

P = ParamSpec("P")
T = TypeVar("T")

_GRACE_SECONDS = 5
"""How long after the time limit a child ends itself, if no parent is left to do it."""
LARGE_RESULT = 8 * 2**20
"""In bytes: about 600 pages. Only by ending does a child return all the memory that those took."""
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
"""A file's words all live until it is read, so looking for garbage among them only takes time."""
_STACKS_MB = 32
"""For each core. OCR starts four threads on it, whose stacks count as memory but stay empty."""
OUT_OF_MEMORY = "out_of_memory"
_REMEDY = "Open it, save a new copy and upload that."

log = logging.getLogger(__name__)


class Sandbox:
    """Runs functions in `size` children, which import the `preload` modules as they start."""

    def __init__(
        self, size: int, timeout: float, preload: Sequence[str] = (), memory_mb: int = 0
    ) -> None:
        """With a `memory_mb` of 0, a child's memory has no cap."""
        self.size = size
        self._spare_in_use = threading.Lock()
        self._timeout = timeout
        self._closed = False
        self._children = [_Child(preload, memory_mb) for _ in range(size + 1)]
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in self._children[:size]:
            self._idle.put(child)

    def warm_up(self) -> None:
        """Starts the children that have never run, ahead of their first task."""
        for child in self._children[: self.size]:
            child.start_once()

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function in a child. A crash or a hang is an `UnreadableError`."""
        child = self._idle.get()
        try:
            return self._call(child, partial(function, *args, **kwargs))
        finally:
            self._idle.put(child)

    def run_aside(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """The same in one more child, which is started when it is first needed."""
        with self._spare_in_use:
            return self._call(self._children[-1], partial(function, *args, **kwargs))

    def close(self) -> None:
        self._closed = True
        for child in self._children:
            child.kill()

    def _call(self, child: "_Child", task: Callable[[], T]) -> T:
        try:
            self._check_open()
            return cast(T, child.call(task, self._timeout))
        except UnreadableError:
            self._check_open()  # A child that `close` killed says nothing about the file.
            raise

    def _check_open(self) -> None:
        if self._closed:
            raise UnavailableError("The server is stopping. Try again shortly.", "stopping")


class _Child:
    _process: subprocess.Popen[bytes]
    _connection: Connection
    _ready: bool

    def __init__(self, preload: Sequence[str], memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._arguments = [str(memory_mb), *preload]
        self._first_start = threading.Lock()
        self._is_new = True

    def start_once(self) -> None:
        with self._first_start:
            if self._is_new:
                self._start()
                self._is_new = False

    def call(self, task: Callable[[], object], timeout: float) -> object:
        self.start_once()
        if self._process.poll() is not None:
            self._start()
        try:
            if not self._ready:
                self._ready = self._connection.recv()  # Start-up does not count towards the limit.
            self._connection.send((task, timeout))
            finished = self._connection.poll(timeout)
            reply = self._connection.recv_bytes() if finished else b""
        except (EOFError, OSError) as error:
            self.kill()
            raise UnreadableError(f"The file crashed the reader. {_REMEDY}", "crashed") from error
        if not finished:
            self.kill()
            raise UnreadableError(
                f"The file took more than {timeout:g} seconds to read. "
                "Split it, or raise ABREAST_PARSE_TIMEOUT.",
                "timed_out",
            )
        if len(reply) > LARGE_RESULT:
            self.kill()
            self._start()
        result, fault = pickle.loads(reply)
        if fault == OUT_OF_MEMORY:
            self.kill()
            raise UnreadableError(
                f"The file needs more than {self._memory_mb:,} MB of memory to read. "
                "Split it, or raise ABREAST_MAX_READER_MEMORY_MB.",
                OUT_OF_MEMORY,
            )
        if isinstance(fault, AbreastError):
            raise fault
        if fault:
            log.warning("The reader failed:\n%s", fault)
            raise UnreadableError(f"The file is damaged and cannot be read. {_REMEDY}", "damaged")
        return result

    def kill(self) -> None:
        with self._first_start:
            if self._is_new:
                return
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()

    def _start(self) -> None:
        self._ready = False
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), *self._arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            )


def _serve(connection: Connection, memory_mb: int, preload: Sequence[str]) -> None:
    # These reach the whole process group, and it is for the parent to say when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    for module in preload:
        import_module(module)
    # A parser's warning may quote a cell or a sheet's name, and stderr is the server's log.
    warnings.simplefilter("ignore")
    if memory_mb:
        _cap_memory(memory_mb)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    connection.send(True)
    while True:
        task, timeout = connection.recv()
        # A hang in C code blocks the thread above, but not the system's alarm.
        signal.alarm(math.ceil(timeout) + _GRACE_SECONDS)
        connection.send_bytes(_outcome(task))
        signal.alarm(0)
        del task
        forget_texts()
        gc.collect()


def _cap_memory(megabytes: int) -> None:
    """Of data and not of address space, of which ONNX Runtime reserves far more than it uses."""
    if sys.platform == "linux":  # Elsewhere this limit leaves out mapped memory.
        wanted = (megabytes + _STACKS_MB * (os.cpu_count() or 1)) * 2**20
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or wanted < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))


def _outcome(task: Callable[[], object]) -> bytes:
    """The result and the fault, pickled."""
    fault: AbreastError | str
    try:
        return pickle.dumps((task(), None))
    except Exception as error:
        if is_out_of_memory(error):
            fault = OUT_OF_MEMORY
        else:  # The parent logs a trace. PyMuPDF's own errors do not survive pickling.
            fault = error if isinstance(error, AbreastError) else trace_of(error)
    return pickle.dumps((None, fault))


def _exit_with_parent() -> None:
    """Nothing is ever written to standard input: it ends when the parent does, however it does."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    try:
        _serve(Connection(int(sys.argv[1])), int(sys.argv[2]), sys.argv[3:])
    except (EOFError, ConnectionError):
        os._exit(0)
