"""Data folders as earlier code wrote them. None has vectors, and only the unfinished have jobs."""

from contextlib import closing

import pytest
from starlette.testclient import TestClient

from abreast.app import App
from abreast.interfaces.api.server import create_api
from abreast.platform.settings import Settings
from abreast.platform.storage.vectors import VectorStore
from tests.compatibility.make_folder import FOLDERS, LEASE, UNFINISHED, lasting, unpack
from tests.server import Server, until


def without_additions(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_additions(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [without_additions(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("archive", sorted(FOLDERS.iterdir()), ids=lambda path: path.name)
def test_an_earlier_folder_opens_whole_and_gets_its_vectors_back(archive, tmp_path, models):
    answers = unpack(archive, tmp_path)
    key = answers.pop("key", None)
    with App(Settings(data_dir=tmp_path, require_login=bool(key))) as app:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        http = TestClient(create_api(app), "http://localhost", headers=headers)
        until(lambda: all(d.status == "indexed" for d in app.library.usable("local")))
        elm, oak = app.library.usable("local")
        until(lambda: app.library.open("local", oak.id).vectors is not None)
        for path, then in answers.items():
            until(lambda: http.get(path).json().get("status") != "updating")  # noqa: B023
            now = lasting(path, http.get(path).raise_for_status().json())
            assert without_additions(now, then) == then, path

        assert http.get(f"/v1/documents/{oak.id}/file").text == LEASE
        assert http.get(f"/v1/documents/{oak.id}/pages/1.png").content.startswith(b"\x89PNG")
        assert "$3,800" in app.search("local", "security deposit", None, 1)[0].passage.text
        until(lambda: app.library.open("local", elm.id).vectors is not None)
    with closing(VectorStore(tmp_path / "vectors", models.embedder.id)) as vectors:
        assert all(vectors.load("local", d.id, d.passages) is not None for d in (elm, oak))


@pytest.mark.parametrize("archive", sorted(UNFINISHED.iterdir()), ids=lambda path: path.name)
def test_a_grid_and_a_report_that_earlier_code_left_unfinished_go_on(archive, tmp_path):
    then = unpack(archive, tmp_path)
    paths = [f"/v1/{kind}s/{then[kind]['id']}" for kind in ("grid", "report")]
    written, unwritten = then["report"]["chapters"][0]["sections"]
    assert 0 < then["grid"]["cells_read"] < then["grid"]["cells_total"]
    assert written["markdown"] and not unwritten["markdown"]

    with Server(tmp_path) as server:
        until(lambda: all(server.get(p)["status"] not in ("queued", "running") for p in paths))
        grid, report = map(server.get, paths)
        rents = server.get(f"{paths[0]}/comparison")["rows"][0]["cells"]

    assert (grid["status"], grid["cells_read"]) == ("done", then["grid"]["cells_total"])
    assert [cell["value"] for cell in rents] == [2400, 1900, *range(1900, 1906)]
    kept, added = report["chapters"][0]["sections"]
    assert report["status"] == "done" and without_additions(kept, written) == written
    assert added["title"] == unwritten["title"] and "$500" in added["markdown"]
    assert report["summary"]["citations"] and report["conclusion"]["markdown"]
