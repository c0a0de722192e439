"""A prepared model on ONNX Runtime."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tokenizers import Encoding, Tokenizer

from abreast.errors import UnavailableError
from abreast.platform.cores import Cores
from abreast.platform.models.network import Engine, Floats, Network, padded
from abreast.platform.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TOKENIZER_FILE,
    Manifest,
    Role,
)
from abreast.platform.models.runtime import evaluate, open_session


def open_on_cpu(role: Role, folder: Path, cores: Cores) -> Network:
    def load() -> tuple[Tokenizer, Engine]:
        with _reading(role, folder):
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            return tokenizer, _OneByOne(folder / GRAPH_FILE, cores)

    with _reading(role, folder):
        manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    return Network(role, manifest, load)


@contextmanager
def _reading(role: Role, folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Both libraries raise direct children of Exception.
        raise UnavailableError(
            f"The prepared {role} model is damaged ({error}). "
            f"Delete {folder}, and it is prepared again at the next start.",
            "model_unavailable",
        ) from error


class _OneByOne:
    """With no batches there is no padding to compute, and no result depends on another input."""

    def __init__(self, graph: Path, cores: Cores) -> None:
        self._session = open_session(graph)
        self._cores = cores

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        return self._cores.map(self._output, encodings)

    def _output(self, encoding: Encoding) -> Floats:
        output: Floats = evaluate(self._session, padded([encoding], 0))[0][0]
        return output
