"""The commands behind dev.py. They use the standard library only."""
