"""A gate on accuracy, with short documents of kinds that the training data does not have.

The documents are model-written, and the values and chats model-labelled before the first run.
Nothing is fitted on them, and none is to be reworded to suit the reader. In labels.csv, `wording`
says whether an aspect uses the document's printed words or the asker's own.

Measured:    right  wrong  missed  unsure
  70 values     57      0       5       8
  20 turns      13      1       0       6

Each bound leaves room for two or three cases, because int8 models round differently on other
processors. Tighten it when the figure improves.
"""

import json
import re
import shutil
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tests.pdfs import pdf
from tests.server import ABREAST, PATIENCE, Server, environment

HERE = Path(__file__).parent
LONGEST_ANSWER = 600
"""Characters. A longer answer could hold the facts just by quoting most of a document."""


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    """A folder of the documents. NAME.pdf.html becomes a PDF, with a new page at each <hr>."""
    folder = shutil.copytree(HERE / "documents", tmp_path_factory.mktemp("accuracy") / "documents")
    for source in list(folder.glob("*.pdf.html")):
        source.with_suffix("").write_bytes(pdf(*source.read_text("utf-8").split("<hr>")))
        source.unlink()
    return folder


@pytest.fixture(scope="module")
def evaluation(documents, tmp_path_factory):
    """`abreast evaluate`, under way."""
    command = [ABREAST, "evaluate", shutil.copy(HERE / "labels.csv", documents), "--json"]
    folder = tmp_path_factory.mktemp("evaluation")
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=environment(), cwd=folder
    ) as process:
        yield process
        process.kill()


# The values are read meanwhile, on another core.
@pytest.mark.usefixtures("evaluation")
def test_questions_are_answered_as_well_as_before(documents, tmp_path):
    chats = tomllib.loads((HERE / "chats.toml").read_text("utf-8"))["chats"]
    with Server(tmp_path) as server:
        names = sorted({name for chat in chats for name in chat["documents"]})
        ids = {name: server.upload(name, (documents / name).read_bytes()) for name in names}
        outcomes = [outcome for chat in chats for outcome in converse(server, chat, ids)]
    check(outcomes, least_right=11, most_wrong=3, most_missed=2)


def test_values_are_read_as_well_as_before(evaluation):
    printed, _ = evaluation.communicate(timeout=PATIENCE)
    assert evaluation.returncode == 0
    check(json.loads(printed)["outcomes"], least_right=54, most_wrong=2, most_missed=7)


def converse(server, chat, ids):
    """The outcome of each turn, with the fields and verdicts of `abreast evaluate --json`."""
    chat_id = server.chat(*(ids[name] for name in chat["documents"]))
    for turn in chat["turns"]:
        events = server.ask(chat_id, turn["ask"])
        assert not events["error"], (turn["ask"], events["error"])
        yield {
            "document": ", ".join(chat["documents"]),
            "asked": turn["ask"],
            "expected": {key: value for key, value in turn.items() if key != "ask"},
            "got": repr(events["done"][0]["markdown"]),
            "verdict": verdict(turn, events, ids),
        }


def verdict(turn, events, ids):
    """An answer that admits doubt is unsure, even if the facts are in what it quotes."""
    answer = events["done"][0]["markdown"]
    warnings = {warning["code"] for warning in events["warning"]}
    if warnings & {"unsure", "not_understood"} or "could not tell" in answer.lower():
        return "unsure"
    if "not_found" in warnings or "not stated" in answer.lower():
        return "right" if turn.get("absent") else "missed"
    if "selects" in turn:
        matches = {id for selection in events["selection"] for id in selection["matches"]}
        is_right = matches == {ids[name] for name in turn["selects"]}
    elif "opens" in turn:
        is_right = re.match(rf"\W*{turn['opens']}\b", answer)
    else:
        is_right = "holds" in turn and all(holds(answer, fact) for fact in turn["holds"])
    return "right" if is_right and len(answer) <= LONGEST_ANSWER else "wrong"


def holds(answer, fact):
    wordings = "|".join(map(re.escape, fact.split(" | ")))
    return re.search(rf"(?<!\w)({wordings})(?!\w|[,.]\d)", answer, re.IGNORECASE)


def check(outcomes, least_right, most_wrong, most_missed):
    """Wrong is shown as found; missed is stated, yet called not stated; unsure is neither."""
    counts = Counter(outcome["verdict"] for outcome in outcomes)
    line = "{verdict}: {document}: {asked}: expected {expected}; got {got}"
    misses = [line.format_map(outcome) for outcome in outcomes if outcome["verdict"] != "right"]
    print(f"Of {len(outcomes)}: {dict(counts)}", *misses, sep="\n")
    assert counts["right"] >= least_right
    assert counts["wrong"] <= most_wrong
    assert counts["missed"] <= most_missed
