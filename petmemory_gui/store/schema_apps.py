"""The tables of connected apps. They hold an app's name and none of the person's words."""

APP_TABLES = """
CREATE TABLE apps (
    name TEXT PRIMARY KEY,
    first_seen INTEGER NOT NULL,
    last_seen INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
"""
