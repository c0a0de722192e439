from contextlib import closing
from functools import partial

import pytest

from abreast.engine.overlap.decision import Analysis, Checked, Decision, FilterParagraph
from abreast.errors import NotFoundError
from abreast.features.chat.chats import ANSWER, amend_answer
from abreast.features.chat.history import history_of
from abreast.features.review import Resolved, ReviewQueue
from abreast.platform.settings import Settings
from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.database import Database
from abreast.platform.storage.reviews import DecisionSource, ReviewStore
from tests.answering import OWNER, Conversation, document
from tests.scripted_model import ScriptedModel

FIRST = "The tenant of Elm looks after the garden and clears the snow [DocA:p1]."
REPEAT = "The tenant of Elm looks after the garden and clears snow [DocA:p1]."
MORE = f"{FIRST} Pets are welcome."
LAST = "Parking is on the street [DocB:p1]."
REPORT = DecisionSource("report", "r1")


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "abreast.db")) as database:
        yield database


@pytest.fixture
def amended():
    return []


@pytest.fixture
def queue(database, amended):
    amenders = {
        ANSWER: partial(amend_answer, ChatStore(database)),
        "report": lambda owner, entry: amended.append((owner, entry.position, entry.status)),
    }
    return ReviewQueue(ReviewStore(database), amenders)


@pytest.fixture(scope="module")
def flats():
    rent = "The tenant shall pay a monthly rent of"
    return [
        document("Elm", f"<p>{rent} $2,400. {MORE.replace(' [DocA:p1]', '')}</p>"),
        document("Oak", f"<p>{rent} $1,900. Parking is on the street.</p>"),
    ]


@pytest.fixture
def chat(database, queue, flats, models, glossary):
    """A chat whose one answer has a table, a skipped paragraph and a flagged one."""
    with ScriptedModel("\n\n".join([FIRST, REPEAT, MORE, LAST])) as model:
        settings = Settings(llm_base_url=model.url, llm_model="scripted")
        chat = Conversation(ChatStore(database), models, glossary, settings, flats, queue)
        chat.ask("Compare the rent")
    return chat


def answer_of(chat):
    return chat.store.messages(OWNER, chat.id)[-1]


def checked(action, similarity=0.9, seconds=0.0, **analysis):
    decision = Decision(action, "A reason.", similarity, 0, Analysis(**analysis))
    return Checked(FilterParagraph("Some text.", "Risks", 2), decision, ("Earlier.",), seconds)


def test_an_answer_queues_what_was_flagged_or_skipped(chat, queue):
    entries = [(e.text, e.decision.action, e.earlier, e.status) for e in queue.entries(OWNER)]
    assert entries == [(MORE, "FLAG", (FIRST,), "pending"), (REPEAT, "SKIP", (FIRST,), "pending")]
    statistics = queue.statistics(OWNER)
    assert statistics.actions == {"ACCEPT": 2, "FLAG": 1, "SKIP": 1}
    assert statistics.seconds.total > 0


def test_decisions_stored_at_one_moment_are_listed_last_first(queue):
    queue.record(OWNER, REPORT, "Risks?", dict.fromkeys(range(150), checked("SKIP")))
    assert [entry.position for entry in queue.entries(OWNER)] == list(reversed(range(150)))


def test_rulings_change_the_saved_answer_and_can_be_undone(chat, queue):
    before = answer_of(chat)
    table = before.text[: before.text.index(FIRST)]
    flagged, skipped = queue.entries(OWNER)
    for _ in range(2):
        queue.rule(OWNER, skipped.id, "kept")
        queue.rule(OWNER, flagged.id, "dropped")

    after = answer_of(chat)
    assert "$2,400" in table
    prose, conclusion = f"{FIRST}\n\n{REPEAT}\n\n{LAST}", before.text.partition(LAST)[2]
    assert after.text == after.events[-1].data["markdown"] == table + prose + conclusion
    restored = after.events[skipped.position].data
    assert (restored["flag"], restored["citations"][0]["document_id"]) == (None, "Elm")
    assert history_of([after]).said[1:-1] == (FIRST, REPEAT, LAST)

    for entry in (flagged, skipped):
        queue.rule(OWNER, entry.id, "pending")
    assert answer_of(chat) == before
    assert list(queue.entries(OWNER)) == [flagged, skipped]


