"""The two reference tools, in the Python set-ups of test/truth/servers.json."""

from typing import Annotated

from common import SETUP, low_level, official, ran, serve, standalone
from pydantic import EmailStr, Field

DATE = r"^\d{4}-\d{2}-\d{2}$"

SCHEMAS = {
    "limit": {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {"limit": {"type": "integer", "minimum": 1, "maximum": 50, "default": 20}},
        "required": ["limit"],
        "additionalProperties": False,
    },
    "create_event": {
        "type": "object",
        "properties": {
            "title": {"type": "string", "minLength": 1},
            "date": {"type": "string", "pattern": DATE},
            "attendees": {"type": "array", "items": {"type": "string", "format": "email"}, "default": []},
            "allDay": {"type": "boolean"},
        },
        "required": ["title", "date"],
    },
}


def limit(limit: Annotated[int, Field(ge=1, le=50)] = 20) -> str:
    return ran()


async def create_event(
    title: Annotated[str, Field(min_length=1)],
    date: Annotated[str, Field(pattern=DATE)],
    attendees: list[EmailStr] = [],
    allDay: bool | None = None,
) -> str:
    return ran()


def with_tools(app):
    app.tool()(limit)
    app.tool()(create_event)
    return app


SETUPS = {
    "py-mcp-low": lambda: low_level(SCHEMAS),
    "py-mcp-fastmcp": lambda: with_tools(official()),
    "py-mcp-per-request": lambda: with_tools(official(stateless_http=True, json_response=True)),
    "py-fastmcp": lambda: with_tools(standalone()),
    "py-fastmcp-strict": lambda: with_tools(standalone(strict_input_validation=True)),
}

serve(SETUPS[SETUP]())
