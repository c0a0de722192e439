"""With no server on the data folder, a client starts its own."""

import anyio
import mcp
import psutil

import abreast
from abreast.mcp_server.tools import create_server
from abreast.storage.folder import announced, is_held
from tests.server import until


def private_servers(data_dir):
    children = (child for child in psutil.Process().children() if child.status() != "zombie")
    return [child for child in children if str(data_dir) in child.cmdline()]


def test_clients_share_one_server_outlive_it_and_let_go_when_idle(tmp_path):
    data_dir, lease = tmp_path / "data", tmp_path / "Elm.txt"
    lease.write_text("The monthly rent is $2,400.")
    with abreast.Client(data_dir) as first, abreast.Client(data_dir) as second:
        (added,) = first.add(lease)
        assert second.documents() == [added]
        (server,) = private_servers(data_dir)
        assert server.net_connections("inet") == []

        server.kill()
        until(lambda: not is_held(data_dir), "the server to die")
        assert announced(data_dir)

        async def search():
            async with mcp.Client(create_server(second, idle_seconds=0.1)) as assistant:
                return await assistant.call_tool("search", {"query": "rent"})

        (hit,) = anyio.run(search).structured_content["result"]
        assert hit["document"] == "Elm.txt" and "$2,400" in hit["text"]
        until(lambda: not is_held(data_dir), "the idle MCP server to let go")
    assert private_servers(data_dir) == [] and announced(data_dir) is None
