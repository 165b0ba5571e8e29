"""The FastMCP class of the official `mcp` package."""

import inspect
from functools import wraps
from types import ModuleType
from typing import Any

from .calls import current_call, enter
from .dispatchers import Dispatch, Framework, canary_handler
from .events import NotIntercepted
from .origin import is_unmodified, is_tapped
from .tagged import field_key


class OfficialFastMcp(Framework):
    async def why_not_intercepted(self, name: str) -> NotIntercepted | None:
        manager = self.app._tool_manager
        if not (
            is_unmodified(self.app, "call_tool", "get_context") and is_unmodified(manager, "call_tool", "get_tool")
        ):
            return "method-overridden"
        tool = manager.get_tool(name)
        if tool is None:
            return "unknown-tool"
        if is_tapped(tool, "run") and is_unmodified(tool.fn_metadata, "call_fn_with_arg_validation"):
            return None
        return "method-overridden"

    async def call_canary(self, name: str, dispatch: Dispatch) -> None:
        manager = self.app._tool_manager
        manager.add_tool(canary_handler, name=name)
        try:
            await super().call_canary(name, dispatch)
        finally:
            del manager._tools[name]


def patch_tool(module: ModuleType) -> None:
    run = module.Tool.run

    @wraps(run)
    async def run_to_entry(tool: Any, *args: Any, **kwargs: Any) -> Any:
        return await run(_with_reporting_handler(tool) if current_call.get() else tool, *args, **kwargs)

    module.Tool.run = run_to_entry


def _with_reporting_handler(tool: Any) -> Any:
    """A copy of the tool that validates as ever, and then reports in front of the handler."""
    fields = tool.fn_metadata.arg_model.model_fields
    keys = {field.alias or name: field_key(name, field.validation_alias) for name, field in fields.items()}

    def report_and_call(**arguments: Any) -> Any:
        # The SDK passes a parameter under its alias, which fails before the handler's first line.
        inspect.signature(tool.fn, follow_wrapped=False).bind(**arguments)
        enter({keys[name]: value for name, value in arguments.items() if name in keys})
        return tool.fn(**arguments)

    return tool.model_copy(update={"fn": report_and_call})
