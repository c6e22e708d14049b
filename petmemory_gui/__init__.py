"""See what an AI companion remembers on any date, and erase it for good.

The names in `__all__` are the public interface. Everything in the sub-packages is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from petmemory_gui.library import MemoryStore
    from petmemory_gui.memory.access import ForgetRequest, Permission
    from petmemory_gui.memory.decision import Decision, Replay
    from petmemory_gui.memory.difference import Difference
    from petmemory_gui.memory.erasure import ClearScope, Preview, Receipt
    from petmemory_gui.memory.errors import (
        ConfirmationRequired,
        InvalidInput,
        PermissionDenied,
        RememberingPaused,
        SelectionChanged,
        StorageUnavailable,
        StoreError,
        StoreUnreadable,
        UnknownMemory,
    )
    from petmemory_gui.memory.recollection import Context, Recollection
    from petmemory_gui.memory.suggestion import Suggestion
    from petmemory_gui.memory.version import Kind, Version

__version__ = "1.0.0"

__all__ = [
    "ClearScope",
    "ConfirmationRequired",
    "Context",
    "Decision",
    "Difference",
    "ForgetRequest",
    "InvalidInput",
    "Kind",
    "MemoryStore",
    "Permission",
    "PermissionDenied",
    "Preview",
    "Receipt",
    "Recollection",
    "RememberingPaused",
    "Replay",
    "SelectionChanged",
    "StorageUnavailable",
    "StoreError",
    "StoreUnreadable",
    "Suggestion",
    "UnknownMemory",
    "Version",
]

_WORDS = ("errors", "version", "erasure", "access", "recollection", "decision", "difference", "suggestion")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that the window and the command line start without them."""
        if name in __all__:
            for module in (*(f"memory.{words}" for words in _WORDS), "library"):
                if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
