"""Patches modules as the server imports them."""

import atexit
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from . import declarations, fastmcp_common, mcp1, mcp2, official, transports
from .environment import report_environment
from .events import SANDBOX


def _patch_low_level(module: ModuleType) -> None:
    (mcp1 if hasattr(module.Server, "call_tool") else mcp2).patch_server(module)


PATCHES: dict[str, Callable[[ModuleType], None]] = {
    "mcp.types": declarations.patch_types,
    "mcp.server.stdio": transports.patch_stdio,
    "mcp.server.streamable_http": transports.patch_http,
    "mcp.server.lowlevel.server": _patch_low_level,
    "mcp.server.runner": mcp2.patch_runner,
    "mcp.server.fastmcp.tools.base": official.patch_tool,
    "mcp.server.mcpserver.tools.base": official.patch_tool,
    "fastmcp.tools.tool": fastmcp_common.patch_tool,
    "fastmcp.tools.function_tool": fastmcp_common.patch_tool,
}


class PatchingFinder:
    """Leaves the finding to the other finders, and patches what they load."""

    def __init__(self) -> None:
        self._finding: set[str] = set()

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in PATCHES or name in self._finding:
            return None
        self._finding.add(name)
        try:
            return _patched_when_loaded(find_spec(name))
        except Exception:
            return None
        finally:
            self._finding.discard(name)


def _patched_when_loaded(spec: ModuleSpec | None) -> ModuleSpec | None:
    if spec is None or spec.loader is None:
        return None
    execute = spec.loader.exec_module

    def execute_and_patch(module: ModuleType) -> None:
        execute(module)
        _patch(module)

    setattr(spec.loader, "exec_module", execute_and_patch)
    return spec


def _patch(module: ModuleType) -> None:
    # An SDK that lacks what the tap patches runs unchanged, and gets no dry run.
    with suppress(Exception):
        if patch := PATCHES.pop(module.__name__, None):
            patch(module)


def install() -> None:
    if SANDBOX:
        from .observer import patches

        PATCHES.update(patches.PATCHES)
    for name in [name for name in PATCHES if name in sys.modules]:
        _patch(sys.modules[name])
    sys.meta_path.insert(0, PatchingFinder())
    # A server that dies may have printed a secret, and answers no listing after that.
    atexit.register(report_environment)
