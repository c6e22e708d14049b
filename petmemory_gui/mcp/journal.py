"""Recording calls and reads for the person, without making a read wait for another program's lock."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from petmemory_gui.memory.apps import Way
from petmemory_gui.memory.recollection import Recollection
from petmemory_gui.store import apps
from petmemory_gui.store.database import Database
from petmemory_gui.store.lock import LockBusy
from petmemory_gui.store.transaction import Transaction

_PATIENCE = 0.3
_PATIENCE_AT_EXIT = 1.5  # clients kill a server that lingers for two seconds
_BETWEEN_SIGHTINGS = 60.0
_TICKETS_KEPT = 1_000


class Journal:
    """Entries are written in order on one thread, which waits for the lock for as long as it takes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "petmemory-journal")
        self._closing = threading.Event()
        self._guard = threading.Lock()
        self._last: Future[str | None] | None = None
        self._is_held_up = False
        self._sighted: dict[str, float] = {}
        self._tickets: dict[str, Future[str | None]] = {}

    def note_call(self, app: str) -> None:
        """Never waits, and writes at most once a minute."""
        now = time.monotonic()
        if now - self._sighted.get(app, -_BETWEEN_SIGHTINGS) >= _BETWEEN_SIGHTINGS:
            self._sighted[app] = now
            at = self._database.now()
            self._submit(lambda transaction: apps.note_call(transaction, app, at))

    def note_read(self, app: str, way: Way, given: Sequence[int]) -> None:
        at = self._database.now()
        self._linger(self._submit(lambda transaction: apps.note_read(transaction, app, at, way, given)))

    def note_recall(self, app: str, found: Recollection) -> str:
        """The decision's id, or while it waits to be written, a ticket that `decision_id` exchanges."""
        from petmemory_gui.store.decisions import record_decision

        entry = self._submit(lambda _transaction: record_decision(self._database, found, app=app).id)
        if self._linger(entry) and not entry.exception() and (decision_id := entry.result()):
            return decision_id
        ticket = secrets.token_hex(16)
        with self._guard:
            self._tickets[ticket] = entry
            if len(self._tickets) > _TICKETS_KEPT:
                del self._tickets[next(iter(self._tickets))]
        return ticket

    def decision_id(self, recall_id: str, timeout: float) -> str:
        """Raises whatever kept the decision from being written."""
        entry = self._tickets.get(recall_id)
        if entry is None:
            return recall_id
        if not wait([entry], timeout).done:
            raise LockBusy("Another program is holding the store's lock. Nothing was saved.")
        return entry.result() or recall_id

    def close(self) -> None:
        if self._last is not None:
            wait([self._last], _PATIENCE_AT_EXIT)
        self._closing.set()
        self._thread.shutdown()

    def _submit(self, write: Callable[[Transaction], str | None]) -> Future[str | None]:
        last_erasure = self._database.stamp().last_erasure

        def enter() -> str | None:
            try:
                with self._database.waiting(None, self._closing), self._database.write() as transaction:
                    # The lock may have been held for erasing everything, which must leave no names.
                    if apps.blanked_since(transaction.connection, last_erasure):
                        return None
                    return write(transaction)
            finally:
                self._is_held_up = False

        with self._guard:
            entry = self._last = self._thread.submit(enter)
        return entry

    def _linger(self, entry: Future[str | None]) -> bool:
        """Usually the entry is on disk before the answer leaves. A held lock delays just one answer."""
        if not self._is_held_up:
            self._is_held_up = not wait([entry], _PATIENCE).done
            if entry.done():
                self._is_held_up = False
        return entry.done()
