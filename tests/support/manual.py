"""Types the manual's commands into a shell, as its reader would."""

import os
import re
import shutil

from support.tools import BUILD, ROOT, run


def blocks(page):
    """(language, text) of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def scripts(page, mark):
    """Each block of commands that holds `mark`, with the output that is shown below it or, after
    a prompt, in it."""
    found = blocks(page) + [("end", "")]
    pairs = []
    for (language, text), (below, shown) in zip(found, found[1:]):
        if text.startswith("$ "):
            commands = re.findall(r"^\$ (.*)", text, re.M)
            output = re.sub(r"^\$ .*", "", text, flags=re.M)
            pairs.append(("\n".join(f"{command} 2>&1" for command in commands), output))
        elif language == "sh":
            pairs.append((text, shown if below == "" and not shown.startswith("$ ") else ""))
    return [(script, shown) for script, shown in pairs if mark in script]


def shape(text):
    """Figures move with every change to the runtime, so only the words are compared."""
    return set(re.findall(r"(?<![\w.])[A-Za-z_<][\w>]{2,}", text))


def type_in(script, folder, status=0, **variables):
    environment = os.environ | variables
    environment["PATH"] = f"{BUILD / 'bin'}{os.pathsep}{environment['PATH']}"
    shell = ["bash", "-e", "-o", "pipefail", "-c", script]
    return run(*shell, cwd=folder, env=environment, status=status, timeout=600).stdout


def follow(page, mark, folder, by_chance=(), status=0, ours=("", ""), **variables):
    """Runs a page's commands in order, and keeps to the folder that they enter. `ours` replaces
    what stands for the reader's own set-up, such as an address."""
    found = scripts(f"docs/{page}", mark)
    assert found, f"{page} has no command with {mark}"
    for script, shown in found:
        said = type_in(script.replace(*ours), folder, status, **variables)
        assert shape(shown) - set(by_chance) <= shape(said), said
        if entered := re.match(r"cd (\S+)", script):
            folder /= entered[1]
    return folder


def checkout(folder):
    """A copy of the repository, in which a test may build."""
    unwanted = shutil.ignore_patterns(".git", "build", "build-*", BUILD.name)
    return shutil.copytree(ROOT, folder, ignore=unwanted, dirs_exist_ok=True)
