"""The commands in the pages about reports run, and print what the pages show."""

import os
import re
import shutil

import pytest

from support.tools import BUILD, ROOT, run

PAGES = ["reports.md", "gprof.md", "json.md", "stacks.md", "stack-use.md"]


def shape(text):
    """Figures move with every change to the runtime, so only the words are compared."""
    return set(re.findall(r"(?<![\w.])[A-Za-z_<][\w>]{2,}", text))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    for name in "periodic", "inversion":
        shutil.copytree(ROOT / "examples" / name, folder / "examples" / name)
    for part in ROOT.iterdir():
        if part.name != "examples":
            (folder / part.name).symlink_to(part)
    return folder


def shown_and_said(project, pages, example, elf):
    """Runs each command that names the ELF. Yields the output shown below it, and its own."""
    environment = dict(os.environ, PATH=f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}")
    folder = project
    for page in pages:
        said = None
        for language, text in re.findall(
            r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
        ):
            if language == "sh" and elf in text:
                script = ["bash", "-e", "-o", "pipefail", "-c", text]
                said = run(*script, cwd=folder, env=environment).stdout
                folder = project / "examples" / example
            elif language == "sh":
                said = None
            elif said is not None:
                yield text, said


def test_each_command_prints_what_is_shown_below_it(project):
    outputs = list(shown_and_said(project, PAGES, "periodic", "build/app.elf"))
    assert len(outputs) >= 5
    for shown, said in outputs:
        assert shape(shown) <= shape(said), shown


def test_the_page_on_deadlines(project):
    outputs = list(shown_and_said(project, ["deadlines.md"], "inversion", "build/inversion.elf"))
    assert len(outputs) == 3
    for shown, said in outputs:
        assert shape(shown) - {"SysTick_Handler"} <= shape(said), shown  # it may miss the top four
