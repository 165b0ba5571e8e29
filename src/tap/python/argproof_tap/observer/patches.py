"""What the observer patches in the standard library."""

from collections.abc import Callable
from types import ModuleType

from . import connections, files, programs, reads, threads, timers

PATCHES: dict[str, Callable[[ModuleType], None]] = {
    "subprocess": programs.patch_subprocess,
    "asyncio.subprocess": programs.patch_asyncio,
    "os": programs.patch_os,
    "io": files.patch_io,
    "socket": connections.patch_socket,
    "time": timers.patch_time,
    "asyncio.tasks": timers.patch_asyncio,
    "concurrent.futures.thread": threads.patch_pool,
    "yaml.representer": reads.patch_yaml,
}
