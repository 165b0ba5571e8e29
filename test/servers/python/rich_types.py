"""A correct server whose parameters are more than JSON's own types."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import UUID

from common import SETUP, official, ran, serve, standalone
from pydantic import BaseModel, Field, HttpUrl, SecretStr

if SETUP == "official":
    from mcp.server.fastmcp import Context
else:
    from fastmcp import Context

app = official() if SETUP == "official" else standalone()


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Person(BaseModel):
    full_name: str = Field(alias="fullName")
    colour: Colour = Colour.RED
    born: datetime.date | None = None


@dataclass
class Point:
    x: float
    y: float = 0


@app.tool()
async def model(person: Person, context: Context, point: Point | None = None) -> str:
    return ran()


@app.tool()
def scalars(
    at: datetime.datetime,
    id: UUID,
    url: HttpUrl,
    path: Path,
    price: Decimal,
    blob: bytes,
    wait: datetime.timedelta = datetime.timedelta(hours=1),
    mode: Literal["a", "b"] = "a",
) -> str:
    return ran()


@app.tool()
def containers(tags: set[str], pair: tuple[int, str], counts: dict[int, float], anything: dict[str, Any] = {}) -> str:
    return ran()


@app.tool()
def aliased(start: Annotated[int, Field(validation_alias="from")], key: SecretStr = SecretStr("own")) -> str:
    return ran()


serve(app)
