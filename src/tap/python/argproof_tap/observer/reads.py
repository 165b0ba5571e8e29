"""Which of a call's arguments its handler reads, looks for in vain, and has no use for."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from types import ModuleType
from typing import Any

from ..calls import Call, current_call
from ..events import emit
from ..source import pointer
from ..tagged import field_key
from .constants import Request, ToolName
from .uses import ANY_ITEM, Attribute, Path, uses_of

#: A validator looks for every key that it knows, which says nothing of the handler.
VALIDATORS = ("jsonschema", "fastjsonschema", "pydantic", "marshmallow", "cerberus", "voluptuous")
INITIALIZERS = ("__pydantic_post_init__", "__pydantic_custom_init__", "__post_init__")


class Reads:
    def __init__(self) -> None:
        self.read: set[str] = set()
        self.absent: set[str] = set()
        self.unused: set[str] = set()

    def report_before_reply(self, call: Call) -> None:
        def report() -> None:
            unused = sorted(self.unused - self.read)
            emit("reads", call.id, read=sorted(self.read), absent=sorted(self.absent), unused=unused)

        call.before_reply.append(report)


def follow_parameters(handler: Any, arguments: Mapping[str, Any], keys: Mapping[str, str]) -> None:
    """For a function with a parameter for each key. A variable can't be watched, so the source decides."""
    if call := _call_to_follow():
        with suppress(Exception):
            reads = Reads()
            for name, key in keys.items():
                if key in call.sent and name in arguments:
                    _sort_keys(reads, pointer(key), arguments[name], call.sent[key], uses_of(handler, name))
            reads.report_before_reply(call)


def follow_dictionary(handler: Any, name: str, arguments: Any) -> Any:
    """For `handler(name, arguments)` of a low-level server. Gives the arguments to pass to it."""
    if call := _call_to_follow():
        with suppress(Exception):
            return _watched(call, arguments, uses_of(handler, 1, ((0, ToolName(name)),)))
    return arguments


def follow_request(handler: Any, params: Any) -> Any:
    """For `handler(context, params)`, as `mcp` 2 calls it. Gives the params to pass to it."""
    if call := _call_to_follow():
        with suppress(Exception):
            uses = uses_of(handler, 1, ((1, Request(ToolName(params.name))),))
            inside = {path[1:] for path in uses if path[:1] == (Attribute("arguments"),)}
            # The context has the arguments too.
            in_context = any(path[:1] == (Attribute("params"),) for path in uses_of(handler, 0))
            in_doubt = in_context or () in uses or _may_use_its_own_members(params, uses)
            params.arguments = _watched(call, params.arguments, {()} if in_doubt else inside)
    return params


def _call_to_follow() -> Call | None:
    """Once for each call, since a handler may call other tools."""
    call = current_call.get()
    if call is None or not call.awaits_reads:
        return None
    call.awaits_reads = False
    return call


def _watched(call: Call, arguments: dict[str, Any], uses: Iterable[Path]) -> "WatchedArguments":
    reads, watched = Reads(), WatchedArguments(arguments)
    _sort_keys(reads, "", arguments, call.sent, uses)
    # Here what is read is seen, and need not be taken from the source.
    reads.read.clear()
    watched.reads, watched.sent = reads, frozenset(arguments)
    reads.report_before_reply(call)
    return watched


def _sort_keys(reads: Reads, at: str, value: Any, sent: Any, uses: Iterable[Path]) -> None:
    """Puts `at`, and each key below it, among those that are read or among the unused."""
    uses = set(uses)
    if at:
        (reads.read if uses else reads.unused).add(at)
    if at and not uses:
        return
    members = list(_members_of(value, sent))
    if () in uses or _may_use_its_own_members(value, uses):
        uses = {(step,) for step, *_ in members}
    for step, key, member in members:
        below = (path[1:] for path in uses if path[0] == step)
        _sort_keys(reads, at + pointer(key), member, sent[key], below)


def _members_of(value: Any, sent: Any) -> Iterator[tuple[object, Any, Any]]:
    """For each member that was sent: the step that reaches it in the source, its key, and its value."""
    if isinstance(value, list) and isinstance(sent, list) and len(value) == len(sent):
        yield from (
            (ANY_ITEM, index, item) for index, item in enumerate(value) if isinstance(sent[index], dict)
        )
    elif isinstance(value, dict) and isinstance(sent, dict):
        yield from ((key, key, value[key]) for key in sent if key in value)
    elif isinstance(sent, dict):
        for name, field in _fields_of(value).items():
            if (key := field_key(name, field.validation_alias)) in sent:
                yield Attribute(name), key, getattr(value, name)


def _may_use_its_own_members(value: Any, uses: Iterable[Path]) -> bool:
    """Through a method such as `model_dump` or `items`, in a loop over it, or in a model's own validators."""
    steps = {path[0] for path in uses} - {None}
    if isinstance(value, list):
        return not steps <= {ANY_ITEM}
    if not (fields := _fields_of(value)):
        return not all(isinstance(step, str) for step in steps)
    hooks = value.__pydantic_decorators__
    return bool(
        not steps <= set(map(Attribute, fields))
        or any((hooks.model_validators, hooks.root_validators, hooks.validators))
        or any(getattr(value, hook, None) for hook in INITIALIZERS)
        # A field's validator gets to the other fields through `info.data`.
        or any("data" in each.func.__code__.co_names for each in hooks.field_validators.values())
    )


def _fields_of(value: Any) -> Mapping[str, Any]:
    return getattr(type(value), "__pydantic_fields__", {})


def _reading_one(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def read(arguments: "WatchedArguments", key: Any, *default: Any) -> Any:
        if isinstance(key, str) and not _is_validator(sys._getframe(1)):
            if key in arguments.sent:
                arguments.reads.read.add(pointer(key))
            elif not dict.__contains__(arguments, key):
                arguments.reads.absent.add(pointer(key))
        return method(arguments, key, *default)

    return read


def _reading_all(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def read(arguments: "WatchedArguments") -> Any:
        if not _is_validator(sys._getframe(1)):
            arguments.reads.read.update(map(pointer, arguments.sent))
        return method(arguments)

    return read


def _is_validator(frame: Any) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] in VALIDATORS


class WatchedArguments(dict[str, Any]):
    """What lies below the top stays plain, since some libraries refuse a subclass of `dict`."""

    # For one that other code makes with `type(arguments)(…)`.
    reads = Reads()
    sent: frozenset[str] = frozenset()

    __getitem__, __contains__, get, pop, setdefault = map(
        _reading_one, (dict.__getitem__, dict.__contains__, dict.get, dict.pop, dict.setdefault)
    )
    __iter__, items, values, copy = map(_reading_all, (dict.__iter__, dict.items, dict.values, dict.copy))

    def __reduce_ex__(self, _protocol: Any) -> Any:
        return dict, (self.copy(),)


def patch_yaml(module: ModuleType) -> None:
    """PyYAML picks how to write a value by its exact type."""
    for representer in (module.SafeRepresenter, module.Representer):
        representer.add_representer(WatchedArguments, representer.represent_dict)
