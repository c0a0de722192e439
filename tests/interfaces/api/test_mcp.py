import anyio
import mcp
import pytest

from tests.accounts import as_new_account, revoke_keys
from tests.assistant import ACCEPT, call, over_http
from tests.server import ABREAST, environment


def over_stdio(server):
    arguments = ["mcp", "--data-dir", str(server.data_dir)]
    return mcp.Client(mcp.StdioServerParameters(command=ABREAST, args=arguments, env=environment()))


@pytest.mark.parametrize("connect", [over_stdio, lambda server: over_http(server.url)])
def test_an_assistant_uses_every_tool_beside_a_running_server(server, leases, versions, connect):
    calls = [
        ("list_documents", {"limit": 10_000}),
        ("search", {"query": "deposit", "documents": ["Birch_v1"]}),
        ("ask", {"question": "Which has the higher rent?", "documents": leases}),
        ("compare", {"documents": leases, "aspects": ["rent"]}),
        ("redline", {"before": "Birch_v1", "after": "Birch_v2.txt"}),
        ("compare", {"documents": ["Birch_v1", "Yew"]}),
    ]

    async def session():
        async with connect(server) as assistant:
            tools = (await assistant.list_tools()).tools
            return tools, [await assistant.call_tool(*call) for call in calls]

    tools, (*results, refused) = anyio.run(session)
    assert {tool.name for tool in tools} == {name for name, _ in calls}
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    listed, found, answer, compared, redline = (result.structured_content for result in results)
    assert set(leases) < {document["id"] for document in listed["result"]}
    assert "$6,200" in found["result"][0]["text"]
    cited = {(own["document"], own["page"]): own["text"] for own in answer["citations"]}
    assert "$2,400" in cited["Elm Street.pdf", 1] and "$1,900" in cited["Oak Avenue.pdf", 1]
    assert "$2,400" in answer["markdown"]
    elm, oak = compared["rows"][0]["values"]
    assert (oak["document"], elm["source"]["page"]) == ("Oak Avenue", 1)
    assert "$2,400" in elm["source"]["text"] and "$500" in compared["rows"][0]["difference"]
    assert redline["total"] == 1 and "30 → 45 days" in redline["changes"][0]["summary"]
    assert refused.is_error and "no document “Yew”" in refused.content[0].text


def listed(account, **arguments):
    result = call(account, "list_documents", **arguments).json()["result"]
    return [document["name"] for document in result["structuredContent"]["result"]]


def test_documents_are_listed_by_name_or_folder_and_in_parts(server, versions):
    server.post("/v1/folders", name="Later birches", document_ids=versions[1:])
    assert listed(server, name="birch_v") == ["Birch_v1.txt", "Birch_v2.txt"]
    assert listed(server, name="birch_v", limit=1) == ["Birch_v1.txt"]
    assert listed(server, name="birch_v", limit=1, offset=1) == ["Birch_v2.txt"]
    assert listed(server, name="birch_v", offset=2) == []
    assert listed(server, folder="Later birches") == ["Birch_v2.txt"]


def test_over_http_a_path_is_only_a_name(server, tmp_path):
    (path := tmp_path / "Private.txt").write_text("The rent is $5.")
    result = call(server, "ask", question="What is the rent?", documents=[str(path)]).json()
    assert "has no document" in result["result"]["content"][0]["text"]


def test_over_http_it_is_guarded_as_every_route_is_and_keeps_no_session(server, leases):
    fay = as_new_account(server, "assisted")
    assert listed(fay) == [] and "mcp-session-id" not in call(fay, "list_documents").headers
    assert fay.http.get("/mcp", headers=ACCEPT).status_code == 405
    assert fay.http.post("/mcp", headers={"Origin": "http://other.example"}).status_code == 403
    too_much = b" " * (4 * 2**20 + 1)
    for content in (too_much, iter([too_much])):
        assert fay.http.post("/mcp", content=content, headers=ACCEPT).status_code == 413
    revoke_keys(server.data_dir, "assisted")

    async def connect():
        async with over_http(server.url, fay.key, "legacy"):
            pass

    revoked = pytest.RaisesExc(mcp.MCPError, match="has been revoked")
    with pytest.RaisesGroup(revoked, flatten_subgroups=True):
        anyio.run(connect)
    assert '"route": "/mcp"' in server.log
