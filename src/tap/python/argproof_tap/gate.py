"""Stands in front of `tools/list` and `tools/call`: says which tools can be intercepted, and refuses others."""

import copy
import platform
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial, wraps
from types import ModuleType
from typing import Any

from .calls import Call, Intercepted, current_call
from .events import CANARY_PREFIX, DRY_RUN, NotIntercepted, RequestId, emit, present
from .origin import is_unmodified
from .low_level import registration_of, watch_call_tool
from .transports import is_direct

Handler = Callable[[Any], Awaitable[Any]]

#: Behind these, an entry may belong to some other tool, or to some other client's request.
NO_KNOWN_HANDLER = ("own-dispatcher", "unknown-tool", "transport-wrapped")


def patch_server(module: ModuleType) -> None:
    types, handle_request = module.types, module.Server._handle_request
    guards = {types.ListToolsRequest: Gate.list_tools, types.CallToolRequest: Gate.call_tool}

    @wraps(handle_request)
    async def guarded(
        server: Any, message: Any, request: Any, session: Any, *args: Any, **kwargs: Any
    ) -> Any:
        guard, handler = guards.get(type(request)), server.request_handlers.get(type(request))
        if guard and handler:
            gate = Gate(types, server, session, message.request_id)
            # A copy carries the guard, so the server's own table stays as its author left it.
            server = copy.copy(server)
            server.request_handlers = {type(request): partial(guard, gate, handler)}
        return await handle_request(server, message, request, session, *args, **kwargs)

    watch_call_tool(module.Server, types.CallToolRequest)
    module.Server._handle_request = guarded


class Gate:
    """Guards one request. Everything is checked afresh, since a server may change while it runs."""

    def __init__(self, types: Any, server: Any, session: Any, request_id: RequestId) -> None:
        self.types = types
        self.server = server
        self.session = session
        self.id = request_id
        self.registration = registration_of(server)
        self.dispatcher = self.registration.dispatcher

    async def list_tools(self, handler: Handler, request: Any) -> Any:
        result = await handler(request)
        # If the SDK's internals have changed there is no proof, and argproof then sends no call.
        with suppress(Exception):
            await self._prove([tool.name for tool in result.root.tools])
        return result

    async def call_tool(self, handler: Handler, request: Any) -> Any:
        call = Call(self.id, request.params.arguments or {})
        name, dispatch = request.params.name, partial(handler, request)
        if DRY_RUN and name.startswith(CANARY_PREFIX):
            return await self._call_canary(call, name, dispatch)

        reason = await self._why_not_intercepted(name)
        if DRY_RUN and reason:
            emit("blocked", self.id, notIntercepted=reason)
            return self._error_result(f"argproof refused a call that it can't intercept ({reason}).")
        if not DRY_RUN and not reason:
            emit("dispatched", self.id)
        call.awaits_entry = reason not in NO_KNOWN_HANDLER
        try:
            return await _during(call, dispatch)
        except Intercepted:
            return self._error_result("argproof dry run: the handler did not run.")

    async def _prove(self, names: list[str]) -> None:
        bypass = self._bypass()
        tools = []
        for name, own_reason in (await self.dispatcher.reasons(names)).items():
            reason = own_reason or bypass
            tools.append(present(name=name, notIntercepted=reason, stack=self.dispatcher.stack))
        versions = {"python": platform.python_version()}
        versions |= {package: _version_of(package) for package in self.dispatcher.packages}
        emit("proof", self.id, versions=versions, options=self.dispatcher.options(), tools=tools)

    async def _call_canary(self, call: Call, name: str, dispatch: Callable[[], Awaitable[Any]]) -> Any:
        intercepted = False
        try:
            if self._bypass() is None:
                await _during(call, partial(self.dispatcher.call_canary, name, dispatch))
        except Intercepted:
            intercepted = True
        finally:
            emit("canary", self.id, intercepted=intercepted)
        return self._error_result("argproof canary.")

    async def _why_not_intercepted(self, name: str) -> NotIntercepted | None:
        try:
            return await self.dispatcher.why_not_intercepted(name) or self._bypass()
        except Exception:
            return "unknown-tool"

    def _bypass(self) -> NotIntercepted | None:
        """How user code could get a call before the dispatcher does."""
        handler = self.server.request_handlers.get(self.types.CallToolRequest)
        if handler is not self.registration.request_handler:
            return "dispatcher-replaced"
        if not is_unmodified(self.server, "run", "_handle_message", "_handle_request"):
            return "method-overridden"
        return None if is_direct(self.session) else "transport-wrapped"

    def _error_result(self, text: str) -> Any:
        content = [self.types.TextContent(type="text", text=text)]
        return self.types.ServerResult(self.types.CallToolResult(content=content, isError=True))


async def _during(call: Call, work: Callable[[], Awaitable[Any]]) -> Any:
    token = current_call.set(call)
    try:
        return await work()
    finally:
        current_call.reset(token)


@cache
def _version_of(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:
        return "unknown"
