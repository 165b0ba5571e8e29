"""Correct servers that are unlike what the tap expects."""

import builtins
import sys
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from typing import Annotated

from common import SETUP, official, ran, serve, standalone
from pydantic import AfterValidator


def late_import():
    """Since 3.3, fastmcp imports this function inside `run`, so its module doesn't have it."""
    execute = SourceFileLoader.exec_module

    def execute_and_hide(loader, module):
        execute(loader, module)
        if module.__name__ == "fastmcp.tools.function_tool":
            builtins.without_injected_parameters = vars(module).pop("without_injected_parameters")

    SourceFileLoader.exec_module = execute_and_hide
    from fastmcp.dependencies import Depends

    def work(count: int, database: str = Depends(lambda: ran("dependency"))) -> str:
        return ran()

    app = standalone()
    app.tool(work)
    return app


def unreadable_value():
    class Lazy(Mapping):
        __getitem__ = __iter__ = __len__ = None

    def work(count: Annotated[int, AfterValidator(lambda _: Lazy())]) -> str:
        return ran()

    app = official()
    app.tool()(work)
    return app


def uncopyable_tool():
    app = official()
    app.tool(name="work")(lambda count: ran())
    type(app._tool_manager.get_tool("work")).model_copy = None
    return app


def uncopyable_server():
    app = uncopyable_tool()
    type(app._mcp_server).__copy__ = lambda _: 1 / 0
    return app


def old_finder():
    """An import hook of the kind that Python used before `find_spec`."""
    sys.meta_path.insert(1, type("Finder", (), {"find_module": lambda *_: None})())
    app = official()
    app.tool(name="work")(lambda count: ran())
    return app


serve(globals()[SETUP.replace("-", "_")]())
