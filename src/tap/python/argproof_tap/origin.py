"""Tells the SDKs' own code from what a user has put in its place."""

from types import FunctionType, MethodType

SDK_PACKAGES = ("mcp", "fastmcp", __package__)


def module_of(owner: object, method: str) -> str:
    """Where the code that `owner.method` runs was written, whatever a wrapper says of itself."""
    function = getattr(owner, method, None)
    if type(function) is MethodType:
        function = function.__func__
    return function.__globals__.get("__name__", "") if type(function) is FunctionType else ""


def is_unmodified(owner: object, *methods: str) -> bool:
    """Whether no subclass, patch or instance attribute has replaced these methods."""
    return all(module_of(owner, method).partition(".")[0] in SDK_PACKAGES for method in methods)


def is_tapped(owner: object, method: str) -> bool:
    return module_of(owner, method).partition(".")[0] == __package__
