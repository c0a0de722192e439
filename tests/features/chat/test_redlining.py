import pytest

from abreast.documents.library.index import DocumentIndex
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.writing.markup import MARK
from abreast.features.chat.replies import redline_asked
from abreast.features.redline import other_versions
from tests.answering import sample


def test_what_changed_is_answered_with_a_redline_and_a_cited_summary(chat):
    answer = chat("Lease_v2", "Lease_v1").ask("What changed?")
    assert list(answer.events)[:3] == ["route", "redline", "paragraph"]
    assert answer.events["route"][0]["mode"] == "comparison"
    (redline,) = answer.events["redline"]
    assert (redline["before"]["name"], redline["before"]["tag"]) == ("Lease v1", "DocB")
    assert len(redline["changes"]) == 8
    assert "8 changes: 5 changed, 1 added, 1 removed and 1 moved" in answer.markdown
    assert "- Security deposit: $25,000 → $39,750 [DocB:p1] [DocA:p1]" in answer.markdown
    listed = answer.events["paragraph"][1]
    assert len(MARK.findall(listed["markdown"])) == len(listed["citations"])


@pytest.mark.parametrize(("question", "count"), [("What changed?", 0), ("Redline them", 1)])
def test_unrelated_documents_get_a_redline_only_by_name(chat, flats, question, count):
    assert len(chat(flats[0], "Lease_v1").ask(question).events["redline"]) == count


def test_yearly_editions_that_were_much_rewritten_are_left_to_the_comparison(monkeypatch):
    editions = [
        DocumentIndex(name, f"Lease {year}.pdf", "", sample(name).passages)
        for name, year in (("Lease_v1", 2025), ("Lease_v2", 2026))
    ]
    plan = Plan("compare", versions=("Lease_v1", "Lease_v2"))
    assert redline_asked(plan, editions)
    monkeypatch.setattr(other_versions, "MOST_YEARLY_EDITS", 4)
    assert redline_asked(plan, editions) is None


VERSIONS = ("Lease v1", "Lease v2")
THREE = (*VERSIONS, "Lease v3")


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (VERSIONS, "what changed between v1 and v2?", VERSIONS),
        (VERSIONS, "What changed between v2 and v1?", VERSIONS),
        (VERSIONS, "What changed from v2 to v1?", VERSIONS[::-1]),
        (VERSIONS, "What's new in v2?", VERSIONS),
        (VERSIONS, "List all the changes", VERSIONS),
        (VERSIONS, "Show me a redline of the two drafts", VERSIONS),
        (VERSIONS, "What did they change in the new version?", VERSIONS),
        (VERSIONS, "Summarize the edits made since the first draft", VERSIONS),
        (VERSIONS, "Has anything been added or removed?", VERSIONS),
        (THREE, "What changed between v1 and v3?", THREE[::2]),
        (THREE, "What changed in v3?", THREE[1:]),
        (("Ours", "Theirs"), "What changed?", ("Ours", "Theirs")),
        (("Alder", "Birch"), "What changed in Alder compared to Birch?", ("Birch", "Alder")),
        (THREE, "What changed?", None),
        (VERSIONS, "How did the rent change between v1 and v2?", None),
        (VERSIONS, "Can the lease be amended?", None),
        (VERSIONS, "How can the agreement be changed?", None),
        (VERSIONS, "Compare the alterations clauses", None),
        (VERSIONS, "Compare the amendment clauses", None),
        (VERSIONS, "What is the markup?", None),
        (VERSIONS, "What happens on a change of control?", None),
        (VERSIONS, "What are the key differences?", None),
    ],
)
def test_which_questions_ask_for_a_redline_and_in_which_direction(
    glossary, settings, names, text, expected
):
    documents = [DocumentIndex(name, f"{name}.pdf", "", []) for name in names]
    question = Analyzer(glossary, settings).analyze(text, documents)
    assert (question.versions if question.asks_changes else None) == expected
