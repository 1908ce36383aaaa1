"""Headless Chromium, for the HTML reports."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-smooth-scrolling"""


def _find(*names):
    paths = [path for path in map(shutil.which, names) if path]
    assert paths, f"{names[0]} is not on PATH"
    return paths[0]


def start_browser(width=1400, height=1000):
    """The caller quits it, or uses it in a `with`."""
    options = webdriver.ChromeOptions()
    options.binary_location = _find("chromium", "chromium-browser", "google-chrome")
    for flag in [*FLAGS.split(), f"--window-size={width},{height}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(_find("chromedriver")), options=options)
