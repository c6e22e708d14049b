"""What the person lets apps see and do."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from petmemory_gui.memory.version import Kind


class Mark(StrEnum):
    PINNED = "pinned"  # comes along with every recall
    PRIVATE = "private"  # shown to the person, given to no app
    FORGOTTEN = "forgotten"  # hidden at an app's request, until the person erases or restores it


@dataclass(frozen=True, slots=True)
class Permission:
    """An app that the person has set nothing for may read and write every kind."""

    app: str
    reads: frozenset[Kind] = frozenset(Kind)
    writes: bool = True
    since: datetime | None = None


@dataclass(frozen=True, slots=True)
class ForgetRequest:
    memory_id: str
    app: str | None
    at: datetime
