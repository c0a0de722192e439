from contextlib import closing
from itertools import islice

import pytest
from typer.testing import CliRunner

from abreast.interfaces.admin.doctor import examine
from abreast.interfaces.cli import commands
from abreast.platform.settings import Settings
from abreast.platform.storage.data_folder import DataFolder
from tests.scripted_model import ScriptedModel
from tests.server import free_port


@pytest.fixture
def doctor(tmp_path):
    def run(server):
        env = {
            "ABREAST_DATA_DIR": str(tmp_path / "data"),
            "ABREAST_MODELS_DIR": str(tmp_path / "models"),
            "ABREAST_LLM_BASE_URL": server.url,
            "ABREAST_LLM_MODEL": "scripted",
        }
        return CliRunner().invoke(commands, ["doctor"], env=env)

    return run


def test_a_sound_language_model_is_reported_with_its_tokens(doctor):
    with ScriptedModel(
        '{"cells": [{"aspect": "amount paid in advance", "answer": "$300"}]}'
    ) as server:
        result = doctor(server)
    assert result.exit_code == 0
    assert "31 in, 7 out" in result.output and "ok      Reading" in result.output
    assert "abreast prepare" in result.output


def test_a_refused_key_fails_and_names_the_setting(doctor):
    with ScriptedModel(status=401) as server:
        result = doctor(server)
    assert result.exit_code == 1
    assert "failed  Language model" in result.output and "ABREAST_LLM_API_KEY" in result.output


def test_a_model_that_cannot_write_json_is_only_noted(doctor):
    with ScriptedModel("Paris.") as server:
        result = doctor(server)
    assert result.exit_code == 0 and "note    Reading" in result.output


def test_it_goes_on_after_a_fault_and_runs_beside_a_server(tmp_path, models):
    settings = Settings(data_dir=tmp_path, glossary_file=tmp_path / "missing.toml")
    with closing(DataFolder(tmp_path)):
        states = {finding.part: finding.state for finding in examine(settings)}
    assert states == {
        "Data folder": "note",
        "Database": "ok",
        "Chroma": "note",
        "Glossary": "failed",
        "Models": "ok",
        "Language model": "note",
    }


def test_it_names_the_servers_that_do_not_answer(tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    urls = {"database_url": f"postgresql://ann@{closed}/abreast", "chroma_url": f"http://{closed}"}
    folder, database, chroma = islice(examine(Settings(data_dir=tmp_path, **urls)), 3)
    assert (folder.state, database.state, chroma.state) == ("ok", "failed", "failed")
    assert "ABREAST_DATABASE_URL" in database.text and "ABREAST_CHROMA_URL" in chroma.text
