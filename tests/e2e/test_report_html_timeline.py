"""The timeline in the page: its lanes, zoom and pan, histograms, and the profile of a span."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from support import timeline as t
from support.made_up import Shapes
from support.schedules import Recording, inversion

# Where the middle of a lane has a colour of the style sheet, as parts of the chart's width.
PAINTED = """
const [row, name] = arguments, canvas = document.getElementById("lanes");
const probe = document.body.appendChild(document.createElement("i"));
probe.style.color = `var(--${name})`;
const colour = getComputedStyle(probe).color.match(/\\d+/g).map(Number);
probe.remove();
const pen = new OffscreenCanvas(canvas.width, 1).getContext("2d");
pen.drawImage(canvas, 0, -(22 + 22 * row + 3));
const { data } = pen.getImageData(0, 0, canvas.width, 1);
const near = (x) => data[4 * x + 3] > 0 && colour.slice(0, 3)
  .every((c, i) => Math.abs(data[4 * x + i] - c) < 24);
return [...Array(canvas.width).keys()].filter(near).map((x) => x / canvas.width);
"""


def painted(page, lane, colour):
    page.painted()
    row = page.texts("#lane-names > *").index(lane)
    return page.browser.execute_script(PAINTED, row, colour)


def point_at(page, part, lane=None):
    """Starts an action at a part of the chart's width, in a lane or on the ruler."""
    chart = page.find("#lanes")
    row = page.texts("#lane-names > *").index(lane) + 1 if lane else 0
    x, y = (part - 0.5) * chart.rect["width"], 22 * row + 11 - chart.rect["height"] / 2
    return ActionChains(page.browser, duration=0).move_to_element_with_offset(chart, x, y)


def drag(page, start, end, lane=None):
    distance = (end - start) * page.find("#lanes").rect["width"]
    point_at(page, start, lane).click_and_hold().move_by_offset(distance, 0).release().perform()


def test_the_worst_pass_and_what_ran_in_it(page, shapes):
    page.show(inversion(shapes).capture)
    assert page.texts("#lane-names > *")[:6] == [
        *["IRQ 28", "SysTick", "logger", "control", "idle", "cycle"]
    ]
    assert page.rows("#passes")[0][:8] == [
        *["cycle", "region", "200", "109 µs", "125 µs", "109 µs", "3.38 ms", "10.0 ms"]
    ]
    assert (
        "3.10 ms waiting for fs_mutex while logger ran hash, 170 µs" in page.texts("#worst-text")[0]
    )
    page.find("#worst").click()
    for _ in "chosen", "reloaded":
        assert page.settings() == {"span": "1.20001_1.203389"}
        cycle, handler = painted(page, "cycle", "region"), painted(page, "IRQ 28", "hot")
        assert (cycle[0], cycle[-1]) == pytest.approx((1 / 6, 5 / 6), abs=0.004)
        start, end = (1 / 6 + 2 / 3 * time / 3379 for time in (1050, 1220))
        assert (handler[0], handler[-1]) == pytest.approx((start, end), abs=0.004)
        assert "3.38 ms from 1.200010 s (4 samples)" in page.find("#scope").text
        assert [row[:3] for row in page.rows("#functions")[:3]] == [
            ["hash", "64.33%", "2.00 ms"],
            ["draw", "32.16%", "1.00 ms"],
            ["parse", "3.51%", "109 µs"],
        ]
        assert page.width("logger") == pytest.approx(3000 / 3109, abs=0.005)
        page.browser.refresh()
    point_at(page, 0.6, "control").perform()
    assert page.texts("#lanes-status > *") == ["waiting for fs_mutex", "3.27 ms at 1.200060 s"]
    page.find("#lane-names a", "control").click()
    assert page.names() == ["parse", "main"]


def test_the_histogram_leads_to_a_pass(page, shapes):
    page.show(inversion(shapes).capture)
    bars = page.browser.find_elements("css selector", "#histogram button:enabled")
    titles = ["199 from 109 µs to 191 µs", "1 from 3.30 ms to 3.38 ms"]
    assert [bar.get_attribute("title") for bar in bars] == titles
    bars[1].click()
    assert page.settings() == {"span": "1.20001_1.203389"}
    page.find("#passes a", "IRQ 28").click()
    assert page.find("#worst-text").text.startswith("IRQ 28 took 170 µs")
    page.find("#masks tbody button").click()
    assert page.settings()["span"] == "1.20206_1.2021"


def test_zoom_pan_and_select(page, shapes):
    line = Recording(shapes)
    work = line.named(t.REGION, b"work")
    line.sample(0, "tick")
    line.add(400_000, t.BEGIN, work)
    line.sample(450_000, "hash")
    line.add(500_000, t.END, work)
    line.sample(800_000, "parse")
    line.sample(1_000_000, "draw")
    page.show(line.capture)

    def ends():
        found = painted(page, "work", "region")
        return pytest.approx((found[0], found[-1]), abs=0.005)

    assert ends() == (0.4, 0.5)
    page.find("#zoom-in").click()
    assert ends() == (0.3, 0.5) and page.find("#in-view").text == "500 ms from 0.250000 s"
    drag(page, 0.6, 0.8, "work")
    assert ends() == (0.5, 0.7) and page.settings() == {}
    wheel = ActionChains(page.browser, duration=0).key_down(Keys.CONTROL)
    wheel.scroll_from_origin(ScrollOrigin.from_element(page.find("#lanes")), 0, -200)
    wheel.key_up(Keys.CONTROL).perform()
    assert ends() == (0.5, 0.9)
    page.press(Keys.RIGHT)
    assert ends() == (0.25, 0.65)
    page.press(Keys.HOME)

    point_at(page, 0.45, "work").click().perform()
    assert page.settings() == {"span": "0.4_0.5"} and page.names() == ["hash"]
    drag(page, 0.9, 0.7)
    assert page.names() == ["parse"]
    page.press(Keys.ESCAPE)
    assert len(page.names()) == 4


def test_gaps_several_timelines_and_hostile_names(page, tmp_path):
    shapes = Shapes(tmp_path, hostile=True)
    first = inversion(shapes, 8, 4, task=b"<b>task</b>", region=b"</script><img src=x>")
    second = Recording(shapes, first.capture)
    work = second.named(t.REGION, b"work", budget=50, whole_run=(900, 7, 800))
    second.span(0, 100, work)
    second.add(900, t.GAP, None, 1200)
    second.add(1000, t.TRIGGER, work, t.BY_BUDGET)
    page.show(first.capture)
    assert "while <b>task</b> ran" in page.find("#worst-text").text and page.texts("img, b") == []
    page.find("#timeline-picker option:last-child").click()
    assert "1,200 lost in 1 gap · triggered at 0.001000 s" in page.find("#timeline-facts").text
    assert (
        "counted 900, the longest of 800 µs, and 7 over 50.0 µs" in page.find("#track-facts").text
    )
    point_at(page, 0.5, "work").perform()
    assert page.texts("#lanes-status > *") == ["1200 events lost", "800 µs at 0.000100 s"]
    page.open("#timeline=7&span=9_x&zoom=1e9_3&track=none")
    assert not page.find("#scope").is_displayed() and page.texts(".frame")[0] == "all"
