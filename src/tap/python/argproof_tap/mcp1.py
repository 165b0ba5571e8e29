"""The `mcp` package, version 1: its low-level server, on which both FastMCP classes are built."""

import copy
import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, wraps
from types import ModuleType
from typing import Any

from .calls import enter
from .dispatchers import Dispatcher, Framework, LowLevel, UnknownDispatcher
from .events import SANDBOX, NotIntercepted, RequestId
from .fastmcp2 import FastMcp2
from .fastmcp3 import FastMcp3
from .gate import Gate, step_aside
from .observer.reads import follow_dictionary
from .official import OfficialFastMcp
from .origin import is_unmodified, module_of
from .transports import is_direct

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


class Mcp1Gate(Gate):
    def __init__(self, types: Any, server: Any, session: Any, request_id: RequestId) -> None:
        self.types = types
        self.server = server
        self.session = session
        self.registration: Registration = getattr(server, "_argproof_registration", UNREGISTERED)
        super().__init__(request_id, self.registration.dispatcher)

    async def guard(self, handler: Callable[[Any], Awaitable[Any]], request: Any) -> Any:
        dispatch = partial(handler, request)
        if isinstance(request, self.types.ListToolsRequest):
            return await self.list_tools(dispatch)
        return await self.call_tool(request.params.name, request.params.arguments, dispatch)

    def names_in(self, listing: Any) -> list[str]:
        return [tool.name for tool in listing.root.tools]

    def has_direct_transport(self) -> bool:
        methods = ("_receive_loop", "_received_request", "_handle_incoming")
        return is_direct(self.session._read_stream) and is_unmodified(self.session, *methods)

    def server_bypass(self) -> NotIntercepted | None:
        handler = self.server.request_handlers.get(self.types.CallToolRequest)
        if handler is not self.registration.request_handler:
            return "dispatcher-replaced"
        methods = ("run", "_handle_message", "_handle_request")
        return None if is_unmodified(self.server, *methods) else "method-overridden"

    def error_result(self, text: str) -> Any:
        content = [self.types.TextContent(type="text", text=text)]
        return self.types.ServerResult(self.types.CallToolResult(content=content, isError=True))


def patch_server(module: ModuleType) -> None:
    types, handle_request = module.types, module.Server._handle_request

    def with_gate(server: Any, message: Any, request: Any, session: Any, *_: Any) -> Any:
        kind = type(request)
        if kind not in (types.ListToolsRequest, types.CallToolRequest) or kind not in server.request_handlers:
            return server
        gate = Mcp1Gate(types, server, session, message.request_id)
        # A copy carries the gate, so the server's own table stays as its author left it.
        gated = copy.copy(server)
        gated.request_handlers = {kind: partial(gate.guard, server.request_handlers[kind])}
        return gated

    @wraps(handle_request)
    async def guarded(server: Any, *args: Any, **kwargs: Any) -> Any:
        with step_aside():
            server = with_gate(server, *args)
        return await handle_request(server, *args, **kwargs)

    _watch_call_tool(module.Server, types.CallToolRequest)
    module.Server._handle_request = guarded


def _watch_call_tool(server_class: Any, request_type: type) -> None:
    """Learns from `@server.call_tool()` which dispatcher each server has."""
    call_tool = server_class.call_tool
    # Early versions have no such option, and validate nothing.
    can_validate = "validate_input" in inspect.signature(call_tool).parameters

    @wraps(call_tool)
    def watched_call_tool(server: Any, *args: Any, **options: Any) -> Callable[[Any], Any]:
        register = call_tool(server, *args, **options)

        def decorator(function: Any) -> Any:
            result = register(function)
            with suppress(Exception):
                dispatcher = _dispatcher_of(server, function, options.get("validate_input", can_validate))
                if isinstance(dispatcher, LowLevel):
                    register(_reporting(function))
                elif SANDBOX and getattr(dispatcher, "reason", None) == "own-dispatcher":
                    register(
                        lambda name, arguments: function(name, follow_dictionary(function, name, arguments))
                    )
                handler = server.request_handlers[request_type]
                server._argproof_registration = Registration(dispatcher, handler)
            return result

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
    def report_and_call(name: str, arguments: dict[str, Any]) -> Any:
        enter(lambda: arguments)
        return handler(name, follow_dictionary(handler, name, arguments))

    return report_and_call
