"""Reads a key from a file that argproof doesn't know, and makes it a default."""

import os
import sys

from dotenv import load_dotenv
from mcp.server.fastmcp import FastMCP

load_dotenv("settings/production")
if "FAIL_TO_START" in os.environ:
    sys.exit(f"can't reach {os.environ['SHOP_ACCOUNT']}")

server = FastMCP("settings")


@server.tool()
def search(query: str, account: str = os.environ["SHOP_ACCOUNT"]) -> str:
    """Searches."""
    return "ok"


server.run()
