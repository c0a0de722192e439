from contextlib import closing

import pytest

from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.database import Database
from tests.answering import Conversation, document, sample


@pytest.fixture(scope="session")
def chat(tmp_path_factory, models, glossary, settings):
    """Starts a chat on documents, or on samples given by name."""
    with closing(Database(tmp_path_factory.mktemp("chats") / "abreast.db")) as database:

        def start(*documents, models=models, settings=settings, store=None):
            opened = [sample(d) if isinstance(d, str) else d for d in documents]
            return Conversation(store or ChatStore(database), models, glossary, settings, opened)

        yield start


@pytest.fixture(scope="session")
def flats():
    text = "<p>The tenant shall pay a monthly rent of {}. The security deposit is {}.</p>"
    terms = [("Elm", "$2,400", "$900"), ("Oak", "$1,900", "$700"), ("Ash", "$2,100", "$800")]
    return [document(name, text.format(*figures)) for name, *figures in terms]
