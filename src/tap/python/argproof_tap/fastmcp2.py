"""The `fastmcp` package, version 2."""

from typing import Any

from .dispatchers import Dispatch, Framework, canary_handler
from .events import NotIntercepted
from .fastmcp_common import has_active_middleware
from .origin import is_tapped, is_unmodified

#: Each release has some of these between the dispatcher and the tool manager.
CALL_PATH = ("_mcp_call_tool", "_call_tool_mcp", "_call_tool_middleware", "_apply_middleware", "_call_tool")


class FastMcp2(Framework):
    packages = (*Framework.packages, "fastmcp")

    async def why_not_intercepted(self, name: str) -> NotIntercepted | None:
        app, manager = self.app, self.app._tool_manager
        tool = manager._tools.get(name)
        self.handlers[name] = getattr(tool, "fn", None)
        if not is_tapped(tool, "run") or self._may_go_elsewhere(name, tool):
            return "unknown-tool"
        methods = (method for method in CALL_PATH if hasattr(app, method))
        if not (
            is_unmodified(app, *methods) and is_unmodified(manager, "call_tool", "get_tool", "get_tools")
        ):
            return "method-overridden"
        return "middleware" if has_active_middleware(app) else None

    async def call_canary(self, name: str, dispatch: Dispatch) -> None:
        manager = self.app._tool_manager
        self.app.tool(canary_handler, name=name, tags=self.app.include_tags)
        try:
            await super().call_canary(name, dispatch)
        finally:
            del manager._tools[name]

    def _may_go_elsewhere(self, name: str, tool: Any) -> bool:
        """To a background worker, a transformation or a mounted server, whatever the app itself keeps."""
        if hasattr(tool, "task_config") and tool.task_config.mode != "forbidden":
            return True
        changes = self.app._tool_manager.transformations
        if name in changes or any(change.name == name for change in changes.values()):
            return True
        return any(
            name.startswith(mount.prefix or "") or name in (getattr(mount, "tool_names", None) or {}).values()
            for mount in self.app._mounted_servers
        )
