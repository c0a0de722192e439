import pytest

from abreast.documents.library.names import find_document
from abreast.errors import InvalidError, NotFoundError

LIBRARY = [
    ("a" * 32, "Lease_v1.pdf"),
    ("b" * 32, "Lease_v1.docx"),
    ("c" * 32, "Cafe\u0301_v12.pdf"),
]


@pytest.mark.parametrize("reference", ["c" * 32, "c" * 8, "café v12", "CAFÉ_V12.PDF"])
def test_a_document_is_found_by_id_or_name(reference):
    assert find_document(reference, LIBRARY) == "c" * 32


@pytest.mark.parametrize("reference", ["", "c", "Café_v1", "Lease"])
def test_a_near_miss_is_not_guessed_at(reference):
    with pytest.raises(NotFoundError):
        find_document(reference, LIBRARY)


def test_a_name_that_two_documents_have_gets_their_ids():
    with pytest.raises(InvalidError, match=r"aaaaaaaa .*bbbbbbbb"):
        find_document("Lease_v1", LIBRARY)
    assert find_document("Lease_v1.docx", LIBRARY) == "b" * 32
