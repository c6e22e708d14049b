"""Install the Linux packages in a bare Debian that has no Python, and use them as an ordinary user."""

import os
import shutil
import tempfile
from pathlib import Path

from devtools import journey, linux, system_packages
from devtools.project import CACHE
from devtools.screen import virtual_screen
from devtools.shell import Word, cached, capture, expect

SUITE = "bookworm"
USER = 1000
# The mounts belong to a namespace of their own, so they end with the command.
ENTER = (
    'mount -t proc proc "$0/proc" && for name in null urandom; do '
    'mount --bind "/dev/$name" "$0/dev/$name"; done && exec chroot "$@"'
)


def check() -> None:
    expect(
        system_packages.as_root() == [], "Checking the Linux packages needs root, to enter a clean Debian."
    )
    with tempfile.TemporaryDirectory() as scratch, virtual_screen():
        root = Path(scratch) / "root"
        capture("cp", "-a", clean_debian(), root)
        expect(not list(root.glob("usr/bin/python*")), "The clean Debian has a Python.")
        shutil.copy(linux.DEB, root / "tmp/petmemory.deb")

        install = [*_inside(root), "dpkg", "--install", "/tmp/petmemory.deb"]
        capture(*install)
        app = _app(root, "petmemory", home="/home/installed")
        journey.take(app, "deb")
        with journey.memories_untouched(app):
            capture(*install)
        journey.expect_memories(app)
        with journey.memories_untouched(app):
            capture(*_inside(root), "dpkg", "--purge", "petmemory")
        left = [path for top in ("opt", "usr") for path in (root / top).rglob("*petmemory*")]
        expect(not left, f"Removing the package left {left}.")

        portable = _app(root, "/home/portable/내 앱/petmemory/petmemory", home="/home/portable")
        unpacked = root / "home/portable/내 앱"
        unpacked.mkdir()
        capture("tar", "-xf", linux.TARBALL, "-C", unpacked)
        journey.take(portable, "tarball")


def clean_debian() -> Path:
    """The smallest Debian, with only what the package says that it depends on."""
    system_packages.require("debootstrap")

    def make(root: Path) -> None:
        capture("debootstrap", "--variant=minbase", SUITE, root)
        capture(*_inside(root), "apt-get", "update")
        capture(*_inside(root), "apt-get", "install", "-y", "--no-install-recommends", *linux.DEPENDS)
        capture(*_inside(root), "apt-get", "clean")
        capture(*_inside(root), "useradd", "--uid", str(USER), "person")

    return cached(CACHE / "clean-debian", " ".join([SUITE, *linux.DEPENDS]), make)


def _inside(root: Path, *options: str) -> list[Word]:
    bare = ("env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8")
    return ["unshare", "--mount", "sh", "-c", ENTER, root, *options, root, *bare]


def _app(root: Path, program: str, home: str) -> journey.App:
    folder = root / home.lstrip("/")
    folder.mkdir()
    shutil.chown(folder, USER, USER)
    as_user = _inside(root, f"--userspec={USER}:{USER}")
    command = [*as_user, f"HOME={home}", f"DISPLAY={os.environ['DISPLAY']}", program]
    return journey.App(command, home=folder, seen_as=lambda path: "/" + str(path.relative_to(root)))
