"""conda-forge's Rust, with the libraries for Cortex-M3 that `rustup target add` would bring."""

import os

from support.firmware import locked
from support.tools import BUILD, run

PACKAGE = BUILD / "rust-package"
TARGET = "thumbv7m-none-eabi"
VERSION = "1.96"


def _environment(**more):
    return os.environ | {"PATH": f"{PACKAGE / 'bin'}{os.pathsep}{os.environ['PATH']}"} | more


def _install():
    libraries = PACKAGE / "lib" / "rustlib" / TARGET / "lib"
    sources = PACKAGE / "lib" / "rustlib" / "src" / "rust" / "library"
    if not sources.exists():
        wanted = [f"rust={VERSION}", f"rust-src={VERSION}"]
        run("micromamba", "create", "-y", "-p", PACKAGE, "-c", "conda-forge", *wanted, timeout=900)
    features = ['--cfg=feature="compiler-builtins"', '--cfg=feature="mem"', "--cfg=thumb"]
    for name, folder, options in [
        ("core", "core", []),
        ("compiler_builtins", "compiler-builtins/compiler-builtins", features),
    ]:
        if not (libraries / f"lib{name}.rlib").exists():
            command = ["rustc", f"--crate-name={name}", "--crate-type=rlib", "--edition=2024"]
            command += [f"--target={TARGET}", "-O", "-g", "--cap-lints=allow", *options]
            command += ["-Zforce-unstable-if-unmarked", "--out-dir", libraries]
            source = sources / folder / "src" / "lib.rs"
            run(*command, source, env=_environment(RUSTC_BOOTSTRAP="1"), timeout=900)


def cargo_variables(home):
    with locked(BUILD / "rust-package.lock"):
        _install()
    return _environment(CARGO_HOME=str(home), CARGO_NET_OFFLINE="true")


def cargo_build(project, output, *options):
    """Returns the folder of the programs."""
    environment = cargo_variables(output / "home") | {"CARGO_TARGET_DIR": str(output)}
    run("cargo", "build", "--release", *options, cwd=project, env=environment)
    return output / TARGET / "release"
