"""Records a call's actions, as `CallActions` of src/stand-in/answers.ts does."""

import os
import re
from collections.abc import Iterable

from ..calls import Call, current_call
from ..events import emit, present
from ..source import frames_of_call, user_stack

MAX_ACTIONS = 50
LONGEST_BODY = 65_536
PLAIN_WORD = re.compile(r"[\w@%+,./:-][\w@%+=,./:-]*", re.ASCII)
#: What these do, as when `platform` runs `uname`, happens once in a process and is no call's own doing.
ONE_TIME_MODULES = (
    "importlib._bootstrap",
    "importlib._bootstrap_external",
    "platform",
    "ctypes.util",
    "uuid",
)


def acting_call() -> Call | None:
    call = current_call.get()
    if call and any(frame.f_globals.get("__name__") in ONE_TIME_MODULES for frame in frames_of_call()):
        return None
    return call


def record(call: Call, action: dict[str, object], data: object = None) -> None:
    call.action_count += 1
    if call.action_count > MAX_ACTIONS + 1:
        return
    body = bytes(data).decode(errors="replace") if isinstance(data, (bytes, bytearray, memoryview)) else data
    if isinstance(body, str) and len(body) > LONGEST_BODY:
        body = f"({len(body)} characters)"
    problem = "too-many-actions" if call.action_count > MAX_ACTIONS else None
    effect = present(**action, body=body or None, problem=problem)
    emit("effect", call.id, effect=effect, stack=user_stack() or None)


def text_of(word: object) -> str:
    return os.fsdecode(word) if isinstance(word, (bytes, os.PathLike)) else str(word)


def shell_line(words: Iterable[object]) -> str:
    """As src/common/shell.ts writes it."""
    return " ".join(_quote(text_of(word)) for word in words)


def _quote(word: str) -> str:
    if PLAIN_WORD.fullmatch(word):
        return word
    if word.isprintable():
        return "'" + word.replace("'", "'\\''") + "'"
    return "$'" + re.sub(r"[^A-Za-z0-9_ ./:-]", _octal, word) + "'"


def _octal(character: re.Match[str]) -> str:
    return "".join(f"\\{byte:03o}" for byte in character[0].encode(errors="replace"))
