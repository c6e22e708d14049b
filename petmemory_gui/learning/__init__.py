"""Suggestions and summaries drawn from conversations."""
