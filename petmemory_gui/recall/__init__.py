"""Tokenising and ranking. Never touches the database."""

# Recorded with each decision. Change it with anything that can change which hits come back, or their order.
RANKING = "1"
