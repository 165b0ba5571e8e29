"""A server on the imitation beside it, with a parameter that `Resolve(…)` would fill."""

import asyncio
import os
import sys

sys.path.append(os.path.dirname(sys.path[0]))

from common import SETUP, ran
from mcp.server.mcpserver.server import MCPServer


def work(count: int, account: str) -> str:
    return ran()


app = MCPServer()
app._tool_manager.add_tool(work, "work", account=lambda: ran("resolver"))
if SETUP == "middleware":
    app._lowlevel_server.middleware.append(lambda method: method == "tools/call" and ran("middleware"))
asyncio.run(app._lowlevel_server.run())
