"""A page is held to the sign-in that it was opened under."""

import httpx

from tests.accounts import add_account, revoke_keys


def test_a_page_never_reads_or_writes_as_another_than_it_was_opened_as(server):
    key = add_account(server.data_dir, "stale-tab")
    with httpx.Client(base_url=server.url, trust_env=False) as browser:

        def identity():
            return browser.get("/v1/session").json()["identity"]

        def statuses(who):
            said = {"Abreast-Identity": who}
            asked = [
                browser.get("/v1/documents", headers=said),
                browser.post("/v1/chats", json={}, headers=said),
                browser.get("/v1/reviews/export", params={"as_identity": who}),
            ]
            return [answer.json()["code"] if answer.is_error else "ok" for answer in asked]

        nobody = identity()
        browser.post("/v1/session", json={"key": key})
        signed_in = identity()
        assert (statuses(signed_in), statuses(nobody)) == (["ok"] * 3, ["account_changed"] * 3)

        revoke_keys(server.data_dir, "stale-tab")
        assert identity() == nobody  # Another tab asks, which takes the cookie away.
        assert (statuses(signed_in), statuses(nobody)) == (["account_changed"] * 3, ["ok"] * 3)
