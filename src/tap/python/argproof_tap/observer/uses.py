"""Reads a function's source for every use that it could make of one parameter, on any branch."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

from ..source import definition_of
from .constants import Constants, Request, ToolName


@dataclass(frozen=True)
class Attribute:
    name: str


#: The steps from a parameter to a part that is used whole: a key, an `Attribute` or `ANY_ITEM`.
#: A last step of None means that the part is only tested, as by `if options:`.
Path = tuple[object, ...]
ANY_ITEM = object()
WHOLE: frozenset[Path] = frozenset({()})

MAX_DEPTH = 8
LOOKUPS = ("get", "pop", "setdefault")
#: With these, code gets to a variable without naming it.
REFLECTION = {"locals", "vars", "eval", "exec", "f_locals", "getargvalues"}


@lru_cache(maxsize=4096)
def uses_of(
    function: Any, parameter: str | int, known: tuple[Any, ...] = (), depth: int = 0
) -> frozenset[Path]:
    """A parameter is a name or a position. `known` pairs others with values such as the tool's name."""
    if type(function) is MethodType:
        shifted = tuple((_after_self(key), value) for key, value in known)
        return uses_of(
            function.__func__, _after_self(parameter), ((0, Self(function.__self__)), *shifted), depth
        )
    definition = definition_of(function) if type(function) is FunctionType and depth < MAX_DEPTH else None
    if definition is None:
        return WHOLE
    name = _name_of(definition, parameter)
    if name is None:
        is_forwarded = _only_forwards(function, definition)
        return uses_of(function.__wrapped__, parameter, known, depth + 1) if is_forwarded else WHOLE
    values = {
        _name_of(definition, key): value.owner if isinstance(value, Self) else value for key, value in known
    }
    body = Body(Constants(function, definition, values), definition, depth)
    return WHOLE if body.reflects() else frozenset(body.uses_of_variable(name, frozenset()))


@dataclass(frozen=True, eq=False)
class Self:
    """A method's object, which may not be hashable."""

    owner: object


def _after_self(parameter: str | int) -> str | int:
    return parameter + 1 if isinstance(parameter, int) else parameter


def _name_of(definition: Any, parameter: str | int) -> str | None:
    positional = [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]
    if isinstance(parameter, int):
        return positional[parameter] if parameter < len(positional) else None
    return (
        parameter if parameter in (*positional, *(each.arg for each in definition.args.kwonlyargs)) else None
    )


def _only_forwards(wrapper: Any, definition: Any) -> bool:
    """Whether a decorator does nothing with its arguments but `wrapped(*args, **kwargs)`."""
    signature = definition.args
    if signature.args or signature.posonlyargs or not (signature.vararg and signature.kwarg):
        return False
    rest = (signature.vararg.arg, signature.kwarg.arg)
    constants = Constants(wrapper, definition, {})
    nodes = list(ast.walk(definition))
    forwarding = [
        node
        for node in nodes
        if isinstance(node, ast.Call)
        and ast.unparse(node).endswith("(*{}, **{})".format(*rest))
        and constants.value_of(node.func) is getattr(wrapper, "__wrapped__", None)
    ]
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    return 0 < 2 * len(forwarding) == sum(name in rest for name in names) and REFLECTION.isdisjoint(names)


class Body:
    def __init__(self, constants: Constants, definition: Any, depth: int) -> None:
        self.constants = constants
        self.depth = depth
        self.parents: dict[ast.AST, ast.AST] = {}
        for statement in definition.body:
            self._add(statement, definition)

    def _add(self, node: ast.AST, parent: ast.AST) -> None:
        self.parents[node] = parent
        for child in self.constants.reachable_children(node):
            self._add(child, node)

    def reflects(self) -> bool:
        for node in self.parents:
            if getattr(node, "id", None) in REFLECTION or getattr(node, "attr", None) in REFLECTION:
                return True
            callee = self.constants.value_of(node.func) if isinstance(node, ast.Call) else None
            if inspect.isfunction(callee) and not {"f_locals", "getargvalues"}.isdisjoint(
                callee.__code__.co_names
            ):
                return True
        return False

    def uses_of_variable(self, name: str, followed: frozenset[str]) -> Iterator[Path]:
        if name in followed:
            yield ()
            return
        for node, parent in self.parents.items():
            if isinstance(node, (ast.Global, ast.Nonlocal)) and name in node.names:
                yield ()
            elif isinstance(node, ast.Name) and node.id == name:
                if isinstance(node.ctx, ast.Load) or isinstance(parent, ast.AugAssign):
                    yield from self._uses_of_value(node, name, followed | {name})

    def _uses_of_value(self, node: ast.AST, variable: str | None, followed: frozenset[str]) -> Iterator[Path]:
        """`node` gives the value, and `variable` is its name, if it has one."""

        def below(step: object, outer: ast.AST) -> Iterator[Path]:
            # A part that is read counts as used, even if nothing is then done with it.
            yield (step, None)
            yield from ((step, *path) for path in self._uses_of_value(outer, None, followed))

        parent = self.parents[node]
        match parent:
            case ast.Attribute(attr=name):
                key = self._key_in_lookup(parent)
                yield from below(Attribute(name), parent) if key is None else below(key, self.parents[parent])
            case ast.Subscript(value=owner, slice=ast.Constant(value=str(key))) if owner is node:
                yield from below(key, parent)
            case ast.Compare(left=ast.Constant(value=str(key)), ops=[ast.In() | ast.NotIn()]):
                yield (key, None)
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]) | ast.UnaryOp(op=ast.Not()):
                yield (None,)
            case ast.If(test=test) | ast.IfExp(test=test) if test is node:
                yield (None,)
            case ast.BoolOp() | ast.IfExp():
                yield (None,)
                yield from self._uses_of_value(parent, variable, followed)
            case ast.Assign(targets=[ast.Name(id=alias)]) | ast.AnnAssign(target=ast.Name(id=alias)):
                yield (None,)
                if alias != variable:
                    yield from self.uses_of_variable(alias, followed)
            case ast.For(target=ast.Name(id=item)) | ast.comprehension(target=ast.Name(id=item)) if (
                parent.iter is node
            ):
                yield (ANY_ITEM, None)
                yield from ((ANY_ITEM, *path) for path in self.uses_of_variable(item, followed))
            case ast.Call() | ast.keyword():
                yield (None,)
                yield from self._uses_in_call(node, parent)
            case _:
                yield ()

    def _key_in_lookup(self, method: ast.Attribute) -> str | None:
        match self.parents[method]:
            case ast.Call(func=callee, args=[ast.Constant(value=str(key)), *_]) if callee is method:
                return key if method.attr in LOOKUPS else None
        return None

    def _uses_in_call(self, node: ast.AST, parent: ast.AST) -> frozenset[Path]:
        call: Any = self.parents[parent] if isinstance(parent, ast.keyword) else parent
        if not isinstance(call, ast.Call) or any(isinstance(each, ast.Starred) for each in call.args):
            return WHOLE
        given: dict[Any, ast.AST] = dict(enumerate(call.args)) | {
            each.arg: each.value for each in call.keywords
        }
        parameter = next((key for key, each in given.items() if each is node), None)
        callee = self.constants.value_of(call.func)
        if callee is isinstance and parameter == 0:
            return frozenset()
        if parameter is None or type(callee) not in (FunctionType, MethodType):
            return WHOLE
        values = ((key, self.constants.value_of(each)) for key, each in given.items())
        known = tuple(
            (key, value)
            for key, value in values
            if key is not None and isinstance(value, (ToolName, Request))
        )
        return uses_of(callee, parameter, known, self.depth + 1)
