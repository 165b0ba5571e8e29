"""Tells argproof what the environment contains, `.env` included, so that it can mask the secrets in it."""

import os

from .events import emit

_IS_WANTED = "ARGPROOF_TAP_ENVIRONMENT" in os.environ
_reported: dict[str, str] = {}


def report_environment() -> None:
    global _reported
    if _IS_WANTED and _reported != dict(os.environ):
        _reported = dict(os.environ)
        emit("environment", None, variables=_reported)
