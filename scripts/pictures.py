#!/usr/bin/python3
"""Makes the pictures in docs/ again, from real profiles. Build the tools first."""

import base64
import sys
import tempfile
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1] / "tests")

from support.browser import start_browser  # noqa: E402
from support.page import Page  # noqa: E402
from support.tools import ROOT, gmonpull, run  # noqa: E402
from support.workloads import build_workload  # noqa: E402

BOARD = "mps2-an385"
MARGIN = 8


def build_example(name: str, folder: Path) -> Path:
    toolchain = ROOT / "boards" / BOARD / "toolchain.cmake"
    run("cmake", "-S", ROOT / "examples" / name, "-B", folder / name, "--toolchain", toolchain)
    run("cmake", "--build", folder / name, timeout=600)
    return next((folder / name).glob("*.elf"))


def show(page: Page, elf: Path, hidden: str, *options: str) -> None:
    """Profiles the firmware, and opens its page without the parts that `hidden` selects."""
    gmonpull(elf, "--qemu", BOARD, *options, cwd=page.folder)
    page.load(elf, page.folder / "gmon.out")
    script = "for (const each of document.querySelectorAll(arguments[0])) each.hidden = true"
    page.browser.execute_script(script, hidden)


def save(page: Page, name: str, first: str, last: str) -> None:
    """The part of the page from one element to another."""
    page.painted()
    top, bottom = page.find(first).rect, page.find(last).rect
    clip = {"x": top["x"] - MARGIN, "y": top["y"] - MARGIN, "scale": 1}
    clip["width"] = top["width"] + 2 * MARGIN
    clip["height"] = bottom["y"] + bottom["height"] - top["y"] + 2 * MARGIN
    picture = page.browser.execute_cdp_cmd("Page.captureScreenshot", {"clip": clip})
    (ROOT / "docs" / name).write_bytes(base64.b64decode(picture["data"]))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, start_browser() as browser:
        folder = Path(name)
        page = Page(browser, folder)
        page.prefer("light")
        page.resize(1300, 1600)
        show(page, build_workload("duktape", BOARD, None), "#timeline-card")
        browser.execute_script("document.querySelector('#details').style.maxHeight = '440px'")
        browser.execute_script("document.querySelector('#functions').style.maxHeight = '370px'")
        save(page, "report.png", "#summary", "#details")

        page.resize(900, 1600)
        browser.execute_script("document.querySelector('#flame').style.maxHeight = '266px'")
        save(page, "exact.png", "#summary", "#flame-card")

        page.resize(1060, 1600)
        inversion = build_example("inversion", folder)
        show(page, inversion, "#timeline-card")
        save(page, "load.png", "#summary", "#flame-card")

        page.resize(900, 1600)
        show(page, inversion, "#passes, #masks, #track-facts")
        page.find("#worst").click()
        save(page, "timeline.png", "#timeline-card", "#timeline-card")


if __name__ == "__main__":
    main()
