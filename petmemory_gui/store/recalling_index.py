"""What ranking reads: each open store's corpus, kept up to date, and the search index."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import apsw
import numpy as np

from petmemory_gui.memory.clocks import FOREVER
from petmemory_gui.recall.corpus import Corpus, Mask, Numbers
from petmemory_gui.store.connection import column, rows, value
from petmemory_gui.store.database import Database
from petmemory_gui.store.rows import as_json

_BATCH = 20_000
# Rows later than :last belong to this thread's open transaction, which may yet be rolled back.
_NEW_VERSIONS = f"""
    SELECT row, kind, valid_from, coalesce(valid_to, {FOREVER}), recorded_from,
        iif(recorded_to <= :last, recorded_to, {FOREVER}), iif(is_summary, 0, coalesce(conversation, 0)),
        length, instr(text, '?') > 0, speaker, companion
    FROM versions WHERE row > :after AND recorded_from <= :last ORDER BY row LIMIT {_BATCH}"""
_CLOSED_SINCE = """
    SELECT row, recorded_to FROM versions WHERE recorded_to > :since AND recorded_to <= :last
    AND +row <= :after"""
_OPENINGS = "SELECT substr(v.text, 1, 2000) FROM json_each(?) j CROSS JOIN versions v ON v.row = j.value"


@dataclass(slots=True)
class _Cache:
    lock: threading.Lock = field(default_factory=threading.Lock)
    corpus: Corpus = field(default_factory=Corpus.empty)
    last_transaction: int = 0
    erasures: object = None


_caches: WeakKeyDictionary[Database, _Cache] = WeakKeyDictionary()
_caches_lock = threading.Lock()


def corpus_of(database: Database, snapshot: apsw.Connection, last_transaction: int) -> Corpus:
    """Holds all that `snapshot` does. It may hold later versions too, which any cutoff then leaves out."""
    with _caches_lock:
        cache = _caches.setdefault(database, _Cache())
    erasures = rows(snapshot, "SELECT count(*), max(at) FROM receipts")
    with cache.lock:
        corpus = cache.corpus if erasures == cache.erasures else Corpus.empty()
        if len(corpus.row) and last_transaction <= cache.last_transaction:
            return corpus
        after = int(corpus.row[-1]) if len(corpus.row) else 0
        if after:
            bounds = {"since": cache.last_transaction, "last": last_transaction, "after": after}
            corpus = corpus.closed(rows(snapshot, _CLOSED_SINCE, bounds))
        corpus = corpus.extended(_batches(snapshot, after, last_transaction))
        cache.corpus, cache.last_transaction, cache.erasures = corpus, last_transaction, erasures
        return corpus


def _batches(snapshot: apsw.Connection, after: int, last: int) -> Iterator[list[Any]]:
    while batch := rows(snapshot, _NEW_VERSIONS, {"after": after, "last": last}):
        yield batch
        after = batch[-1][0]


class SearchIndex:
    """Answers in positions of the corpus, for one recall."""

    def __init__(self, snapshot: apsw.Connection, corpus: Corpus) -> None:
        self._snapshot = snapshot
        self._corpus = corpus
        self._answers: dict[str, Numbers] = {}

    def matching(self, expression: str) -> Numbers:
        if expression not in self._answers:
            # One string is several times quicker than a Python object for each row.
            found = value(self._snapshot, "SELECT group_concat(rowid) FROM search(?)", (expression,))
            self._answers[expression] = self._corpus.positions(np.fromstring(found or "", np.int64, sep=","))
        return self._answers[expression]

    def may_match(self, among: Mask) -> bool:
        """False only where words have been looked up, and none of these holds any of them."""
        return not self._answers or any(among[found].any() for found in self._answers.values())

    def openings(self, positions: Sequence[int]) -> list[str]:
        return column(self._snapshot, _OPENINGS, (as_json(self._corpus.row[list(positions)]),))
