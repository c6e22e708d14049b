"""The .deb and the portable tarball."""

import datetime
import gzip
import platform
import re
import shutil
from pathlib import Path

from devtools import bundling, system_packages
from devtools.project import DIST, PACKAGING, ROOT, VERSION, fill_template
from devtools.shell import capture, expect

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
DEB = DIST / f"petmemory_{VERSION}_{ARCHITECTURE}.deb"
TARBALL = DIST / f"petmemory-{VERSION}-linux-{platform.machine()}.tar.xz"
TEMPLATES = PACKAGING / "linux"
DESKTOP_ENTRY = "usr/share/applications/petmemory.desktop"
METAINFO = "usr/share/metainfo/app.petmemory.PetMemory.metainfo.xml"
DEPENDS = (
    "libgcc-s1",
    "libstdc++6",
    *(library.debian for library in system_packages.QT_CORE + system_packages.QT_DESKTOP),
)


def build() -> None:
    system_packages.require("binutils", "xz-utils", "appstream", "desktop-file-utils")
    expect(system_packages.prepare_qt(), "Qt's system libraries are needed to build the bundle.")
    folder = bundling.freeze("linux", bundling.native_python())
    tree = folder / "deb"
    _lay_out(folder / "petmemory", tree)
    capture("desktop-file-validate", tree / DESKTOP_ENTRY)
    capture("appstreamcli", "validate", "--no-net", tree / METAINFO)
    capture("chmod", "-R", "u+rwX,go+rX,go-w", tree)
    capture("dpkg-deb", "--root-owner-group", "-Zxz", "-z4", "--build", tree, DEB)
    anonymous = ("--owner=0", "--group=0", "--numeric-owner")
    capture("tar", "-cJf", TARBALL, *anonymous, "-C", tree / "opt", "petmemory", env={"XZ_OPT": "-4 -T0"})
    bundling.announce(DEB)
    bundling.announce(TARBALL)


def _lay_out(bundle: Path, tree: Path) -> None:
    installed = shutil.copytree(bundle, tree / "opt/petmemory", symlinks=True)
    # A Python built from source keeps its debugging symbols. Stripping can break the libraries in wheels.
    python = [*installed.glob("_internal/libpython*"), *installed.glob("_internal/python3*/lib-dynload/*.so")]
    capture("strip", "--strip-unneeded", *python)
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "usr/bin/petmemory").symlink_to("/opt/petmemory/petmemory")
    fill_template(TEMPLATES / "petmemory.desktop", tree / DESKTOP_ENTRY)
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    fill_template(TEMPLATES / "metainfo.xml", tree / METAINFO, VERSION=VERSION, DATE=today)
    theme = tree / "usr/share/icons/hicolor"
    fill_template(ROOT / "resources/icons/petmemory.svg", theme / "scalable/apps/petmemory.svg")
    for picture in bundling.icons("linux").glob("*.png"):
        folder = theme / f"{picture.stem}x{picture.stem}" / "apps"
        folder.mkdir(parents=True)
        shutil.copy(picture, folder / "petmemory.png")
    documents = tree / "usr/share/doc/petmemory"
    fill_template(ROOT / "LICENSE", documents / "copyright")
    notices = (installed / "THIRD-PARTY-NOTICES.txt").read_bytes()
    (documents / "THIRD-PARTY-NOTICES.txt.gz").write_bytes(gzip.compress(notices, mtime=0))
    fill_template(
        TEMPLATES / "control",
        tree / "DEBIAN/control",
        VERSION=VERSION,
        ARCHITECTURE=ARCHITECTURE,
        SIZE=capture("du", "-sk", tree).split()[0],
        DEPENDS=", ".join([f"libc6 (>= {_oldest_glibc(installed)})", *DEPENDS]),
    )


def _oldest_glibc(bundle: Path) -> str:
    """The newest symbol version that any bundled library asks for."""
    libraries = [path for path in bundle.rglob("*.so*") if not path.is_symlink()]
    versions = set(re.findall(r"GLIBC_2\.(\d+)", capture("objdump", "-p", *libraries)))
    return f"2.{max(map(int, versions))}"
