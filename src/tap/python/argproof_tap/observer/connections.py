"""Tells the stand-in where to listen, since Python's clients seldom name the address that they can't reach."""

import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

from ..calls import current_call
from ..events import emit

#: The stand-in has these from the start.
WEB_PORTS = (53, 80, 443)


def patch_socket(_: ModuleType) -> None:
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (call := current_call.get()):
        with suppress(ValueError, TypeError):
            host, port = args[1]
            if port not in WEB_PORTS:
                emit("connecting", call.id, address=f"{host}:{port}")
