"""Markers of erased items, so that importing the same file again, or a backup, does not revive them.

A marker is made from an item's id or position, never from its text, and is keyed to this store.
"""

import os
from collections.abc import Sequence
from hashlib import blake2b

import apsw

from petmemory_gui.store.connection import rows, value
from petmemory_gui.store.transaction import Transaction

SALT_NAME = "marker_salt"


def erased_among(connection: apsw.Connection, digests: Sequence[bytes]) -> set[bytes]:
    salt = marker_salt(connection)
    if salt is None:
        return set()
    found = "SELECT ? FROM markers WHERE digest = ?"
    return {row[0] for row in connection.executemany(found, [(d, _keyed(d, salt)) for d in digests])}


def place(transaction: Transaction, digests: Sequence[bytes]) -> None:
    if digests:
        connection = transaction.connection
        rows(connection, "INSERT OR IGNORE INTO state VALUES (?, ?)", (SALT_NAME, os.urandom(16)))
        salt = marker_salt(connection) or b""
        keyed = sorted((_keyed(digest, salt),) for digest in digests)
        connection.executemany("INSERT OR IGNORE INTO markers VALUES (?)", keyed)


def lift(transaction: Transaction, digests: Sequence[bytes]) -> None:
    """For items that the person chose to bring back."""
    salt = marker_salt(transaction.connection)
    if salt is not None:
        lifted = [(_keyed(digest, salt),) for digest in digests]
        transaction.connection.executemany("DELETE FROM markers WHERE digest = ?", lifted)


def marker_salt(connection: apsw.Connection) -> bytes | None:
    salt: bytes | None = value(connection, "SELECT value FROM state WHERE name = ?", (SALT_NAME,))
    return salt


def _keyed(digest: bytes, salt: bytes) -> bytes:
    return blake2b(digest, key=salt, digest_size=16).digest()
