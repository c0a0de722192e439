import threading

import pytest

from abreast.platform.models.cancellation import Cancellation, Cancelled
from abreast.platform.models.priority import Priority, patiently


def test_patient_work_gives_way_and_holds_up_no_indexing(models, monkeypatch):
    calls, mine = [], threading.current_thread()

    def spy(name):
        real = getattr(Priority, name)

        def method(self):
            thread = threading.current_thread()
            calls.extend([name] * (thread is mine or thread.name.startswith("patient-model")))
            return real(self)

        monkeypatch.setattr(Priority, name, method)

    spy("urgent")
    spy("give_way")
    with patiently():
        models.reranker.score([("rent", "The rent is $900.")])
    models.reranker.score([("rent", "The rent is $900.")])
    assert calls == ["give_way", "urgent"]


def test_patient_work_ends_when_it_is_cancelled(models):
    cancellation = Cancellation()
    cancellation.cancel()
    with patiently(), cancellation.applied(), pytest.raises(Cancelled):
        models.embedder.embed(["The rent is $900."])
