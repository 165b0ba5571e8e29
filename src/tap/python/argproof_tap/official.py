"""The official `mcp` package's framework: `FastMCP` in version 1, and `MCPServer` in 2."""

import inspect
from functools import wraps
from types import ModuleType
from typing import Any

from .calls import enter, tapped_tool
from .dispatchers import Dispatch, Framework, canary_handler
from .events import NotIntercepted
from .observer.reads import follow_parameters
from .origin import is_tapped, is_unmodified
from .tagged import field_key

#: Each version has some of these between the dispatcher and the tool manager.
CALL_PATH = ("_handle_call_tool", "call_tool", "get_context")
VALIDATION_PATH = ("call_fn_with_arg_validation", "validate_arguments")


class OfficialFastMcp(Framework):
    async def why_not_intercepted(self, name: str) -> NotIntercepted | None:
        manager = self.app._tool_manager
        methods = (method for method in CALL_PATH if hasattr(self.app, method))
        if not (is_unmodified(self.app, *methods) and is_unmodified(manager, "call_tool", "get_tool")):
            return "method-overridden"
        tool = manager.get_tool(name)
        if tool is None:
            return "unknown-tool"
        self.handlers[name] = tool.fn
        methods = (method for method in VALIDATION_PATH if hasattr(tool.fn_metadata, method))
        is_reported = is_tapped(tool, "run") and is_unmodified(tool.fn_metadata, *methods)
        return None if is_reported else "method-overridden"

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
        return await run(tapped_tool(tool, _with_reporting_handler), *args, **kwargs)

    module.Tool.run = run_to_entry


def _with_reporting_handler(tool: Any, is_dry_run: bool) -> Any:
    """A copy of the tool that validates as before, and then reports in front of the handler."""
    fields = tool.fn_metadata.arg_model.model_fields
    keys = {field.alias or name: field_key(name, field.validation_alias) for name, field in fields.items()}
    signature = inspect.signature(tool.fn, follow_wrapped=False)
    resolved = dict.fromkeys(getattr(tool, "resolved_params", ()))

    def report_and_call(**arguments: Any) -> Any:
        try:
            # The SDK passes a parameter under its alias, which fails before the handler's first line.
            signature.bind(**resolved | arguments)
        except TypeError:
            if is_dry_run:
                raise
        else:
            enter(lambda: {keys[name]: value for name, value in arguments.items() if name in keys})
            # A resolver may use an argument that the handler doesn't.
            if not resolved:
                follow_parameters(tool.fn, arguments, keys)
        return tool.fn(**arguments)

    # A `Resolve(…)` is the user's code, and would run before the handler.
    unresolved = {"resolved_params": {}} if is_dry_run and resolved else {}
    return tool.model_copy(update={"fn": report_and_call, **unresolved})
