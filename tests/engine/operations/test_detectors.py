import tomllib
from pathlib import Path

import pytest

from abreast.engine.operations.detectors import (
    NO_DETECTOR,
    DetectorChoice,
    choose_detector,
    detect,
    detectors,
)
from tests.answering import document

NDA = """<h1>Confidentiality Agreement</h1>
<p>This Agreement is between Heron Optics Ltd (the "Owner") and Plover Labs Inc. (the "Reader").</p>
<p>1. Definition. Confidential Information is all that the Owner tells the Reader about its
business, whether in writing or orally.</p>
<p>2. Duties. Under this Agreement the Reader shall not:</p>
<p>(a) publish the Confidential Information; or</p>
<p>(b) reverse engineer or decompile any lens firmware.</p>
<p>3. Term. This Agreement lasts one year. The Reader's obligations survive its termination.</p>"""


@pytest.mark.parametrize(
    ("question", "ask"),
    [
        (
            "Could the buyer walk away whenever it feels like it?",
            DetectorChoice("convenience", False),
        ),
        ("are we stuck with this supplier exclusively?", DetectorChoice("exclusivity", False)),
        ("Do we have to give their stuff back at the end?", DetectorChoice("return_at_end", False)),
        ("Is the agent banned from selling rival goods?", DetectorChoice("non_compete", False)),
        ("May the agent sell rival goods?", DetectorChoice("non_compete", True)),
        ("Does the carrier have unlimited liability?", DetectorChoice("liability_cap", True)),
        ("Is the cap on liability above $75,000?", None),
        ("Can we terminate if the carrier breaches?", None),
        ("May the guest bring a bicycle?", None),
    ],
)
def test_a_question_finds_its_detector_and_which_way_round_it_is_asked(models, question, ask):
    assert choose_detector(question, models.embedder) == ask


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("Is the Reader forbidden to reverse engineer?", "yes", "the Reader shall not"),
        ("May the Reader reverse engineer the firmware?", "no", "decompile any lens"),
        ("Do the obligations survive the end of the agreement?", "yes", "survive its termination"),
        ("Does the Reader have to be insured?", "not_stated", ""),
    ],
)
def test_a_detector_answers_with_the_whole_clause(models, question, answer, words):
    found = detect(question, document("Heron", NDA), models)
    assert max(found.shares, key=found.shares.get) == answer
    assert not words or words in found.clauses[answer].text


def test_every_detector_has_its_questions():
    asks = Path(__file__).parents[3] / "training/detector_questions.toml"
    assert set(tomllib.loads(asks.read_text("utf-8"))) == {*detectors(), NO_DETECTOR}
