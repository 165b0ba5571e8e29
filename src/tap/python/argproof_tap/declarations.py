"""Where the user's source declares a tool, and each of its fields."""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from types import FrameType, ModuleType
from typing import Any, get_args, get_origin, get_type_hints

from .source import Position, definition_of, is_users, nodes_in, pointer, position_of
from .tagged import field_key

MAX_NESTING = 4
Fields = Iterator[tuple[str, Position]]

#: By name, for the tools that the user's own code describes: the file, the line, and that code's globals.
_described_at: dict[str, tuple[str, int, dict[str, Any]]] = {}


def patch_types(module: ModuleType) -> None:
    """A low-level server declares a tool where it makes a `Tool`."""
    initialize = module.Tool.__init__

    @wraps(initialize)
    def initialize_and_remember(tool: Any, /, *args: Any, **members: Any) -> None:
        initialize(tool, *args, **members)
        with suppress(Exception):
            _remember(tool.name, sys._getframe(1))

    module.Tool.__init__ = initialize_and_remember


def _remember(name: str, frame: FrameType) -> None:
    if is_users(frame.f_code.co_filename):
        _described_at[name] = (frame.f_code.co_filename, frame.f_lineno, frame.f_globals)


def declaration_of(name: str, handler: Any) -> dict[str, object]:
    """The members `location` and `fields` of a proof's tool, as far as they are known."""
    with suppress(Exception):
        location, fields = (
            _of_function(inspect.unwrap(handler)) if handler else _of_description(*_described_at[name])
        )
        found: dict[str, Position] = {}
        with suppress(Exception):
            for path, position in fields:
                found.setdefault(path, position)
        return {"location": location, "fields": found} if location else {}
    return {}


def _of_function(function: Any) -> tuple[Position | None, Fields]:
    file = function.__code__.co_filename
    if not is_users(file):
        return None, iter(())
    definition = definition_of(function)

    def fields() -> Fields:
        parameters = (*definition.args.args, *definition.args.kwonlyargs)
        yield from ((pointer(each.arg), position_of(file, each)) for each in parameters)
        for name, annotation in get_type_hints(function).items():
            if name != "return":
                yield from _in_type(annotation, pointer(name))

    return position_of(file, definition), fields()


def _of_description(file: str, line: int, names: dict[str, Any]) -> tuple[Position | None, Fields]:
    for node in nodes_in(file):
        if isinstance(node, ast.Call) and node.lineno == line:
            for keyword in node.keywords:
                if keyword.arg in ("inputSchema", "input_schema"):
                    return position_of(file, node), _in_schema(keyword.value, "", file, names)
    return None, iter(())


def _in_schema(schema: ast.AST, at: str, file: str, names: dict[str, Any]) -> Fields:
    match schema:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=model), attr="model_json_schema" | "schema")):
            yield from _in_type(names.get(model), at)
        case ast.Name(id=name) if at.count("/") <= MAX_NESTING:
            assignments = (node for node in nodes_in(file) if isinstance(node, ast.Assign))
            values = [node.value for node in assignments if getattr(node.targets[0], "id", None) == name]
            if len(values) == 1 and not isinstance(values[0], ast.Name):
                yield from _in_schema(values[0], at, file, names)
        case ast.Dict():
            members = {key.value: value for key, value in _entries_of(schema)}
            for key, value in _entries_of(members.get("properties")):
                yield at + pointer(key.value), position_of(file, key)
                yield from _in_schema(value, at + pointer(key.value), file, names)
            if "items" in members:
                yield from _in_schema(members["items"], at + pointer(0), file, names)


def _entries_of(node: ast.AST | None) -> list[tuple[ast.Constant, ast.AST]]:
    entries = zip(node.keys, node.values) if isinstance(node, ast.Dict) else ()
    return [(key, value) for key, value in entries if isinstance(key, ast.Constant)]


def _in_type(annotation: Any, at: str) -> Fields:
    if at.count("/") > MAX_NESTING or get_origin(annotation) is dict:
        return
    below = at + pointer(0) if get_origin(annotation) in (list, set, tuple) else at
    for argument in get_args(annotation):
        yield from _in_type(argument, below)
    for name, field in getattr(annotation, "__pydantic_fields__", {}).items():
        path = at + pointer(field_key(name, field.validation_alias))
        if position := _position_in_class(annotation, name):
            yield path, position
        yield from _in_type(field.annotation, path)


def _position_in_class(model: type, name: str) -> Position | None:
    for owner in model.__mro__:
        file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
        nodes = nodes_in(file) if is_users(file) else ()
        classes = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name == owner.__name__]
        if len(classes) > 1:
            return None
        for statement in classes[0].body if classes else ():
            if isinstance(statement, ast.AnnAssign) and getattr(statement.target, "id", None) == name:
                return position_of(file, statement)
    return None
