from contextlib import closing
from functools import cache

import pytest

from abreast.engine.overlap.judge import Judge
from abreast.features.reports.outliner import Outliner
from abreast.features.reports.report import ChapterPlan, Outline, SectionPlan
from abreast.platform.models.network import Network
from abreast.platform.storage.database import Database
from tests.answering import document
from tests.features.reports.leases import PAGES, pages_of
from tests.features.reports.reporter import Reporter
from tests.features.reports.scripted_author import ScriptedAuthor
from tests.scripted_model import ScriptedModel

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
    return [document(name, *pages_of(name)) for name in PAGES]


@pytest.fixture(scope="session")
def judge(models):
    return Judge(models.embedder, models.entailment)


@pytest.fixture
def outlined(monkeypatch):
    """One outline for any question, for the tests of what happens after planning."""

    def chapter(title, perspective, *titles):
        sections = (SectionPlan(own, target_words=40, queries=(own,)) for own in titles)
        return ChapterPlan(title, perspective, tuple(sections))

    chapters = (
        chapter("Money", "financial", "Rent", "Insurance"),
        chapter("Daily life", "operational", "Parking", "Pets"),
    )
    monkeypatch.setattr(Outliner, "outline", lambda *_: Outline("Two leases", chapters))


@pytest.fixture
def author():
    return ScriptedAuthor()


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

    def remembered(network, encodings):
        keys = [(network.manifest.id, *encoding.ids) for encoding in encodings]
        new = {key: one for key, one in zip(keys, encodings, strict=True) if key not in _OUTPUTS}
        _OUTPUTS.update(zip(new, run(network, [*new.values()]), strict=True))
        return [_OUTPUTS[key] for key in keys]

    monkeypatch.setattr(Network, "run", remembered)


@pytest.fixture
def reporter_with(database, models, glossary, judge, model, each_input_once):
    """Reports on two tiny leases, with limits to match."""

    def reporter(model=model, documents=None, **settings):
        documents = documents or leases()
        return Reporter(database, models, glossary, judge, documents, model, **SMALL | settings)

    return reporter
