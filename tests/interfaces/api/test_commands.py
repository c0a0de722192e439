"""The commands, while a server holds the data folder."""

import json
import zipfile
from contextlib import nullcontext
from functools import partial

import openpyxl
import pymupdf
import pytest

from tests.commands import complaint, run


@pytest.fixture
def abreast(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(run, server.data_dir)


def test_a_folder_is_added_to_the_servers_library(abreast, server, tmp_path):
    (tmp_path / "[bold]Ash.md").write_text("The ash house has a tin roof.")
    (tmp_path / "large.txt").write_text("words " * 400_000)
    result = abreast("add", ".", "--json")
    (added,) = json.loads(result.stdout)
    assert server.get(f"/v1/documents/{added['id']}")["status"] == "indexed"
    assert result.returncode == 1 and "large.txt" in result.stderr and "1 MB" in result.stderr
    line = next(line for line in abreast("list").stdout.splitlines() if "Ash.md" in line)
    assert line.split() == [added["id"][:8], "indexed", "1", "[bold]Ash.md"]


def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean(abreast, leases, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = abreast("grid", *leases, "--aspect=rent", "--json")
    assert "Filling the grid" in result.stderr and "100%" in result.stderr
    assert [cell["value"] for cell in json.loads(result.stdout)["rows"][0]["cells"]] == [2400, 1900]


def test_ask_prints_a_cited_answer(abreast, versions):
    result = abreast("ask", "What is the security deposit?", "Birch_v2")
    assert "$6,200" in result.stdout and "[DocA:p1]" in result.stdout


def test_compare_prints_json_with_a_row_for_each_aspect(abreast, leases):
    result = abreast("compare", *leases, "--aspect=rent", "--aspect=pool", "--json")
    rent, pool = (row for row in json.loads(result.stdout)["rows"] if not row["related"])
    assert [cell["value"] for cell in rent["cells"]] == [2400, 1900]
    assert [cell["status"] for cell in pool["cells"]] == ["not_stated"] * 2


def test_a_grid_is_written_as_a_workbook_with_a_row_for_each_document(abreast, leases):
    assert abreast("grid", *leases, "--aspect=rent", "--output=rents.xlsx").returncode == 0
    rows = list(openpyxl.load_workbook("rents.xlsx").worksheets[0].values)
    assert 2400 in rows[1] and 1900 in rows[2]


def test_a_grid_is_held_against_a_playbook_file(abreast, leases, tmp_path):
    columns = [{"name": "Rent", "type": "money", "standard": "at most $2,000"}]
    (tmp_path / "ours.json").write_text(json.dumps({"aspects": columns}), "utf-16")
    result = abreast("grid", *leases, "--playbook=ours.json", "--issues=issues.json", "--doubts=1")
    assert "Deviates: Rent." in result.stdout and result.stderr.count("Check ") == 1
    [issue] = json.loads((tmp_path / "issues.json").read_text())
    assert (issue["standing"], issue["cell"]["value"]) == ("deviates", 2400)
    assert "“NDAs”" in abreast("grid", *leases, "--playbook=theirs").stderr


def test_a_redline_is_printed_or_written_with_tracked_changes(abreast, versions):
    assert "30 → 45 days" in abreast("redline", "Birch_v1", "Birch_v2").stdout
    result = abreast("redline", *versions, "--json", "--output=changes.docx")
    assert [change["material"] for change in json.loads(result.stdout)["changes"]] == [True]
    with zipfile.ZipFile("changes.docx") as package:
        assert b"<w:ins " in package.read("word/document.xml")


def test_a_redline_of_loose_files_tells_apart_two_of_one_name(abreast, tmp_path):
    for folder, days in (("old", 30), ("new", 45)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "lease.txt").write_text(f"The notice period is {days} days.")
    result = abreast("redline", "old/lease.txt", "new/lease.txt", "--json", "--output=changes.md")
    redline = json.loads(result.stdout)
    assert redline["before"]["name"] != redline["after"]["name"]
    assert "30 → 45 days" in (tmp_path / "changes.md").read_text()


def test_a_report_is_written_as_a_pdf_and_saved(abreast, server, versions):
    result = abreast("report", "What are the terms?", "Birch_v2", "--json", "-o", "terms.pdf")
    report = json.loads(result.stdout)
    assert server.get(f"/v1/reports/{report['id']}")["markdown"] == report["markdown"]
    assert "$3,100" in "".join(page.get_text() for page in pymupdf.open("terms.pdf"))


def test_ctrl_c_cancels_a_report(abreast, server, versions, monkeypatch):
    def interrupt(share):
        raise KeyboardInterrupt

    monkeypatch.setattr(
        "abreast.interfaces.cli.comparing.progress_bar", lambda _: nullcontext(interrupt)
    )
    assert abreast("report", "What changed?", *versions).returncode == 130
    newest = server.get("/v1/reports")["items"][0]
    assert (newest["question"], newest["status"]) == ("What changed?", "cancelled")


def test_an_unknown_name_gets_one_clear_line(abreast, versions):
    assert "Yew is not a file" in complaint(abreast("compare", "Birch_v1", "Yew"))
