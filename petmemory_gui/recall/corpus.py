"""Every version as a few numbers, in the order written. It holds no text but the names of speakers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

# What `Corpus.extended` takes for each version. An open end is FOREVER, and no conversation is 0.
_NUMBERS = {
    "row": np.int64,
    "kind": np.int8,
    "valid_from": np.int64,
    "valid_to": np.int64,
    "recorded_from": np.int64,
    "recorded_to": np.int64,
    "conversation": np.int32,
    "length": np.int32,
    "asks": np.bool_,
}


def _empty(dtype: type) -> Any:
    return field(default_factory=lambda: np.empty(0, dtype))


@dataclass(frozen=True, slots=True)
class Corpus:
    """Immutable, so that threads can share it. A position is an index into its arrays."""

    row: Numbers = _empty(np.int64)
    kind: NDArray[np.int8] = _empty(np.int8)
    valid_from: Numbers = _empty(np.int64)
    valid_to: Numbers = _empty(np.int64)
    recorded_from: Numbers = _empty(np.int64)
    recorded_to: Numbers = _empty(np.int64)
    conversation: NDArray[np.int32] = _empty(np.int32)
    length: NDArray[np.int32] = _empty(np.int32)
    asks: Mask = _empty(np.bool_)  # the text has a question mark
    speaker: NDArray[np.int32] = _empty(np.int32)  # an index into `speakers`
    companion: NDArray[np.int32] = _empty(np.int32)
    speakers: tuple[str | None, ...] = (None,)
    companions: tuple[str | None, ...] = (None,)
    by_conversation: Numbers = _empty(np.int64)  # positions, with each conversation's together and in order

    def extended(self, batches: Any) -> Self:
        """With later versions. Each batch is a list of rows: the numbers above, speaker and companion."""
        speakers = {name: code for code, name in enumerate(self.speakers)}
        companions = {name: code for code, name in enumerate(self.companions)}
        parts = {name: [getattr(self, name)] for name in (*_NUMBERS, "speaker", "companion")}
        for batch in batches:
            *numbers, said_by, labelled = zip(*batch, strict=True)
            for (name, dtype), values in zip(_NUMBERS.items(), numbers, strict=True):
                parts[name].append(np.array(values, dtype))
            parts["speaker"].append(_coded(said_by, speakers))
            parts["companion"].append(_coded(labelled, companions))
        if len(parts["row"]) == 1:
            return self
        columns: dict[str, Any] = {name: np.concatenate(arrays) for name, arrays in parts.items()}
        order = np.concatenate([self.by_conversation, np.arange(len(self.row), len(columns["row"]))])
        order = order[np.argsort(columns["conversation"][order], kind="stable")]  # quick when nearly sorted
        return replace(
            self, **columns, speakers=tuple(speakers), companions=tuple(companions), by_conversation=order
        )

    def closed(self, closings: Sequence[tuple[int, int]]) -> Self:
        """With these rows, which it must hold, no longer believed from these times."""
        if not closings:
            return self
        closed_rows, times = zip(*closings, strict=True)
        recorded_to = self.recorded_to.copy()
        recorded_to[np.searchsorted(self.row, closed_rows)] = times
        return replace(self, recorded_to=recorded_to)

    def positions(self, rows: Numbers | Sequence[int]) -> Numbers:
        """Leaves out rows that were written after this corpus was read."""
        found = np.searchsorted(self.row, rows)
        return found[found < len(self.row)]

    def believed(self, known_at: int) -> Mask:
        return (self.recorded_from <= known_at) & (self.recorded_to > known_at)

    def held_during(self, first: int, last: int) -> Mask:
        return (self.valid_from <= last) & (self.valid_to > first)

    def labelled(self, companion: str | None) -> Mask:
        code = self.companions.index(companion) if companion in self.companions else -1
        labelled: Mask = self.companion == code
        return labelled


def _coded(names: Sequence[str | None], codes: dict[str | None, int]) -> NDArray[np.int32]:
    for name in dict.fromkeys(names):
        codes.setdefault(name, len(codes))
    return np.fromiter(map(codes.__getitem__, names), np.int32, len(names))
