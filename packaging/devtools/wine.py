"""A Windows Python under Wine, so that Linux can build and test the Windows app."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtools import environments, system_packages
from devtools.project import CACHE, CONSTRAINTS, WHEEL
from devtools.screen import virtual_screen
from devtools.shell import Word, cached, capture, expect, run

PREFIX = CACHE / "wine-prefix"
PYTHON = CACHE / "wine-python"
SITE_PACKAGES = PYTHON / "Lib" / "site-packages"
COLOUR_FUNCTIONS = (
    "OpenColorProfileW",
    "CloseColorProfile",
    "WcsCreateIccProfile",
    "GetColorProfileFromHandle",
)
VARIABLES = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # With Wine's own C runtime a busy lock raises the wrong error. No menu entries on the host, either.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;mscms=n;ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",  # Korean file names.
}


def windows_path(word: Word) -> str:
    return "Z:" + str(word).replace("/", "\\") if isinstance(word, Path) else word


def python_variables() -> dict[str, str]:
    return VARIABLES | {"WINEPATH": ";".join(map(windows_path, [PYTHON, PYTHON / "Library" / "bin"]))}


def python(*arguments: Word, cwd: Path) -> str:
    command = map(windows_path, [PYTHON / "python.exe", *arguments])
    return capture("wine", *command, cwd=cwd, env=python_variables())


def python_aloud(*arguments: str, cwd: Path) -> None:
    # Through pipes, since Python under Wine cannot use a redirected file as a standard stream.
    piped = ("bash", "-o", "pipefail", "-c", ': | wine "$@" 2>&1 | cat', "-")
    run(
        *piped,
        PYTHON / "python.exe",
        *arguments,
        cwd=cwd,
        env=python_variables() | {"PYTHONIOENCODING": "utf-8"},
    )


@contextmanager
def session() -> Iterator[None]:
    """Wine with a screen and the current wheel installed. Nothing is left running afterwards."""
    system_packages.require("wine", "wine64", "binutils", "fonts-noto-cjk")
    wanted = environments.requirements("bundle", "dev")
    cached(PYTHON, environments.recipe(wanted), lambda folder: _make_python(folder, wanted))
    _install("--reinstall", "--no-deps", WHEEL)
    with virtual_screen():
        cached(PREFIX, capture("wine", "--version") + environments.recipe(wanted), _make_prefix)
        # Started apart: Wine's services would otherwise hold the first command's pipes open.
        capture("sh", "-c", "(wineserver --persistent; wineboot) >/dev/null 2>&1", env=VARIABLES)
        try:
            yield
        finally:
            capture("wineserver", "--kill", env=VARIABLES)  # Ends this prefix's programs only.


def _conda(folder: Path, *packages: str) -> None:
    expect(
        shutil.which("micromamba"), "Building for Windows on Linux needs micromamba, for a Windows Python."
    )
    folder.rmdir()
    options = ("--yes", "--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    capture("micromamba", "create", "--prefix", folder, *options, *packages)


def _install(*arguments: Word) -> None:
    uv = environments.release_tools().program("uv")
    for_windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11")
    place = ("--target", SITE_PACKAGES, "--link-mode", "copy")
    capture(uv, "pip", "install", *for_windows, *place, "--constraint", CONSTRAINTS, *arguments)


def _make_python(folder: Path, wanted: list[str]) -> None:
    _conda(folder, "python=3.11")
    for stray in ("lib", "bin"):  # Laid out for Linux; Wine would confuse `lib` with `Lib`.
        shutil.rmtree(folder / stray, ignore_errors=True)
    _install(*wanted)


def _make_prefix(prefix: Path) -> None:
    setup = "(wineboot --init && wine winecfg -v win10 && wineserver --wait) >/dev/null 2>&1"
    capture("sh", "-c", setup, env=VARIABLES)
    # Windows 10 has the DLLs below and Wine does not, so they go here and never in the installer.
    system32 = prefix / "drive_c" / "windows" / "system32"
    (system32 / "ucrtbase.dll").unlink()
    shutil.copy(PYTHON / "ucrtbase.dll", system32)
    _add_icu(system32)
    _add_colour_management(system32)
    if not (random_numbers := system32 / "bcryptprimitives.dll").exists():  # Extensions written in Rust.
        _link(random_numbers, ["ProcessPrng = advapi32.SystemFunction036"])


def _add_icu(system32: Path) -> None:
    """Windows exports ICU under plain names. Forward those that Qt uses to a numbered ICU build."""
    libraries = cached(CACHE / "wine-icu", "icu", lambda folder: _conda(folder, "icu")) / "Library" / "bin"
    for library in libraries.glob("icu[ud][ct][0-9]*.dll"):
        shutil.copy(library, system32)
    numbered = next(libraries.glob("icuuc[0-9]*.dll")).stem
    imports = capture("objdump", "-p", SITE_PACKAGES / "PySide6" / "Qt6Core.dll")
    names = sorted(set(re.findall(r"\b(?:ucnv|UCNV)_\w+", imports)))
    suffix = numbered.removeprefix("icuuc")
    _link(system32 / "icuuc.dll", [f"{name} = {numbered}.{name}_{suffix}" for name in names])


def _add_colour_management(system32: Path) -> None:
    """Qt asks for the screen's colour profile, and copes with a null answer."""
    source, code = PREFIX / "null.s", PREFIX / "null.o"
    source.write_text(".text\n.globl null\nnull:\nxor %eax, %eax\nret\n", encoding="ascii")
    capture("as", source, "-o", code)
    capture("objcopy", "-O", "pe-x86-64", code)
    _link(system32 / "mscms.dll", [f"{name} = null" for name in COLOUR_FUNCTIONS], code)


def _link(library: Path, exports: list[str], *code: Path) -> None:
    definition = PREFIX / f"{library.stem}.def"
    definition.write_text("\n".join([f"LIBRARY {library.name}", "EXPORTS", *exports, ""]), encoding="ascii")
    library.unlink(missing_ok=True)
    capture("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition, *code)
