"""Tokenising and ranking. Never touches the database."""
