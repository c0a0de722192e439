from contextlib import closing
from functools import cache

import pytest

from abreast.models.network import Network
from abreast.overlap.judge import Judge
from abreast.storage.database import Database
from tests.answering import document
from tests.reports.desk import Desk
from tests.reports.scripted_author import ScriptedAuthor
from tests.scripted_model import ScriptedModel

PAGES = {
    "Elm": {
        "Rent": "The tenant shall pay a monthly rent of $2,400 on the first day of each month. "
        "Rent that arrives late bears a charge of $90 for each week of delay.",
        "Parking": "The tenant may use two parking spaces in the underground garage at no charge. "
        "Visitors must find parking along the street, outside the gated yard.",
        "Pets": "The tenant may keep pets of up to 20 pounds with the written consent of the "
        "landlord. Damage that pets do to the floors is repaired at the cost of the tenant.",
        "Insurance": "The tenant shall carry liability insurance of at least $500,000 throughout "
        "the term. Proof of that insurance is due before the keys are handed over.",
    },
    "Oak": {
        "Rent": "The rent for the cottage is $1,900 a month, payable by bank transfer in advance. "
        "Each January the rent rises by 3% unless both parties agree otherwise.",
        "Parking": "No parking is included, because the driveway is shared with a bakery. "
        "A parking permit for the public lot can be bought from the town hall.",
        "Pets": "Pets are forbidden anywhere on the grounds, except for trained guide dogs. "
        "The landlord may end this lease if pets are found during an inspection.",
        "Insurance": "The landlord maintains fire and flood insurance on the structure itself. "
        "That insurance does not cover furniture or other belongings of the occupant.",
    },
}
OUTLINE = {
    "title": "Two leases",
    "chapters": [
        {"title": "Money", "perspective": "financial", "sections": ["Rent", "Insurance"]},
        {"title": "Daily life", "perspective": "operational", "sections": ["Parking", "Pets"]},
    ],
}
SMALL = {
    "report_section_words": (40, 80),
    "report_regenerate_words": 30,
    "report_min_words": 100,
    "report_min_passages": 2,
    "report_sections": (2, 3),
    "report_chapters": (2, 3),
    "report_research_rounds": 0,
    "report_parallel_chapters": 1,
    "report_min_coherence": 0,
}

_OUTPUTS = {}


@cache
def leases():
    return [
        document(name, *(f"<h2>{title}</h2><p>{text}</p>" for title, text in pages.items()))
        for name, pages in PAGES.items()
    ]


@pytest.fixture(scope="session")
def judge(models):
    return Judge(models.embedder, models.entailment)


@pytest.fixture
def author():
    return ScriptedAuthor(OUTLINE)


@pytest.fixture
def model(author):
    with ScriptedModel(respond=author) as model:
        yield model


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("reports") / "test.sqlite3")) as database:
        yield database


@pytest.fixture
def each_input_once(monkeypatch):
    """The tests ask the real models the same things again and again."""
    run = Network.run

    def remembered(network, encodings, **options):
        keys = [(network.manifest.id, *encoding.ids) for encoding in encodings]
        new = {key: one for key, one in zip(keys, encodings, strict=True) if key not in _OUTPUTS}
        _OUTPUTS.update(zip(new, run(network, [*new.values()], **options), strict=True))
        return [_OUTPUTS[key] for key in keys]

    monkeypatch.setattr(Network, "run", remembered)


@pytest.fixture
def desk_with(database, models, glossary, judge, model, each_input_once):
    """Reports on two tiny leases, with limits to match."""

    def desk(model=model, documents=None, **settings):
        documents = documents or leases()
        return Desk(database, models, glossary, judge, documents, model, **SMALL | settings)

    return desk
