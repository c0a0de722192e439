"""Run by .ci/try-install, with the Python that it installed Abreast for."""

import sys
from pathlib import Path

import pytest

import abreast
from tests.server import Server

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("elsewhere")) as server:
        yield server


def test_the_checkout_is_out_of_reach():
    assert Path(abreast.__file__).is_relative_to(sys.prefix)
    assert str(ROOT / "backend") not in sys.path


def test_every_file_of_the_web_app_is_served(server):
    assert "/static/js/main.js" in server.http.get("/").text
    assert "/static/js/api-page.js" in server.http.get("/docs").text
    web_app = ROOT / "frontend-static"
    names = [path.relative_to(web_app) for path in web_app.rglob("[!.]*") if path.is_file()]
    assert [name for name in names if not server.http.head(f"/static/{name}").is_success] == []


def test_every_sample_has_its_files(server):
    folder = Path(abreast.__file__).with_name("sample_docs")
    for sample in server.get("/v1/samples")["items"]:
        assert all((folder / name).is_file() for name in sample["files"]), sample["id"]


def test_a_sample_loads_and_is_compared(server):
    sample = server.get("/v1/samples")["items"][0]
    ids = [document["id"] for document in server.post(f"/v1/samples/{sample['id']}")["items"]]
    row = server.post("/v1/compare", document_ids=ids[:2], aspects=["cap rate"])["rows"][0]
    assert [cell["text"] for cell in row["cells"]] == ["6.2%", "5.8%"]
