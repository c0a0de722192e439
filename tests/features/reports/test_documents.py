import pytest

from abreast.errors import InvalidError
from abreast.features.reports.documents import choose
from tests.answering import OWNER, sample

NAMES = ["Lease_v1", "Lease_v2", "Property_A", "Property_B", "Property_C"]


@pytest.mark.parametrize(
    ("question", "most", "chosen"),
    [
        ("What are the cap rates and net operating income of the apartments?", 5, NAMES[2:]),
        ("May the tenant sublet or assign, and who must indemnify whom?", 5, NAMES[:2]),
        ("Compare Property C with Property A", 5, ["Property_A", "Property_C"]),
        ("What does the solar array in Austin save?", 1, ["Property_B"]),
    ],
)
def test_the_relevant_documents_are_chosen(question, most, chosen):
    assert choose(question, None, map(sample, NAMES), most) == chosen


def test_an_empty_library_is_refused(reporter_with):
    reporter = reporter_with(model=None)
    reporter.library.clear()
    with pytest.raises(InvalidError, match="The library has no documents"):
        reporter.reports.create(OWNER, "What are the risks?", None)
