"""A program that a call starts is recorded and not run. A shell gives the stand-in's answer in its place."""

import json
import os
import re
from contextlib import suppress
from functools import wraps
from types import ModuleType
from typing import Any

from ..calls import Call, current_call
from .actions import MAX_ACTIONS, acting_call, record, shell_line, text_of
from .files import record_writes

SHELL = re.compile(r"(^|/)(ba|da|z)?sh$")
#: It takes the exit code and the output as arguments.
ANSWER = 'if [ "$1" = 0 ]; then printf %s "$2"; else printf %s "$2" >&2; fi; exit "$1"'


def patch_subprocess(module: ModuleType) -> None:
    """`asyncio`, `anyio` and `os.popen` start their programs through `Popen` too."""
    start, communicate = module.Popen.__init__, module.Popen.communicate

    @wraps(start)
    def start_stand_in(process: Any, args: Any, *positional: Any, **options: Any) -> None:
        call = acting_call()
        words = _words_of(args, options.get("shell")) if call and len(positional) < 2 else None
        if call is None or words is None:
            return start(process, args, *positional, **options)
        action = _command(words)
        status, output = _answer(call, action)
        start(
            process, ["/bin/sh", "-c", ANSWER, "sh", str(status), output], *positional, **_for_shell(options)
        )
        process.args, process._argproof_action = args, action
        record_writes(process.stdin, action, passes_on=False)

    @wraps(communicate)
    def record_input(process: Any, input: Any = None, *args: Any, **kwargs: Any) -> Any:
        return communicate(process, _without_input(process, input), *args, **kwargs)

    module.Popen.__init__, module.Popen.communicate = start_stand_in, record_input


def patch_asyncio(module: ModuleType) -> None:
    """Its streams write to the descriptor, past the file that `Popen` made."""
    start = module.Process.__init__

    @wraps(start)
    def start_recording(process: Any, transport: Any, *args: Any, **kwargs: Any) -> None:
        start(process, transport, *args, **kwargs)
        popen = transport.get_extra_info("subprocess")
        if process.stdin and hasattr(popen, "_argproof_action"):
            process.stdin.write = lambda data: _without_input(popen, data)
            process.stdin.drain = _do_nothing

    module.Process.__init__ = start_recording


def patch_os(module: ModuleType) -> None:
    system = module.system

    @wraps(system)
    def answer_system(command: Any) -> Any:
        call = acting_call()
        return _answer(call, _command(["sh", "-c", text_of(command)]))[0] << 8 if call else system(command)

    setattr(module, "system", answer_system)


def _words_of(args: Any, uses_shell: object) -> list[str] | None:
    """None for what `Popen` refuses, such as a number among the words, so that it still does."""
    words = list(args) if isinstance(args, (list, tuple)) else [args]
    if not words or not all(isinstance(word, (str, bytes, os.PathLike)) for word in words):
        return None
    texts = [text_of(word) for word in words]
    if any("\0" in text for text in texts):
        return None
    return ["sh", "-c", *texts] if uses_shell else texts


def _command(words: list[str]) -> dict[str, object]:
    if len(words) == 3 and SHELL.search(words[0]) and words[1] == "-c":
        return {"kind": "process", "target": words[2]}
    return {"kind": "process", "target": shell_line(words), "words": words}


def _for_shell(options: dict[str, Any]) -> dict[str, Any]:
    """The folder or the user may not exist in the sandbox."""
    return options | dict.fromkeys(("executable", "cwd", "user", "group", "extra_groups")) | {"shell": False}


def _answer(call: Call, action: dict[str, object]) -> tuple[int, str]:
    """Records a command, and gives its exit code and output by the script of src/stand-in/script-file.ts."""
    record(call, action)
    if call.action_count > MAX_ACTIONS:
        return 1, f"argproof's stand-in answers at most {MAX_ACTIONS} actions of one call"
    script: dict[str, Any] = {}
    with suppress(KeyError, OSError, ValueError), open(os.environ["ARGPROOF_STAND_IN"], "rb") as file:
        script = json.load(file)
    for rule in script.get("rules", ()):
        if re.fullmatch(".*".join(map(re.escape, rule["when"].split("*"))), str(action["target"]), re.DOTALL):
            return 0 if rule["status"] == 200 else rule["status"], rule["body"]
    return 0, script.get("commandOutput", "")


def _without_input(process: Any, data: Any) -> Any:
    """The stand-in reads nothing, so its input is recorded and not written."""
    action, call = getattr(process, "_argproof_action", None), current_call.get()
    if action is None or not isinstance(data, (str, bytes, bytearray, memoryview)):
        return data
    if call and data:
        record(call, action, data)
    return None


async def _do_nothing() -> None:
    pass
