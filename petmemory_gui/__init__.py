"""See what an AI companion remembers on any date, and erase it for good."""

__version__ = "1.0.0"
