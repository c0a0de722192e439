import json
import subprocess
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from abreast.engine.reading.cell import Cell
from abreast.errors import InvalidError
from abreast.interfaces.admin.evaluation import CellLabel, SearchLabel, cell_outcome, read_labels
from tests.server import ABREAST, PATIENCE, environment

REVENUE = Cell("d", "found", "$32.765B", Decimal(32_765_000_000), "USD")


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "bail.pdf").touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_text(text, encoding)
        return read_labels(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_export_is_read(labels, tmp_path, encoding):
    text = (
        "Document;Aspect;Expected;Question;Pages\r\nbail.pdf;rent;1.200,50 € | €1,200;;\r\n;;;;\r\n"
        "bail.pdf;deposit;Not stated;;\r\nbail.pdf;;;Who repairs?;3, 4\r\n"
    )
    document = tmp_path / "bail.pdf"
    assert labels(text, encoding) == [
        CellLabel(document, "rent", ("1.200,50 €", "€1,200")),
        CellLabel(document, "deposit", ()),
        SearchLabel(document, "Who repairs?", frozenset({3, 4})),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("document,aspect,expected\n", "no rows"),
        ("document,aspect,expected\ngone.pdf,rent,$5", "line 2.*gone.pdf is not a file"),
        ("document,aspect,expected\nbail.pdf,rent,$1,200", "put quotes"),
        ("document,aspect\nbail.pdf,rent", "fill in"),
    ],
)
def test_a_bad_file_names_its_fault(labels, text, cause):
    with pytest.raises(InvalidError, match=cause):
        labels(text)


@pytest.mark.parametrize(
    ("cell", "accepted", "verdict"),
    [
        (REVENUE, ["$32.8 billion"], "right"),
        (REVENUE, ["$1", "32765000000"], "right"),
        (REVENUE, ["€32.8 billion"], "wrong"),
        (REVENUE, ["$32.8 million"], "wrong"),
        (REVENUE, [], "wrong"),
        (Cell("d", "found", "1 year", Decimal(1), "year"), ["12 months"], "right"),
        (Cell("d", "found", "2016", Decimal(2016), "calendar year"), ["2017"], "wrong"),
        (Cell("d", "found", "May 3, 2011", date(2011, 5, 3), "date"), ["2011-05-03"], "right"),
        (Cell("d", "found", "May 3, 2011", date(2011, 5, 3), "date"), ["2011-05-04"], "wrong"),
        (Cell("d", "found", "Austin, Texas"), ["texas"], "right"),
        (Cell("d", "found", "Arkansas"), ["Kansas"], "wrong"),
        (Cell("d", "unsure", "Texas"), ["Texas"], "unsure"),
        (Cell("d", "not_stated", "Not stated"), ["Texas"], "missed"),
        (Cell("d", "not_stated", "Not stated"), [], "right"),
    ],
)
def test_a_cell_is_held_against_its_label(cell, accepted, verdict):
    label = CellLabel(Path("a.pdf"), "aspect", tuple(accepted))
    assert cell_outcome(label, cell).verdict == verdict


def test_the_command_scores_the_sample_labels():
    labels = Path(__file__).parents[3] / "sample_docs" / "labels.csv"
    command = [ABREAST, "evaluate", labels, "--json"]
    result = subprocess.run(command, env=environment(), capture_output=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    outcomes = json.loads(result.stdout)["outcomes"]
    assert [outcome["verdict"] for outcome in outcomes] == ["right"] * 6, outcomes
