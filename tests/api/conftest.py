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
