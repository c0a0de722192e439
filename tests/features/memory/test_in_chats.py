import json

import pytest

from abreast.features.chat.memory import ChatMemory
from abreast.platform.settings import Settings
from abreast.platform.storage.chats import ChatStore
from tests.answering import OWNER, Conversation, document
from tests.scripted_model import ScriptedModel

LIMIT = "My minimum cap rate is 6%."


@pytest.fixture(scope="module")
def memos():
    return [
        document("Alder", "<p>The cap rate is 6.2%. Occupancy is 91%. We prefer long leases.</p>"),
        document("Birch", "<p>The cap rate is 5.5%. Occupancy is 97%.</p>"),
    ]


@pytest.fixture
def new_chat(memory_database, memories, models, glossary, settings, memos, profile):
    def new_chat(settings=settings, user_id=profile.user_id):
        store, memory = ChatStore(memory_database), ChatMemory(memories, glossary)
        chat = Conversation(store, models, glossary, settings, memos, memory=memory)
        chat.id = store.create(OWNER, list(chat.library), user_id).id
        return chat

    return new_chat


def test_a_statement_is_acknowledged_and_not_searched_for(new_chat):
    answer = new_chat().ask(LIMIT)
    assert list(answer.events)[:4] == ["route", "paragraph", "memory", "done"]
    assert answer.markdown.startswith("Noted")
    assert [m["text"] for m in answer.events["memory"][0]["stored"]] == [LIMIT[:-1]]


def test_a_limit_ends_each_later_comparison_of_that_profile(new_chat, memories, profile):
    new_chat().ask(LIMIT)
    chat = new_chat()
    for _ in range(2):
        last = chat.ask("Compare the cap rates").events["paragraph"][-1]
        assert last["markdown"] == (
            "**From memory:** You said “My minimum cap rate is 6%”. "
            "Alder meets it at 6.2% [DocA:p1], 0.2 pp above; "
            "Birch misses it at 5.5% [DocB:p1], 0.5 pp below."
        )
    assert [citation["document_id"] for citation in last["citations"]] == ["Alder", "Birch"]
    assert last["memory_ids"] == [memory.id for memory in memories.store.current(profile)]
    assert "memory" not in chat.ask("Compare the occupancy").markdown
    assert "memory" not in new_chat(user_id="other").ask("Compare the cap rates").markdown


def test_a_statement_does_not_interrupt_follow_ups(new_chat):
    chat = new_chat()
    chat.ask("Compare the cap rates")
    chat.ask("I am a lawyer")
    assert chat.ask("And the occupancy?").values("Occupancy") == [91, 97]


def test_a_fact_beside_a_question_is_kept_and_used_at_once(new_chat):
    answer = new_chat().ask(f"{LIMIT} Compare the cap rates")
    assert answer.events["memory"][0]["stored"]
    assert answer.events["route"][0]["aspects"] == ["cap rates"]
    assert "Birch misses it" in answer.markdown


def test_memory_that_is_off_neither_keeps_nor_recalls(new_chat, memories, profile):
    chat = new_chat()
    chat.ask(LIMIT)
    memories.store.switch(profile, False)
    assert "switched off" in chat.ask("I am a lawyer").markdown
    assert "memory" not in chat.ask("I am a buyer. Compare the cap rates").markdown
    assert len(memories.store.current(profile)) == 1


def test_relevant_memories_reach_the_language_model(new_chat, memories, profile):
    memories.remember(profile, f"{LIMIT} I prefer short answers. I have a dog.")
    with ScriptedModel("I love offices. The cap rates differ.") as script:
        chat = new_chat(Settings(llm_base_url=script.url, llm_model="scripted"))
        assert "From memory" in chat.ask("Compare the cap rates").markdown
    prompts = [json.loads(request["messages"][-1]["content"]) for request in script.requests]
    [recalled] = [prompt["memories"] for prompt in prompts if "memories" in prompt]
    assert recalled == [LIMIT[:-1], "I prefer short answers"]
    assert len(memories.store.current(profile)) == 3


@pytest.mark.parametrize(
    "message", ["I'm looking for the occupancy", "I have 2 files. Compare the occupancy"]
)
def test_a_request_in_the_first_person_is_answered_and_not_kept(
    new_chat, memories, profile, message
):
    assert "91%" in new_chat().ask(message).markdown
    assert not memories.store.current(profile)


def test_a_limit_can_be_changed_asked_for_applied_and_forgotten(new_chat, memories, profile):
    chat = new_chat()
    chat.ask("My minimum occupancy is 90%")
    chat.ask("Raise my minimum occupancy to 95%")
    assert chat.ask("What is my minimum occupancy?").markdown.count("%") == 1
    assert chat.ask("Which one meets my minimum?").events["selection"][0]["matches"] == ["Birch"]
    assert chat.ask("Forget my minimum occupancy").markdown.startswith("Forgotten")
    assert not memories.store.current(profile)


def test_memory_works_in_a_chat_with_no_documents(new_chat, profile):
    chat = new_chat()
    chat.id = chat.store.create(OWNER, [], profile.user_id).id
    chat.ask(LIMIT)
    assert "6%" in chat.ask("What is my minimum cap rate?").markdown


def test_a_limit_whose_name_ends_like_a_negation_is_forgotten(new_chat, memories, profile):
    chat = new_chat()
    chat.ask("My maximum rent is $5,000 per month")
    assert chat.ask("forget my maximum rent").markdown.startswith("Forgotten")
    assert not memories.store.current(profile)


def test_a_plea_not_to_forget_deletes_nothing(new_chat, memories, profile):
    chat = new_chat()
    chat.ask(LIMIT)
    chat.ask("don't forget my minimum cap rate")
    assert len(memories.store.current(profile)) == 1
