"""A private X display, and a person's hands on it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from devtools import system_packages
from devtools.shell import Failure, expect

PATIENCE = 120  # Seconds. Only a failure waits this long.
# These would change the window's language and the order of its buttons.
DESKTOP_VARIABLES = ("LANGUAGE", "XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "GNOME_DESKTOP_SESSION_ID")
Found = TypeVar("Found")


@contextmanager
def virtual_screen() -> Iterator[None]:
    """On Linux, send the windows of programs started inside this block to Xvfb. Elsewhere, do nothing."""
    if sys.platform != "linux":
        yield
        return
    system_packages.require("xvfb", "xdotool", "xclip", "openbox")
    before = dict(os.environ)
    xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x960x24", "-nolisten", "tcp", "-noreset"]
    with running(xvfb) as server:
        number = server.stdout.readline().decode().strip() if server.stdout else ""
        expect(number, "Xvfb did not start.")
        os.environ.update(DISPLAY=f":{number}", QT_QPA_PLATFORM="xcb", LC_ALL="C.UTF-8")
        for name in DESKTOP_VARIABLES:
            os.environ.pop(name, None)
        try:
            with running(["openbox"]):  # Without a window manager no window gets the keyboard.
                yield
        finally:
            os.environ.clear()
            os.environ.update(before)


@contextmanager
def running(command: list[str]) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(what: str, look: Callable[[], Found]) -> Found:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Failure(f"Waited {PATIENCE} seconds for {what}.")
        time.sleep(0.3)
    return found
