import pytest

from abreast.errors import InvalidError, NotFoundError
from abreast.platform.storage.chats import TITLE_LENGTH, ChatStore, StoredEvent, answer_id


@pytest.fixture
def store(database):
    return ChatStore(database)


def test_messages_come_back_in_order_with_their_events(store):
    chat = store.create("ann", ["a", "b"], "analyst")
    events = (StoredEvent("route", {"mode": "comparison", "aspects": ["rent"]}),)
    question = store.add_message("ann", chat.id, "user", "Compare the rent")
    answer = store.add_message(
        "ann", chat.id, "assistant", "Half an", events=events, status="stopped", id="m1"
    )
    assert store.messages("ann", chat.id) == [question, answer]
    assert (answer.id, answer.status, answer.events) == ("m1", "stopped", events)


def test_the_first_question_names_the_chat(store):
    chat = store.create("ann", [], None)
    for text in ("Compare\n the rent", "And the deposit?"):
        store.add_message("ann", chat.id, "user", text)
    assert store.get("ann", chat.id).title == "Compare the rent"


def test_a_long_question_makes_a_short_title(store):
    chat = store.create("ann", [], None)
    store.add_message("ann", chat.id, "user", "x" * 500)
    assert store.get("ann", chat.id).title == "x" * (TITLE_LENGTH - 1) + "…"


def test_an_update_changes_only_what_it_names(store):
    chat = store.create("ann", ["a"], None)
    assert store.update("ann", chat.id, title="Leases").document_ids == ("a",)
    changed = store.update("ann", chat.id, document_ids=[])
    assert (changed.title, changed.document_ids) == ("Leases", ())


def test_chats_are_listed_by_latest_activity_a_part_at_a_time(store):
    ids = [store.create("ann", [], None).id for _ in range(4)]
    store.add_message("ann", ids[0], "user", "Hello")
    first = store.list("ann", limit=2)
    store.delete("ann", ids[3])
    second = store.list("ann", first.next, limit=2)
    assert [chat.id for chat in first.items + second.items] == [ids[0], ids[3], ids[2], ids[1]]
    assert second.next is None


@pytest.mark.parametrize("cursor", ["?", "abc", "YSBi", "é"])
def test_a_made_up_cursor_is_refused(store, cursor):
    with pytest.raises(InvalidError):
        store.list("ann", cursor)


def test_another_owner_can_neither_see_nor_change_a_chat(store):
    chat = store.create("ann", [], None)
    assert store.list("bob").items == ()
    for action in (store.get, store.messages, store.delete, store.update):
        with pytest.raises(NotFoundError):
            action("bob", chat.id)
    with pytest.raises(NotFoundError):
        store.add_message("bob", chat.id, "user", "Hello")
    assert store.get("ann", chat.id) == chat


def test_a_deleted_chat_leaves_no_text_on_disk(store, tmp_path):
    chat = store.create("ann", [], None)
    store.add_message("ann", chat.id, "user", "The gate code is kumquat")
    store.delete("ann", chat.id)
    assert not [path for path in tmp_path.iterdir() if b"kumquat" in path.read_bytes()]


def test_a_stopped_answer_that_is_saved_late_stays_under_its_question(store):
    chat = store.create("ann", [], None)
    first, second = (store.add_message("ann", chat.id, "user", text) for text in ("Rent?", "Term?"))
    store.add_message("ann", chat.id, "assistant", "A year", id=answer_id(second.id))
    store.add_message("ann", chat.id, "assistant", "$9", id=answer_id(first.id), status="stopped")
    assert [m.text for m in store.messages("ann", chat.id)] == ["Rent?", "$9", "Term?", "A year"]
