"""The entry point of the installed app's executables."""

import os
import sys

from petmemory_gui.cli.main import main

# A windowed executable on Windows has no standard streams.
for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115

# Programs that the app starts, such as the file manager, must not load the bundle's libraries.
# A second copy of the app then has to set itself up afresh.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
