"""The PEP 517 backend: make builds the executable, and this packs it with the Python package.

It needs only the standard library, so an isolated build works with no package index. It runs in the
checkout's top folder. As a script, `build_backend.py BUILD FOLDER` packs what `make portable` left in BUILD.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

PACKAGE = Path("lib/python/mocksched")
LICENCES = [Path("LICENSE"), Path("lib/make/NOTICE")]
METADATA = """\
Metadata-Version: 2.1
Name: mocksched
Version: {version}
Summary: A Slurm or Grid Engine cluster on one machine, for tests, with a pytest fixture
License: MIT
Keywords: slurm,sge,gridengine,hpc,mock,pytest
Classifier: Framework :: Pytest
Classifier: Operating System :: POSIX :: Linux
Classifier: Topic :: Software Development :: Testing :: Mocking
Classifier: Typing :: Typed
Requires-Python: >=3.8
Description-Content-Type: text/markdown

{readme}"""
ENTRY_POINTS = "[pytest11]\nmocksched = mocksched\n"
WHEEL = "Wheel-Version: 1.0\nGenerator: mocksched\nRoot-Is-Purelib: false\nTag: {tag}\n"


def version() -> str:
    rules = Path("lib/make/build.mk").read_text("utf-8")
    return str(re.findall(r"^VERSION := (\S+)$", rules, re.MULTILINE)[0])


def release() -> str:
    return f"mocksched-{version()}"


def metadata() -> bytes:
    return METADATA.format(version=version(), readme=Path("README.md").read_text("utf-8")).encode()


def dist_info() -> dict[str, bytes]:
    """The files of .dist-info that do not depend on the build."""
    files = {"METADATA": metadata(), "entry_points.txt": ENTRY_POINTS.encode()}
    files.update((path.name, path.read_bytes()) for path in LICENCES)
    return {f"{release()}.dist-info/{name}": content for name, content in files.items()}


def make(*words: str) -> None:
    if sys.platform != "linux":
        sys.exit("mocksched runs only on Linux.")
    if not shutil.which("make"):
        sys.exit("Building mocksched needs GNU make and a C compiler: install the packages make and gcc.")
    if subprocess.run(["make", "--silent", *words], stdin=subprocess.DEVNULL).returncode:
        sys.exit("mocksched could not be built, for the reason above. A ready-made wheel needs no build.")


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack_wheel(build: Path, folder: Path) -> Path:
    tag = "py3-none-" + (build / "portable/platform").read_text().strip()
    # The command is the executable itself: a Python wrapper would take ten times as long to start.
    command = f"{release()}.data/scripts/mocksched"
    sources = [*sorted(PACKAGE.glob("*.py")), PACKAGE / "py.typed"]
    files = {
        **{f"mocksched/{path.name}": path.read_bytes() for path in sources},
        command: (build / "portable/mocksched").read_bytes(),
        f"{release()}.data/data/share/mocksched/helpers.bash": Path("lib/bats/helpers.bash").read_bytes(),
        **dist_info(),
        f"{release()}.dist-info/WHEEL": WHEEL.format(tag=tag).encode(),
    }
    record = f"{release()}.dist-info/RECORD"
    files[record] = ("".join(record_line(*file) for file in files.items()) + f"{record},,\n").encode()

    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{release()}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name == command else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    for name, content in dist_info().items():
        path = Path(metadata_directory, name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return f"{release()}.dist-info"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        # What `make` has built in this checkout is used again. Somebody else's checkout is left alone.
        is_own = Path.cwd().stat().st_uid == os.geteuid() and os.access(".", os.W_OK)
        build = Path("build" if is_own else scratch)
        make("portable", f"BUILD={build}")
        return pack_wheel(build, Path(wheel_directory)).name


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    sys.exit("mocksched is a compiled program, so it cannot be installed as editable. Install it without -e.")


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The source tarball, with the PKG-INFO that Python's tools ask for."""
    name = f"{release()}.tar.gz"
    content = metadata()
    with tempfile.TemporaryDirectory() as scratch:
        make("dist-source", f"DIST={scratch}")
        tarball, sdist = Path(scratch, name), Path(sdist_directory, name)
        with tarfile.open(tarball) as source, tarfile.open(sdist, "w:gz") as archive:
            for member in source:
                archive.addfile(member, source.extractfile(member) if member.isfile() else None)
            member = tarfile.TarInfo(f"{release()}/PKG-INFO")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return name


if __name__ == "__main__":
    print(pack_wheel(Path(sys.argv[1]), Path(sys.argv[2])))
