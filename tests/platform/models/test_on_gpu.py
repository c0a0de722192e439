"""The path for a GPU, on PyTorch's CPU device."""

import socket

import pytest
from huggingface_hub import close_session
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.errors import UnavailableError
from abreast.platform.models.inference import Embedder, Reader
from abreast.platform.models.loading import load_models
from abreast.platform.models.prepared import ModelSource, Role
from abreast.platform.settings import Settings
from tests.platform.models.texts import PASSAGES


@pytest.fixture(scope="module")
def on_gpu():
    """Imported late, or every test process would wait for PyTorch."""
    from abreast.platform.models import on_gpu

    return on_gpu


def test_vectors_can_be_compared_with_those_made_on_a_cpu(on_gpu, models):
    embedder = Embedder(
        on_gpu.open_on_device(ModelSource(Role.EMBEDDER, Settings().embedder_model), "cpu")
    )
    assert embedder.id == models.embedder.id
    assert (embedder.embed(PASSAGES) * models.embedder.embed(PASSAGES)).sum(axis=1).min() > 0.99


def test_padding_does_not_move_the_readers_answers(on_gpu):
    reader = Reader(on_gpu.open_on_device(ModelSource(Role.READER, Settings().reader_model), "cpu"))
    texts = ["The rent is $900 a month.", "Each month the rent is $1,250 in all."]
    spans = [reading.best for reading in reader.read("What is the rent?", texts)]
    assert "900" in texts[0][slice(*spans[0])] and "1,250" in texts[1][slice(*spans[1])]


@pytest.mark.parametrize("role", [Role.EMBEDDER, Role.RERANKER])
def test_a_downloaded_model_is_opened_without_the_network(on_gpu, role, monkeypatch):
    source, tried = ModelSource(role, getattr(Settings(), f"{role}_model")), []
    on_gpu.open_on_device(source, "cpu")

    def refuse(*address, **_):
        tried.append(address)
        raise OSError("no network")

    close_session()  # Or a connection that is still open would be used.
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    on_gpu.open_on_device(source, "cpu")
    assert tried == []


def test_a_missing_gpu_is_named(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(UnavailableError, match=r"ABREAST_DEVICE.*no GPU"):
        load_models(Settings(device="cuda"))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 6000)))
def test_every_input_is_in_one_bounded_batch_of_like_lengths(on_gpu, lengths):
    groups = list(on_gpu.batches(lengths))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        sizes = [lengths[index] for index in group]
        assert len(group) == 1 or max(sizes) * len(group) <= on_gpu.BATCH_TOKENS
        assert max(sizes) <= min(sizes) * on_gpu.LENGTH_SPREAD


def test_inputs_of_like_length_share_a_batch(on_gpu):
    assert list(on_gpu.batches([100, 10, 101, 11])) == [[1, 3], [0, 2]]
