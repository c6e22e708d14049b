"""The folder, its lock and its database. All SQL on the store lives here."""
