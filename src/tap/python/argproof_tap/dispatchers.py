"""What the gate asks of whatever answers `tools/call`."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from .events import NotIntercepted

Dispatch = Callable[[], Awaitable[object]]


class Dispatcher(ABC):
    stack: dict[str, str] = {}
    packages: tuple[str, ...] = ("mcp", "pydantic", "jsonschema")
    #: The function behind each tool, as far as the tools have been looked up.
    handlers: Mapping[str, Any] = {}

    def options(self) -> dict[str, bool] | None:
        return None

    @abstractmethod
    async def why_not_intercepted(self, name: str) -> NotIntercepted | None: ...

    async def reasons(self, names: Iterable[str]) -> dict[str, NotIntercepted | None]:
        return {name: await self.why_not_intercepted(name) for name in names}

    async def call_canary(self, name: str, dispatch: Dispatch) -> None:
        """Raises `Intercepted` if a throw-away tool of this name is stopped at its handler."""
        if await self.why_not_intercepted(name) is None:
            await dispatch()


class UnknownDispatcher(Dispatcher):
    """A dispatcher in which the tap can find no handler."""

    def __init__(self, reason: NotIntercepted) -> None:
        self.reason = reason
        self.stack = {"framework": "python-low-level"} if reason == "own-dispatcher" else {}

    async def why_not_intercepted(self, name: str) -> NotIntercepted:
        return self.reason


class LowLevel(Dispatcher):
    """A function under `@server.call_tool()`. The SDK validates for it, so it counts as the handler."""

    stack = {"framework": "python-low-level", "validator": "json-schema"}

    def options(self) -> dict[str, bool]:
        return {"validate_input": True}

    async def why_not_intercepted(self, name: str) -> None:
        return None


class Framework(Dispatcher):
    """An app that keeps tools, and validates with pydantic in front of each one's function."""

    stack = {"framework": "python-fastmcp", "validator": "pydantic"}

    def __init__(self, app: Any, validates_input: bool) -> None:
        self.app = app
        self.validates_input = validates_input
        self.handlers: dict[str, Any] = {}

    def options(self) -> dict[str, bool]:
        # fastmcp has its own name for the SDK's option.
        name = "strict_input_validation" if hasattr(self.app, "strict_input_validation") else "validate_input"
        return {name: self.validates_input}


def canary_handler() -> None:
    """Does nothing, so it is harmless if the tap fails to intercept it."""
