"""A worker takes a whole file, so the longest files start first and none is left to run alone."""

LONGEST = """stacks workloads families openocd no_runtime conformance toolchains calls timing
    install bad_servers""".split()


def pytest_collection_modifyitems(items):
    def place(item):
        name = item.path.stem.removeprefix("test_")
        return LONGEST.index(name) if name in LONGEST else len(LONGEST)

    items.sort(key=place)
