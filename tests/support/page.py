"""A report in the browser, as a test uses it."""

from urllib.parse import parse_qsl, urlsplit

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support.tools import gmonreport


class Page:
    def __init__(self, browser, folder):
        self.browser = browser
        self.folder = folder

    def load(self, *arguments):
        gmonreport(*arguments, "-o", self.folder / "report.html")
        self.open()

    def open(self, address=""):
        """Anew, as a link from elsewhere would."""
        self.browser.get("about:blank")
        self.browser.get((self.folder / "report.html").as_uri() + address)

    def settings(self):
        return dict(parse_qsl(urlsplit(self.browser.current_url).fragment))

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def in_view(self, element):
        """Whether it is in the window, and neither clipped nor covered, at its middle."""
        script = """const { x, y, width, height } = arguments[0].getBoundingClientRect();
            const top = document.elementFromPoint(x + width / 2, y + height / 2);
            return arguments[0].contains(top)"""
        return self.browser.execute_script(script, element)

    def painted(self):
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def show(self, capture, *options):
        self.load(capture.shapes.elf, capture.write(self.folder / "profile"), *options)

    def find(self, selector, text=None):
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        return found[0 if text is None else self.texts(selector).index(text)]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def rows(self, selector):
        script = """return [...document.querySelectorAll(`${arguments[0]} tbody tr`)]
            .map((row) => [...row.cells].map((cell) => cell.textContent))"""
        return self.browser.execute_script(script, selector)

    def names(self):
        return self.texts("#functions a")

    def width(self, name):
        """Of the first frame of that name, as a part of the whole graph."""
        return self.find(".frame", name).rect["width"] / self.find("#frames").rect["width"]

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def until(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(lambda _: condition())

    def chosen(self, name):
        self.until(lambda: self.texts("#chosen") == [name])
