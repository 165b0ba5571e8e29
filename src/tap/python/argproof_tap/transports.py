"""Remembers the streams that come straight from an SDK transport. Any other has user code behind it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import wraps
from types import ModuleType
from typing import Any
from weakref import WeakSet

from .origin import is_unmodified

_direct_streams: WeakSet[object] = WeakSet()


def is_direct(session: Any) -> bool:
    return getattr(session, "_read_stream", None) in _direct_streams and is_unmodified(
        session, "_receive_loop", "_received_request", "_handle_incoming"
    )


def patch_stdio(module: ModuleType) -> None:
    setattr(module, "stdio_server", _remembering(module.stdio_server))


def patch_http(module: ModuleType) -> None:
    transport = module.StreamableHTTPServerTransport
    transport.connect = _remembering(transport.connect)


def _remembering(open_streams: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(open_streams)
    @asynccontextmanager
    async def open_and_remember(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        async with open_streams(*args, **kwargs) as streams:
            _direct_streams.add(streams[0])
            yield streams

    return open_and_remember
