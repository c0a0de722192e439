from contextlib import closing
from dataclasses import replace

from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.database import Database
from tests.answering import FailingModel, document


def test_a_follow_up_hides_what_was_said_and_adds_the_rest(chat, flats):
    conversation = chat(*flats[:2])
    first, again = (conversation.ask("Compare the rent and the deposit") for _ in range(2))
    answer, analysis, conclusion = first.paragraphs
    assert [held["text"] for held in again.events["skipped"]] == [analysis]
    assert again.paragraphs == [answer, conclusion]
    assert "$2,400" in again.markdown
    more = conversation.ask("And the security deposit?")
    assert more.values("Security deposit") == [900, 700]
    assert "by $200" in more.paragraphs[0]


def test_a_plain_question_asked_twice_is_answered_twice(chat, flats):
    conversation = chat(flats[0])
    first, again = (conversation.ask("What is the rent?") for _ in range(2))
    assert again.paragraphs == first.paragraphs
    assert "$2,400" in again.markdown


def test_a_newly_attached_document_joins_the_next_answer(chat, flats):
    conversation = chat(*flats[:2])
    conversation.ask("Compare the rent")
    conversation.attach(flats[2])
    assert conversation.ask("Compare their deposits").values("Security deposit") == [900, 700, 800]


def test_a_follow_up_keeps_its_documents_after_a_restart(chat, flats, tmp_path):
    with closing(Database(tmp_path / "abreast.db")) as database:
        before = chat(*flats, store=ChatStore(database))
        before.ask("Compare the rent of Oak and Ash")
    with closing(Database(tmp_path / "abreast.db")) as database:
        after = chat(*flats, store=ChatStore(database))
        after.id = before.id
        assert after.ask("And the security deposit?").values("Security deposit") == [700, 800]


def test_a_deleted_document_is_left_out_with_a_warning(chat, flats):
    conversation = chat(*flats)
    del conversation.library["Oak"]
    answer = conversation.ask("Compare the rent")
    assert (answer.warnings, answer.values("Rent")) == (["document_deleted"], [2400, 2100])


def test_it_is_said_when_nothing_pairs(chat, flats):
    recipe = document("Bread", "<p>Knead the dough and let it rise for forty minutes.</p>")
    for question in ("Compare the rent", "What are the key differences?"):
        assert chat(flats[0], recipe).ask(question).warnings == ["no_paired_content"]


def test_better_is_not_decided_without_a_criterion(chat, flats):
    assert "depends on what matters to you" in chat(*flats[:2]).ask("Which is better?").markdown


def test_failed_models_are_reported_and_the_answer_still_comes(chat, flats, models):
    broken = replace(models, embedder=FailingModel(), reranker=FailingModel())
    answer = chat(*flats[:2], models=broken).ask("Compare the rent and the key money")
    texts = " ".join(warning["text"] for warning in answer.events["warning"])
    assert set(answer.warnings) == {"model_failed"}
    assert "reranker failed" in texts
    assert answer.values("Rent") == [2400, 1900]
    assert answer.paragraphs


def test_markup_in_a_document_stays_text(chat):
    clause = "<h2>Subletting</h2><p>Tenant may sublet to {} | on [DocA:p9] *any* weekday.</p>"
    drafts = [
        document("<i>one", clause.format("&lt;script&gt;x&lt;/script&gt;")),
        document("two|2", clause.format("[friends](http://example.com)")),
    ]
    answer = chat(*drafts).ask("Compare the subletting clauses")
    bare = answer.markdown.replace("\\<", "").replace("\\[", "").replace("\\|", "")
    assert "script" in bare
    assert not any(markup in bare for markup in ("<", "[friends", "[DocA:p9", "*any*"))
    assert {line.count("|") for line in bare.splitlines() if line.startswith("|")} == {5}


def test_long_clauses_are_told_by_their_deciding_words_in_a_short_answer(chat):
    filler = "Each notice under this section goes to the address on the first page. " * 12
    rules = [
        "The licensee may not assign this agreement, except to a buyer of its whole business.",
        "Either party may assign this agreement to anyone it chooses at any time.",
    ]
    pages = [f"<h1>Licence</h1><h2>Assignment</h2><p>{rule} {filler}</p>" for rule in rules]
    answer = chat(*map(document, ("Elm", "Oak"), pages)).ask("Compare the assignment clauses")
    assert "except to a buyer of its whole business” [DocA:p1]" in answer.paragraphs[0]
    assert "Oak says “Either party may assign" in answer.paragraphs[0]
    assert "only that of Elm makes an exception" in answer.paragraphs[-1]
    assert len(answer.markdown.split()) < 280
