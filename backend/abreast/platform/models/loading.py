"""Prepares the models once, and loads them at every start."""

import subprocess
import sys
from dataclasses import dataclass

from abreast.errors import UnavailableError
from abreast.platform.cores import Cores
from abreast.platform.models.chooser import Chooser
from abreast.platform.models.embedder import Embedder
from abreast.platform.models.entailment import Entailment
from abreast.platform.models.network import Network
from abreast.platform.models.on_cpu import open_on_cpu
from abreast.platform.models.prepared import Role, Source
from abreast.platform.models.reader import Reader
from abreast.platform.models.reranker import Reranker
from abreast.platform.settings import Settings


@dataclass(frozen=True)
class Models:
    embedder: Embedder
    reranker: Reranker
    reader: Reader
    entailment: Entailment
    chooser: Chooser
    networks: tuple[Network, ...] = ()


def sources(settings: Settings) -> list[Source]:
    return [
        Source(Role.EMBEDDER, settings.embedder_model),
        Source(Role.RERANKER, settings.reranker_model),
        Source(Role.READER, settings.reader_model),
        Source(Role.ENTAILMENT, settings.entailment_model),
        Source(Role.CHOOSER, settings.chooser_model),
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
        source.role: open_on_cpu(source.role, source.folder(models_dir), cores)
        for source in sources(settings)
    }


def _on_gpu(settings: Settings) -> dict[Role, Network]:
    from abreast.platform.models.on_gpu import open_on_device

    return {source.role: open_on_device(source, settings.device) for source in sources(settings)}
