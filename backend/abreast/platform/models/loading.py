"""Prepares the models once, and loads them at every start."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Encoding, Tokenizer

from abreast.errors import UnavailableError
from abreast.platform.cores import Cores
from abreast.platform.models.inference import Chooser, Embedder, Entailment, Reader, Reranker
from abreast.platform.models.network import Engine, Floats, Network, padded
from abreast.platform.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TOKENIZER_FILE,
    ModelManifest,
    ModelSource,
    Role,
)
from abreast.platform.models.runtime import evaluate, open_session
from abreast.platform.settings import Settings


@dataclass(frozen=True)
class Models:
    embedder: Embedder
    reranker: Reranker
    reader: Reader
    entailment: Entailment
    chooser: Chooser
    networks: tuple[Network, ...] = ()


def sources(settings: Settings) -> list[ModelSource]:
    return [
        ModelSource(Role.EMBEDDER, settings.embedder_model),
        ModelSource(Role.RERANKER, settings.reranker_model),
        ModelSource(Role.READER, settings.reader_model),
        ModelSource(Role.ENTAILMENT, settings.entailment_model),
        ModelSource(Role.CHOOSER, settings.chooser_model),
    ]


def prepare_models(settings: Settings) -> None:
    """Fetch and export the models that are missing, with progress on standard error.

    A child process does it, so that this one never pays for importing PyTorch.
    """
    models_dir = settings.models_dir.expanduser()
    missing = [source for source in sources(settings) if not source.is_prepared(models_dir)]
    if not missing:
        return
    command = [sys.executable, "-P", "-m", "abreast.platform.models.export", str(models_dir)]
    command += [f"{source.role}={source.name}" for source in missing]
    child = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace")
    if child.returncode:
        raise UnavailableError(
            child.stdout.strip()
            or f"Preparing the models stopped with status {child.returncode}. "
            "Check that there is free memory and disk space, then start again.",
            "model_unavailable",
        )


def load_models(settings: Settings, lazily: bool = False) -> Models:
    """`lazily` leaves each to its first use, or until its network is opened."""
    networks = _on_cpu(settings) if settings.device == "cpu" else _on_gpu(settings)
    for network in () if lazily else networks.values():
        network.open()
    return Models(
        Embedder(networks[Role.EMBEDDER]),
        Reranker(networks[Role.RERANKER]),
        Reader(networks[Role.READER]),
        Entailment(networks[Role.ENTAILMENT]),
        Chooser(networks[Role.CHOOSER]),
        tuple(networks.values()),
    )


def _on_cpu(settings: Settings) -> dict[Role, Network]:
    prepare_models(settings)
    models_dir, cores = settings.models_dir.expanduser(), Cores(settings.threads)
    return {
        source.role: _open_on_cpu(source.role, source.folder(models_dir), cores)
        for source in sources(settings)
    }


def _on_gpu(settings: Settings) -> dict[Role, Network]:
    from abreast.platform.models.on_gpu import open_on_device

    return {source.role: open_on_device(source, settings.device) for source in sources(settings)}


def _open_on_cpu(role: Role, folder: Path, cores: Cores) -> Network:
    def load() -> tuple[Tokenizer, Engine]:
        with _reporting_damage(role, folder):
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            return tokenizer, _CpuEngine(folder / GRAPH_FILE, cores)

    with _reporting_damage(role, folder):
        manifest = ModelManifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    return Network(role, manifest, load)


@contextmanager
def _reporting_damage(role: Role, folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Both libraries raise direct children of Exception.
        raise UnavailableError(
            f"The prepared {role} model is damaged ({error}). "
            f"Delete {folder}, and it is prepared again at the next start.",
            "model_unavailable",
        ) from error


class _CpuEngine:
    """With no batches there is no padding to compute, and no result depends on another input."""

    def __init__(self, graph: Path, cores: Cores) -> None:
        self._session = open_session(graph)
        self._cores = cores

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        return self._cores.map(self._output, encodings)

    def _output(self, encoding: Encoding) -> Floats:
        output: Floats = evaluate(self._session, padded([encoding], 0))[0][0]
        return output
