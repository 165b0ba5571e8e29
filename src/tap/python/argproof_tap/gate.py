"""In front of `tools/list` and `tools/call`: says which tools can be intercepted, and refuses others."""

import platform
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

from .calls import Call, CannotIntercept, Intercepted, current_call
from .declarations import declaration_of
from .dispatchers import Dispatch, Dispatcher
from .environment import report_environment
from .events import CANARY_PREFIX, LIVE, SANDBOX, NotIntercepted, RequestId, emit, is_dry_run, present

#: Behind these, an entry may belong to some other tool, or to some other client's request.
NO_KNOWN_HANDLER = ("own-dispatcher", "unknown-tool", "transport-wrapped")


class Gate(ABC):
    """Guards one request. Everything is checked afresh, since a server may change while it runs."""

    has_given_proof = False

    def __init__(self, request_id: RequestId, dispatcher: Dispatcher) -> None:
        self.id = request_id
        self.dispatcher = dispatcher

    @abstractmethod
    def names_in(self, listing: Any) -> list[str]: ...

    @abstractmethod
    def has_direct_transport(self) -> bool: ...

    @abstractmethod
    def server_bypass(self) -> NotIntercepted | None:
        """How user code in the server could get a call before the dispatcher does."""

    @abstractmethod
    def error_result(self, text: str) -> Any: ...

    async def list_tools(self, dispatch: Dispatch) -> Any:
        listing = await dispatch()
        # If the SDK's internals have changed there is no proof, and argproof then sends no dry run.
        with suppress(Exception):
            if current_call.get() is None:
                await self._prove(self.names_in(listing))
        return listing

    async def call_tool(self, name: str, arguments: Any, dispatch: Dispatch) -> Any:
        outer = current_call.get()
        if outer and not is_dry_run(outer.id):
            # A handler is calling a server in its own process. That is part of the outer call.
            return await dispatch()

        call, is_dry = Call(self.id, arguments or {}), is_dry_run(self.id)
        if is_dry and name.startswith(CANARY_PREFIX):
            return await self._call_canary(call, name, dispatch)

        reason = await self._why_not_intercepted(name)
        if is_dry and reason:
            return self._refuse(reason)
        call.awaits_entry = reason not in NO_KNOWN_HANDLER
        call.owes_dispatched = not is_dry and not reason
        call.awaits_reads = SANDBOX and not is_dry and self._has_sole_reader(reason)
        try:
            return await _during(call, dispatch)
        except Intercepted:
            return self.error_result("argproof dry run: the handler did not run.")
        except CannotIntercept:
            return self._refuse("unknown-tool")
        finally:
            call.is_answered = True
            call.report_dispatched()
            for report in call.before_reply:
                report()

    def _has_sole_reader(self, reason: NotIntercepted | None) -> bool:
        with suppress(Exception):
            return reason is None or (reason == "own-dispatcher" and self._bypass() is None)
        return False

    def _refuse(self, reason: NotIntercepted) -> Any:
        emit("blocked", self.id, notIntercepted=reason)
        return self.error_result(f"argproof refused a call that it can't intercept ({reason}).")

    async def _prove(self, names: list[str]) -> None:
        bypass = self._bypass()
        tools = [
            present(name=name, notIntercepted=reason or bypass, stack=self.dispatcher.stack)
            | declaration_of(name, self.dispatcher.handlers.get(name))
            for name, reason in (await self.dispatcher.reasons(names)).items()
        ]
        versions = {"python": platform.python_version()}
        versions |= {package: _version_of(package) for package in self.dispatcher.packages}
        Gate.has_given_proof = True
        report_environment()
        emit("proof", self.id, versions=versions, options=self.dispatcher.options(), tools=tools)

    async def _call_canary(self, call: Call, name: str, dispatch: Dispatch) -> Any:
        intercepted = False
        try:
            with suppress(Exception, CannotIntercept):
                if self._bypass() is None:
                    await _during(call, partial(self.dispatcher.call_canary, name, dispatch))
        except Intercepted:
            intercepted = True
        emit("canary", self.id, intercepted=intercepted)
        return self.error_result("argproof canary.")

    async def _why_not_intercepted(self, name: str) -> NotIntercepted | None:
        try:
            return await self.dispatcher.why_not_intercepted(name) or self._bypass()
        except Exception:
            return "unknown-tool"

    def _bypass(self) -> NotIntercepted | None:
        return self.server_bypass() or (None if self.has_direct_transport() else "transport-wrapped")


@contextmanager
def step_aside() -> Iterator[None]:
    """If a gate can't be set up, the request goes on without one, unless a dry run may be relying on it."""
    try:
        yield
    except Exception:
        if Gate.has_given_proof and not LIVE:
            raise


async def _during(call: Call, work: Dispatch) -> Any:
    # Imported late: the observer must patch asyncio as it loads.
    import asyncio

    with suppress(RuntimeError):  # The loop may be Trio's.
        call.task = asyncio.current_task()
    token = current_call.set(call)
    try:
        return await work()
    finally:
        current_call.reset(token)


@cache
def _version_of(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:
        return "unknown"
