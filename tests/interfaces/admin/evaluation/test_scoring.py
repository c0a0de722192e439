import json
import subprocess
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from abreast.engine.reading.cell import Cell
from abreast.interfaces.admin.evaluation.labels import CellLabel
from abreast.interfaces.admin.evaluation.scoring import cell_outcome
from tests.server import ABREAST, PATIENCE, environment

REVENUE = Cell("d", "found", "$32.765B", Decimal(32_765_000_000), "USD")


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
    labels = Path(__file__).parents[4] / "sample_docs" / "labels.csv"
    command = [ABREAST, "evaluate", labels, "--json"]
    result = subprocess.run(command, env=environment(), capture_output=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    outcomes = json.loads(result.stdout)["outcomes"]
    assert [outcome["verdict"] for outcome in outcomes] == ["right"] * 6, outcomes
