"""The `fastmcp` package, version 3."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from .dispatchers import Dispatch, Framework, canary_handler
from .events import NotIntercepted
from .fastmcp_common import has_active_middleware
from .origin import is_tapped, is_unmodified, module_of

#: The tools that an app has under a name: one for each version.
Lookup = Callable[[Any, str], Awaitable[list[Any]]]


class FastMcp3(Framework):
    packages = (*Framework.packages, "fastmcp")

    async def why_not_intercepted(self, name: str) -> NotIntercepted | None:
        # A background task runs the handler in a worker, past the tap.
        if self.app._mcp_server.request_context.experimental.is_task:
            return "unknown-tool"
        return await _why_not_intercepted(self.app, name, _get_tool)

    async def reasons(self, names: Iterable[str]) -> dict[str, NotIntercepted | None]:
        # `get_tool` scans every tool, so each app is listed once instead.
        listings: dict[int, dict[str, list[Any]]] = {}

        async def look_up(app: Any, name: str) -> list[Any]:
            if id(app) not in listings:
                listings[id(app)] = defaultdict(list)
                for tool in await app.list_tools(run_middleware=False):
                    listings[id(app)][tool.name].append(tool)
            return listings[id(app)][name]

        reasons = {}
        for name in names:
            self.handlers[name] = await _handler_of(self.app, name, look_up)
            reasons[name] = await _why_not_intercepted(self.app, name, look_up)
        return reasons

    async def call_canary(self, name: str, dispatch: Dispatch) -> None:
        from fastmcp.tools.function_tool import FunctionTool

        tool = FunctionTool.from_function(canary_handler, name=name)
        self.app.local_provider.add_tool(tool)
        try:
            if await _get_tool(self.app, name):
                await super().call_canary(name, dispatch)
            else:
                # An allowlist or a namespace hides a new tool from the dispatcher.
                await tool._run({})
        finally:
            self.app.local_provider.remove_tool(name)


async def _get_tool(app: Any, name: str) -> list[Any]:
    tool = await app.get_tool(name)
    return [] if tool is None else [tool]


async def _handler_of(app: Any, name: str, look_up: Lookup) -> Any:
    tools = await look_up(app, name)
    if len(tools) != 1:
        return None
    if _is_mounted(tools[0]):
        return await _handler_of(tools[0]._server, tools[0]._original_name, look_up)
    return getattr(tools[0], "fn", None)


def _is_mounted(tool: Any) -> bool:
    return module_of(tool, "_run") == "fastmcp.server.providers.fastmcp_provider"


async def _why_not_intercepted(app: Any, name: str, look_up: Lookup) -> NotIntercepted | None:
    """Providers and transforms see no arguments, so only the tool that they come up with matters."""
    tools = await look_up(app, name)
    if not tools:
        return "unknown-tool"
    for tool in tools:
        if reason := await _why_tool_not_intercepted(tool, look_up):
            return reason
    if not is_unmodified(app, "_call_tool_mcp", "call_tool", "_run_middleware"):
        return "method-overridden"
    return "middleware" if has_active_middleware(app) else None


async def _why_tool_not_intercepted(tool: Any, look_up: Lookup) -> NotIntercepted | None:
    if tool.task_config.mode == "required":
        return "unknown-tool"
    if _is_mounted(tool):
        return await _why_not_intercepted(tool._server, tool._original_name, look_up)
    # Proxied, transformed and OpenAPI tools have a `run` of their own.
    return None if is_tapped(tool, "run") and is_unmodified(tool, "_run") else "unknown-tool"
