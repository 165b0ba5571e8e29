import asyncio
import json
import sys
from contextlib import asynccontextmanager


class Stream:
    """As in `mcp` 2.0, it takes no attribute and no weak reference."""

    __slots__ = ()

    async def receive(self):
        return json.loads(await asyncio.to_thread(sys.stdin.readline) or "null")


@asynccontextmanager
async def stdio_server():
    yield Stream(), sys.stdout
