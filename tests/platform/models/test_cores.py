import threading

from abreast.platform.models.cores import Cores
from abreast.platform.models.priority import Priority


def test_inputs_run_side_by_side_on_no_more_threads_than_cores():
    together = threading.Barrier(2, timeout=30)

    def work(number):
        together.wait()
        return number, threading.get_ident()

    numbers, threads = zip(*Cores(2).map(work, range(8), background=False), strict=True)
    assert numbers == tuple(range(8))
    assert len(set(threads)) == 2


def test_background_work_waits_until_urgent_work_ends():
    priority = Priority(longest_wait=600)
    background = threading.Thread(target=priority.give_way, daemon=True)
    with priority.urgent():
        background.start()
        background.join(0.05)
        assert background.is_alive()
    background.join(30)
    assert not background.is_alive()


def test_background_work_goes_on_when_urgent_work_never_ends():
    priority = Priority(longest_wait=0.01)
    background = threading.Thread(target=priority.give_way, daemon=True)
    with priority.urgent():
        background.start()
        background.join(30)
        assert not background.is_alive()
