"""What versions 2 and 3 of the `fastmcp` package share: middleware, and how a function tool runs."""

import inspect
import logging
from collections.abc import Callable
from functools import WRAPPER_ASSIGNMENTS, cache, wraps
from types import ModuleType
from typing import Any

from .calls import enter, tapped_tool
from .events import LIVE
from .observer.reads import follow_parameters
from .origin import module_of
from .tagged import field_key

CALL_HOOKS = ("__call__", "_dispatch_handler", "on_message", "on_request", "on_call_tool")
#: Built-in middleware that passes every call on as it came.
PASSIVE_MIDDLEWARE = {
    f"fastmcp.server.middleware.{name}"
    for name in ("middleware", "logging", "timing", "error_handling", "ping")
}


def has_active_middleware(app: Any) -> bool:
    hooks = {module_of(middleware, hook) for middleware in app.middleware for hook in CALL_HOOKS}
    return not hooks <= PASSIVE_MIDDLEWARE


def patch_tool(module: ModuleType) -> None:
    # Version 3 moved the class, and warns if its old module is asked for it.
    if "FunctionTool" not in vars(module):
        return
    run = module.FunctionTool.run

    @cache
    def reporting_version_of(handler: Callable[..., Any], **options: Any) -> Callable[..., Any]:
        adapter = module.get_cached_typeadapter(without_dependencies(handler, **options))
        return _reporting(adapter.core_schema, handler)

    def without_dependencies(handler: Callable[..., Any], **options: Any) -> Any:
        from fastmcp.server import dependencies

        is_version_2 = module.__name__ == "fastmcp.tools.tool"
        if is_version_2 and not hasattr(dependencies, "without_injected_parameters"):
            return handler
        return dependencies.without_injected_parameters(handler, **options)

    def with_reporting_handler(tool: Any, _is_dry_run: bool) -> Any:
        _stop_logging_rejections()
        options = {"run_in_thread": tool.run_in_thread} if hasattr(tool, "run_in_thread") else {}
        return tool.model_copy(update={"fn": reporting_version_of(tool.fn, **options)})

    @wraps(run)
    async def run_to_entry(tool: Any, *args: Any, **kwargs: Any) -> Any:
        return await run(tapped_tool(tool, with_reporting_handler), *args, **kwargs)

    module.FunctionTool.run = run_to_entry


@cache
def _stop_logging_rejections() -> None:
    """fastmcp draws a traceback for each, which takes far longer than the call."""
    if not LIVE:
        for name in ("fastmcp", "FastMCP"):
            logging.getLogger(name).setLevel(logging.CRITICAL)


def _reporting(schema: Any, as_written: Callable[..., Any]) -> Callable[..., Any]:
    """A function with the signature of the one that pydantic calls. Dependencies are resolved behind it."""
    call = schema["schema"] if schema["type"] == "definitions" else schema
    handler = call["function"]
    parameters = call["arguments_schema"]["arguments_schema"]
    keys = {each["name"]: field_key(each["name"], each.get("alias")) for each in parameters}

    def report_and_call(*positional: Any, **arguments: Any) -> Any:
        enter(lambda: {keys[name]: value for name, value in arguments.items() if not _is_context(value)})
        follow_parameters(as_written, arguments, keys)
        return handler(*positional, **arguments)

    async def report_and_await(*positional: Any, **arguments: Any) -> Any:
        return await report_and_call(*positional, **arguments)

    # Since Python 3.14, `wraps` leaves out annotations that were assigned.
    like_handler = wraps(handler, (*WRAPPER_ASSIGNMENTS, "__annotations__"))
    return like_handler(report_and_await if inspect.iscoroutinefunction(handler) else report_and_call)


def _is_context(value: object) -> bool:
    """Before it had dependencies, fastmcp passed its `Context` among the arguments."""
    return type(value).__module__ == "fastmcp.server.context"
