"""The tap's side of src/tap/event-schema.ts."""

import json
import os
from contextlib import suppress
from io import FileIO
from typing import Literal

TAP_FILE = os.environ["ARGPROOF_TAP_FILE"]
MODE = os.environ.get("ARGPROOF_TAP_MODE")
LIVE = MODE == "live"
SANDBOX = MODE == "sandbox"
DRY_ID_PREFIX = "dry-"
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


def is_dry_run(request_id: RequestId) -> bool:
    """Whether this request's handler must not run. In the sandbox, its id says so."""
    return str(request_id).startswith(DRY_ID_PREFIX) if SANDBOX else not LIVE


def present(**members: object) -> dict[str, object]:
    """An optional member is left out, never null."""
    return {name: value for name, value in members.items() if value is not None}


def emit(kind: str, request_id: RequestId | None, **members: object) -> None:
    """One write to a file in append mode, so that lines from threads and workers never mix."""
    line = (json.dumps(present(type=kind, id=request_id, **members)) + "\n").encode()
    # A server must not fail because the tap can't write.
    with suppress(OSError), FileIO(TAP_FILE, "a") as file:
        if file.write(line) == len(line):
            return
    # argproof takes a read-only file to mean that events were lost. Unlike a write, this needs no space.
    with suppress(OSError):
        os.chmod(TAP_FILE, 0o400)
