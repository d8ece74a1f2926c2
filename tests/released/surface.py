"""Everything that a program can rely on, as lines of text. Run this to print today's."""

import dataclasses
import inspect
import tempfile
from importlib import import_module

import httpx
from typer.main import get_command

from cuedrop import Project
from cuedrop.cli import build_app
from cuedrop.web import Server

# What the docs and the examples import, beside all that `cuedrop` itself offers.
DOCUMENTED = {
    "learning": "Case HidingPolicy Mask Reason Record Sampler ScikitActiveML Situation",
    "projects": "Answer Card ConflictError DoneError Guide Insights NotYoursError Person Progress "
    "Settings StorageError StorageFullError Summary load_model predict_file read_guide",
    "simulation": "Arm Results",
    "simulation.annotators": "ANNOTATORS",
    "audit": "Audit Finding",
    "tables": "read_target",
    "web": "Server",
}
# Programs make these themselves. Others they are only given, so how those are made may change.
BUILT_BY_USERS = {
    *("Learner", "Adaptive", "Dropout", "Rotate", "Table", "Project", "Server", "Arm"),
    *("Mask", "Reason", "Record", "ScikitActiveML", "Guide", "Settings"),
}


def surface():
    return sorted({*python_names(), *flags(), *routes()})


def python_names():
    modules = {f"cuedrop.{room}": names.split() for room, names in DOCUMENTED.items()}
    for module, names in {"cuedrop": import_module("cuedrop").__all__, **modules}.items():
        for name in names:
            yield from described(f"{module}.{name}", getattr(import_module(module), name))


def described(path, thing):
    yield path
    is_function = inspect.isfunction(thing) or inspect.ismethod(thing)
    if is_function or path.rpartition(".")[2] in BUILT_BY_USERS:
        yield from arguments(path, thing)
    if inspect.isclass(thing) and not issubclass(thing, Exception):
        if dataclasses.is_dataclass(thing):
            fields = dataclasses.fields(thing)
            yield from (f"{path}.{one.name}" for one in fields if not one.name.startswith("_"))
        for name in dir(thing):
            if not name.startswith("_"):
                yield from described(f"{path}.{name}", getattr(thing, name))


def arguments(path, function):
    parameters = inspect.signature(function).parameters.values()
    required = [one.name for one in parameters if one.default is one.empty and one.kind < 4]
    yield f"{path}(requires {', '.join(required)})"
    for place, one in enumerate(parameters):
        yield f"{path}({one.name})"
        if one.kind is one.POSITIONAL_OR_KEYWORD:
            yield f"{path}({one.name} at {place})"
        if isinstance(one.default, str | int | float):
            yield f"{path}({one.name}={one.default!r})"


def flags():
    for name, command in get_command(build_app()).commands.items():
        for parameter in command.params:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"cuedrop {name} {flag}"


def routes():
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.create(f"{folder}/p.cuedrop", {"x": [1, 2, 3]}, ["no", "yes"]) as project,
        Server(port=0) as server,
    ):
        server.start(project)
        headers = {"Authorization": f"Bearer {project.owner_token()}"}
        api = httpx.get(f"{server.address}/api/openapi.json", headers=headers, timeout=60).json()
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {path}"
            yield name
            for parameter in route.get("parameters", ()):
                yield f"{name} ?{parameter['name']}"
                for choice in parameter["schema"].get("enum", ()):
                    yield f"{name} ?{parameter['name']}={choice}"
            for way, part in (
                ("takes", route.get("requestBody")),
                ("gives", route["responses"]["200"]),
            ):
                schema = (
                    (part or {}).get("content", {}).get("application/json", {}).get("schema", {})
                )
                yield from fields(f"{name} {way} ", schema, api["components"]["schemas"])


def fields(prefix, schema, known):
    if "$ref" in schema:
        schema = known[schema["$ref"].rpartition("/")[2]]
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from fields(prefix, inner, known)
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        yield from fields(f"{prefix}{name}.", inner, known)


if __name__ == "__main__":
    print(*surface(), sep="\n")
