"""What petmemory.spec needs. This runs under PyInstaller, beside the app's own dependencies."""
