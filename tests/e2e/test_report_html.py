"""The HTML reports, used in headless Chromium. Any message on its console fails a test."""

import re

import pytest
from selenium.webdriver import Keys

from support import made_up
from support.exact import count
from support.firmware import build_firmware
from support.made_up import HOSTILE_SHOWN, Scene, Shapes
from support.synthetic import generate_program, write_profile
from support.tools import ROOT, run


def test_the_overview(page, shapes):
    page.show(made_up.with_stacks(shapes))
    figures = dict(zip(page.texts("#summary dt"), page.texts("#summary .figure")))
    assert (figures["Duration"], figures["Samples"], figures["Idle"]) == (
        "1.00 s",
        "1,000",
        "20.00%",
    )
    assert list(figures.items())[0] == ("CPU load", "80.0%")
    assert page.find("#origin").text == "Measured from stacks"
    assert page.rows("#contexts")[1][:4] == ["logger", "task", "5.00%", "50.0 ms"]
    assert page.rows("#timings")[0] == [
        *["hash", "80.00%", "4.00 ms", "4.00 ms", "8"],
        *["100 µs", "500 µs", "2.50 ms"],
    ]
    assert page.find("#contexts").is_displayed() and page.find("#timings").is_displayed()


def test_zoom_and_search(page, shapes):
    page.show(made_up.with_stacks(shapes))
    assert page.width("draw") == pytest.approx(0.61, abs=0.005)
    page.find(".frame", "draw").click()
    page.chosen("draw")
    assert page.width("draw") == pytest.approx(1, abs=0.005)
    assert page.width("mix") == pytest.approx(150 / 610, abs=0.005)
    assert "parse" not in page.texts(".frame")
    page.find("#reset").click()
    assert page.width("parse") == pytest.approx(0.14, abs=0.005)

    page.find("#search").send_keys("HAS")
    assert page.texts(".frame.match") == ["hash", "hash"]
    assert page.find("#matches").text == "1 of 2, in all 40.00%"
    page.find("#search").send_keys("(")
    assert page.find("#matches").text == "No match"


def test_sort_and_filter(page, shapes):
    page.show(made_up.with_calls(shapes))
    assert page.rows("#functions")[0] == ["hash", "40.00%", "400 ms", "40.00%", "3,000"]
    page.find("#functions th button", "Total").click()
    assert page.names()[:3] == ["main", "draw", "hash"]
    page.find("#functions th button", "Function").click()
    page.find("#filter").send_keys("a")
    page.find("#filter").send_keys("R")
    assert page.names() == ["parse"]
    page.find("#filter").send_keys(Keys.BACKSPACE * 2, "shapes.c")
    assert page.names() == ["draw", "hash", "main", "parse", "tick"]
    page.find("#functions th button", "Function").click()
    assert page.names() == ["tick", "parse", "main", "hash", "draw"]


def test_callers_source_and_disassembly(page, shapes):
    page.show(made_up.with_calls(shapes))
    assert page.find("#origin").text == "Estimated from call counts"
    assert page.rows("#callers") == [["draw", "26.67%", "2,000"], ["parse", "13.33%", "1,000"]]
    page.find("#callers a", "draw").click()
    page.chosen("draw")
    assert page.rows("#callees") == [["hash", "26.67%", "2,000"]]
    inlined = made_up.line_with("/* inlined */")
    assert f"15.00%{inlined}    sink = sink * 31; /* inlined */" in page.texts(".line")
    page.find("#show-disassembly").click()
    assert any(line.startswith(f"15.00%{shapes.starts['mix']:x}") for line in page.texts(".line"))
    assert any("→ hash" in line for line in page.texts(".line"))
    page.browser.back()
    page.chosen("hash")


