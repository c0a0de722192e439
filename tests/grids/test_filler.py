import sqlite3
from contextlib import closing

from tests.pdfs import pdf
from tests.server import Server, until

ASPECTS = ["rent", "security deposit", "governing law", "late fee", "term", "parking", "pets"]


def test_a_grid_outlives_a_kill_and_reads_no_cell_twice(tmp_path):
    def versions():
        with closing(sqlite3.connect(tmp_path / "abreast.sqlite3")) as database:
            query = "SELECT document_id, aspect, version FROM grid_cells"
            return set(database.execute(query))

    rents = range(1000, 1600, 100)
    with Server(tmp_path) as server:
        files = [pdf(f"<p>The tenant shall pay a monthly rent of ${n:,}.</p>") for n in rents]
        ids = [server.send(f"{n}.pdf", file).json()["id"] for n, file in enumerate(files)]
        path = "/v1/grids/" + server.post("/v1/grids", document_ids=ids, aspects=ASPECTS)["id"]
        until(lambda: server.get(path)["cells_read"])
        server.kill()
        before = versions()
        assert 0 < len(before) < len(ids) * len(ASPECTS)

        server.start()
        # Nobody asks for the grid: the job goes on by itself.
        until(lambda: len(versions()) == len(ids) * len(ASPECTS))
        assert before < versions()
        row = server.get(f"{path}/comparison")["rows"][0]
        assert [cell["value"] for cell in row["cells"]] == [*rents]
        assert "Traceback" not in server.log
