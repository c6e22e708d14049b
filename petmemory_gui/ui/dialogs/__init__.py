"""Every dialog. Each `open_*` function shows one without blocking, and returns it."""
