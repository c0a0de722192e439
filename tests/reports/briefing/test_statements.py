import pytest

from abreast.documents.passage import Passage
from abreast.reports.briefing.catalogue import LONGEST_PHRASE, catalogue, phrase
from abreast.reports.briefing.statements import statements_of
from abreast.reports.briefing.twins import finding_of
from abreast.retrieval.index import DocumentIndex


def document(name, *passages):
    """Each passage is a heading and a text."""
    return DocumentIndex(name, name, name, [Passage(1, *passage, b"") for passage in passages])


def quotable(text):
    return [statement.text for statement in statements_of(document("A", ("", text)))]


@pytest.mark.parametrize(
    "text",
    [
        "These costs were higher than those of the year before.",
        "See Note 4 for the amounts that were paid to suppliers.",
        "This report contains forward-looking statements about our plans.",
        "The amounts paid to each of our suppliers were as follows:",
        "Total 1,200 1,350 1,410 (12) 4.5 % 2019.",
        "and was paid to the lenders before the end of the year.",
    ],
)
def test_a_sentence_that_cannot_stand_alone_is_not_quoted(text):
    assert quotable(text) == []


def test_a_cause_is_joined_to_the_sentence_that_it_explains():
    text = "Sales of rakes rose 5% in the north. The increase was due to a wet spring."
    assert quotable(text) == [text]


def test_figures_and_causes_are_worth_more_than_accounting_policy():
    news, policy = statements_of(
        document(
            "A",
            ("", "Sales of rakes increased 5% to $12 million, driven by a wet spring."),
            ("", "Sales of rakes are recognized at fair value when the goods are shipped."),
        )
    )
    assert news.worth > 0 > policy.worth


def test_the_figures_of_one_segment_are_not_held_against_those_of_another():
    told = "Segment operating profit increased {} percent, driven by {} prices.".format
    old = document("old", ("Pet Segment", told(3, "firm")), ("Retail Segment", told(9, "higher")))
    new = document("new", ("Pet Segment", told(7, "higher")), ("Retail Segment", "No change."))
    finding = finding_of(statements_of(new)[0], [old, new], "series")
    assert [twin.text for twin in finding.changed] == [told(3, "firm")]


def test_every_phrase_and_aspect_of_the_catalogue_can_match(glossary):
    for kind in catalogue().kinds:
        aspects = [a for topic in kind.topics for a in topic.aspects]
        for name in (*kind.headline, *kind.expected, *aspects):
            assert glossary.knows(name) and glossary.aspect(name).title == name
        for text in (text for topic in kind.topics for text in (*topic.words, *topic.headings)):
            assert 0 < len(phrase(text)) <= LONGEST_PHRASE, text
        assert len({topic.query for topic in kind.topics}) == len(kind.topics)
