import pytest
from playwright.sync_api import expect

from tests.browser.documents import MEMOS
from tests.browser.driver import DESKTOP, App, chromium, delete_all
from tests.server import Server

# Milliseconds. Only a fault should reach it, even on a busy machine.
expect.set_options(timeout=30_000)


# Playwright keeps an event loop running in this thread, so it must end before other tests begin.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def plain_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("browser")) as server:
        yield server


@pytest.fixture
def site(plain_server):
    """The server that the app is opened on."""
    return plain_server


@pytest.fixture(scope="module")
def desktop(browser):
    """A window that stays open, since a tab costs far less than a window."""
    window = browser.new_context(**DESKTOP)
    window.new_page()
    return window


@pytest.fixture
def open_app(site):
    """Opens the app with no chats. Any console error that a test leaves fails it."""
    delete_all(site, "chats")
    apps = []

    def open_app(window):
        apps.append(App(window.new_page(), site.url))
        return apps[-1]

    yield open_app
    for app in apps:
        app.page.close()
    assert [error for app in apps for error in app.errors] == []


@pytest.fixture
def app(open_app, desktop):
    """The library may still hold the documents of earlier tests, which saves reading them again."""
    return open_app(desktop)


@pytest.fixture
def first_visit(open_app, desktop, site):
    delete_all(site, "documents")
    return open_app(desktop)


@pytest.fixture
def compared(app):
    """The app after two memos were dropped in and their cap rates compared."""
    app.drop(MEMOS)
    app.ask("Compare the cap rates")
    return app
