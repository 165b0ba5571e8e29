"""Starts the tap in a Python process that has this folder on its PYTHONPATH.

Every Python that the server starts reads this file, so it must parse on old versions too.
"""

import os
import sys


def _remove_own_bytecode():
    """Python caches a module before it runs it, and argproof's installation is no place to write."""
    try:
        os.remove(__spec__.cached)
        os.rmdir(os.path.dirname(__spec__.cached))
    except (OSError, NameError):
        pass


def _start_tap():
    wrote_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        from argproof_tap.install import install

        install()
    except Exception:
        # The server runs without the tap, and gets no dry run.
        pass
    finally:
        sys.dont_write_bytecode = wrote_no_bytecode


def _run_hidden_sitecustomize():
    """Steps off the path, and runs the sitecustomize that Python would have found without this one."""
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


_remove_own_bytecode()
if os.environ.get("ARGPROOF_TAP_FILE") and sys.version_info >= (3, 10):
    _start_tap()
_run_hidden_sitecustomize()
