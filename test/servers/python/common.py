"""What the test servers share. Each is run as `python FILE SETUP [PORT]`."""

import os
import sys

os.environ |= {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"}

SETUP = sys.argv[1]
PORT = int(sys.argv[2]) if len(sys.argv) > 2 else None


def ran(what: str = "handler") -> str:
    """Leaves the mark that a dry run must never leave."""
    with open(os.environ["MARKER"], "a") as marker:
        marker.write(f"{what}\n")
    return "done"


def official(**settings):
    from mcp.server.fastmcp import FastMCP

    return FastMCP("test", port=PORT or 0, **settings)


def standalone(**settings):
    from fastmcp import FastMCP

    return FastMCP("test", **settings)


def low_level(schemas: dict, **options):
    from mcp import types
    from mcp.server.lowlevel import Server

    server = Server("test")

    @server.list_tools()
    async def list_tools():
        return [types.Tool(name=name, inputSchema=schema) for name, schema in schemas.items()]

    @server.call_tool(**options)
    async def call_tool(name, arguments):
        return [types.TextContent(type="text", text=ran())]

    return server


def serve(app) -> None:
    if not hasattr(app, "_mcp_server"):
        import anyio
        from mcp.server.stdio import stdio_server

        async def run():
            async with stdio_server() as streams:
                await app.run(*streams, app.create_initialization_options())

        anyio.run(run)
    elif PORT is None:
        app.run()
    elif hasattr(app, "middleware"):
        app.run("http", host="127.0.0.1", port=PORT)
    else:
        app.run("streamable-http")
