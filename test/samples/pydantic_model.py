"""`schema` prints a model's JSON Schema; `refused` prints those of the texts on stdin that it refuses."""

import json
import sys
from datetime import date, datetime, time, timedelta
from ipaddress import IPv4Address, IPv4Network, IPv6Address
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

import pydantic as p


class Circle(p.BaseModel, extra="forbid"):
    kind: Literal["circle"]
    radius: p.PositiveFloat


class Square(p.BaseModel, extra="forbid"):
    kind: Literal["square"]
    side: Annotated[int, p.Field(gt=0, lt=100, multiple_of=7)]


class Model(p.BaseModel, extra="forbid"):
    email: p.EmailStr | None = None
    sender: p.NameEmail | None = None
    site: p.HttpUrl | None = None
    link: p.AnyUrl | None = None
    any_id: UUID | None = None
    random_id: p.UUID4 | None = None
    day: date | None = None
    moment: datetime | None = None
    aware: p.AwareDatetime | None = None
    clock: time | None = None
    wait: timedelta | None = None
    four: IPv4Address | None = None
    six: IPv6Address | None = None
    network: IPv4Network | None = None
    address: p.IPvAnyAddress | None = None
    file: Path | None = None
    secret: p.SecretStr | None = None
    data: bytes | None = None
    encoded: p.Base64Str | None = None
    code: Annotated[str, p.Field(pattern=r"^[A-Z]{2}\d{2,6}$", max_length=6)] = "AB12"
    tags: Annotated[set[str], p.Field(min_length=2, max_length=4)] | None = None
    pair: tuple[int, str] | None = None
    scores: dict[str, float] = {}
    shape: Annotated[Circle | Square, p.Field(discriminator="kind")] | None = None


def is_refused(text):
    try:
        Model.model_validate(json.loads(text))
    except p.ValidationError:
        return True
    return False


if sys.argv[1] == "schema":
    print(json.dumps(Model.model_json_schema()))
else:
    print(json.dumps([text for text in json.load(sys.stdin) if is_refused(text)]))
