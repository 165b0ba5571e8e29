"""The `mcp` package, version 2, in which a `ServerRunner` takes each request to the server."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial, wraps
from types import ModuleType
from typing import Any

from .dispatchers import Dispatcher, UnknownDispatcher
from .events import SANDBOX, NotIntercepted
from .gate import Gate, step_aside
from .observer.reads import follow_request
from .official import OfficialFastMcp
from .origin import is_unmodified, module_of
from .transports import is_direct, relaying

#: It makes a request of each HTTP exchange, with no stream in between.
HTTP_MODULE = "mcp.server._streamable_http_modern"


class Mcp2Gate(Gate):
    def __init__(self, runner: Any, context: Any) -> None:
        self.runner = runner
        self.server = runner.server
        self.context = getattr(context, "_inner", context)
        super().__init__(context.request_id, _dispatcher_of(self.server))

    def names_in(self, listing: Any) -> list[str]:
        return [tool["name"] for tool in listing["tools"]]

    def has_direct_transport(self) -> bool:
        if type(self.context).__module__ == HTTP_MODULE:
            return True
        connection = getattr(self.context, "_dispatcher", None)
        methods = ("run", "_dispatch_request", "_handle_request")
        return is_direct(getattr(connection, "_read_stream", None)) and is_unmodified(connection, *methods)

    def server_bypass(self) -> NotIntercepted | None:
        if not is_unmodified(self.server, "run", "get_request_handler"):
            return "method-overridden"
        return (
            None if all(is_unmodified(each, "__call__") for each in self.server.middleware) else "middleware"
        )

    def error_result(self, text: str) -> Any:
        result = {"resultType": "complete", "content": [{"type": "text", "text": text}], "isError": True}
        return self.runner._serialize("tools/call", self.runner.connection.protocol_version, result)


def patch_runner(module: ModuleType) -> None:
    on_request = module.ServerRunner._on_request

    @wraps(on_request)
    async def guarded(runner: Any, *args: Any, **kwargs: Any) -> Any:
        dispatch = partial(on_request, runner, *args, **kwargs)
        with step_aside():
            dispatch = _with_gate(dispatch, runner, *args)
        return await dispatch()

    setattr(module, "_replay_from_opening_request", relaying(module._replay_from_opening_request))
    module.ServerRunner._on_request = guarded


def patch_server(module: ModuleType) -> None:
    """Follows the reads of a low-level server's function."""
    get_handler = module.Server.get_request_handler

    @wraps(get_handler)
    def get_followed_handler(server: Any, method: str) -> Any:
        entry = get_handler(server, method)
        if (
            method != "tools/call"
            or entry is None
            or not isinstance(_dispatcher_of(server), UnknownDispatcher)
        ):
            return entry
        handler = entry.handler
        return replace(
            entry, handler=lambda context, params: handler(context, follow_request(handler, params))
        )

    if SANDBOX:
        module.Server.get_request_handler = get_followed_handler


def _with_gate(
    dispatch: Callable[[], Awaitable[Any]], runner: Any, context: Any, method: str, params: Any
) -> Callable[[], Awaitable[Any]]:
    if method == "tools/call":
        given = params if isinstance(params, Mapping) else {}
        return partial(
            Mcp2Gate(runner, context).call_tool, str(given.get("name")), given.get("arguments"), dispatch
        )
    # Over HTTP, the SDK lists the tools for itself before each call, under the call's id.
    if method == "tools/list" and (context.transport.headers or {}).get("mcp-method") != "tools/call":
        return partial(Mcp2Gate(runner, context).list_tools, dispatch)
    return dispatch


def _dispatcher_of(server: Any) -> Dispatcher:
    """Only `MCPServer` validates arguments. A low-level server's function does that for itself."""
    handler = getattr(server._request_handlers.get("tools/call"), "handler", None)
    app = getattr(handler, "__self__", None)
    if getattr(app, "_lowlevel_server", None) is not server:
        return UnknownDispatcher("own-dispatcher")
    if module_of(handler, "__func__") != "mcp.server.mcpserver.server":
        return UnknownDispatcher("method-overridden")
    return OfficialFastMcp(app, validates_input=False)
