"""Newer tools than Debian's, from conda-forge, for slow tests."""

from pathlib import Path

from support.tools import BUILD, run


def conda_tools(name: str, *packages: str) -> Path:
    """The `bin` folder of an environment, which is made once."""
    prefix = BUILD / "conda" / name
    if not (prefix / "conda-meta" / "history").exists():
        run(
            "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages, timeout=1800
        )
    return prefix / "bin"
