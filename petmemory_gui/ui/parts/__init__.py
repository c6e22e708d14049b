"""Pieces that the details panel and the pages share."""
