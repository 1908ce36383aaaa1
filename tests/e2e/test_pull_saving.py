"""A run that has been made is not lost on its way to the disk, or to the shell."""

import os
import re
import resource
import shutil

import pytest

from support import rounds
from support.debug_servers import qemu_gdb
from support.endings import BOARD, calls, calls_of, firmware
from support.report import load
from support.symbols import Symbols
from support.tools import GMONPULL, ROOT, gmonpull, run


def test_a_full_disk_is_found_before_the_run(tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    endless = firmware(tmp_path, "ENDLESS")
    done = gmonpull(endless, "--qemu", BOARD, cwd=tmp_path, preexec_fn=fill_the_disk, status=1)
    assert done.stderr.startswith("gmonpull: gmon.out: cannot be written") and done.stdout == ""
    assert os.listdir(tmp_path) == ["app.elf"]


def test_a_profile_that_cannot_be_saved_is_kept_elsewhere(tmp_path, gmon):
    elf = firmware(tmp_path)
    gmon.write_text("earlier")
    spare = tmp_path / "spare"
    spare.mkdir()
    full = ["strace", "-o", os.devnull, "--inject=fsync:error=ENOSPC:when=1"]
    command = [GMONPULL, elf, "--qemu", BOARD, "-o", gmon]
    said = run(*full, *command, env=os.environ | {"TMPDIR": str(spare)}, status=1).stderr
    (kept,) = spare.glob("*/*")
    assert "No space left" in said and f"kept in {kept};" in said and gmon.read_text() == "earlier"
    gmonpull(elf, "--file", kept, "-o", gmon)
    assert calls(load(elf, gmon)) == calls_of()


@pytest.mark.host
def test_symbolic_links_stay_and_the_pair_is_whole_by_either_name(tmp_path):
    (tmp_path / "runs").mkdir()
    names = [tmp_path / name for name in ("latest", "runs/today", "runs/1.out")]
    names[0].symlink_to("runs/today")
    names[1].symlink_to("1.out")
    for amount in (200, 50):  # at first the links lead to nothing
        elf = firmware(tmp_path, amount=amount)
        gmonpull(elf, "--qemu", BOARD, "-o", "latest", cwd=tmp_path)
        assert names[0].is_symlink() and names[1].is_symlink()
        assert list(tmp_path.rglob("*.capture")) == [tmp_path / "runs/1.out.capture"]
        reports = [load(elf, name) for name in names]
        assert all(calls(report) == calls_of(amount) for report in reports)
        assert reports[0].summary == reports[2].summary


@pytest.mark.host
def test_a_loop_of_links_is_refused(tmp_path, gmon):
    gmon.symlink_to(gmon.name)
    said = gmonpull(firmware(tmp_path), "--qemu", BOARD, "-o", gmon, status=1).stderr
    assert "symbolic links" in said and gmon.is_symlink()


def test_a_status_of_256_is_no_success(tmp_path, gmon):
    gmonpull(firmware(tmp_path, "FAIL", 256), "--qemu", BOARD, "-o", gmon, status=1)

    elf = Symbols(rounds.ending(tmp_path, "exit", 10)).patched(tmp_path / "256.elf", status=256)
    with qemu_gdb(rounds.M3, elf, at_reset=True) as address:
        assert "status 256" in gmonpull(elf, "--gdb", address, "-o", gmon, status=1).stderr


def test_a_qemu_before_7_2(tmp_path, gmon):
    older = tmp_path / "qemu-system-arm"
    older.write_text(
        f"""#!/bin/sh
        case "$*" in *userspace=*)
            echo "qemu-system-arm: -semihosting-config: Invalid parameter 'userspace'" >&2
            exit 1
        esac
        exec {shutil.which(older.name)} "$@"
        """
    )
    older.chmod(0o755)
    elf = firmware(tmp_path)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    said = gmonpull(elf, "--qemu", BOARD, "-o", gmon, env=os.environ | path).stderr
    assert re.fullmatch("gmonpull: wrote .*\n", said) and calls(load(elf, gmon)) == calls_of()


def test_the_zynq_script_selects_the_core_that_runs_the_firmware():
    script = ROOT / "boards" / "xilinx-zynq-a9" / "openocd.cfg"
    said = run("openocd", "-f", script, "-c", "echo <[target current]>; shutdown").stderr
    assert "<zynq.cpu0>" in said
