"""Watches `@server.call_tool()`, to learn which dispatcher each server has."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from .calls import enter
from .dispatchers import Dispatcher, Framework, LowLevel, UnknownDispatcher
from .fastmcp2 import FastMcp2
from .fastmcp3 import FastMcp3
from .official import OfficialFastMcp
from .origin import is_unmodified, module_of

#: By the module of the method that each registers.
FRAMEWORKS: dict[str, type[Framework]] = {
    "mcp.server.fastmcp.server": OfficialFastMcp,
    "fastmcp.server.mixins.mcp_operations": FastMcp3,
    "fastmcp.server.server": FastMcp2,
}


@dataclass(frozen=True)
class Registration:
    dispatcher: Dispatcher
    #: What the SDK put in `request_handlers`. Anything else found there later is the user's.
    request_handler: object


UNREGISTERED = Registration(UnknownDispatcher("own-dispatcher"), None)


def registration_of(server: Any) -> Registration:
    return getattr(server, "_argproof_registration", UNREGISTERED)


def watch_call_tool(server_class: Any, request_type: type) -> None:
    call_tool = server_class.call_tool
    # Early versions have no such option, and validate nothing.
    can_validate = "validate_input" in inspect.signature(call_tool).parameters

    @wraps(call_tool)
    def watched_call_tool(server: Any, **options: Any) -> Callable[[Any], Any]:
        register = call_tool(server, **options)

        def decorator(function: Any) -> Any:
            dispatcher = _dispatcher_of(server, function, options.get("validate_input", can_validate))
            register(_reporting(function) if isinstance(dispatcher, LowLevel) else function)
            server._argproof_registration = Registration(dispatcher, server.request_handlers[request_type])
            return function

        return decorator

    server_class.call_tool = watched_call_tool


def _dispatcher_of(server: Any, function: Any, validates_input: bool) -> Dispatcher:
    app = getattr(function, "__self__", None)
    if getattr(app, "_mcp_server", None) is not server:
        # With no validation in front of it, the function does its own, and its entry says nothing.
        return LowLevel() if validates_input else UnknownDispatcher("own-dispatcher")
    framework = FRAMEWORKS.get(module_of(function, "__func__"))
    if framework:
        return framework(app, validates_input)
    return UnknownDispatcher("unknown-tool" if is_unmodified(function, "__func__") else "method-overridden")


def _reporting(handler: Callable[..., Any]) -> Callable[..., Any]:
    async def report_and_call(name: str, arguments: dict[str, Any]) -> Any:
        enter(arguments)
        return await handler(name, arguments)

    return report_and_call
