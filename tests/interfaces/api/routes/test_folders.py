import json
from functools import partial

import pymupdf
import pytest

import abreast
from abreast.interfaces.client.watcher import FolderWatcher
from tests.commands import complaint, run
from tests.pdfs import pdf
from tests.server import until
from tests.zips import zipped


def lease(name, rent):
    return f"The tenant of {name} shall pay a monthly rent of ${rent:,}."


def patch(server, path, **body):
    return server.http.patch(path, json=body).raise_for_status().json()


def rows(server, grid):
    return [document["name"] for document in server.get(grid)["documents"]]


def held(server, folder_id):
    return sorted(own["name"] for own in server.get("/v1/documents", folder_id=folder_id)["items"])


def correct(server, grid, document_id):
    until(lambda: server.get(grid)["status"] == "done", "the grid")
    patch(server, f"{grid}/cell?aspect=rent&document_id={document_id}", text="$5", reviewed=True)


def test_a_folder_scopes_a_chat_a_search_and_a_report(server, leases):
    folder = server.post("/v1/folders", name="Streets", document_ids=leases[:1])["id"]
    assert server.post("/v1/chats", folder_id=folder)["document_ids"] == leases[:1]
    both = server.post("/v1/chats", folder_id=folder, document_ids=leases[1:])
    assert both["document_ids"] == leases[::-1]
    hits = server.post("/v1/search", query="rent", folder_id=folder)["items"]
    assert {hit["document_id"] for hit in hits} == {leases[0]}
    report = server.post("/v1/reports", question="The rent?", folder_id=folder, structured=False)
    assert report["document_ids"] == leases[:1]

    file = {"file": ('The "scan".pdf', b"%PDF-1.7 cut")}
    bad = server.http.post("/v1/documents", files=file, data={"folder_id": folder}).json()
    assert (bad["name"], server.settled(bad["id"])["status"]) == ('The "scan".pdf', "failed")
    assert server.post("/v1/search", query="rent", folder_id=folder)["items"] == hits

    server.http.delete(f"/v1/documents/{bad['id']}").raise_for_status()
    patch(server, f"/v1/folders/{folder}", remove_documents=leases)
    empty = server.http.post("/v1/search", json={"query": "rent", "folder_id": folder})
    assert (empty.status_code, empty.json()["code"]) == (422, "empty_folder")
    assert server.http.post("/v1/folders", json={"name": "STREETS"}).status_code == 409


def test_a_grid_follows_its_folder_and_keeps_what_people_did(server):
    ids = [server.upload(f"{name}.txt", lease(name, 700)) for name in ("Larch", "Maple", "Pine")]
    id = server.post("/v1/folders", name="Trees", document_ids=ids)["id"]
    folder = f"/v1/folders/{id}"
    grid = "/v1/grids/" + server.post("/v1/grids", folder_id=id, aspects=["rent"], title="T")["id"]
    correct(server, grid, ids[0])
    (checks,) = server.get(f"/v1/documents/{ids[0]}/checks")["items"]
    assert (checks["title"], checks["corrections"], checks["ticks"]) == ("T", 1, 1)

    patch(server, grid, remove_documents=ids[2:])
    patch(server, folder, remove_documents=ids)
    patch(server, folder, add_documents=ids[2:])
    assert rows(server, grid) == ["Larch"]
    (warning,) = server.get(grid)["warnings"]
    assert warning["code"] == "left_folder" and "Larch" in warning["text"]

    renamed = patch(server, f"/v1/documents/{ids[0]}", name="Mélèze_2031")
    assert renamed["name"] == "Mélèze_2031.txt" and rows(server, grid) == ["Mélèze 2031"]
    assert server.get("/v1/documents", name="2031 MELEZE")["items"] == [renamed]
    compared = server.post("/v1/compare", document_ids=ids[:2], aspects=["rent"])
    assert "Mélèze" in compared["columns"][0]["name"]

    server.http.delete(folder).raise_for_status()
    assert (server.get(grid)["folder_id"], server.get(grid)["warnings"]) == (None, [])
    assert server.get(f"{grid}/cell", document_id=ids[0], aspect="rent")["cell"]["value"] == 5


def test_a_bad_file_in_a_zip_is_named_and_costs_no_other(server, versions):
    files = {
        "a/Rowan.txt": lease("Rowan", 810),
        "broken.txt": "x" * 50,
        "empty.txt": "",
        "inner.zip": zipped({"b.txt": "b"}),
        "large.txt": "a" * (2**20 + 1),
        "secret.txt": "hush",
        "setup.exe": "MZ",
        "twin.txt": server.http.get(f"/v1/documents/{versions[0]}/file").content,
    }
    content = bytearray(zipped(files, locked=["secret.txt"]))
    content[content.index(b"broken.txt") + len("broken.txt") + 1] ^= 0xFF
    answer = server.http.post("/v1/archives", files={"file": ("Deal.zip", bytes(content))}).json()
    assert {own["name"]: own["code"] for own in answer["refused"]} == {
        "broken.txt": "damaged",
        "empty.txt": "empty",
        "inner.zip": "unsupported",
        "large.txt": "too_large",
        "secret.txt": "locked",
        "setup.exe": "unsupported",
    }
    added = [(own["name"], own["is_new"]) for own in answer["files"]]
    assert added == [("Rowan.txt", True), ("twin.txt", False)]
    assert answer["folder"]["name"] == "Deal"
    assert held(server, answer["folder"]["id"]) == ["Birch_v1.txt", "Rowan.txt"]


