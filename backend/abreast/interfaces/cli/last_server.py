"""Where `abreast serve` last started. An assistant starts `abreast mcp` in a folder of its own and
with few variables, where the same settings would lead to another library."""

import json
import logging
import os
from pathlib import Path

from abreast.interfaces.cli.terminal import warn
from abreast.platform.settings import FILE_VARIABLE

_NOTE = "~/.local/state/abreast/last-server.json"
"""No variable but HOME may decide this place, for a host passes no other on."""
_VARIABLES = (
    FILE_VARIABLE,
    "ABREAST_DATA_DIR",
    "ABREAST_MODELS_DIR",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
)
"""Those that say where things are. Others may be secret, and are not written down."""


def note_server() -> None:
    variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    try:
        note = Path(_NOTE).expanduser()
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.write_text(json.dumps({"cwd": str(Path.cwd()), "variables": variables}), "utf-8")
    except (OSError, RuntimeError) as error:  # The latter, for a user without a home.
        logging.getLogger(__name__).info("`abreast mcp` will need --data-dir: %s", error)


def follow_server() -> None:
    """From here on, this process and its children read the settings that the server read."""
    if not os.path.exists(note := os.path.expanduser(_NOTE)):  # noqa: PTH110, PTH111
        return
    try:
        noted = json.loads(Path(note).read_text("utf-8"))
        os.chdir(noted["cwd"])
        for name, value in noted["variables"].items():
            os.environ.setdefault(name, value)
    except (OSError, ValueError, KeyError) as error:
        warn(f"The settings of the last `abreast serve` are not used: {error}. Start it again.")
