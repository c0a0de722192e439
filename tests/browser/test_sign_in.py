"""Signing in and out. The server is on loopback, so the page also works without an account."""

from playwright.sync_api import expect

from tests.accounts import as_new_account, revoke_keys
from tests.browser.driver import DESKTOP, sign_in


def test_one_account_follows_another_and_a_revoked_key_leads_back(open_app, browser, site):
    ann, bob = as_new_account(site, "ann"), as_new_account(site, "bob")
    ann.upload("Quillfeather.txt", "The rent is $7,341.")
    window = browser.new_context(**DESKTOP)
    app, other_tab = open_app(window), open_app(window)
    page, account = app.page, app.page.locator(".account")

    page.get_by_role("link", name="Sign in").click()
    sign_in(page, "abk_wrong")
    expect(page.locator("form").get_by_role("alert")).to_contain_text("The key is wrong")
    sign_in(page, ann.key)
    expect(account).to_contain_text("ann")
    expect(page.get_by_role("link", name="Language model")).to_have_count(0)
    for tab in (app, other_tab):
        expect(tab.library).to_contain_text("Quillfeather")
    assert page.evaluate("[document.cookie, localStorage.length, sessionStorage.length]") == [
        "",
        0,
        0,
    ]

    app.button("Sign out").click()
    expect(other_tab.page.locator(".account")).to_contain_text("No account")
    expect(other_tab.library).not_to_contain_text("Quillfeather")
    sign_in(page, bob.key)
    expect(account).to_contain_text("bob")
    app.question.wait_for()
    expect(app.library).not_to_contain_text("Quillfeather")

    expect(other_tab.page.locator(".account")).to_contain_text("bob")
    revoke_keys(site.data_dir, "bob")
    page.get_by_role("link", name="Memory").click()
    for tab in (app, other_tab):
        expect(tab.page.get_by_role("heading", name="Sign in to Abreast")).to_be_visible()
    other_tab.page.close()
    sign_in(page, ann.key)
    expect(page.get_by_role("heading", name="Memory")).to_be_visible()

    # The cookie goes without the page hearing of it, as when another tab finds its key revoked.
    window.clear_cookies()
    app.drop({"Thistledown.txt": b"The rent is $9,120."})
    expect(page.get_by_role("heading", name="Sign in to Abreast")).to_be_visible()
    assert "Thistledown" not in site.http.get("/v1/documents").text
    for tab in (app, other_tab):
        tab.errors[:] = [error for error in tab.errors if "401" not in error]
