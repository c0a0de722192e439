from hypothesis import given
from hypothesis import strategies as st

from abreast.text.diff import Hunk, changes, diff, distance, matches, shared_in_order

WORDS = st.lists(st.sampled_from(["the", "rent", "is", "due", "not", "a"]), max_size=12)


def test_a_change_holds_what_went_and_what_came():
    old = ["rent", "is", "due", "in", "30", "days", "net"]
    new = ["rent", "is", "not", "due", "in", "45", "days"]
    found = [(old[was], new[now]) for was, now in changes(old, new)]
    assert found == [([], ["not"]), (["30"], ["45"]), (["net"], [])]
    assert distance(old, new) == 4
    assert shared_in_order(old, new) == 10 / 14


def test_a_moved_phrase_is_changed_whole():
    old = ["north", "bay", "fund", "and", "south", "bay", "fund"]
    new = ["south", "bay", "fund", "and", "north", "bay", "fund"]
    found = [(old[was], new[now]) for was, now in changes(old, new)]
    assert found == [([], ["south", "bay", "fund", "and"]), (["and", "south", "bay", "fund"], [])]


@given(WORDS, WORDS)
def test_the_changes_turn_the_old_into_the_new(old, new):
    edited = list(old)
    for was, now in reversed(changes(old, new)):
        edited[was] = new[now]
    assert edited == new


def test_nothing_is_the_same_as_nothing():
    assert diff([], []) == []
    assert shared_in_order([], []) == 1


def test_the_most_items_stay_when_one_moves():
    assert list(matches([3, 0, 1, 2], [0, 1, 2, 3])) == [(1, 0), (2, 1), (3, 2)]


def test_sequences_too_long_for_a_table_are_lined_up_too():
    old = list(range(21_000))
    assert diff(old, old[:7] + old[8:])[1] == Hunk(slice(7, 8), slice(7, 7), is_same=False)


@given(WORDS, WORDS)
def test_hunks_cover_both_sequences_and_take_turns(old, new):
    hunks = diff(old, new)
    assert [word for hunk in hunks for word in old[hunk.old]] == old
    assert [word for hunk in hunks for word in new[hunk.new]] == new
    assert all((old[hunk.old] == new[hunk.new]) == hunk.is_same for hunk in hunks)
    assert all(hunks[n].is_same != hunks[n - 1].is_same for n in range(1, len(hunks)))
    assert 2 * len(list(matches(old, new))) == len(old) + len(new) - distance(old, new)
