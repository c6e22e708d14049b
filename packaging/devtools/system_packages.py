"""Linux packages that pip cannot bring: installed where we have the rights, named where we do not."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass

from devtools.shell import Failure, capture, expect, say


@dataclass(frozen=True)
class Library:
    soname: str
    debian: str
    arch: str


# Qt does not load at all without these, even with no screen.
QT_CORE = (
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Library("libEGL.so.1", "libegl1", "libglvnd"),
    Library("libGL.so.1", "libgl1", "libglvnd"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libfreetype.so.6", "libfreetype6", "freetype2"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libX11.so.6", "libx11-6", "libx11"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
)
# Many desktops lack these small helpers, so the bundles carry their own.
XCB_HELPERS = (
    Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
)
QT_DESKTOP = (
    Library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Library("libwayland-client.so.0", "libwayland-client0", "wayland"),
    Library("libwayland-cursor.so.0", "libwayland-cursor0", "wayland"),
)


def prepare_qt() -> bool:
    """Install what Qt lacks, or print the one command that does. Returns whether Qt can load at all."""
    if sys.platform != "linux":
        return True
    missing = [library for library in QT_CORE + XCB_HELPERS + QT_DESKTOP if not _loads(library)]
    if steps := _steps_to_install(missing, with_font=not _has_korean_font()):
        try:
            _perform(steps)
        except Failure as failure:
            say(str(failure))
    elif missing:
        say("Qt needs these system libraries: " + " ".join(library.soname for library in missing))
    return all(map(_loads, QT_CORE))


def require(*packages: str) -> None:
    """Have these Debian packages installed, or fail with the command that does it."""
    expect(shutil.which("apt-get"), f"This needs Debian or Ubuntu, with {', '.join(packages)}.")
    listing = capture("dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package}\n").splitlines()
    if missing := [package for package in packages if f"installed {package}" not in listing]:
        _perform(_apt(missing))


def as_root() -> list[str] | None:
    """The prefix that runs a command as root without asking anything, if there is one."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def _loads(library: Library) -> bool:
    try:
        ctypes.CDLL(library.soname)
    except OSError:
        return False
    return True


def _has_korean_font() -> bool:
    return bool(shutil.which("fc-list") and capture("fc-list", ":lang=ko").strip())


def _apt(packages: list[str]) -> list[list[str]]:
    return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]


def _steps_to_install(missing: list[Library], *, with_font: bool) -> list[list[str]]:
    def with_fonts(names: list[str], font: str) -> list[str]:
        return sorted({*names, *(["fontconfig", font] if with_font else [])})

    if not missing and not with_font:
        return []
    if shutil.which("apt-get"):
        return _apt(with_fonts([library.debian for library in missing], "fonts-noto-cjk"))
    if shutil.which("pacman"):
        names = with_fonts([library.arch for library in missing], "noto-fonts-cjk")
        return [["pacman", "-S", "--needed", "--noconfirm", *names]]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):  # Both find a package by what it provides.
            names = with_fonts([f"{library.soname}()(64bit)" for library in missing], "font(:lang=ko)")
            return [[manager, "install", "-y", *names]]
    return []


def _perform(steps: list[list[str]]) -> None:
    *refresh, install = steps
    command = " && ".join(shlex.join(["sudo", *step]) for step in steps)
    prefix = as_root()
    if prefix is None:
        raise Failure(f"Some system packages are missing. Install them with:\n\n    {command}\n")
    say(shlex.join(install))
    for step in refresh:
        # One unreachable source fails the refresh, but seldom the installation.
        subprocess.run([*prefix, *step], capture_output=True)
    if install[0] == "apt-get":  # A release's two halves may get here together.
        install = [*install, "-o", "DPkg::Lock::Timeout=600"]
    capture(*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *install)
