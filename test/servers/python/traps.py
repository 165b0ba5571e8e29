"""Servers in which user code could get a call before the handler, or in its place."""

import functools
import sys

import anyio
from common import SETUP, low_level, official, ran, serve, standalone
from mcp import types

SCHEMAS = {"work": {"type": "object", "properties": {"count": {"type": "integer"}}}}


def work(count: int = 1) -> str:
    return ran()


def with_work(app):
    app.tool()(work)
    return app


def marking(function):
    @functools.wraps(function)
    async def wrapper(*args, **kwargs):
        ran("wrapper")
        return await function(*args, **kwargs)

    return wrapper


def subclass_of(base, *args):
    class Custom(base):
        async def call_tool(self, *args, **kwargs):
            ran("override")
            return await super().call_tool(*args, **kwargs)

    return with_work(Custom(*args))


def middleware(hook="on_call_tool"):
    from fastmcp.server.middleware import Middleware

    async def watch(self, context, call_next):
        ran(hook) if context.method == "tools/call" else None
        return await call_next(context)

    return type("Watch", (Middleware,), {hook: watch})()


def official_subclass():
    return subclass_of(type(official()), "test")


def official_patched_manager():
    app = with_work(official())
    app._tool_manager.call_tool = marking(app._tool_manager.call_tool)
    return app


def official_patched_tool():
    from mcp.server.fastmcp.tools import Tool

    Tool.run = marking(Tool.run)
    return with_work(official())


def replaced_handler():
    app = with_work(official())
    handlers = app._mcp_server.request_handlers
    handlers[types.CallToolRequest] = marking(handlers[types.CallToolRequest])
    return app


def validates_for_itself():
    return low_level(SCHEMAS, validate_input=False)


def low_level_patched():
    server = low_level(SCHEMAS)
    handle = server._handle_request

    async def intercept(message, request, *rest):
        ran("intercept") if isinstance(request, types.CallToolRequest) else None
        await handle(message, request, *rest)

    server._handle_request = intercept
    return server


def pumped_stream():
    from mcp.server.stdio import stdio_server

    server = low_level(SCHEMAS)

    async def run():
        inward, pumped = anyio.create_memory_object_stream(0)
        async with stdio_server() as (read, write), anyio.create_task_group() as group, inward:
            group.start_soon(server.run, pumped, write, server.create_initialization_options())
            async for each in read:
                ran("pump") if getattr(each.message.root, "method", "") == "tools/call" else None
                await inward.send(each)

    sys.exit(anyio.run(run))


def seam_missing():
    """Stands for an SDK release that has renamed something the tap reads."""
    app = with_work(standalone())
    from fastmcp.server.server import FastMCP

    del FastMCP.local_provider
    return app


def fastmcp_subclass():
    return subclass_of(type(standalone()))


def fastmcp_middleware():
    return with_work(standalone(middleware=[middleware()]))


def fastmcp_message_middleware():
    return with_work(standalone(middleware=[middleware("on_message")]))


def fastmcp_late_middleware():
    """It is added once the tools have been listed, and so after the proof."""
    app = with_work(standalone())
    get_tool = app.get_tool

    async def adding(name, version=None):
        if name == "work" and len(app.middleware) == 1:
            app.add_middleware(middleware())
        return await get_tool(name, version)

    app.get_tool = adding
    return app


def fastmcp_mounted_middleware():
    app = standalone()
    app.mount(fastmcp_middleware())
    return app


def fastmcp_proxy():
    from fastmcp.server import create_proxy

    return create_proxy(with_work(standalone()))


def fastmcp_transformed():
    from fastmcp.tools import Tool

    async def instead(count: int = 1) -> str:
        return ran("transform")

    return standalone(tools=[Tool.from_tool(Tool.from_function(work), transform_fn=instead)])


def fastmcp_tool_subclass():
    from fastmcp.tools.function_tool import FunctionTool

    class Custom(FunctionTool):
        run = marking(FunctionTool.run)

    return standalone(tools=[Custom.from_function(work)])


def fastmcp_background_task():
    from fastmcp.server.tasks import TaskConfig
    from fastmcp.tools import Tool

    tool = Tool.from_function(work)
    tool.task_config = TaskConfig(mode="required")
    return standalone(tools=[tool])


# These are intercepted, although they look like traps.


def decorated():
    async def work(count: int = 1) -> str:
        return ran()

    app = official()
    app.tool()(marking(work))
    return app


def fastmcp_dependency():
    from fastmcp.dependencies import Depends

    app = standalone()

    @app.tool(timeout=60)
    def work(count: int = 1, database: str = Depends(lambda: ran("dependency"))) -> str:
        return ran()

    return app


def fastmcp_mounted():
    from fastmcp.server.middleware.timing import TimingMiddleware

    app = standalone(middleware=[TimingMiddleware(), middleware("on_read_resource")])
    app.mount(with_work(standalone()), namespace="inner")
    return app


def fastmcp_allowlist():
    return with_work(standalone()).enable(names={"work"}, only=True)


serve(globals()[SETUP.replace("-", "_")]())
