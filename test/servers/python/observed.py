"""Handlers that use their arguments in many ways, and that start programs, write files and sleep."""

import asyncio
import functools
import os
import shutil
import subprocess
import tempfile
import time
from enum import Enum
from pathlib import Path

from common import SETUP, official, serve, standalone
from mcp import types
from mcp.server.lowlevel import Server
from pydantic import BaseModel, Field, model_validator


class Edit(BaseModel):
    old: str
    new: str = Field(alias="newText")


class Checked(BaseModel):
    old: str
    new: str

    @model_validator(mode="after")
    def differ(self):
        assert self.old != self.new
        return self


def forwarding(handler):
    @functools.wraps(handler)
    def wrapper(*args, **kwargs):
        return handler(*args, **kwargs)

    return wrapper


def peeking(handler):
    @functools.wraps(handler)
    def wrapper(*args, **kwargs):
        return "skipped" if kwargs["new"] == "skip" else handler(*args, **kwargs)

    return wrapper


def plain(old: str, new: str):
    return old


def in_closure(old: str, new: str):
    return [row for row in [] if row == new] or old


def by_locals(old: str, new: str):
    return str(locals())


@forwarding
def forwarded(old: str, new: str):
    return old


@peeking
def peeked(old: str, new: str):
    return old


def old_of(edit):
    return edit.old


def model(edit: Edit):
    return old_of(edit)


def models(edits: list[Edit]):
    return [edit.new for edit in edits]


def dumped(edit: Edit):
    return edit.model_dump()


def validated(edit: Checked):
    return edit.old


async def programs(text: str):
    outputs = [
        subprocess.run(
            ["no-such-program", text], input="fed", text=True, capture_output=True, check=True
        ).stdout
    ]
    outputs.append(os.system(f"touch {text}"))
    child = await asyncio.create_subprocess_shell(
        f"cat {text}", stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    await child.communicate(b"piped")
    await asyncio.get_running_loop().run_in_executor(None, subprocess.check_call, ["in-thread"])
    return repr([*outputs, child.returncode])


def files(text: str):
    os.chdir(Path.home())
    open("a.txt", "w").write(text)
    Path("dir").mkdir()
    with open("a.txt", "ab") as file:
        file.write(b"!")
    shutil.copyfile("a.txt", "dir/b.txt")
    os.replace("dir/b.txt", "b.txt")
    shutil.rmtree("dir")
    tempfile.gettempdir()
    return Path("b.txt").read_text()


async def sleeps():
    time.sleep(3600)
    await asyncio.sleep(3600)
    return "awake"


def framework(app):
    for handler in (plain, in_closure, by_locals, forwarded, peeked, model, models, dumped, validated):
        app.tool()(handler)
    for handler in (programs, files, sleeps):
        app.tool()(handler)
    return app


class Name(str, Enum):
    HELPER = "helper"


class Table:
    def __init__(self):
        self.handlers = {"table": self.only_new}

    def only_new(self, values):
        return values["new"]


def filter_rows(rows, wanted):
    return [row for row in rows if row == wanted.get("old")]


def low_level(**options):
    server, table = Server("test"), Table()

    @server.list_tools()
    async def list_tools():
        return [
            types.Tool(name="branch", inputSchema={"type": "object", "properties": {"old": {}, "new": {}}}),
            types.Tool(name="typed", inputSchema=Edit.model_json_schema()),
        ]

    @server.call_tool(**options)
    async def call_tool(name, arguments):
        arguments = arguments or {}
        if name == "branch":
            text = arguments["old"] + arguments.get("undeclared", "")
        elif name == Name.HELPER:
            text = filter_rows([], arguments)
        elif name in ("spread", "other"):
            text = dict(**arguments)
        elif name == "yaml":
            import yaml

            text = yaml.safe_dump(arguments)
        else:
            handler = table.handlers.get(name)
            text = handler(arguments)
        return [types.TextContent(type="text", text=str(text))]

    return server


SETUPS = {
    "official": lambda: framework(official()),
    "standalone": lambda: framework(standalone()),
    "low-level": low_level,
    "own-dispatcher": lambda: low_level(validate_input=False),
}

serve(SETUPS[SETUP]())
