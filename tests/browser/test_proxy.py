"""The manual's nginx configuration, as it is printed, in front of a real server."""

import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx
import pytest
from playwright.sync_api import expect

import abreast
from tests.accounts import as_new_account
from tests.assistant import over_http
from tests.browser.documents import MEMOS
from tests.browser.driver import DESKTOP, ROOT, App, sign_in
from tests.server import PATIENCE, Server, free_port, until

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    settings = {
        "ABREAST_ALLOWED_HOSTS": "one.example,deals.example",
        "ABREAST_ROOT_PATH": "abreast/",
    }
    with Server(tmp_path_factory.mktemp("behind"), **settings) as server:
        yield server


@pytest.fixture(scope="module")
def key(behind):
    return as_new_account(behind, "ann").key


@pytest.fixture(scope="module")
def url(behind, tmp_path_factory):
    manual = (ROOT / "docs/operating.md").read_text("utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.S)[1].replace(":8000", f":{behind.port}")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, location=location))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    url = f"http://127.0.0.1:{port}/abreast"

    def answers():
        assert nginx.poll() is None, "nginx has ended"
        try:
            return httpx.get(f"{url}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen([program, "-p", folder, "-c", folder / "nginx.conf"]) as nginx:
        try:
            until(answers, "nginx to start")
            yield url
        finally:
            nginx.terminate()


def test_the_app_works_under_the_proxys_path(browser, url, key):
    window, asked = browser.new_context(**DESKTOP), []
    window.on("response", lambda response: asked.append((response.url, response.status)))
    page = window.new_page()
    page.goto(url)
    sign_in(page, key)
    expect(page.locator(".account")).to_contain_text("ann")
    assert [cookie["path"] for cookie in window.cookies()] == ["/abreast"]

    app = App(page, f"{url}/#/")
    app.drop(MEMOS)
    app.ask("Compare the cap rates")
    app.cells("Cap rate").first.get_by_role("button").click()
    assert app.highlights()
    with page.expect_response(re.compile("openapi.json")) as schema:
        page.goto(f"{url}/docs")
    assert schema.value.json()["servers"] == [{"url": "/abreast"}]
    assert [own for own in asked if not own[0].startswith(url) or own[1] >= 400] == []
    window.close()


def test_programs_send_large_files_and_get_public_links(url, key, tmp_path):
    lease = tmp_path / "Lease.html"
    lease.write_text(f"<p>The monthly rent is $2,400.</p><!-- {'padding ' * 300_000} -->")
    with abreast.Client(url=url, api_key=key) as client:
        assert [document.name for document in client.add(lease)] == ["Lease.html"]

    headers = {"Authorization": f"Bearer {key}", "Host": "deals.example:8443"}
    with httpx.Client(headers=headers, timeout=PATIENCE, trust_env=False) as http:
        stream = http.post(f"{url}/run", json={"question": "What is the monthly rent?"}).text
    links = json.loads(re.findall(r"^data: (.*)", stream, re.M)[-1])["citations"]
    assert links and all(own.startswith("http://deals.example:8443/abreast/v1/") for own in links)


def test_an_assistant_reaches_the_tools_by_the_proxys_name(url, key):
    async def session():
        async with over_http(url, key, "legacy", Host="deals.example") as assistant:
            return await assistant.call_tool("list_documents", {"name": "no such name"})

    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop.
        assert apart.submit(anyio.run, session).result().structured_content == {"result": []}


def test_a_trailing_slash_leads_to_the_route_under_the_proxys_path(url, key):
    with httpx.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as http:
        response = http.get(f"{url}/v1/documents/?limit=1", follow_redirects=True)
    assert (response.status_code, response.url) == (200, f"{url}/v1/documents?limit=1")


def test_the_page_finds_its_files_without_the_proxy_too(behind):
    links = re.findall(r'(?:src|href)="(/[^"]*)"', behind.http.get("/").text)
    assert {(own[:9], behind.http.get(own).status_code) for own in links} == {("/abreast/", 200)}
