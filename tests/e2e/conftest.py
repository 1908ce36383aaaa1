"""The order of the test files, and the fixtures that several of them use."""

import pytest

from support.browser import start_browser
from support.made_up import Shapes
from support.marks import slow
from support.page import Page
from support.qemu10 import qemu10_environment

# A worker takes a whole file, so the longest files start first and none is left to run alone.
LONGEST = """workloads openocd stacks conformance toolchains timing calls report_html_use
    chips cores realtime no_runtime report_html timeline timing_realtime manual install""".split()


def pytest_collection_modifyitems(items):
    def place(item):
        name = item.path.stem.removeprefix("test_")
        return LONGEST.index(name) if name in LONGEST else len(LONGEST)

    items.sort(key=place)


@pytest.fixture
def gmon(tmp_path):
    return tmp_path / "gmon.out"


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return Shapes(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="session")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def page(browser, tmp_path):
    """Any message on the console fails the test, as does any request."""
    page = Page(browser, tmp_path)
    page.resize(1400, 1000)
    page.prefer("light")
    yield page
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    browser.execute_script("localStorage.clear()")


@pytest.fixture(scope="module", params=["installed", slow("10")])
def qemu_env(request):
    """The environment in which to run each version of QEMU."""
    return qemu10_environment() if request.param == "10" else None
