"""Cases that only `tests/run all` runs."""

import pytest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def slow_but_for(quick, names):
    """All of `names` as parameters, of which the default run takes those in `quick`."""
    assert set(quick) <= set(names)
    return [name if name in quick else slow(name) for name in names]
