"""Everything that a user's program can name, one fact a line.

`surface.txt` is this list for the last release. To write it again after a release, run with that release installed:

    python tests/release/surface.py > tests/release/surface.txt
"""

import inspect
import tempfile

import anyio
import typer

import extraction
from extraction.cli.app import build
from extraction.operations.access.roles import Principal, Role
from extraction.operations.session import Options
from extraction.schema.load import built_in_views, load_view
from extraction.schema.spec import ViewSpec
from extraction.server.app import create_app
from extraction.server.mcp.server import build as build_tools
from extraction.store.database import Store

REQUIRES = " requires "
"""Marks the facts that may not be added to an old name. Every other fact may not be taken away."""


def facts():
    with tempfile.TemporaryDirectory() as workspace:
        Store(workspace, create=True).close()
        app = create_app(workspace, Options(model="none"))
        found = [*_python(), *_commands(typer.main.get_command(build()), "metaviews"), *_routes(app), *_tools(app)]
    return sorted({*found, *_views()})


def _python():
    for name in extraction.__all__:
        exported = getattr(extraction, name)
        yield f"python {name}"
        if inspect.isfunction(exported):
            yield from _signature(f"python {name}", exported)
        for member, value in vars(exported).items() if inspect.isclass(exported) else ():
            if not member.startswith("_") or (member.endswith("_") and inspect.isfunction(value)):
                yield f"python {name}.{member}"
                yield from _signature(f"python {name}.{member}", value) if inspect.isfunction(value) else ()


def _signature(owner, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{owner} takes {parameter.name} at {position}"
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{owner} takes any number of {parameter.name}"
        elif parameter.default is parameter.empty:
            yield from (f"{owner} takes {parameter.name}", f"{owner}{REQUIRES}{parameter.name}")
        else:
            yield from (
                f"{owner} takes {parameter.name}",
                f"{owner} defaults {parameter.name} to {parameter.default!r}",
            )


def _commands(command, typed):
    yield f"command {typed}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        names = [f"argument {arguments.index(parameter) + 1}"] if parameter in arguments else parameter.opts
        for name in names:
            yield f"command {typed} takes {name}" + (" alone" if getattr(parameter, "is_flag", False) else "")
        if parameter.required:
            yield f"command {typed}{REQUIRES}{names[0]}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{typed} {name}")


def _routes(app):
    described = app.openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", ()):
                yield f"{route} takes {parameter['name']}"
                if parameter.get("required"):
                    yield f"{route}{REQUIRES}{parameter['name']}"
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from _inputs(route, content["schema"], described)
            for code, response in operation["responses"].items():
                for content in response.get("content", {}).values() if code.startswith("2") else ():
                    yield from (f"{route} gives {field}" for field in _fields(content.get("schema", {}), described))


def _tools(app):
    for tool in anyio.run(build_tools(app.state.context, Principal("owner", Role.OWNER)).list_tools):
        yield f"tool {tool.name}"
        yield from _inputs(f"tool {tool.name}", tool.input_schema, tool.input_schema)


def _views():
    schema = ViewSpec.model_json_schema()
    yield from (f"view key {field}" for field in _fields(schema, schema))
    for name, path in built_in_views().items():
        yield from (f"view {name} has {column}" for column in load_view(path).spec.columns)


def _inputs(owner, schema, root):
    yield from (f"{owner} takes {field}" for field in _fields(schema, root))
    yield from (f"{owner}{REQUIRES}{field}" for field in _resolved(schema, root).get("required", ()))


def _resolved(schema, root):
    if "$ref" not in schema:
        return schema
    for step in schema["$ref"].split("/")[1:]:
        root = root[step]
    return root


def _fields(schema, root, path="", inside=()):
    """The dotted path of each field of a JSON schema, and each value that one lists."""
    if not isinstance(schema, dict) or schema.get("$ref") in inside:
        return
    inside = (*inside, schema["$ref"]) if "$ref" in schema else inside
    schema = _resolved(schema, root)
    yield from (f"{path}={value}" for value in schema.get("enum", ()))
    for name, inner in schema.get("properties", {}).items():
        field = f"{path}.{name}".lstrip(".")
        yield field
        yield from _fields(inner, root, field, inside)
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        yield from _fields(inner, root, path, inside)


if __name__ == "__main__":
    print("\n".join(facts()))
