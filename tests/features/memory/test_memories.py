import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from abreast.errors import ConflictError, NotFoundError
from abreast.features.memory.relation import Relations
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from abreast.platform.storage.memories import Profile
from abreast.platform.work import Cancellation, Cancelled, working
from tests.scripted_model import ScriptedModel

LINES = Path(__file__).with_name("pairs.txt").read_text().splitlines()
PAIRS = [line.split(" | ") for line in LINES if not line.startswith("#")]


def texts(memories):
    return [memory.text for memory in memories]


def test_second_statements_are_skipped_added_or_put_in_place(memories, profile):
    wrong, scanned, removed = [], 0, 0
    for number, (first, then, expected) in enumerate(PAIRS):
        own = Profile(profile.owner, f"{profile.user_id} {number}")
        assert memories.remember(own, first).stored, first
        outcome = memories.remember(own, then)
        got = "replace" if outcome.superseded else "add" if outcome.stored else "skip"
        wrong += [(first, then, got)] * (got != expected)
        compacted = memories.compact(own)
        scanned, removed = scanned + compacted.scanned, removed + compacted.removed
    print(f"{len(PAIRS) - len(wrong)} of {len(PAIRS)}; {removed} of {scanned} duplicates", wrong)
    assert [case for case in wrong if case[2] != "add"] == [], "a fact was lost"
    assert len(wrong) <= 0.05 * len(PAIRS), wrong
    assert removed < 0.05 * scanned


def test_only_what_is_new_is_stored(memories, profile):
    said = [
        "I follow Buffett investing style and focus on moats",
        "I focus on moats",
        "I also use Munger mental models",
        "I love science fiction",
        "I'm a sci-fi fan",
        "I also like fantasy",
    ]
    assert [len(memories.remember(profile, text).stored) for text in said] == [2, 0, 1, 1, 0, 1]


def test_a_replaced_memory_stays_in_the_history_and_spares_its_neighbours(memories, profile):
    memories.remember(profile, "I live in Boston. I work in Boston. My sister lives in Boston.")
    for city in ("Austin", "Boston"):
        [memory] = memories.remember(profile, f"I live in {city}").stored
    assert texts(memory.history) == ["I live in Austin", "I live in Boston"]
    assert len(memories.store.current(profile)) == 3


def test_one_fact_sent_twice_at_once_is_stored_once(memories, profile):
    with ThreadPoolExecutor() as pool:
        list(pool.map(memories.remember, [profile] * 4, ["I speak Dutch"] * 4))
    assert texts(memories.store.current(profile)) == ["I speak Dutch"]


def test_compaction_keeps_the_fuller_wording_and_every_different_fact(memories, profile):
    different = [
        "User is allergic to peanuts.",
        "User is not allergic to peanuts.",
        "User's budget for Property A is $2 million.",
        "User's budget for Property B is $2 million.",
        "User really enjoys science fiction books.",
    ]
    for text in ["User loves science fiction books.", *different]:
        memories.remember(profile, text, verbatim=True)
    compacted = memories.compact(profile)
    assert (compacted.scanned, compacted.removed) == (6, 1)
    kept = memories.store.current(profile)
    assert texts(kept) == different[::-1]
    assert [(v.text, v.ending) for v in kept[0].history] == [
        ("User loves science fiction books.", "merged")
    ]


def test_compaction_looks_only_at_pairs_above_its_threshold(new_memories, profile):
    strict = new_memories(settings=Settings(memory_compaction_threshold=1))
    for text in ("I love jazz", "I really enjoy jazz"):
        strict.remember(profile, text, verbatim=True)
    assert strict.compact(profile).removed == 0
    assert new_memories().compact(profile).removed == 1


def test_memories_can_change_during_a_compaction_which_then_keeps_them(
    memories, profile, monkeypatch
):
    for text in ("I love jazz", "I really enjoy jazz"):
        [heir] = memories.remember(profile, text, verbatim=True).stored
    repeats = Relations.repeats

    def meanwhile(relations, *pair):
        monkeypatch.undo()
        assert memories.remember(profile, "I speak Dutch").stored  # This takes the profile's lock.
        memories.edit(profile.owner, heir.id, "I keep bees")
        assert repeats(relations, *pair)
        return True

    monkeypatch.setattr(Relations, "repeats", meanwhile)
    assert memories.compact(profile).removed == 0
    assert texts(memories.store.current(profile)) == ["I speak Dutch", "I keep bees", "I love jazz"]


def test_a_compaction_that_is_cancelled_goes_no_further(memories, profile):
    for text in ("I love jazz", "I really enjoy jazz"):
        memories.remember(profile, text, verbatim=True)
    cancellation = Cancellation()
    cancellation.cancel()
    with working(cancellation=cancellation), pytest.raises(Cancelled):
        memories.compact(profile)
    assert memories.store.count(profile) == 2


def test_owners_do_not_share_memories(memories, profile):
    [memory] = memories.remember(profile, "I speak Dutch").stored
    assert memories.store.current(Profile("other", profile.user_id)) == []
    with pytest.raises(NotFoundError):
        memories.edit("other", memory.id, "I speak Greek")
    with pytest.raises(NotFoundError):
        memories.store.delete("other", memory.id)


def test_nothing_is_stored_while_memory_is_off(memories, profile):
    memories.store.switch(profile, False)
    with pytest.raises(ConflictError, match="switched off"):
        memories.remember(profile, "I speak Dutch")


@pytest.fixture
def script():
    with ScriptedModel() as script:
        yield script


@pytest.fixture
def assisted(new_memories, script):
    return new_memories(language_model(Settings(llm_base_url=script.url, llm_model="scripted")))


def test_a_language_model_sees_related_memories_and_may_replace_one(
    assisted, memories, script, profile
):
    memories.remember(profile, "I am an analyst. My dog has fleas.")
    script.reply = json.dumps({"facts": [{"text": "I am a portfolio manager", "replaces": 1}]})
    outcome = assisted.remember(profile, "I am now a portfolio manager. What is the NOI?")
    assert json.loads(script.requests[0]["messages"][-1]["content"]) == {
        "memories": {"1": "I am an analyst"},
        "message": "I am now a portfolio manager.",
    }
    assert texts(outcome.superseded) == ["I am an analyst"]


def test_what_a_language_model_invents_or_overlooks_changes_nothing(assisted, script, profile):
    invented = ["My budget is $9 million", "I live in Oslo", "I enjoy sailing"]
    script.reply = json.dumps({"facts": [{"text": text} for text in invented]})
    stored = assisted.remember(profile, "My budget is $5 million").stored
    assert texts(stored) == ["My budget is $5 million"]


def test_a_language_model_reads_what_the_rules_cannot(assisted, memories, script, profile):
    said = "Long leases are a must for me"
    script.reply = json.dumps({"facts": [{"text": "I need long leases"}]})
    assert not memories.remember(profile, said).stored
    assert texts(assisted.remember(profile, said).stored) == ["I need long leases"]


def test_the_rules_stand_in_for_a_failed_language_model(assisted, script, profile):
    script.reply = "Sorry, no."
    outcome = assisted.remember(profile, "I speak Dutch")
    assert texts(outcome.stored) == ["I speak Dutch"]
    assert [warning.code for warning in outcome.warnings] == ["model_failed"]
