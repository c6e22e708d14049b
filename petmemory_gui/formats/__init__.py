"""One module per file format: bytes to records and back. Never touches the store."""
