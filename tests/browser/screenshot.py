"""Remakes the README's picture: `.venv/bin/python -m tests.browser.screenshot`."""

from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from tests.browser.driver import DESKTOP, ROOT, App, chromium
from tests.server import PATIENCE, Server


def main():
    with TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        app = App(browser.new_page(**DESKTOP), server.url)
        app.button("Compare the cap rates").click()
        app.wait_for_answer()
        expect(app.library.get_by_role("progressbar")).to_have_count(0, timeout=PATIENCE * 1000)
        app.cells("Cap rate").first.get_by_role("button").first.click()
        app.viewer.locator(".highlight").first.wait_for()
        app.page.mouse.move(0, 0)
        app.page.screenshot(path=ROOT / "docs" / "screenshot.png", animations="disabled")


if __name__ == "__main__":
    main()
