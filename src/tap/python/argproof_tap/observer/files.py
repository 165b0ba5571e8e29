"""Records a call's changes to files. They go through, since inside the sandbox none of them lasts."""

import builtins
import os
import sys
from contextlib import suppress
from functools import update_wrapper
from io import FileIO
from types import ModuleType
from typing import Any

from ..calls import current_call
from .actions import acting_call, record, shell_line

#: Audit events, each with the verb that Node's observer has for it and how many of its arguments are paths.
CHANGES = {
    "os.mkdir": ("mkdir", 1),
    "os.remove": ("unlink", 1),
    "os.rmdir": ("rmdir", 1),
    "os.truncate": ("truncate", 1),
    "os.rename": ("rename", 2),
    "os.symlink": ("symlink", 2),
    "shutil.copyfile": ("copy", 2),
    "shutil.copytree": ("cp", 2),
    "shutil.rmtree": ("rm", 1),
}
#: `shutil` tells of its whole job first, and `tempfile` tries out folders under random names.
OWN_STEPS = ("shutil", "tempfile")


def patch_io(module: ModuleType) -> None:
    builtins.open = module.open = RecordingOpen(module.open)
    sys.addaudithook(_on_audit_event)


class RecordingOpen:
    """A function would get a `self` where a class keeps `open` as an attribute, as `pathlib` once did."""

    def __init__(self, original: Any) -> None:
        update_wrapper(self, original)
        self._open = original

    def __call__(self, file: Any, mode: Any = "r", *args: Any, **kwargs: Any) -> Any:
        writes = isinstance(mode, str) and any(letter in mode for letter in "wxa+")
        call = (
            acting_call() if writes and not _is_own_step(sys._getframe(1), "shutil", "subprocess") else None
        )
        if call is None:
            return self._open(file, mode, *args, **kwargs)
        verb = "append" if "a" in mode else "write"
        try:
            opened = self._open(file, mode, *args, **kwargs)
        except OSError:
            record(call, _change(verb, file))
            raise
        with suppress(Exception):
            is_named = not isinstance(file, int) and "opener" not in kwargs
            path = file if is_named else os.readlink(f"/proc/self/fd/{opened.fileno()}")
            if os.path.isfile(path):
                action = _change(verb, path)
                written = record_writes(opened, action)
                # To leave a file empty is a change too.
                call.before_reply.append(lambda: written or record(call, action))
        return opened


def record_writes(file: Any, action: dict[str, object], passes_on: bool = True) -> list[int]:
    """Reports what leaves a file's buffer, as the body of `action`. The list gets the size of each write."""
    sizes: list[int] = []
    buffered = getattr(file, "buffer", file)
    raw = getattr(buffered, "raw", buffered)
    # A file that only its own `write` refers to would be closed before the write.
    if not isinstance(raw, FileIO) or (raw is file and passes_on):
        return sizes
    # A reference to the file would make a cycle, and so put off its closing.
    descriptor = raw.fileno()

    def write(data: Any) -> int:
        sizes.append(len(data))
        if call := current_call.get():
            record(call, action, data)
        return os.write(descriptor, data) if passes_on else len(data)

    setattr(raw, "write", write)
    return sizes


def _on_audit_event(event: str, args: tuple[Any, ...]) -> None:
    if event not in CHANGES:
        return
    with suppress(Exception):
        call = acting_call()
        if call and not (event.startswith("os.") and _is_own_step(sys._getframe(1), *OWN_STEPS)):
            verb, path_count = CHANGES[event]
            record(call, _change(verb, *args[:path_count]))


def _is_own_step(frame: Any, *modules: str) -> bool:
    return frame.f_globals.get("__name__") in modules and frame.f_code.co_name != "move"


def _change(verb: str, *paths: object) -> dict[str, object]:
    return {"kind": "file", "target": shell_line([verb, *paths])}
