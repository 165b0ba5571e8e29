"""Patches the SDKs' modules as they are imported."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import fastmcp_common, gate, official, transports

PATCHES: dict[str, Callable[[ModuleType], None]] = {
    "mcp.server.stdio": transports.patch_stdio,
    "mcp.server.streamable_http": transports.patch_http,
    "mcp.server.lowlevel.server": gate.patch_server,
    "mcp.server.fastmcp.tools.base": official.patch_tool,
    "fastmcp.tools.tool": fastmcp_common.patch_tool,
    "fastmcp.tools.function_tool": fastmcp_common.patch_tool,
}


class PatchingFinder:
    """Leaves the finding to the other finders, and patches what they load."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in PATCHES:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            # An SDK that lacks what the tap patches runs unchanged, and gets no dry run.
            with suppress(AttributeError):
                if patch := PATCHES.pop(module.__name__, None):
                    patch(module)

        setattr(spec.loader, "exec_module", execute_and_patch)
        return spec


def install() -> None:
    sys.meta_path.insert(0, PatchingFinder())