def test_the_keyboard_alone(page, shapes):
    page.show(made_up.with_calls(shapes))
    page.press("/", "mai", Keys.TAB)
    assert page.texts(".frame.match") == ["main"]
    page.press(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    page.chosen("parse")
    assert page.width("parse") == pytest.approx(1, abs=0.005)
    page.press(Keys.ESCAPE)
    assert page.width("parse") == pytest.approx(0.233, abs=0.005)
    page.press(Keys.TAB * 7, Keys.UP * 2, Keys.ENTER)  # past the filter and five headings
    page.chosen("draw")


def test_a_function_named_like_a_part_of_the_page(page, tmp_path):
    shapes = Shapes(tmp_path)
    run("arm-none-eabi-objcopy", "--redefine-sym=parse=search", shapes.elf)
    page.show(made_up.with_calls(shapes))
    page.find("#functions a", "search").click()
    page.chosen("search")
    assert page.browser.switch_to.active_element != page.find("#search")
    page.browser.refresh()
    page.chosen("search")


def test_light_and_dark(page, shapes):
    def brightness():
        colour = page.find("body").value_of_css_property("background-color")
        return int(colour.split("(")[1].split(",")[0])

    page.show(made_up.with_calls(shapes))
    page.prefer("dark")
    assert brightness() < 50
    page.find("#theme").click()
    assert brightness() > 200
    page.browser.refresh()
    assert brightness() > 200
    page.prefer("light")
    assert brightness() < 50


def test_a_plain_histogram_and_sources_that_moved(page, tmp_path):
    shapes = Shapes(tmp_path)
    shapes.source.rename(tmp_path / "shapes.c")
    page.show(made_up.without_stacks(shapes))
    assert page.width("shapes.c") == pytest.approx(0.8, abs=0.005)
    assert not any(page.find(part).is_displayed() for part in ("#callers", "#contexts", "#timings"))
    assert page.find("#show-disassembly").get_attribute("aria-pressed") == "true"
    page.find("#show-source").click()
    assert "was not found" in page.find("#listing").text

    page.show(made_up.without_stacks(shapes), "-I", tmp_path)
    assert "/* hashing */" in page.find("#listing").text

    run("arm-none-eabi-strip", "--strip-debug", shapes.elf)
    page.show(made_up.without_stacks(shapes))
    assert page.width("hash") == pytest.approx(0.4, abs=0.005)
    assert page.texts(".line")[0].startswith("40.00%")


def test_a_profile_without_samples(page, shapes):
    capture = Scene(shapes)
    page.show(capture)
    assert page.names() == [] and not page.find("#details").is_displayed()
    capture.call("main", "draw", 12)
    page.show(capture)
    assert page.rows("#functions")[0] == ["draw", "12"]
    assert "timer" in page.find("#notes").text
    assert not page.find("#flame").is_displayed()


def test_a_large_profile_is_drawn_in_part(page, tmp_path):
    program = generate_program(200)
    page.load(program.elf, write_profile(program, tmp_path / "gmon.out", recursion=0.02))
    assert len(page.names()) < 200
    assert page.texts(".frame.rest")
    page.browser.execute_script("arguments[0].scrollTop = 1e6", page.find("#functions"))
    page.until(lambda: len(page.names()) == 200)


def test_hostile_names_and_source_stay_text(page, tmp_path):
    hostile = Shapes(tmp_path, hostile=True)
    page.show(made_up.with_stacks(hostile, task=b"<b>task</b>"))
    assert set(HOSTILE_SHOWN.values()) <= set(page.names()) & set(page.texts(".frame"))
    assert '/* </script><b>"bold"</b> \\xe9 */' in page.find("#listing").text
    assert page.browser.title == f"{hostile.elf} · bareprof"
    for name in HOSTILE_SHOWN.values():
        page.find("#functions a", name).click()
        page.chosen(name)
    assert page.texts("img, b") == [] and len(page.texts("script")) == 2


def test_the_diff(page, tmp_path):
    hostile = Shapes(tmp_path, hostile=True)
    slower = made_up.without_stacks(hostile)
    slower.stack("hash", 400)
    old = made_up.without_stacks(hostile).write(tmp_path / "old")
    page.show(slower, "--diff", hostile.elf, old)
    assert page.find("h1").text == "Slower"
    assert page.rows(".changes")[0][:3] == [HOSTILE_SHOWN["hash"], "+400 ms", "+100.0%"]
    assert len(page.texts("tr.slower")) == 1 and len(page.texts("tr.same")) == 3
    assert page.texts("img, b, script") == []


def test_an_exact_profile_has_counts_and_no_intervals(page, tmp_path):
    elf = build_firmware("mps2-an385", ROOT / "examples" / "demo" / "main.c", enable=None)
    counted = count(elf, "mps2-an385", tmp_path)
    in_spin = [at for at in counted.executed if counted.symbols.name_at(at) == "spin"]
    instructions, cycles = (sum(map(by.get, in_spin)) for by in (counted.executed, counted.cycles))
    page.load(elf, tmp_path / "gmon.out")
    page.open("#function=spin")
    figures = dict(zip(page.texts("#summary dt"), page.texts("#summary .figure")))
    assert figures["Instructions"] == f"{sum(counted.executed.values()):,}"
    assert figures["Cycles"] == f"{sum(counted.cycles.values()):,}"
    facts = page.find("#chosen-facts").text
    assert f"({instructions:,} instructions, {cycles:,} cycles)" in facts and "2,880 calls" in facts
    assert not re.search("interval|sample", page.find("main").text, re.IGNORECASE)
