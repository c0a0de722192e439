import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.platform.llm.reasoning import ReasoningFilter


@pytest.mark.parametrize(
    ("stream", "answer"),
    [
        ("<think>One.\n\nTwo.</think>\n\nA is higher.", "A is higher."),
        ("Perhaps B.\n</think>\n\nA is higher.", "A is higher."),
        ("A is higher.\n\n<think>Is it?</think>B is lower.", "A is higher.\n\nB is lower."),
        ("A is higher.<think>Is it", "A is higher."),
        (
            "5 < 6, <thin> and <b>bold</b>.\n\nAt last <",
            "5 < 6, <thin> and <b>bold</b>.\n\nAt last <",
        ),
    ],
)
def test_reasoning_is_dropped_wherever_the_stream_is_split(stream, answer):
    for size in range(1, len(stream) + 1):
        reasoning = ReasoningFilter()
        pieces = [reasoning.feed(stream[at : at + size]) for at in range(0, len(stream), size)]
        assert "".join(pieces) + reasoning.flush() == answer


TEXTS = st.lists(st.sampled_from(["a", " ", "\n\n", "<", "</", "<thin", ">"])).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, TEXTS, st.integers(1, 9))
def test_only_the_reasoning_is_dropped_whatever_stands_around_it(before, thought, after, size):
    stream, reasoning = f"{before}<think>{thought}</think>{after}", ReasoningFilter()
    pieces = [reasoning.feed(stream[at : at + size]) for at in range(0, len(stream), size)]
    assert "".join(pieces) + reasoning.flush() == (before + after).lstrip()
