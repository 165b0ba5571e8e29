"""The tap's side of src/tap/event-schema.ts."""

import json
import os
from contextlib import suppress
from typing import Literal

TAP_FILE = os.environ["ARGPROOF_TAP_FILE"]
MODE = os.environ.get("ARGPROOF_TAP_MODE")
LIVE = MODE == "live"
DRY_RUN = MODE not in ("live", "sandbox")
CANARY_PREFIX = "argproof_canary_"

RequestId = str | int
NotIntercepted = Literal[
    "own-dispatcher",
    "dispatcher-replaced",
    "method-overridden",
    "transport-wrapped",
    "middleware",
    "unknown-tool",
]


def present(**members: object) -> dict[str, object]:
    """An optional member is left out, never null."""
    return {name: value for name, value in members.items() if value is not None}


def emit(kind: str, request_id: RequestId, **members: object) -> None:
    """One write to a file in append mode, so that lines from threads and workers never mix."""
    line = json.dumps(present(type=kind, id=request_id, **members)) + "\n"
    # A server must not fail because the tap can't write.
    with suppress(OSError), open(TAP_FILE, "ab", buffering=0) as file:
        file.write(line.encode())
