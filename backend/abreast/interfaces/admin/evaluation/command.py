"""`abreast evaluate`: read the labelled documents afresh, and say how the answers compare."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from abreast.app import App
from abreast.interfaces.admin.evaluation.labels import CellLabel, Label
from abreast.interfaces.admin.evaluation.scoring import (
    HITS,
    VERDICTS,
    Outcome,
    cell_outcome,
    search_outcome,
    totals,
)
from abreast.platform.storage.owner import LOCAL_OWNER


def evaluate(app: App, labels: Sequence[Label]) -> list[Outcome]:
    ordered = sorted(labels, key=lambda label: label.document)
    documents = [(path, list(own)) for path, own in groupby(ordered, lambda label: label.document)]
    steps = track(documents, "Reading", console=Console(stderr=True), transient=True)
    return [outcome for path, own in steps for outcome in _outcomes(app, path, own)]


def print_outcomes(outcomes: Sequence[Outcome], as_json: bool) -> None:
    groups = totals(outcomes)
    if as_json:
        counts = {group: {v: counts[v] for v in VERDICTS} for group, counts in groups.items()}
        print(json.dumps({"totals": counts, "outcomes": list(map(asdict, outcomes))}, indent=2))
        return
    for o in outcomes:
        if o.verdict != "right":
            print(f"{o.verdict}: {o.document}: {o.asked}: expected {o.expected}; got {o.got}")
    table = Table("", "Labels", *(verdict.capitalize() for verdict in VERDICTS), box=None)
    for group, counted in groups.items():
        shares = (f"{counted[verdict] / counted.total():.0%}" for verdict in VERDICTS)
        table.add_row(Text(group), str(counted.total()), *shares)
    Console().print(table)


def _outcomes(app: App, path: Path, labels: Sequence[Label]) -> Iterator[Outcome]:
    with path.open("rb") as content:
        id = app.library.add(LOCAL_OWNER, path.name, content).document.id
    app.library.wait_until_indexed(LOCAL_OWNER, id)
    for label in labels:
        if isinstance(label, CellLabel):
            yield cell_outcome(label, app.comparisons.cell(LOCAL_OWNER, id, label.aspect))
        else:
            hits = app.search(LOCAL_OWNER, label.question, [id], HITS)
            yield search_outcome(label, [hit.passage.page for hit in hits])
