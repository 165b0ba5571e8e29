"""The call in progress, from the gate to its reply."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from .events import RequestId, emit, is_dry_run
from .tagged import tagged_text


class Intercepted(BaseException):
    """Ends a call at its handler's entry. It is no `Exception`, so the SDK neither logs nor retries it."""


class CannotIntercept(BaseException):
    """Ends a dry run's call after a fault of the tap's own, before the handler could run."""


@dataclass
class Call:
    id: RequestId
    sent: Mapping[str, object]
    #: Cleared by the first entry, since a handler that runs may call other tools.
    awaits_entry: bool = True
    #: Whether `dispatched` is still to be said. It makes a call with no entry count as rejected.
    owes_dispatched: bool = False
    is_answered: bool = False
    #: Set in the sandbox, where no code but the handler gets the arguments, until its reads are followed.
    awaits_reads: bool = False
    before_reply: list[Callable[[], object]] = field(default_factory=list)
    action_count: int = 0
    sleep_count: int = 0
    #: The asyncio task that dispatches it.
    task: object = None

    def report_dispatched(self) -> None:
        if self.owes_dispatched:
            self.owes_dispatched = False
            emit("dispatched", self.id)


current_call: ContextVar[Call | None] = ContextVar("argproof_call", default=None)


def tapped_tool(tool: Any, with_reporting_handler: Callable[[Any, bool], Any]) -> Any:
    """The tool to run for the current call: a copy whose handler calls `enter` first."""
    call = current_call.get()
    if call is None:
        return tool
    try:
        return with_reporting_handler(tool, is_dry_run(call.id))
    except Exception:
        _miss_entry(call)
        return tool


def enter(received: Callable[[], Mapping[str, object]]) -> None:
    """Reports a handler's entry, and returns only if the handler may run."""
    call = current_call.get()
    if call is None:
        return
    if call.awaits_entry:
        call.awaits_entry = False
        try:
            value = tagged_text(received(), call.sent)
        except Exception:
            _miss_entry(call)
        else:
            call.report_dispatched()
            emit("entry", call.id, value=value)
    if is_dry_run(call.id):
        raise Intercepted


def _miss_entry(call: Call) -> None:
    call.owes_dispatched = False
    if is_dry_run(call.id):
        raise CannotIntercept
