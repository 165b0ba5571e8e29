from types import SimpleNamespace

from mcp.server.mcpserver.tools.base import Tool
from mcp.server.runner import Dispatcher
from mcp.server.stdio import stdio_server


class Server:
    def __init__(self, handlers):
        self.middleware = []
        self._request_handlers = {method: SimpleNamespace(handler=each) for method, each in handlers.items()}

    def get_request_handler(self, method):
        return self._request_handlers[method]

    async def run(self):
        async with stdio_server() as streams:
            await Dispatcher().run(self, *streams)


class ToolManager:
    def __init__(self):
        self._tools = {}

    def add_tool(self, fn, name, **resolvers):
        self._tools[name] = Tool.from_function(fn, resolvers)

    def get_tool(self, name):
        return self._tools.get(name)

    async def call_tool(self, name, arguments):
        return await self._tools[name].run(arguments)


class MCPServer:
    def __init__(self):
        self._tool_manager = ToolManager()
        self._lowlevel_server = Server(
            {"tools/list": self._handle_list_tools, "tools/call": self._handle_call_tool}
        )

    async def _handle_list_tools(self, params):
        return {
            "tools": [{"name": name, "inputSchema": {"type": "object"}} for name in self._tool_manager._tools]
        }

    async def _handle_call_tool(self, params):
        await self._tool_manager.call_tool(params["name"], params["arguments"])
        return {"content": []}
