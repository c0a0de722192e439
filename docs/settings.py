"""Writes settings.md from the descriptions in the code."""

import json
from pathlib import Path

from abreast.platform.settings import Settings

INTRODUCTION = """\
# Settings

Set each as a variable with the prefix `ABREAST_` (`ABREAST_PORT=8080`), in a `.env` file, or in
`abreast.toml` (`port = 8080`), in that order of precedence. Both files are read from the current
folder; `ABREAST_CONFIG` names another TOML file. In a variable, a list has commas
(`one.example,two.example`) or is JSON.

This page is written by `python docs/settings.py`.

| Setting | Default | Meaning |
|---|---|---|
"""

rows = []
for name, field in Settings.model_fields.items():
    default = "depends on the system" if field.default_factory else ""
    if not default and field.default is not None:
        default = f"`{json.dumps(field.default, default=str).strip(chr(34))}`"
    rows.append(f"| `{name}` | {default} | {' '.join((field.description or '').split())} |\n")
Path(__file__).with_suffix(".md").write_text(INTRODUCTION + "".join(rows), "utf-8")
