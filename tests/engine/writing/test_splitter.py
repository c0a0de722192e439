import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.engine.writing.splitter import ParagraphSplitter

PIECES = st.lists(
    st.sampled_from(["\n", "\n", "\r\n", " ", "a", "b.", ":", "# ", "```", "**", "$$"])
)


def split(pieces):
    splitter = ParagraphSplitter()
    return [text for piece in pieces for text in splitter.feed(piece)] + splitter.flush()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PIECES)
def test_no_text_is_lost_and_the_cuts_of_the_stream_do_not_matter(pieces):
    text = "".join(pieces)
    assert split(pieces) == split([text]) == split(text)
    assert " ".join(split(pieces)).split() == text.split()


def test_a_paragraph_is_given_as_soon_as_it_is_whole():
    assert ParagraphSplitter().feed("One.\n\nTw") == ["One."]


@pytest.mark.parametrize("whole", ["```\na\n\nb\n```", "## Rent\n\nIt rose.", "Two points:\n\n- a"])
def test_what_belongs_together_stays_together(whole):
    assert split(f"{whole}\n\nNext.") == [whole, "Next."]
