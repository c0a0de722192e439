import threading

import pytest

from abreast.platform import cores
from abreast.platform.cores import Cores
from abreast.platform.work import Cancellation, Cancelled, working


def test_inputs_run_side_by_side_on_no_more_threads_than_cores():
    together = threading.Barrier(2, timeout=30)

    def work(number):
        together.wait()
        return number, threading.get_ident()

    numbers, threads = zip(*Cores(2).map(work, range(8)), strict=True)
    assert numbers == tuple(range(8))
    assert len(set(threads)) == 2


def test_background_work_waits_until_urgent_work_ends(monkeypatch):
    monkeypatch.setitem(cores.LONGEST_WAIT, "question", 600)
    background = threading.Thread(target=cores.give_way, daemon=True)
    with cores.urgent():
        background.start()
        background.join(0.05)
        assert background.is_alive()
    background.join(30)
    assert not background.is_alive()


def test_background_work_goes_on_when_urgent_work_never_ends(monkeypatch):
    monkeypatch.setitem(cores.LONGEST_WAIT, "question", 0.01)
    background = threading.Thread(target=cores.give_way, daemon=True)
    with cores.urgent():
        background.start()
        background.join(30)
        assert not background.is_alive()


def test_a_job_gives_way_and_holds_up_no_indexing(models, monkeypatch):
    calls, mine = [], threading.current_thread()

    def spy(name):
        real = getattr(cores, name)

        def function(kind):
            thread = threading.current_thread()
            calls.extend([name] * (thread is mine or thread.name.startswith("job-model")))
            return real(kind)

        monkeypatch.setattr(cores, name, function)

    spy("urgent")
    spy("give_way")
    with working(lane="job"):
        models.reranker.score([("rent", "The rent is $900.")])
    models.reranker.score([("rent", "The rent is $900.")])
    assert calls == ["give_way", "urgent"]


def test_a_job_ends_when_it_is_cancelled(models):
    cancellation = Cancellation()
    cancellation.cancel()
    with working(lane="job", cancellation=cancellation), pytest.raises(Cancelled):
        models.embedder.embed(["The rent is $900."])