def test_keeping_a_flagged_paragraph_takes_its_mark_off(chat, queue):
    before, flagged = answer_of(chat), next(queue.entries(OWNER))
    queue.rule(OWNER, flagged.id, "kept")
    shown = before.events[flagged.position].data | {"flag": None}
    assert (answer_of(chat).events[flagged.position].data, answer_of(chat).text) == (
        shown,
        before.text,
    )


def test_deleting_a_chat_deletes_its_entries_and_no_others(chat, queue, tmp_path):
    queue.record(OWNER, REPORT, "Risks?", {0: checked("SKIP")})
    chat.store.delete(OWNER, chat.id)
    assert [entry.source for entry in queue.entries(OWNER)] == [REPORT]
    assert not any(b"Pets are welcome" in file.read_bytes() for file in tmp_path.glob("abreast.*"))
    with pytest.raises(NotFoundError):
        queue.record(OWNER, DecisionSource(ANSWER, "late", chat.id), "Late?", {0: checked("SKIP")})


def test_another_kind_of_source_keeps_its_section_and_gets_its_rulings(queue, amended):
    queue.record(OWNER, REPORT, "Risks?", {7: checked("SKIP")})
    (entry,) = queue.entries(OWNER)
    assert (entry.title, entry.section, entry.depth) == ("Risks?", "Risks", 2)
    assert queue.rule(OWNER, entry.id, "kept").resolved_by == "user"
    assert amended == [(OWNER, 7, "kept")]


def test_the_automatic_pass_rules_only_on_clear_cases_that_wait(queue):
    cases = [
        checked("SKIP", relation="same", same_wording=True),
        checked("FLAG", relation="adds", novel_concepts=("$900",)),
        checked("SKIP", relation="same"),
        checked("FLAG", relation="adds", same_wording=True),
        checked("SKIP", relation="same", same_wording=True),
    ]
    queue.record(OWNER, REPORT, "Risks?", dict(enumerate(cases)))
    queue.rule(OWNER, next(e.id for e in queue.entries(OWNER) if e.position == 4), "kept")
    assert queue.resolve_clear(OWNER) == Resolved(kept=1, dropped=1, pending=2)
    assert {e.position: (e.status, e.resolved_by) for e in queue.entries(OWNER)} == {
        0: ("dropped", "automatic"),
        1: ("kept", "automatic"),
        2: ("pending", None),
        3: ("pending", None),
        4: ("kept", "user"),
    }


def test_a_long_queue_is_listed_and_resolved_whole(queue):
    repeat = checked("SKIP", relation="same", same_wording=True)
    queue.record(OWNER, REPORT, "Risks?", dict.fromkeys(range(105), repeat))
    assert sorted(entry.position for entry in queue.entries(OWNER)) == list(range(105))
    assert queue.resolve_clear(OWNER).dropped == 105


def test_statistics_count_by_action_status_and_similarity(queue):
    cases = [("ACCEPT", 0, 1), ("ACCEPT", 0.59, 1), ("FLAG", 0.6, 2), ("SKIP", 0.95, 5)]
    cases.append(("SKIP", 1, 1))
    queue.record(OWNER, REPORT, "Risks?", {at: checked(*case) for at, case in enumerate(cases)})
    statistics = queue.statistics(OWNER)
    assert (statistics.checked, statistics.actions) == (5, {"ACCEPT": 2, "FLAG": 1, "SKIP": 2})
    assert statistics.statuses == {"pending": 3, "kept": 0, "dropped": 0}
    bands = {band.low: band.count for band in statistics.similarity if band.count}
    assert bands == {0: 1, 0.55: 1, 0.6: 1, 0.95: 2}
    assert vars(statistics.seconds) == {"total": 10, "mean": 2, "longest": 5}


def test_an_owner_has_no_access_to_the_entries_of_another(queue):
    queue.record(OWNER, REPORT, "Risks?", {0: checked("SKIP")})
    assert (list(queue.entries("other")), queue.statistics("other").checked) == ([], 0)
    with pytest.raises(NotFoundError):
        queue.rule("other", next(queue.entries(OWNER)).id, "kept")
