"""What a function's expressions stand for, where that is certain. It runs none of the server's code."""

import ast
import builtins
import inspect
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, EnumMeta
from types import FunctionType, MethodType, ModuleType
from typing import Any

UNKNOWN = object()


class ToolName(str):
    """The one value that decides a branch. A setting may differ where the server really runs."""


@dataclass(frozen=True)
class Request:
    """Stands for the params of a `tools/call`."""

    name: ToolName


class Constants:
    def __init__(self, function: Any, definition: Any, parameters: Mapping[str | None, object]) -> None:
        self.function = function
        self.parameters = parameters
        nodes = list(ast.walk(definition))
        self.bindings = Counter(
            name for node in nodes if node is not definition for name in _names_bound_by(node)
        )
        self.assigned = {
            node.targets[0].id: node.value
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }

    def reachable_children(self, node: ast.AST) -> Iterable[ast.AST]:
        """Leaves out the branches of a dispatcher that belong to other tools."""
        match node:
            case ast.If(test=test) if (outcome := self._outcome_of(test)) is not None:
                return [test, *(node.body if outcome else node.orelse)]
            case ast.Match(subject=subject) if (text := self._tool_name_in(subject)) is not None:
                return [subject, *(case for case in node.cases if self._may_match(text, case.pattern))]
        return ast.iter_child_nodes(node)

    def value_of(self, node: ast.AST) -> object:
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self._value_of_name(name)
            case ast.Attribute(value=owner, attr=name):
                return _attribute_of(self.value_of(owner), name)
            case ast.Subscript(value=table, slice=key) | ast.Call(ast.Attribute(table, "get"), [key]):
                entries, text = self.value_of(table), self._tool_name_in(key)
                if type(entries) is dict and text is not None:
                    found = entries.get(text)
                    return found if callable(found) else UNKNOWN
        return UNKNOWN

    def _value_of_name(self, name: str) -> object:
        if name in self.bindings:
            if self.bindings[name] > 1:
                return UNKNOWN
            if name not in self.assigned:
                return self.parameters.get(name, UNKNOWN)
            # Taken out meanwhile, so that `a = b` beside `b = a` ends.
            expression = self.assigned.pop(name)
            value = self.value_of(expression)
            self.assigned[name] = expression
            return value
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or ()))
        value = self.function.__globals__.get(name, getattr(builtins, name, UNKNOWN))
        if name in cells:
            value = UNKNOWN
            with suppress(ValueError):
                value = cells[name].cell_contents
        return _unless_variable(name, value)

    def _tool_name_in(self, node: ast.AST) -> str | None:
        value = self.value_of(node)
        return value if isinstance(value, ToolName) else None

    def _text_of(self, node: ast.AST) -> str | None:
        value = self.value_of(node)
        return str.__str__(value) if isinstance(value, str) else None

    def _outcome_of(self, test: ast.AST) -> bool | None:
        match test:
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
                choices = [right]
            case ast.Compare(
                left=left, ops=[ast.In()], comparators=[ast.Tuple(e) | ast.List(e) | ast.Set(e)]
            ):
                choices = e
            case _:
                return None
        name, texts = self._tool_name_in(left), [self._text_of(each) for each in choices]
        return None if name is None or None in texts else name in texts

    def _may_match(self, text: str, pattern: ast.AST) -> bool:
        match pattern:
            case ast.MatchValue(value=value):
                return self._text_of(value) in (text, None)
            case ast.MatchOr(patterns=patterns):
                return any(self._may_match(text, each) for each in patterns)
        return True


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [(node.asname or node.name).partition(".")[0]]
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if isinstance(name, str) else []


def _unless_variable(name: str, value: object) -> object:
    """A text outside the function counts only under a constant's name."""
    return UNKNOWN if type(value) is str and not name.isupper() else value


def _attribute_of(owner: object, name: str) -> object:
    if isinstance(owner, EnumMeta):
        return owner.__members__.get(name, UNKNOWN)
    if isinstance(owner, Enum):
        return owner._value_ if name == "value" else UNKNOWN
    found = UNKNOWN if owner is UNKNOWN else inspect.getattr_static(owner, name, UNKNOWN)
    is_method = type(found) is FunctionType and not isinstance(owner, (type, ModuleType))
    if is_method and inspect.getattr_static(type(owner), name, None) is found:
        return MethodType(found, owner)
    return _unless_variable(name, found)
