"""What `./run` asks of pip, and what the pins and the Compose file hold."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from abreast.platform.settings import Settings

ROOT = Path(__file__).parents[1]
# Notes what it is asked to install, so that no test downloads anything.
PYTHON = """#!/bin/sh
case "$*" in
  *"pip config list"*) echo "$PIP_SETTINGS" ;;
  *"pip install"*) echo "$*" >>pip.log ;;
esac
"""
UNAME = '#!/bin/sh\nif [ "$1" = -s ]; then echo "$SYSTEM"; else echo "$MACHINE"; fi\n'


@pytest.fixture
def run(tmp_path):
    """Gives what `./run` said, and what it asked pip to install."""
    for name in ("run", "pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(ROOT / name, tmp_path)
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    empty = "#!/bin/sh\n"
    for name, text in {
        "python": PYTHON,
        "uname": UNAME,
        "abreast": empty,
        "getconf": empty,
    }.items():
        (programs / name).write_text(text)
        (programs / name).chmod(0o755)

    def run(*arguments, **variables):
        (log := tmp_path / "pip.log").write_text("")
        usual = {"PATH": f"{programs}:/usr/bin:/bin", "SYSTEM": "Linux", "MACHINE": "x86_64"}
        done = subprocess.run(
            ["./run", *arguments], cwd=tmp_path, env=usual | variables, capture_output=True
        )
        return done.stderr.decode(), log.read_text()

    return run


@pytest.mark.parametrize(
    ("variables", "is_from_cpu_index"),
    [
        ({}, True),
        ({"PIP_SETTINGS": "global.timeout='60'"}, True),
        ({"PIP_SETTINGS": "global.index-url='https://mirror.example/simple'"}, False),
        ({"ABREAST_DEVICE": "cuda:1"}, False),
    ],
)
def test_pytorch_is_the_cpu_build_unless_there_is_a_mirror_or_a_gpu(
    run, variables, is_from_cpu_index
):
    first = run("list", **variables)[1].splitlines()[0]
    assert ("/whl/cpu torch==" in first) is is_from_cpu_index


def test_the_test_tools_are_installed_once_and_only_for_tests(run):
    assert "requirements-dev" not in run("list")[1]
    assert "pytest==" in run("test", "--install")[1]
    assert run("test", "--install") == run("list") == ("", "")


def test_set_up_runs_again_when_the_command_has_moved(run, tmp_path):
    run("list")
    project = tmp_path / "pyproject.toml"
    project.write_text(project.read_text().replace(":main", ":start"))
    assert "Installing" in run("list")[0]


@pytest.mark.parametrize(
    ("system", "machine", "advice"),
    [("Darwin", "x86_64", "container"), ("MINGW64_NT-10.0", "x86_64", "WSL 2")],
)
def test_an_unsupported_system_is_told_what_to_use(run, system, machine, advice):
    said, installed = run(SYSTEM=system, MACHINE=machine)
    assert advice in said and not installed


def test_the_pin_check_names_a_system_with_no_wheel():
    platforms = ("manylinux_2_28_x86_64", "manylinux2014_aarch64", "macosx_15_0_arm64")
    files = [f"pic-2.0-cp37-abi3-{own}.whl" for own in platforms] + ["pic-1.0-py3-none-any.whl"]
    page = "".join(f"<a>{name}</a>" for name in [*files, "pic-2.0.tar.gz"]).encode()
    unserved = runpy.run_path(str(ROOT / ".ci/pin.py"))["unserved"]
    assert {own.partition(" on ")[0] for own in unserved(page, "2.0")} == {"macOS 14"}
    assert unserved(page, "1.0") == []


def test_compose_passes_every_setting_that_the_image_leaves_open():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    open_ones = Settings.model_fields.keys() - {"host", "port", "data_dir", "models_dir"}
    for name in ("abreast", "server", "second-worker", "prepare"):
        assert {f"ABREAST_{own.upper()}" for own in open_ones} <= services[name][
            "environment"
        ].keys()


@pytest.mark.parametrize("written", ["3, 4", "[3, 4]"])
def test_a_list_setting_takes_commas_or_json(monkeypatch, written):
    monkeypatch.setenv("ABREAST_REPORT_CHAPTERS", written)
    assert Settings().report_chapters == (3, 4)
