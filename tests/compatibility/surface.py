"""Lists all that is public, as sections of members and their types.

A type is alternatives between ` | `. `@Name` is another section, `[]` is a list and `{}` a mapping.
A member that must be given ends in `!`. One that comes back starts with `->`.
"""

import asyncio
import dataclasses
import inspect
import json
import re
import types
import typing
from unittest.mock import Mock

import httpx
import typer
from pydantic import TypeAdapter

import abreast
from abreast.interfaces.api.server import create_api
from abreast.interfaces.cli import commands
from abreast.interfaces.mcp.tools import create_server
from abreast.platform.settings import Settings

UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def current():
    sections = {}
    for add in (_routes, _commands, _settings, _python, _tools):
        add(sections)
    return dict(sorted(sections.items(), key=lambda section: section[0].startswith("@")))


class _Schemas:
    """Reads the JSON schemas of one document. Each object that they name becomes a section."""

    def __init__(self, sections, definitions):
        self._sections, self._definitions, self._names = sections, definitions, {}

    def type(self, schema, is_input):
        return " | ".join(dict.fromkeys(self._alternatives(schema, is_input)))

    def members(self, schema, is_input):
        required = schema.get("required", ()) if is_input else ()
        return {
            name + "!" * (name in required): self.type(member, is_input)
            for name, member in schema.get("properties", {}).items()
        }

    def _alternatives(self, schema, is_input):
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            if "properties" in self._definitions[name]:
                return [self._section(name, is_input)]
            return self._alternatives(self._definitions[name], is_input)
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return [one for option in options for one in self._alternatives(option, is_input)]
        if "const" in schema or "enum" in schema:
            return [json.dumps(value) for value in schema.get("enum") or [schema["const"]]]
        if schema.get("format") == "binary" and not is_input:
            return ["any"]  # A file, of which the schema says nothing.
        bounds = [b for b in (*LOWER_BOUNDS, *UPPER_BOUNDS) if is_input and b in schema]
        kind = " ".join([schema.get("type", "any"), *(f"{b}={schema[b]:g}" for b in bounds)])
        if schema.get("type") == "array":
            items = {"anyOf": schema.get("prefixItems") or [schema.get("items", {})]}
            return [kind] * bool(bounds) + [f"[]{t}" for t in self._alternatives(items, is_input)]
        if isinstance(values := schema.get("additionalProperties"), dict):
            return [f"{{}}{one}" for one in self._alternatives(values, is_input)]
        return [kind]

    def _section(self, name, is_input):
        if (name, is_input) not in self._names:
            title = "@" + re.sub(r"abreast\w*?__(?=[A-Z])|-Input|-Output", "", name).strip("_")
            taken = title
            while taken in self._sections:
                taken += "'"
            self._names[name, is_input], self._sections[taken] = taken, None
            self._sections[taken] = self.members(self._definitions[name], is_input)
            for other, members in self._sections.items():
                if other.rstrip("'") == title and members == self._sections[taken]:
                    break
            if other != taken and taken not in str(members):  # Two documents share this object.
                del self._sections[taken]
                self._names[name, is_input] = other
        return self._names[name, is_input]


async def _openapi():
    transport = httpx.ASGITransport(create_api(Mock(settings=Settings())))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
        return (await client.get("/openapi.json")).raise_for_status().json()


def _routes(sections):
    document = asyncio.run(_openapi())
    schemas = _Schemas(sections, document["components"]["schemas"])
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            members = sections[f"{method.upper()} {re.sub(r'{[^}]*}', '{}', path)}"] = {}
            for given in route.get("parameters", ()):
                if given["in"] != "path":
                    name = f"{given['in']} {given['name']}" + "!" * given["required"]
                    members[name] = schemas.type(given["schema"], True)
            body = route.get("requestBody", {})
            for media, content in body.get("content", {}).items():
                name = media + "!" * body.get("required", False)
                members[name] = schemas.type(content["schema"], True)
            for status, response in route["responses"].items():
                for media, content in response.get("content", {"": {}}).items():
                    if status.startswith("2"):
                        name = f"-> {status} {media}".removesuffix("application/json").strip()
                        members[name] = schemas.type(content.get("schema", {}), False)
    error = document["paths"]["/v1/documents"]["get"]["responses"]["4XX"]["content"]
    fields = schemas.members(error["application/json"]["schema"], False)
    sections["errors"] = {f"-> {name}": kind for name, kind in fields.items()}


def _commands(sections, name="abreast", command=None):
    command = command or typer.main.get_command(commands)
    members = sections[name] = {}
    arguments = [given for given in command.params if given.param_type_name == "argument"]
    for given in command.params:
        schema = TypeAdapter(given.type_descriptor.annotation).json_schema()
        kind = _Schemas(sections, schema.get("$defs")).type(schema, True)
        flags = [*given.opts, *given.secondary_opts]
        for flag in [f"argument {arguments.index(given) + 1}"] if given in arguments else flags:
            members[flag + "!" * given.required] = kind
    for word, subcommand in getattr(command, "commands", {}).items():
        _commands(sections, f"{name} {word}", subcommand)


def _settings(sections):
    schema = Settings.model_json_schema()
    sections["settings"] = _Schemas(sections, schema.get("$defs")).members(schema, True)


def _python(sections):
    for name in abreast.__all__:
        kind, title = getattr(abreast, name), f"python {name}"
        sections[title] = {}
        if dataclasses.is_dataclass(kind):
            schema = TypeAdapter(list[kind]).json_schema(mode="serialization")
            sections[title]["->"] = _Schemas(sections, schema["$defs"]).type(schema["items"], False)
        else:
            sections[title] = _signature(kind.__init__)
        for attribute, value in inspect.getmembers(kind):
            function = value.fget if isinstance(value, property) else value
            is_public = not attribute.startswith("_") or attribute == "__enter__"
            if is_public and inspect.isfunction(function):
                sections[f"{title}.{attribute}"] = _signature(function)


def _signature(function):
    signature, members = inspect.signature(function), {}
    for position, given in enumerate([*signature.parameters.values()][1:], 1):
        mark, kind = "!" * (given.default is given.empty), _annotation(given.annotation)
        if given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            members["*" if given.kind is given.VAR_POSITIONAL else "**"] = kind
        else:
            place = f" | as argument {position}" * (given.kind is not given.KEYWORD_ONLY)
            members[given.name + mark] = kind + place
    return members | {"->": _annotation(signature.return_annotation)}


def _annotation(annotation):
    """Without the modules of its names, which are internal."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    options = typing.get_args(annotation) if is_union else [annotation]
    names = (re.sub(r"(\w+\.)+(?=\w)", "", inspect.formatannotation(one)) for one in options)
    return " | ".join(name.replace(" | ", " or ") for name in names)


def _tools(sections):
    for tool in asyncio.run(create_server(Mock()).list_tools()):
        given, result = tool.input_schema, tool.output_schema or {}
        members = _Schemas(sections, given.get("$defs")).members(given, True)
        fields = _Schemas(sections, result.get("$defs")).members(result, False)
        sections[f"tool {tool.name}"] = members | {f"-> {n}": kind for n, kind in fields.items()}
