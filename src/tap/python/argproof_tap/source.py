"""The server's source code, and positions in the part of it that is the user's own."""

import ast
import os
import sys
import tokenize
from collections.abc import Iterator
from functools import cache
from itertools import islice
from types import FrameType
from typing import Any

Position = dict[str, object]
MAX_FRAMES = 8
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NOT_THE_USERS = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep)


def pointer(key: object) -> str:
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def frames_of_call() -> Iterator[FrameType]:
    """Innermost first, up to the SDK or the event loop. What lies beyond only started the server."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module == "asyncio.events" or module.partition(".")[0] in ("mcp", "fastmcp"):
            return
        yield frame
        frame = frame.f_back


def user_stack() -> list[Position]:
    frames = (frame for frame in frames_of_call() if is_users(frame.f_code.co_filename))
    return [_position_in(frame) for frame in islice(frames, MAX_FRAMES)]


def _position_in(frame: FrameType) -> Position:
    code = frame.f_code
    # Python 3.10 knows no columns.
    positions = code.co_positions() if hasattr(code, "co_positions") else ()
    _, _, offset, _ = next(islice(positions, frame.f_lasti // 2, None), (0, 0, 0, 0))
    return _position(code.co_filename, frame.f_lineno, offset or 0)


def definition_of(function: Any) -> Any:
    """The `def` that a function was made from, if its source can be read."""
    code = function.__code__
    return _definitions_in(code.co_filename).get((code.co_name, code.co_firstlineno))


@cache
def _definitions_in(file: str) -> dict[tuple[str, int], Any]:
    """By name and first line, which is that of the first decorator."""
    return {
        (node.name, min(each.lineno for each in (node, *node.decorator_list))): node
        for node in nodes_in(file)
        if isinstance(node, FUNCTIONS)
    }


@cache
def nodes_in(file: str) -> list[ast.AST]:
    """Its functions, classes, calls and assignments."""
    try:
        with tokenize.open(file) as source:
            nodes = ast.walk(ast.parse(source.read()))
    except (OSError, SyntaxError, ValueError):
        return []
    return [node for node in nodes if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Call, ast.Assign))]


@cache
def is_users(file: str) -> bool:
    in_package = not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))
    return not in_package and not file.startswith(NOT_THE_USERS) and os.path.isfile(file)


def position_of(file: str, node: Any) -> Position:
    return _position(file, node.lineno, node.col_offset)


def _position(file: str, line: int, offset: int) -> Position:
    return {"file": os.path.abspath(file), "line": line, "column": offset + 1}
