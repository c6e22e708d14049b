"""Working the real window from outside, with the pointer and the keyboard of an X display."""

import re
import subprocess
from collections.abc import Callable

from devtools.screen import PATIENCE, wait_for
from devtools.shell import capture, expect

# Pixels from a window's right and bottom edges.
SLIDER_HANDLE = (20, 45)
ERASE_BUTTON = (170, 35)


class Window:
    def __init__(self, app: "subprocess.Popen[bytes]") -> None:
        self._app = app
        self._id = wait_for("the window to open", lambda: self._find("^PetMemory$"))
        _xdotool("windowactivate", "--sync", self._id)

    def press(self, *keys: str) -> None:
        _xdotool("key", "--delay", "150", *keys)

    def wait_for_rows(self, what: str, holds: Callable[[str], bool]) -> None:
        """Read the timeline as a person could: select all of it, and copy."""

        def look() -> bool:
            self.press("ctrl+f", "Down", "ctrl+a", "ctrl+c")
            paste = ["xclip", "-out", "-selection", "clipboard"]
            copied = subprocess.run(paste, capture_output=True, timeout=PATIENCE).stdout
            return holds(copied.decode(errors="replace"))

        wait_for(f"the timeline to show {what}", look)

    def drag_slider_halfway(self) -> None:
        width, height = _size(self._id)
        level = str(height - SLIDER_HANDLE[1])
        start, *onward = range(width - SLIDER_HANDLE[0], width // 2, -40)
        _xdotool("mousemove", "--window", self._id, str(start), level, "mousedown", "1")
        for position in onward:
            _xdotool("mousemove", "--window", self._id, str(position), level)
        _xdotool("mouseup", "1")

    def search(self, word: str) -> None:
        self.press("ctrl+f")
        _xdotool("type", word)

    def erase_selection(self) -> None:
        self.press("Delete")
        dialog = wait_for("the dialog to open", lambda: self._find("^Erase"))
        _xdotool("windowactivate", "--sync", dialog, "type", "DELETE")
        width, height = _size(dialog)
        button = (str(width - ERASE_BUTTON[0]), str(height - ERASE_BUTTON[1]))
        _xdotool("mousemove", "--window", dialog, *button)

        def click() -> str:  # The button is disabled until the preview has come.
            _xdotool("click", "1")
            return self._find("^Erased$")

        _xdotool("windowactivate", "--sync", wait_for("the dialog to say Erased", click), "key", "Escape")
        wait_for("the dialog to close", lambda: not self._find("^Erase"))
        _xdotool("windowactivate", "--sync", self._id)

    def quit(self) -> None:
        self.press("ctrl+q")
        wait_for("the app to quit", lambda: self._app.poll() is not None)
        expect(self._app.returncode == 0, f"Quitting ended the app with status {self._app.returncode}.")

    def _find(self, title: str) -> str:
        expect(self._app.poll() is None, f"The app ended too early, with status {self._app.returncode}.")
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, capture_output=True, text=True).stdout.partition("\n")[0]


def _size(window: str) -> tuple[int, int]:
    width, height = re.findall(r"(\d+)x(\d+)", _xdotool("getwindowgeometry", window))[0]
    return int(width), int(height)


def _xdotool(*arguments: str) -> str:
    return capture("xdotool", *arguments, timeout=PATIENCE)
