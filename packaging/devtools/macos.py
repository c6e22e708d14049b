"""The .app, in a disk image. Only a Mac can make it."""

import platform
import plistlib
import tempfile
from pathlib import Path

from devtools import bundling, journey
from devtools.project import DIST, VERSION, empty_folder
from devtools.shell import capture, expect

DMG = DIST / f"PetMemory-{VERSION}-macos-{platform.machine()}.dmg"
APP = "PetMemory.app"


def build() -> None:
    folder = bundling.freeze("macos", bundling.native_python())
    volume = empty_folder(folder / "volume")
    capture("ditto", folder / APP, volume / APP)
    (volume / "Applications").symlink_to("/Applications")
    capture("hdiutil", "create", "-ov", "-volname", "PetMemory", "-srcfolder", volume, "-format", "ULMO", DMG)
    bundling.announce(DMG)


def check() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        volume, installed = Path(scratch, "volume"), Path(scratch, APP)
        capture("hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, DMG)
        try:
            capture("ditto", volume / APP, installed)
        finally:
            capture("hdiutil", "detach", "-force", volume)
        capture("codesign", "--verify", "--deep", "--strict", installed)
        programs = installed / "Contents" / "MacOS"
        started = plistlib.loads((installed / "Contents" / "Info.plist").read_bytes())["CFBundleExecutable"]
        expect(
            VERSION in capture(programs / started, "--version"), "The program that Finder starts is broken."
        )
        journey.take(journey.App.native(programs / "petmemory", Path(scratch)), "macos")
