from contextlib import closing
from dataclasses import replace

import pytest

from abreast.errors import UnavailableError
from abreast.platform.jobs.peers import Peers
from abreast.platform.jobs.periodic import MISSED_ROUNDS, Scheduler
from abreast.platform.storage.processes import Process, ProcessStore

FIRST = Process("first", "model", "folder", runs_jobs=True)
SECOND = replace(FIRST, id="second", runs_jobs=False)


def joined(database, process, beat_seconds=0.001):
    peers = Peers(database, process, beat_seconds)
    peers.join()
    return peers


def listed(database):
    return {process.id for process in ProcessStore(database).all()}


def test_a_silent_process_is_struck_off_and_may_come_back(database):
    first, second = joined(database, FIRST), joined(database, SECOND)
    for _ in range(MISSED_ROUNDS):
        second.beat()
    second.require_worker()
    second.beat()
    assert listed(database) == {"second"}
    with pytest.raises(UnavailableError, match="no worker is running"):
        second.require_worker()
    first.beat()
    assert listed(database) == {"first", "second"}


@pytest.mark.parametrize(
    ("change", "code"),
    [({"embedder_id": "new"}, "other_embedder"), ({"folder_id": "own"}, "wrong_data_folder")],
)
def test_an_unlike_process_joins_only_once_the_others_are_dead(database, change, code):
    unlike = replace(SECOND, **change)
    with (
        closing(Scheduler(0.02, [joined(database, FIRST).beat])),
        pytest.raises(UnavailableError) as refusal,
    ):
        joined(database, unlike, beat_seconds=0.3)
    assert refusal.value.code == code
    joined(database, unlike)
    assert listed(database) == {"second"}