def test_files_of_a_zip_that_get_one_name_all_join_its_folder(server):
    paths = "Elm/Lease.txt", "Elm - Lease.txt", "Lease.txt"
    content = zipped({path: lease(path, 720) for path in paths})
    answer = server.http.post("/v1/archives", files={"file": ("Namesakes.zip", content)}).json()
    assert len(answer["files"]) == len(answer["folder"]["document_ids"]) == len(paths)


def test_the_commands_fill_a_folder_and_read_from_it(server, tmp_path):
    command = partial(run, server.data_dir)
    files = {"Teak.txt": lease("Teak", 640), "Walnut.txt": lease("Walnut", 460), "x.exe": "MZ"}
    (tmp_path / "Woods.zip").write_bytes(zipped(files))
    added = command("add", tmp_path / "Woods.zip")
    assert added.returncode == 1 and "x.exe was left out" in added.stderr
    table = json.loads(command("grid", "--folder=woods", "--aspect=rent", "--json").stdout)
    assert [cell["value"] for cell in table["rows"][0]["cells"]] == [640, 460]
    grid = "/v1/grids/" + server.get("/v1/grids")["items"][0]["id"]

    command("folders", "create", "Sold")
    assert command("folders", "move", "Woods", "Sold", "Teak").returncode == 0
    assert rows(server, grid) == ["Walnut"]
    assert "$640" in command("ask", "What is the rent?", "--folder=Sold").stdout
    command("folders", "delete", "Sold")
    assert "no folder “Sold”" in complaint(command("list", "--folder=Sold"))
    assert command("list", "--name=teak").stdout.splitlines()[1].endswith("Teak.txt")


@pytest.fixture
def watch(server):
    """Starts a watch, and gives the function that has it look at the disk and say what it did."""

    def start(directory, delete=False):
        said = []
        ears = {"on_change": said.append, "on_problem": said.append}
        watching = FolderWatcher(client.folders.connection, directory, None, delete=delete, **ears)

        def look(times=2):
            said.clear()
            for _ in range(times):
                watching.step()
            return "\n".join(said)

        return watching.folder.id, look

    with abreast.Client(url=server.url) as client:
        yield start


def test_a_watch_follows_the_disk_and_destroys_no_correction(server, watch, tmp_path):
    (disk := tmp_path / "Shrubs").mkdir()
    for name in ("Box", "Gorse", "Heath"):
        (disk / f"{name}.txt").write_text(lease(name, 300))
    first = run(server.data_dir, "watch", disk, "--once", "--interval=0.05")
    assert (first.returncode, first.stdout.count("Added")) == (0, 3), first.stderr
    folder, look = watch(disk, delete=True)
    box, gorse, _ = server.get(f"/v1/folders/{folder}")["document_ids"]
    grid = "/v1/grids/" + server.post("/v1/grids", folder_id=folder, aspects=["rent"])["id"]
    correct(server, grid, box)
    assert look() == ""

    (disk / "Ivy.txt").write_text("The tenant of Ivy")
    assert look(1) == ""
    (disk / "Ivy.txt").write_text(lease("Ivy", 310))
    assert look(1) == "" and look(1) == "Added Ivy.txt"

    (disk / "Gorse.txt").write_text(lease("Gorse", 350))
    (disk / "Heath.txt").rename(disk / "Ling.txt")
    (disk / "Box.txt").unlink()
    assert "stays, for its corrections" in look()
    assert held(server, folder) == ["Gorse.txt", "Ivy.txt", "Ling.txt"]
    assert rows(server, grid) == ["Box", "Ling", "Ivy", "Gorse"]
    assert server.http.get(f"/v1/documents/{gorse}").status_code == 404

    disk.rename(tmp_path / "away")
    assert "cannot be opened" in look()
    disk.mkdir()
    assert "not mounted" in look()
    assert len(held(server, folder)) == 3

    (tmp_path / "away").replace(disk)
    (disk / "Ivy.txt").unlink()
    patch(server, f"/v1/folders/{folder}", name="Bushes", add_documents=[box])
    again, look = watch(disk)
    assert again == folder and look().startswith("Removed Ivy.txt")
    assert held(server, folder) == ["Box.txt", "Gorse.txt", "Ling.txt"]
    assert server.get("/v1/documents", name="Ivy.txt")["items"]


def test_a_watch_deletes_half_a_file_unasked_but_not_a_locked_one(server, watch, tmp_path):
    whole = pymupdf.open(stream=pdf(lease("Broom", 320)))
    locked = whole.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a")
    files = {"Half.pdf": b"%PDF-1.7 half", "Locked.pdf": locked}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    folder, look = watch(tmp_path)
    look()
    for id in server.get(f"/v1/folders/{folder}")["document_ids"]:
        server.settled(id)
    for name in files:
        (tmp_path / name).unlink()
    (tmp_path / "Empty.txt").touch()  # With no file at all, nothing would be removed.
    said = look()
    assert "Half.pdf (the old document is deleted)" in said
    assert "Locked.pdf (the old document stays" in said
