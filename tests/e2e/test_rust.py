"""examples/rust, counted and sampled."""

import pytest

from support.report import load
from support.rust import cargo_build
from support.tools import BUILD, ROOT, gmonpull, run

pytestmark = pytest.mark.slow
EXAMPLE = ROOT / "examples" / "rust"
BOARD = "mps2-an385"
PASSES = 20_000
STEP = "motor::Pid<T>::step"


def test_the_exact_profile_and_the_runtimes_agree(tmp_path):
    plain = cargo_build(EXAMPLE, tmp_path / "plain") / "motor"
    gmonpull(plain, "--qemu", BOARD, "-o", tmp_path / "exact.out")
    exact = load(plain, tmp_path / "exact.out")
    assert exact.calls("motor::filter") == exact.calls(STEP) == PASSES

    linked = cargo_build(EXAMPLE, tmp_path / "linked", "--features=bareprof") / "motor"
    run(BUILD / "bin" / "gmonstacks", linked)
    gmonpull(linked, "--qemu", BOARD, "--rate", "10k", "-o", tmp_path / "sampled.out")
    sampled = load(linked, tmp_path / "sampled.out")
    for name in ("motor::main", "motor::filter", STEP):
        assert sampled.total_share(name) == pytest.approx(exact.total_share(name), abs=0.04)
