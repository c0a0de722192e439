import pytest

from tests.pdfs import pdf
from tests.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by the tests of the routes, so each must cope with the others' documents."""
    with Server(tmp_path_factory.mktemp("api"), ABREAST_MAX_UPLOAD_MB=1) as server:
        yield server


@pytest.fixture(scope="session")
def leases(server):
    """Two documents, with monthly rents of $2,400 and $1,900."""
    return [
        server.upload(name, pdf(f"<p>The tenant shall pay a monthly rent of {rent}.</p>"))
        for name, rent in (("Elm Street.pdf", "$2,400"), ("Oak Avenue.pdf", "$1,900"))
    ]


@pytest.fixture(scope="session")
def versions(server):
    """Birch_v1.txt and Birch_v2.txt: the notice goes from 30 to 45 days, and the rest stays."""
    text = (
        "The tenant shall pay a monthly rent of $3,100.\n\nThe security deposit is $6,200.\n\n"
        "This lease expires on March 31, 2031.\n\n"
        "Either party may terminate this lease on {} days' written notice.\n"
    )
    return [server.upload(f"Birch_v{n}.txt", text.format(days)) for n, days in ((1, 30), (2, 45))]
