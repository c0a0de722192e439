from playwright.sync_api import expect

from tests.browser.documents import MEMOS


def test_a_reload_keeps_the_open_chat_as_it_was(compared):
    before = compared.answer.inner_text()
    compared.page.reload()
    expect(compared.answer).to_have_text(before, use_inner_text=True)
    expect(compared.attached).to_contain_text(list(MEMOS))
    compared.ask("And the occupancy?")
    expect(compared.cells("Occupancy").first).to_contain_text("91%")


def test_a_new_chat_is_empty_and_the_history_leads_back(compared):
    compared.page.get_by_role("link", name="New chat").click()
    expect(compared.answer).to_have_count(0)
    expect(compared.attached).to_have_count(0)
    compared.history.get_by_role("link", name="Compare the cap rates").click()
    expect(compared.cells("Cap rate").first).to_contain_text("7.1%")


def test_a_chat_can_be_renamed_and_deleted(compared, site):
    compared.history.get_by_role("link").hover()
    compared.button("Rename Compare the cap rates").click()
    compared.page.get_by_role("dialog").get_by_label("Name").fill("<i>Yields</i>")
    compared.page.keyboard.press("Enter")
    expect(compared.page.get_by_role("heading", level=1)).to_have_text("<i>Yields</i>")
    assert [chat["title"] for chat in site.get("/v1/chats")["items"]] == ["<i>Yields</i>"]

    compared.history.get_by_role("link").hover()
    compared.button("Delete <i>Yields</i>").click()
    compared.button("Delete").click()
    expect(compared.answer).to_have_count(0)
    assert site.get("/v1/chats")["items"] == []


def test_an_unticked_document_is_left_out_of_the_next_answer(compared):
    compared.library.get_by_label("Use Alder.pdf in this chat").uncheck()
    compared.ask("What is the cap rate?")
    expect(compared.answer).to_contain_text("6.4%")
    expect(compared.answer).not_to_contain_text("7.1%")


def test_a_question_without_documents_is_kept_and_explained(app):
    app.send("Compare the cap rates")
    expect(app.answer.get_by_role("note")).to_contain_text("no documents")
    expect(app.question).to_have_value("Compare the cap rates")
    assert "422" in app.errors.pop()


def test_the_address_of_an_unknown_chat_is_explained(app, site):
    app.page.goto(f"{site.url}/#/chats/gone")
    detail = site.http.get("/v1/chats/gone").json()["detail"]
    expect(app.page.get_by_role("alert")).to_have_text(detail)
    expect(app.page).to_have_url(f"{site.url}/#/")
    assert "404" in app.errors.pop()


def test_a_question_that_cannot_be_sent_can_be_asked_again(compared):
    compared.page.route("**/messages", lambda route: route.abort(), times=1)
    compared.send("Compare the occupancy")
    expect(compared.answer).to_contain_text("The server cannot be reached")
    assert "ERR_FAILED" in compared.errors.pop()
    compared.button("Ask again").click()
    compared.wait_for_answer()
    expect(compared.cells("Occupancy").first).to_contain_text("91%")


def test_a_reload_before_the_first_question_keeps_the_chosen_documents(app):
    app.drop(MEMOS)
    expect(app.library.get_by_label("Use Birch.pdf in this chat")).to_be_checked()
    app.button("Remove Alder.pdf from this chat").click()
    app.page.reload()
    expect(app.attached).to_contain_text(["Birch.pdf"])
    expect(app.attached).to_have_count(1)

    app.ask("What is the cap rate?")
    app.page.get_by_role("link", name="New chat").click()
    app.page.reload()
    app.question.wait_for()
    expect(app.attached).to_have_count(0)


def test_a_second_tab_follows_what_is_done_in_the_first(app, open_app, desktop):
    other = open_app(desktop)
    app.drop(MEMOS)
    app.ask("Compare the cap rates")
    other.history.get_by_role("link", name="Compare the cap rates").click()
    expect(other.attached).to_have_count(len(MEMOS))
    other.ask("And the occupancy?")
    other.question.fill("Half a thought")
    app.drop({"Cedar.txt": b"Cedar Row has a cap rate of 5.5%."})
    expect(other.attached).to_contain_text([*MEMOS, "Cedar.txt"])
    app.ask("Compare the cap rates")
    asked = ["Compare the cap rates", "And the occupancy?", "Compare the cap rates"]
    for tab in (app, other):
        expect(tab.page.locator(".question")).to_have_text(asked)
        expect(tab.answer).to_contain_text("5.5%")

    app.history.get_by_role("link").hover()
    app.button("Rename Compare the cap rates").click()
    app.page.get_by_role("dialog").get_by_label("Name").fill("Yields")
    app.page.keyboard.press("Enter")
    expect(other.page.get_by_role("heading", level=1)).to_have_text("Yields")

    app.history.get_by_role("link").hover()
    app.button("Delete Yields").click()
    app.button("Delete").click()
    expect(other.page.get_by_role("alert")).to_contain_text("has been deleted")
    expect(other.history.get_by_role("link")).to_have_count(0)
    expect(other.answer).to_have_count(0)
    expect(other.question).to_have_value("Half a thought")


def test_a_change_by_a_program_shows_on_coming_back_to_the_tab(compared, site):
    (chat,) = site.get("/v1/chats")["items"]
    site.http.patch(f"/v1/chats/{chat['id']}", json={"document_ids": chat["document_ids"][1:]})
    compared.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(compared.attached).to_have_count(1)


def test_a_question_waits_for_the_chat_that_is_being_opened(app, site):
    memo = site.upload("Alder.pdf", MEMOS["Alder.pdf"])
    chat = site.post("/v1/chats", document_ids=[memo])["id"]
    app.page.reload()
    expect(app.question).to_be_editable()
    held = []
    app.page.route(f"**/v1/chats/{chat}", lambda route: held.append(route), times=1)
    with app.page.expect_request(f"**/v1/chats/{chat}"):
        app.history.get_by_role("link").click()
    expect(app.question).not_to_be_editable()

    held[0].continue_()
    app.ask("What is the cap rate?")
    assert [listed["id"] for listed in site.get("/v1/chats")["items"]] == [chat]
