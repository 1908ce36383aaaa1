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
    shutil.copytree(ROOT / "examples" / "periodic", folder / "examples" / "periodic")
    for part in ROOT.iterdir():
        if part.name != "examples":
            (folder / part.name).symlink_to(part)
    return folder


def test_each_command_prints_what_is_shown_below_it(project):
    environment = dict(os.environ, PATH=f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}")
    folder = project
    commands = 0
    for page in PAGES:
        said = None
        for language, text in re.findall(
            r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
        ):
            if language == "sh" and "build/app.elf" in text:
                script = ["bash", "-e", "-o", "pipefail", "-c", text]
                said = run(*script, cwd=folder, env=environment).stdout
                folder = project / "examples" / "periodic"
                commands += 1
            elif language == "sh":
                said = None
            elif said is not None:
                assert shape(text) <= shape(said), f"{page}:\n{text}"
    assert commands >= 8
