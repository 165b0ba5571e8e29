"""The `fastmcp` package, version 3."""

import inspect
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache, wraps
from types import ModuleType
from typing import Any

from .calls import current_call, enter
from .dispatcher import Dispatch, Dispatcher, canary_handler
from .events import NotHeld
from .origin import is_stock, is_tapped, module_of
from .tagged import field_key

#: The tools that an app has under a name: one for each version.
Lookup = Callable[[Any, str], Awaitable[list[Any]]]

CALL_HOOKS = ("__call__", "_dispatch_handler", "on_message", "on_request", "on_call_tool")
#: Stock middleware that passes every call on as it came.
PASSIVE_MIDDLEWARE = {
    f"fastmcp.server.middleware.{name}" for name in ("middleware", "logging", "timing", "error_handling", "ping")
}


class FastMcp(Dispatcher):
    stack = {"framework": "python-fastmcp", "validator": "pydantic"}
    packages = (*Dispatcher.packages, "fastmcp")

    def __init__(self, app: Any, validates_input: bool) -> None:
        self.app = app
        self.validates_input = validates_input

    def options(self) -> dict[str, bool]:
        return {"strict_input_validation": self.validates_input}

    async def why_not_held(self, name: str) -> NotHeld | None:
        # A background task runs the handler in a worker, past the tap.
        if self.app._mcp_server.request_context.experimental.is_task:
            return "unknown-tool"
        return await _why_not_held(self.app, name, _get_tool)

    async def verdicts(self, names: Iterable[str]) -> dict[str, NotHeld | None]:
        # `get_tool` scans every tool, so each app is listed once instead.
        listings: dict[int, dict[str, list[Any]]] = {}

        async def look_up(app: Any, name: str) -> list[Any]:
            if id(app) not in listings:
                listings[id(app)] = defaultdict(list)
                for tool in await app.list_tools(run_middleware=False):
                    listings[id(app)][tool.name].append(tool)
            return listings[id(app)][name]

        return {name: await _why_not_held(self.app, name, look_up) for name in names}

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


async def _why_not_held(app: Any, name: str, look_up: Lookup) -> NotHeld | None:
    """Providers and transforms see no arguments, so only the tool that they come up with matters."""
    tools = await look_up(app, name)
    if not tools:
        return "unknown-tool"
    for tool in tools:
        if reason := await _why_tool_not_held(tool, look_up):
            return reason
    if not is_stock(app, "_call_tool_mcp", "call_tool", "_run_middleware"):
        return "method-overridden"
    hooks = {module_of(middleware, hook) for middleware in app.middleware for hook in CALL_HOOKS}
    return None if hooks <= PASSIVE_MIDDLEWARE else "middleware"


async def _why_tool_not_held(tool: Any, look_up: Lookup) -> NotHeld | None:
    if tool.task_config.mode == "required":
        return "unknown-tool"
    if module_of(tool, "_run") == "fastmcp.server.providers.fastmcp_provider":
        return await _why_not_held(tool._server, tool._original_name, look_up)
    # Proxied, transformed and OpenAPI tools have a `run` of their own.
    return None if is_tapped(tool, "run") and is_stock(tool, "_run") else "unknown-tool"


def patch_tool(module: ModuleType) -> None:
    run = module.FunctionTool.run
    without_injected, adapter_of = module.without_injected_parameters, module.get_cached_typeadapter

    @lru_cache(maxsize=None)
    def stand_in_for(handler: Callable[..., Any]) -> Callable[..., Any]:
        return _stand_in(adapter_of(without_injected(handler)).core_schema)

    @wraps(run)
    async def run_to_entry(tool: Any, *args: Any, **kwargs: Any) -> Any:
        if current_call.get():
            tool = tool.model_copy(update={"fn": stand_in_for(tool.fn)})
        return await run(tool, *args, **kwargs)

    module.FunctionTool.run = run_to_entry


def _stand_in(schema: Any) -> Callable[..., Any]:
    """A function with the signature of the one that pydantic calls. Dependencies are resolved behind it."""
    call = schema["schema"] if schema["type"] == "definitions" else schema
    handler = call["function"]
    parameters = call["arguments_schema"]["arguments_schema"]
    keys = {each["name"]: field_key(each["name"], each.get("alias")) for each in parameters}

    def report_and_call(*positional: Any, **arguments: Any) -> Any:
        enter({keys[name]: value for name, value in arguments.items()})
        return handler(*positional, **arguments)

    async def report_and_await(*positional: Any, **arguments: Any) -> Any:
        return await report_and_call(*positional, **arguments)

    return wraps(handler)(report_and_await if inspect.iscoroutinefunction(handler) else report_and_call)
