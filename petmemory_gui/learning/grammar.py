"""What the rules of both languages are made of."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from petmemory_gui.memory.suggestion import Finding
from petmemory_gui.memory.version import Kind


@dataclass(frozen=True, slots=True)
class Clause:
    """A statement with its fillers gone, and what they said about it."""

    text: str
    is_new: bool = False  # "now", "these days"
    is_over: bool = False  # "any more", "no longer"
    is_passing: bool = False  # "today", "for now"
    names_self: bool = True  # Korean may leave the subject out
    may_be_self: bool = True  # False where a subject left out is more likely someone else


Reading = Callable[[re.Match[str], Clause], Iterable[Finding]]


class Rules:
    """Patterns for the start of a clause. The first that yields anything decides."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], Reading]] = []

    def on(self, *patterns: str) -> Callable[[Reading], Reading]:
        def register(reading: Reading) -> Reading:
            self._rules += [(re.compile(pattern, re.IGNORECASE), reading) for pattern in patterns]
            return reading

        return register

    def read(self, clause: Clause) -> list[Finding]:
        for pattern, reading in self._rules:
            if (match := pattern.match(clause.text)) and (found := list(reading(match, clause))):
                return found
        return []


def words(listing: str) -> frozenset[str]:
    """An underscore joins the words of one entry."""
    return frozenset(word.replace("_", " ") for word in listing.split())


def any_of(choices: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=lambda choice: (-len(choice), choice))))})"


def preference(
    text: str, key: str | None = None, *, ends: str | None = None, is_change: bool = False
) -> Finding:
    return Finding(Kind.PREFERENCE, text, key, ends=ends, is_change=is_change)


def relationship(
    text: str,
    key: str | None = None,
    *,
    topic: str | None = None,
    ends: str | None = None,
    is_change: bool = False,
) -> Finding:
    return Finding(Kind.RELATIONSHIP, text, key, topic, ends, is_change)
