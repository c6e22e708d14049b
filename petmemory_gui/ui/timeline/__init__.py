"""The list of memories at the chosen moment."""
