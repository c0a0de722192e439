"""With no server on the data folder, a client starts its own."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import anyio
import mcp
import psutil

import abreast
from abreast.interfaces.mcp.tools import create_server
from abreast.platform.storage.data_folder import DataFolder, announced, is_held
from tests.server import ABREAST, environment, free_port, until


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

        progress = []

        async def told(seconds, total, message):
            progress.append((seconds, message))
            if len(progress) == 2:  # The start is held up until then.
                held.close()

        held = DataFolder(data_dir)

        async def search():
            async with mcp.Client(create_server(second, idle_seconds=0.1)) as assistant:
                return await assistant.call_tool(
                    "search", {"query": "rent"}, progress_callback=told
                )

        (hit,) = anyio.run(search).structured_content["result"]
        assert hit["document"] == "Elm.txt" and "$2,400" in hit["text"]
        (before, _), (after, message), *_ = progress
        assert before < after and "Starting" in message
        until(lambda: not is_held(data_dir), "the idle MCP server to let go")
    assert private_servers(data_dir) == [] and announced(data_dir) is None


def test_a_server_takes_the_folder_over_and_an_assistant_finds_it_from_elsewhere(
    tmp_path, settings
):
    home, project, lease = tmp_path / "home", tmp_path / "project", tmp_path / "Elm.txt"
    project.mkdir()
    (project / ".env").write_text("ABREAST_DATA_DIR=deals")
    lease.write_text("The monthly rent is $2,400.")
    command, data_dir = [ABREAST, "serve", "--port", str(free_port())], project / "deals"
    env = environment(HOME=home, ABREAST_MODELS_DIR=settings.models_dir)
    host = mcp.StdioServerParameters(command=ABREAST, args=["mcp"], env=env, cwd="/")

    def make_folders():
        """A request that may not be repeated is on its way at any moment."""
        made = []
        while server.poll() is None and getattr(announced(data_dir), "socket", True):
            made.append(client.folders.create(str(len(made))).name)
        return made

    async def search():
        async with mcp.Client(host) as assistant:
            return await assistant.call_tool("search", {"query": "rent"})

    with abreast.Client(data_dir) as client, ThreadPoolExecutor() as beside:
        client.add(lease, wait_for_vectors=False)
        with subprocess.Popen(command, env=env, cwd=project, stdout=subprocess.PIPE) as server:
            try:
                making = beside.submit(make_folders)
                assert b"ready" in server.stdout.readline()
                assert {*making.result()} == {own.name for own in client.folders.list()}
                until(lambda: client.documents()[0].status == "indexed", "the vectors")
                until(lambda: not private_servers(data_dir), "the private server to end")
                (hit,) = anyio.run(search).structured_content["result"]
                assert hit["document"] == "Elm.txt"
            finally:
                server.kill()
