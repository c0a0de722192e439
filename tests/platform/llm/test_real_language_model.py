"""A real language model, through a real server and in the local provider's child process."""

import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from abreast.errors import UnavailableError
from abreast.platform.llm.configuration import language_model
from abreast.platform.llm.language import PromptMessage, prompt_tokens
from abreast.platform.llm.prompts import greeting_prompt
from abreast.platform.settings import Settings
from abreast.platform.work import Usage, counted
from tests.server import free_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STARTING_SECONDS = 300


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """PyTorch's threads wait for each other, which is many times slower on a busy machine."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture
def served(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while not _is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_listening(port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


def test_a_real_server_answers_and_counts_tokens(served):
    model = language_model(Settings(llm_base_url=served, llm_model=MODEL, llm_max_tokens=12))
    usage = Usage()
    assert "Paris" in "".join(counted(model.stream(greeting_prompt()), usage))
    assert 0 < usage.output_tokens <= 12 and not usage.estimated


def test_the_local_model_answers_after_an_answer_that_was_left_half_way():
    settings = Settings(llm_provider="local", llm_model=MODEL, llm_max_tokens=12)
    text = "Net operating income was $1,204,500 in 2023, a cap rate of 6.25% [DocA:p5]. " * 4
    long = [PromptMessage("system", "Be brief."), PromptMessage("user", text)]
    with closing(language_model(settings)) as model:
        with closing(model.stream([PromptMessage("user", "Tell me a long story.")])) as story:
            next(story)
        assert "Paris" in "".join(model.stream(greeting_prompt()))

        usage = Usage()
        with pytest.raises(UnavailableError, match="length limit"):
            list(counted(model.stream(long), usage))
    assert usage.input_tokens <= prompt_tokens(long) < 1.5 * usage.input_tokens


def test_a_local_model_that_cannot_be_loaded_names_the_setting(tmp_path):
    with (
        closing(language_model(Settings(llm_provider="local", llm_model=str(tmp_path)))) as model,
        pytest.raises(UnavailableError, match=r"could not be loaded.*ABREAST_LLM_MODEL"),
    ):
        list(model.stream(greeting_prompt()))
