"""The call in progress, from the gate to its handler's entry."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from .events import DRY_RUN, RequestId, emit
from .tagged import tagged_text


class Intercepted(BaseException):
    """Ends a call at its handler's entry. It is no `Exception`, so the SDK neither logs nor retries it."""


@dataclass
class Call:
    id: RequestId
    sent: Mapping[str, object]
    #: Cleared by the first entry, since a handler that runs may call other tools.
    awaits_entry: bool = True


current_call: ContextVar[Call | None] = ContextVar("argproof_call", default=None)


def enter(arguments: Mapping[str, object]) -> None:
    """Reports a handler's entry, and returns only if the handler may run."""
    call = current_call.get()
    if call is None:
        return
    if call.awaits_entry:
        call.awaits_entry = False
        emit("entry", call.id, value=tagged_text(arguments, call.sent))
    if DRY_RUN:
        raise Intercepted
