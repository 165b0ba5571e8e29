"""Five faults behind a handler's entry, in two kinds of server. `-fixed` gives each one's corrected twin."""

import urllib.parse
from typing import Annotated

import httpx
from common import SETUP, official, serve
from mcp import types
from mcp.server.fastmcp.utilities.func_metadata import ArgModelBase
from mcp.server.lowlevel import Server
from pydantic import BeforeValidator, Field

NAME = {"type": "string", "description": "The application."}
NAMESPACE = {"type": "string", "description": "Its namespace."}
LIMIT = {"type": "integer", "minimum": 0, "maximum": 500, "default": 20, "description": "Page size."}
SCHEMA = {
    "type": "object",
    "properties": {"name": NAME, "namespace": NAMESPACE, "limit": LIMIT},
    "required": ["name", "namespace"],
    "additionalProperties": False,
}


def only_numbers(value):
    assert not isinstance(value, (bool, str))
    return value


Name = Annotated[str, Field(description=NAME["description"])]
Namespace = Annotated[str, Field(description=NAMESPACE["description"])]
Limit = Annotated[int, Field(ge=0, le=500, description=LIMIT["description"]), BeforeValidator(only_numbers)]
SaidToBe20 = Annotated[Limit, Field(json_schema_extra={"default": 20})]

# No setting names this port, and httpx leaves it out of its errors.
api = httpx.Client(base_url="https://api.example.com:8642")


def delete(path: str) -> str:
    return api.delete(path).raise_for_status().text


def careless(name: str, limit: int | None) -> str:
    return delete(f"/apps/{name}?limit={min(limit or 10, 100)}")


def careful(name: str, namespace: str, limit: int) -> str:
    query = urllib.parse.urlencode({"namespace": namespace, "limit": limit})
    return delete(f"/apps/{urllib.parse.quote(name, safe='')}?{query}")


def framework(handler):
    ArgModelBase.model_config["extra"] = "forbid"
    app = official(log_level="ERROR")
    app.tool(name="remove", description="Removes an application.")(handler)
    return app


def faulty_function(name: Name, namespace: Namespace, limit: SaidToBe20 = None) -> str:
    return careless(name, limit)


def fixed_function(name: Name, namespace: Namespace, limit: Limit = 20) -> str:
    return careful(name, namespace, limit)


def low_level(run):
    server = Server("test")

    @server.list_tools()
    async def list_tools():
        return [types.Tool(name="remove", description="Removes an application.", inputSchema=SCHEMA)]

    @server.call_tool()
    async def call_tool(name, arguments):
        return [types.TextContent(type="text", text=run(arguments))]

    return server


def faulty_branch(arguments):
    return careless(arguments["name"], arguments.get("limit"))


def fixed_branch(arguments):
    return careful(arguments["name"], arguments["namespace"], arguments.get("limit", 20))


SETUPS = {
    "framework": lambda: framework(faulty_function),
    "framework-fixed": lambda: framework(fixed_function),
    "low-level": lambda: low_level(faulty_branch),
    "low-level-fixed": lambda: low_level(fixed_branch),
}

serve(SETUPS[SETUP]())
