"""QEMU 10 from Debian's backports, unpacked beside the system's own, for slow tests."""

import os

from support.firmware import locked
from support.tools import BUILD, run

FOLDER = BUILD / "qemu10"
ROOT = FOLDER / "root"
SUITE = "bookworm-backports"
PACKAGES = ["qemu-system-arm", "qemu-system-riscv", "qemu-system-common"]


def _unpack():
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm").stdout
    keys = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
    (FOLDER / "sources.list").write_text(f"deb [{keys}] {mirror.split()[0]} {SUITE} main\n")
    for part in ("lists", "cache/archives"):
        (FOLDER / part / "partial").mkdir(parents=True, exist_ok=True)
    places = [f"Etc::sourcelist={FOLDER}/sources.list", "Etc::sourceparts=-"]
    places += [f"State::lists={FOLDER}/lists", f"Cache={FOLDER}/cache"]
    apt = ["apt-get", *(f"-oDir::{place}" for place in places)]
    run(*apt, "update", timeout=900)
    run(*apt, "download", "-t", SUITE, *PACKAGES, cwd=FOLDER, timeout=900)
    for package in FOLDER.glob("*.deb"):
        run("dpkg-deb", "--extract", package, FOLDER / "part")
    (FOLDER / "part").rename(ROOT)


def qemu10_environment():
    """One in which the QEMU programs are those of version 10."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with locked(FOLDER / "lock"):
        if not ROOT.exists():
            _unpack()
    environment = os.environ | {
        "PATH": f"{ROOT}/usr/bin{os.pathsep}{os.environ['PATH']}",
        "QEMU_MODULE_DIR": str(next(ROOT.glob("usr/lib/*/qemu"))),
    }
    assert "version 10." in run("qemu-system-arm", "--version", env=environment).stdout
    return environment
