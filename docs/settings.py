"""Writes settings.md from the descriptions in the code."""

import json
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings

from abreast.platform.settings import Settings

INTRODUCTION = """\
# Settings

Set each as a variable with the prefix `ABREAST_` (`ABREAST_PORT=8080`), in a `.env` file, or in
`abreast.toml` (`port = 8080`), in that order of precedence. Both files are read from the current
folder; `ABREAST_CONFIG` names another TOML file. In a variable, a list has commas
(`one.example,two.example`) or is JSON.

This page is written by `python docs/settings.py`.
"""
TABLE_HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n"


def default_of(field: FieldInfo) -> str:
    if field.default_factory:
        return "depends on the system"
    if field.default in (None, ""):
        return ""
    return f"`{json.dumps(field.default, default=str).strip(chr(34))}`"


def section(subject: type[BaseModel]) -> str:
    rows = (
        f"| `{name}` | {default_of(field)} | {' '.join((field.description or '').split())} |\n"
        for name, field in subject.model_fields.items()
    )
    return f"\n## {(subject.__doc__ or '').removesuffix('.')}\n\n{TABLE_HEAD}{''.join(rows)}"


subjects = [base for base in reversed(Settings.__bases__) if base is not BaseSettings]
Path(__file__).with_suffix(".md").write_text(
    INTRODUCTION + "".join(map(section, subjects)), "utf-8"
)
