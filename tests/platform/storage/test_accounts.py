from datetime import timedelta
from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from abreast.errors import ConflictError
from abreast.platform.storage.accounts import AccountStore, Caller
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.tables import now


@pytest.fixture
def store(database):
    store = AccountStore(database)
    for name in ("ann", "bob"):
        store.add(name, f"{name}s")
        store.add_key(name, f"{name}-key", f"{name}-digest", "")
    return store


def test_a_session_lasts_until_it_expires_or_its_key_is_revoked(store):
    ann = store.by_key("ann-digest")
    assert ann == Caller("anns", "ann", "ann-key")
    store.add_session(ann, "open", now() + timedelta(hours=1))
    store.add_session(ann, "expired", now())
    assert (store.by_session("open"), store.by_session("expired")) == (ann, None)
    store.revoke("ann-key")
    assert (store.by_session("open"), store.by_key("ann-digest")) == (None, None)
    assert [key.account for key in store.list_keys()] == ["bob"]


def test_the_role_is_one_accounts_and_does_not_pass_on_with_its_library(store):
    store.set_admin("ann", True)
    assert [store.by_key(f"{name}-digest").is_admin for name in ("ann", "bob")] == [True, False]
    store.take_over("eve", store.remove("ann"))
    assert not any(account.is_admin for account in store.all())


def test_accounts_from_before_the_role_keep_their_keys_and_are_no_administrators(store, database):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE accounts DROP COLUMN is_admin")
        with Operations.context(MigrationContext.configure(connection)):
            import_module(
                "abreast.platform.storage.migrations.versions.0012_administrators"
            ).upgrade()
    assert store.by_key("ann-digest") == Caller("anns", "ann", "ann-key", is_admin=False)


def test_a_name_is_given_once(store):
    with pytest.raises(ConflictError, match="already an account"):
        store.take_over("ann", "local")


def test_erasing_a_library_leaves_the_others(store, database):
    documents, folders = DocumentStore(database), FolderStore(database)
    for owner in ("anns", "bobs"):
        documents.add(owner, f"{owner}-lease", "Lease.pdf", "same")
        folders.create(owner, "Leases", [f"{owner}-lease"])
    store.erase(store.remove("ann"))
    left = folders.list("anns") + folders.list("bobs")
    assert [folder.document_ids for folder in left] == [("bobs-lease",)]
    assert [(a.name, a.documents, a.keys) for a in store.all()] == [("bob", 1, 1)]
    assert documents.leftovers() == [("anns", "anns-lease")] and store.any()
