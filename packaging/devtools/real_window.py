"""Working the real window with the real pointer and keyboard, through X."""

import subprocess

from devtools.screen import PATIENCE, wait_for
from devtools.shell import capture, expect


def slide_and_quit(app: "subprocess.Popen[bytes]") -> None:
    try:
        window = wait_for("the window", lambda: _find_window(app))
        capture("xdotool", "windowactivate", "--sync", window, "key", "alt+F4", timeout=PATIENCE)
        wait_for("the app to quit", lambda: app.poll() is not None)
        expect(app.returncode == 0, f"Closing the window ended the app with status {app.returncode}.")
    finally:
        app.kill()


def _find_window(app: "subprocess.Popen[bytes]") -> str:
    expect(app.poll() is None, f"The app ended with status {app.returncode} instead of opening its window.")
    search = ["xdotool", "search", "--onlyvisible", "--name", "PetMemory"]
    return subprocess.run(search, capture_output=True, text=True).stdout.partition("\n")[0]
