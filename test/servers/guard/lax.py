"""FastMCP ignores a key that it doesn't know, and takes "no" for false."""

from mcp.server.fastmcp import FastMCP

server = FastMCP("lax", log_level="ERROR")


@server.tool()
def purge(id: str, dryRun: bool = False) -> str:
    return f"{id} {str(dryRun).lower()}"


server.run()
