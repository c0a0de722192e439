import pytest

from abreast.features.memory.statements import read


def facts(message):
    return [statement.text for statement in read(message).statements]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "I follow Buffett investing style and focus on moats",
            ["I follow Buffett investing style", "I focus on moats"],
        ),
        ("I moved, I live in Austin now", ["I live in Austin now"]),
        ("Hi! I’m a lawyer and my budget is $5M.", ["I am a lawyer", "My budget is $5M"]),
        (
            "i invest in Texas, Ohio and Utah",
            [f"I invest in {s}" for s in ("Texas", "Ohio", "Utah")],
        ),
        ("I invest in office and retail buildings", ["I invest in office and retail buildings"]),
        ("Remember that we never buy below a 6% cap rate", ["We never buy below a 6% cap rate"]),
        ("I also like fantasy", ["I like fantasy"]),
        ("My minimum cap rate is 6.35%.", ["My minimum cap rate is 6.35%"]),
        (
            "- I work at Acme Inc. in Boston\n- I have a dog",
            ["I work at Acme Inc. in Boston", "I have a dog"],
        ),
        ("I'd prefer short answers, thanks", ["I would prefer short answers"]),
        ("I can't pay more than $2,000 a month", ["I can not pay more than $2,000 a month"]),
        ("Our minimum DSCR: 1.25x", ["Our minimum DSCR is 1.25x"]),
        ("About me: I am a buyer", ["I am a buyer"]),
    ],
)
def test_a_message_of_facts_is_split_into_single_ones(message, expected):
    assert facts(message) == expected
    assert not read(message).rest


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("My minimum cap rate is 6%. Which is better?", "My minimum cap rate is 6%"),
        ("I'm a lawyer, what is the notice period?", "I am a lawyer"),
        ("As a tenant, I want to know who pays for repairs", "I am a tenant"),
        ("My budget is $5M so compare the prices", "My budget is $5M"),
        ("Compare the rents, my budget is $3,000 a month", "My budget is $3,000 a month"),
        ("I am a landlord, is subletting allowed?", "I am a landlord"),
    ],
)
def test_a_fact_is_found_beside_a_question(message, expected):
    assert facts(message) == [expected]
    assert read(message).rest


@pytest.mark.parametrize(
    "message",
    [
        "What is the cap rate of Property A?",
        "Do I have to pay a deposit?",
        "I can sublet the flat?",
        "Is my minimum cap rate 6%?",
        "Thanks, that's great",
        "I love it!",
        "I see.",
        "I'm fine, thanks",
        "I'm tired today",
        "I think the second one is better",
        "I don't understand the table",
        "I am not sure about the rent",
        "I want to know the cap rate",
        "I'd like to compare the two leases",
        "I need the NOI",
        "We want to calculate a financial metric.",
        "I need a short summary",
        "I need cap rates and prices",
        "I'm looking for the termination clause",
        "I'm interested in the differences between them",
        "I am interested in Property B",
        "I only care about the termination clauses here",
        "I need the properties with a cap rate above 6%",
        "I prefer Property A",
        "I have a question about the lease",
        "I have two leases to compare",
        "I uploaded two memos",
        "I meant Property B",
        "We are comparing A and B",
        "My question is about the deposit",
        "If my budget is $5M, I like offices",
        "Suppose I am a tenant",
        "The cap rate is 6%",
        "You said I like offices",
        'The letter has "I am the sole owner. I live in Ohio." on page 2',
        "The memo says:\nWe are a leading landlord. Our occupancy is 95%.",
        "> We own twelve buildings.",
        "We are a leading provider of services. " * 60,
    ],
)
def test_questions_small_talk_and_other_peoples_words_state_no_fact(message):
    assert facts(message) == []
