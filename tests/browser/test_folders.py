import pymupdf
import pytest
from playwright.sync_api import expect

from tests.browser.documents import ALDER
from tests.browser.driver import PHONE, delete_all
from tests.server import until
from tests.zips import zipped


def lease(name):
    return f"The tenant of {name} House shall pay a monthly rent of $1,250.".encode()


@pytest.fixture
def app(first_visit, site):
    yield first_visit
    for kind in ("folders", "grids"):
        delete_all(site, kind)


def names(app):
    return app.library.locator("label.document-name")


def test_an_uploaded_folder_gets_a_grid_that_gains_rows_with_no_page_open(app, site, tmp_path):
    for path in ("Elm/Lease.txt", "Oak/Lease.txt", ".git/notes.txt", "Elm/Thumbs.db"):
        (file := tmp_path / "Leases" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(lease(path))
    with app.page.expect_file_chooser() as chooser:
        app.button("Upload a folder").click()
    chooser.value.set_files(tmp_path / "Leases")
    expect(names(app)).to_have_text(["Oak - Lease.txt", "Elm - Lease.txt"])

    app.page.get_by_role("link", name="Grid on this folder").click()
    for shown, taken in (("All documents (2)", "No folder"), ("Leases (2)", "Leases")):
        app.page.get_by_label("Show a folder").select_option(label=shown)
        expect(app.page.get_by_label("Take a folder").locator(":checked")).to_have_text(taken)
    app.page.get_by_label("Aspects, one a line").fill("Rent")
    app.button("Start the grid").click()
    expect(app.page.get_by_role("rowheader")).to_have_count(2)
    app.page.goto("about:blank")
    (grid,) = (own for own in site.get("/v1/grids")["items"] if own["folder_id"])
    file = {"file": ("Yew.txt", lease("Yew"))}
    site.http.post("/v1/documents", files=file, data={"folder_id": grid["folder_id"]})
    until(lambda: site.get(f"/v1/grids/{grid['id']}")["cells_read"] == 3, "the new row")


def test_a_zip_becomes_a_folder_whose_documents_are_moved_and_asked(app, site):
    app.drop(
        {"Deal.zip": zipped({"Ash.txt": lease("Ash"), "Fir.txt": lease("Fir"), "a.exe": "MZ"})}
    )
    expect(app.library).to_contain_text("a.exe: It is not a kind of file that can be read.")
    app.button("New folder").click()
    dialog = app.page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Signed")
    dialog.get_by_label("Ash.txt").check()
    app.button("Save").click()
    expect(names(app)).to_have_text(["Ash.txt"])

    # By keyboard: while the uploads settle, the row can move from under the mouse.
    app.button("Rename or move Ash.txt").press("Enter")
    dialog.get_by_label("Deal").uncheck()
    app.button("Save").click()
    app.page.get_by_label("Show a folder").select_option(label="Deal (1)")
    app.page.get_by_role("link", name="Chat on this folder").click()
    expect(app.attached.locator(".chip-name")).to_have_text(["Fir.txt"])
    app.button("Delete this folder").click()
    app.button("Delete").click()
    expect(names(app)).to_have_text(["Fir.txt", "Ash.txt"])


def test_a_cut_off_upload_is_sent_again_and_a_known_file_offers_its_new_name(app):
    app.page.route("**/v1/documents", lambda route: route.abort(), times=1)
    app.drop({"Ash.txt": lease("Ash")})
    app.button("Try Ash.txt again").click()
    expect(app.attached).to_have_text(["Ash.txt"])
    assert ["ERR_FAILED" in error for error in app.errors] == [True]
    app.errors.clear()

    app.drop({"Ash signed.txt": lease("Ash")})
    expect(app.library).to_contain_text("already has this file as “Ash.txt”")
    app.button("Use the new name Ash signed.txt").click()
    expect(names(app)).to_have_text(["Ash signed.txt"])
    expect(app.attached).to_have_text(["Ash signed.txt"])


def test_deleting_a_document_first_names_the_work_that_it_erases(app, site):
    id = site.upload("Ash.txt", lease("Ash"))
    grid = site.post("/v1/grids", document_ids=[id], aspects=["rent", "term"], title="Rents")["id"]
    until(lambda: site.get(f"/v1/grids/{grid}")["status"] == "done", "the grid")
    for aspect, change in (
        ("rent", {"text": "$9", "reviewed": True}),
        ("term", {"reviewed": True}),
    ):
        site.http.patch(f"/v1/grids/{grid}/cell?document_id={id}&aspect={aspect}", json=change)
    app.page.reload()
    names(app).hover()
    app.button("Delete Ash.txt").click()
    expect(app.page.get_by_role("dialog")).to_contain_text(
        "1 correction and 2 ticks in the grid “Rents”"
    )


def test_a_grid_is_deleted_between_two_looks_for_its_changes(app, open_app, desktop, site):
    id = site.upload("Ash.txt", lease("Ash"))
    grid = site.post("/v1/grids", document_ids=[id], aspects=["rent"])["id"]
    held, other = [], open_app(desktop)
    app.page.route(f"**/v1/grids/{grid}", lambda route: held.append(route))
    app.page.goto(f"{site.url}/#/grids/{grid}")

    def look():
        app.page.evaluate("dispatchEvent(new Event('visibilitychange'))")
        return held

    until(look, "the page to look for changes")
    app.button("Delete the grid").click()
    app.button("Delete").click()
    expect(app.page.locator("dialog")).to_have_count(0)
    assert [route.request.method for route in look()] == ["GET"]
    held.pop().continue_()
    until(look, "the deletion")
    assert [route.request.method for route in look()] == ["DELETE"]
    held.pop().continue_()
    expect(app.button("Start the grid")).to_be_visible()
    assert not held
    other.page.goto(f"{site.url}/#/grids/{grid}")
    expect(other.page.get_by_role("main")).to_contain_text("It has been deleted")


def test_on_a_phone_a_locked_file_leads_to_its_password_box(open_app, browser):
    app = open_app(browser.new_context(**PHONE))
    locked = pymupdf.open(stream=ALDER).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a")
    app.drop({"sealed.pdf": locked})
    box = app.page.get_by_label("Password for sealed.pdf")
    expect(box).to_be_focused()
    app.button("Close documents and chats").click()
    app.button("Enter password").click()
    expect(box).to_be_focused()
    expect(box).to_be_in_viewport()


def test_a_reload_keeps_the_folder_that_is_shown(app, site):
    elm, _ = (site.upload(f"{name}.txt", lease(name)) for name in ("Elm", "Oak"))
    site.post("/v1/folders", name="Leases", document_ids=[elm])
    app.page.reload()
    app.page.get_by_label("Show a folder").select_option("Leases (1)")
    app.page.reload()
    expect(names(app)).to_have_text(["Elm.txt"])

    app.page.get_by_label("Show a folder").select_option("All documents (2)")
    app.page.reload()
    expect(names(app)).to_have_text(["Oak.txt", "Elm.txt"])
