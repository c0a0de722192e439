import threading

from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.models.network import BATCH_TOKENS, LENGTH_SPREAD, batches
from abreast.models.priority import Priority


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 600)))
def test_every_input_is_in_one_bounded_batch_of_like_lengths(lengths):
    groups = list(batches(lengths))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        sizes = [lengths[index] for index in group]
        assert len(group) == 1 or max(sizes) * len(group) <= BATCH_TOKENS
        assert max(sizes) <= min(sizes) * LENGTH_SPREAD


def test_inputs_of_like_length_share_a_batch():
    assert list(batches([100, 10, 101, 11])) == [[1, 3], [0, 2]]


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
