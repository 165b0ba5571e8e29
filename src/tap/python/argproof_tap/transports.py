"""Knows the streams that come straight from an SDK transport. Any other has user code behind it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import wraps
from types import ModuleType
from typing import Any

#: By `id`, while they are open: a stream with `__slots__` takes no mark and no weak reference.
_direct_streams: set[int] = set()


def is_direct(stream: object) -> bool:
    return id(stream) in _direct_streams


def patch_stdio(module: ModuleType) -> None:
    setattr(module, "stdio_server", _remembering(module.stdio_server, lambda _, streams: streams[0]))


def patch_http(module: ModuleType) -> None:
    transport = module.StreamableHTTPServerTransport
    transport.connect = _remembering(transport.connect, lambda _, streams: streams[0])


def relaying(open_relay: Callable[..., Any]) -> Callable[..., Any]:
    """For the SDK's own relay of a stream, which is as direct as its source."""
    return _remembering(open_relay, lambda args, opened: opened[1] if is_direct(args[0]) else None)


def _remembering(open_streams: Callable[..., Any], direct_one: Callable[[Any, Any], object]) -> Any:
    @wraps(open_streams)
    @asynccontextmanager
    async def open_and_remember(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        async with open_streams(*args, **kwargs) as opened:
            stream = None
            with suppress(Exception):
                stream = direct_one(args, opened)
            if stream is not None:
                _direct_streams.add(id(stream))
            try:
                yield opened
            finally:
                _direct_streams.discard(id(stream))

    return open_and_remember
