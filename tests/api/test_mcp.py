import anyio
import mcp

from tests.server import ABREAST, environment


def test_an_assistant_uses_every_tool_beside_a_running_server(server, leases, versions):
    command = mcp.StdioServerParameters(
        command=ABREAST, args=["mcp", "--data-dir", str(server.data_dir)], env=environment()
    )
    calls = [
        ("list_documents", {}),
        ("search", {"query": "deposit", "documents": ["Birch_v1"]}),
        ("compare", {"documents": leases, "aspects": ["rent"]}),
        ("redline", {"before": "Birch_v1", "after": "Birch_v2.txt"}),
        ("compare", {"documents": ["Birch_v1", "Yew"]}),
    ]

    async def session():
        async with mcp.Client(command) as assistant:
            tools = (await assistant.list_tools()).tools
            return tools, [await assistant.call_tool(*call) for call in calls]

    tools, (*results, refused) = anyio.run(session)
    assert {tool.name for tool in tools} == {name for name, _ in calls}
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    listed, found, compared, redline = (result.structured_content for result in results)
    assert set(leases) < {document["id"] for document in listed["result"]}
    assert "$6,200" in found["result"][0]["text"]
    elm, oak = compared["rows"][0]["values"]
    assert (oak["document"], elm["source"]["page"]) == ("Oak Avenue", 1)
    assert "$2,400" in elm["source"]["text"] and "$500" in compared["rows"][0]["difference"]
    assert redline["total"] == 1 and "30 → 45 days" in redline["changes"][0]["summary"]
    assert refused.is_error and "no document “Yew”" in refused.content[0].text
