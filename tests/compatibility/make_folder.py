"""Packs a small data folder, for later releases to open: run this once at each release.

    python -m tests.compatibility.make_folder NAME [--unfinished]

The archive holds the SQL, the files, and what the server said about them. With `--unfinished`, the
server is killed amid a grid and a report, and its jobs are packed too. To pack the folder of other
code, put its `backend` in PYTHONPATH.
"""

import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.features.reports.leases import PAGES, pages_of
from tests.features.reports.scripted_author import ScriptedAuthor
from tests.pdfs import pdf
from tests.scripted_model import ScriptedModel
from tests.server import ABREAST, Server, environment, until

FOLDERS = Path(__file__).with_name("folders")
UNFINISHED = Path(__file__).with_name("unfinished")
LEASE = (
    "The tenant shall pay a monthly rent of $1,900.\n\nThe security deposit is $3,800.\n\n"
    "No parking is included, because the driveway is shared with a bakery.\n"
)
PAGE = (
    "<h2>Rent</h2><p>The tenant shall pay a monthly rent of $2,400.</p>"
    "<h2>Parking</h2><p>The tenant may use two parking spaces in the garage.</p>"
)
REPEATING = "\n\n".join(["The tenant shall pay a monthly rent of $2,400 [DocA:p1]."] * 2)


def fill(server, model, routes):
    """Gives the paths that show what was stored."""
    ids = [server.upload("Elm Street.pdf", pdf(PAGE)), server.upload("Café Oak.txt", LEASE)]
    server.settled(server.send("Broken.pdf", b"%PDF-1.7 and no more").json()["id"])
    chat = server.chat(*ids)
    assert server.ask(chat, "Compare the monthly rent")["done"]
    assert server.get("/v1/reviews")["items"]
    server.post("/v1/memories", text="My budget is $2,000 a month.", verbatim=True)
    server.post("/v1/memories", text="I keep a cat.", user_id="guest", verbatim=True)
    server.post("/v1/aspect-lists", name="Flats", aspects=["rent", "parking"])
    grid = "/v1/grids/" + server.post("/v1/grids", document_ids=ids, aspects=["rent"])["id"]
    until(lambda: server.get(grid)["cells_read"] == len(ids))
    cell = f"{grid}/cell?document_id={ids[1]}&aspect=rent"
    server.http.patch(cell, json={"text": "$1,950", "reviewed": True}).raise_for_status()
    paths = ["/v1/documents", f"/v1/chats/{chat}", "/v1/reviews", "/v1/aspect-lists"]
    paths += ["/v1/memories", "/v1/memories?user_id=guest", grid, f"{grid}/comparison", cell]

    if "/v1/reports" in routes:
        model.respond = ScriptedAuthor()
        made = server.post("/v1/reports", question="How do they compare?", document_ids=ids)
        paths.append(f"/v1/reports/{made['id']}")
        until(lambda: server.get(paths[-1])["status"] == "done")
    if "/v1/graphs" in routes:
        items = [{"id": "idea", "summary": "Rent a flat that has a garage."}]
        made = server.post("/v1/graphs", goal="Find a flat", items=items, document_ids=ids)
        paths.append(f"/v1/graphs/{made['id']}")
        until(lambda: server.get(paths[-1])["status"] == "ready")
    return paths


def leave_unfinished(server, model):
    """Gives what the server last said about a report and a grid."""
    ids = [server.upload(f"{name}.pdf", pdf(*pages_of(name))) for name in PAGES]

    def stall_after_the_first(task):
        model.hang = task["section"] != author.sections[0]["section"]
        return "" if model.hang else None

    model.respond = author = ScriptedAuthor()
    author.instead = stall_after_the_first
    made = server.post("/v1/reports", question="How do the leases compare?", document_ids=ids)
    until(lambda: model.hang)
    aspects = ["monthly rent", "late charge", "parking", "pets", "insurance", "flood risk"]
    ids += [server.upload(f"Flat {n}.txt", LEASE.replace("1,900", f"1,90{n}")) for n in range(6)]
    grid = "/v1/grids/" + server.post("/v1/grids", document_ids=ids, aspects=aspects)["id"]
    until(lambda: server.get(grid)["cells_read"])
    answers = {"report": server.get(f"/v1/reports/{made['id']}"), "grid": server.get(grid)}
    server.kill()
    return answers


def add_account(server):
    """Gives its key, which opens the library that was filled."""
    command = [ABREAST, "accounts", "add", "ann", "--library=local", "--data-dir", server.data_dir]
    return subprocess.check_output(command, env=environment(), text=True).strip()


def lasting(path, answer):
    """Without what a later release may rightly work out anew."""
    if path == "/v1/documents":
        kept = "id", "name", "status", "pages", "created_at"
        return {"items": [{name: item[name] for name in kept} for item in answer["items"]]}
    if path == "/v1/aspect-lists":
        return {"items": [item for item in answer["items"] if not item["starter"]]}
    if path.startswith("/v1/graphs/"):
        return {"goal": answer["goal"], "nodes": sorted(node["label"] for node in answer["nodes"])}
    return answer


def pack(folder, answers, target, databases=("abreast.sqlite3",)):
    for name in databases:
        with closing(sqlite3.connect(folder / name)) as database:
            database.execute("VACUUM")
    (folder / "answers.json").write_text(json.dumps(answers, indent=1), "utf-8")
    with tarfile.open(target, "x:xz") as archive:
        for name in (*databases, "files", "answers.json"):
            archive.add(folder / name, name)


def unpack(archive, folder):
    """Gives the answers."""
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return json.loads((folder / "answers.json").read_text("utf-8"))


def main(name):
    with TemporaryDirectory() as folder, ScriptedModel(REPEATING) as model:
        with Server(folder, ABREAST_LLM_BASE_URL=model.url, ABREAST_LLM_MODEL="scripted") as server:
            routes = server.get("/openapi.json")["paths"]
            paths = fill(server, model, routes)
            answers = {path: lasting(path, server.http.get(path).json()) for path in paths}
            if "/v1/session" in routes:
                answers["key"] = add_account(server)
            server.stop()
        pack(Path(folder), answers, FOLDERS / f"{name}.tar.xz")


def main_unfinished(name):
    with TemporaryDirectory() as folder, ScriptedModel() as model:
        settings = {"LLM_BASE_URL": model.url, "LLM_MODEL": "x", "REPORT_PARALLEL_CHAPTERS": 1}
        with Server(folder, **{f"ABREAST_{k}": value for k, value in settings.items()}) as server:
            answers = leave_unfinished(server, model)
        databases = "abreast.sqlite3", "jobs.sqlite3"
        pack(Path(folder), answers, UNFINISHED / f"{name}.tar.xz", databases)


if __name__ == "__main__":
    (main_unfinished if "--unfinished" in sys.argv else main)(sys.argv[1])
