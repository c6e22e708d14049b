"""The views other than the timeline."""
