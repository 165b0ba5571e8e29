import copy
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "test"}}


class ServerRunner:
    connection = SimpleNamespace(protocol_version=HELLO["protocolVersion"])

    def __init__(self, server):
        self.server = server

    async def _on_request(self, context, method, params):
        for middleware in self.server.middleware:
            middleware(method)
        return (
            HELLO if method == "initialize" else await self.server.get_request_handler(method).handler(params)
        )

    def _serialize(self, method, version, result):
        return result


@asynccontextmanager
async def _replay_from_opening_request(stream):
    yield None, copy.copy(stream)


class Dispatcher:
    async def run(self, server, stream, output):
        async with _replay_from_opening_request(stream) as (_, self._read_stream):
            while request := await self._read_stream.receive():
                if "id" in request:
                    reply = await self._dispatch_request(ServerRunner(server), request)
                    print(
                        json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), file=output, flush=True
                    )

    async def _dispatch_request(self, runner, request):
        try:
            return {"result": await self._handle_request(runner, request)}
        except Exception as error:
            return {"error": {"code": -32601, "message": repr(error)}}

    async def _handle_request(self, runner, request):
        transport = SimpleNamespace(headers=None)
        context = SimpleNamespace(request_id=request["id"], _dispatcher=self, transport=transport)
        return await runner._on_request(context, request["method"], request.get("params"))
