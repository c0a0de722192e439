import pytest

from abreast.errors import ConflictError, NotFoundError
from abreast.features.reports.report import Finished, Outline, Progress
from abreast.platform.llm import streaming
from tests.answering import OWNER
from tests.server import until

QUESTION = "How do the two leases compare?"

pytestmark = pytest.mark.usefixtures("outlined")


def asked(author):
    return [task["section"] for task in author.sections]


def finished(report):
    return [s.title for chapter in report.chapters for s in chapter.sections if s.markdown]


def hang_at(title, author, model):
    def instead(task):
        model.hang = task["section"] == title
        return "" if model.hang else None

    author.instead = instead


def test_after_a_final_failure_a_retry_writes_only_what_is_missing(
    reporter_with, author, model, monkeypatch
):
    monkeypatch.setattr(streaming, "BACKOFF_SECONDS", 0.001)

    def break_off(task):
        model.cut = task["section"] == "Parking"
        return "Parking is" if model.cut else None

    author.instead = break_off
    reporter = reporter_with()
    failed = reporter.write(QUESTION)
    assert failed.status == "failed" and "cut off" in failed.error
    assert asked(author) == ["Rent", "Insurance", *["Parking"] * 4]
    assert finished(failed) == ["Rent", "Insurance"]

    author.instead, model.cut, calls = lambda task: None, False, len(model.requests)
    report = reporter.finished(reporter.reports.retry(OWNER, failed.id).id)
    assert (report.status, report.error) == ("done", None)
    assert report.chapters[0] == failed.chapters[0]
    assert len(model.requests) - calls == 4, "two sections, the summary and the conclusion"
    with pytest.raises(ConflictError):
        reporter.reports.retry(OWNER, report.id)


def test_a_server_that_starts_again_goes_on_from_the_last_section(reporter_with, author, model):
    hang_at("Parking", author, model)
    first = reporter_with()
    id = first.start(QUESTION)
    until(lambda: "Parking" in asked(author))
    first.jobs.stopping.set()
    stopped = first.finished(id)
    assert stopped.status == "running" and finished(stopped) == ["Rent", "Insurance"]

    hang_at(None, author, model)
    second = reporter_with()
    second.job.resume()
    assert second.finished(id).status == "done"
    assert asked(author) == ["Rent", "Insurance", "Parking", "Parking", "Pets"]


def test_a_silent_model_still_gives_progress_and_can_be_cancelled(reporter_with, author, model):
    hang_at("Insurance", author, model)
    reporter = reporter_with(report_heartbeat_seconds=0.01)
    id, updates = reporter.start(QUESTION), []
    for update in reporter.reports.watch(OWNER, id):
        updates.append(update)
        waits = [u for u in updates if isinstance(u, Progress) and "Insurance" in u.activity]
        if len(waits) >= 2 and "Insurance" in asked(author):
            reporter.reports.cancel(OWNER, id)

    assert [type(u) for u in updates if isinstance(u, Outline | Finished)] == [Outline, Finished]
    assert updates[-1].status == "cancelled" and finished(updates[-1]) == ["Rent"]
    assert model.hung_up.wait(10) and reporter.finished(id).status == "cancelled"
    with pytest.raises(NotFoundError):
        reporter.reports.get("someone else", id)
