"""What a reader does with the page: one task, a search, the address, the keyboard, a phone."""

import pytest
from selenium.webdriver import ActionChains, Keys

from support import made_up
from support.capture import FAULTED, HANDLER, STACKS, Capture
from support.made_up import Scene, Shapes
from support.schedules import inversion
from support.synthetic import generate_program, random_stacks, write_profile
from support.tools import run

LONG_NAME = "_ZN5motor7control" + "30AVeryLongTemplateArgumentNames" * 4 + "4stepEv"

# The ratio of WCAG 2 for each element that holds text, from the colours that the browser paints.
CONTRASTS = """
const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
function luminance(colours) {
  for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
  const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}
const hasText = (e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
return [...document.querySelectorAll("body :not(:disabled)")]
  .filter((e) => hasText(e) && e.checkVisibility()).map((e) => {
    const layers = [];
    for (let up = e; up; up = up.parentElement) {
      if (getComputedStyle(up).opacity < 1) return [0, e.textContent];
      layers.unshift(getComputedStyle(up).backgroundColor);
    }
    const pair = [luminance(layers), luminance([...layers, getComputedStyle(e).color])];
    return [Math.max(...pair) / Math.min(...pair), e.textContent];
  });
"""

# The figures that reach past their cell, their table's box or the window.
CUT_FIGURES = """
return [...document.querySelectorAll("td:not(:first-child), th, .figure")].filter((cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  const text = range.getBoundingClientRect();
  const box = cell.closest(".scroll, .card").getBoundingClientRect();
  const room = Math.min(cell.getBoundingClientRect().right, box.right, innerWidth);
  return cell.checkVisibility() && text.right > room + 0.5;
}).map((cell) => `${cell.textContent} in ${cell.closest("[id]")?.id}`);
"""


def with_two_tasks(shapes):
    capture = made_up.with_stacks(shapes)
    logger = capture.task(b"net")
    capture.stack("main parse hash", 30, context=logger)
    capture.stack("main draw mix", 10, context=logger)
    return capture


def with_everything(folder):
    """Idle and masked time, lost calls, a fault, a region, a timeline and a long C++ name."""
    shapes = Shapes(folder)
    run("arm-none-eabi-objcopy", f"--redefine-sym=hash={LONG_NAME}", shapes.elf)
    capture = inversion(shapes).capture
    capture.stack("main draw hash", 2400)
    capture.stack("main draw", 300, masked=True)
    capture.call("draw", "hash", 1_234_567_890)
    capture.timed("hash", 2400, own=4000, total=4000, minimum=1, maximum=2500)
    capture.facts |= {"lost_calls": 12, "arc_slots": 8, "fault_pc": shapes.starts["tick"]}
    capture.facts["features"] |= FAULTED
    return capture


def test_one_task_alone(page, shapes):
    page.show(with_two_tasks(shapes))
    page.find("#contexts a", "net").click()
    for _ in "chosen", "reloaded":
        assert page.settings() == {"task": "net"}
        assert "only net (40 samples)" in page.find("#scope").text
        assert page.rows("#functions")[:2] == [
            ["hash", "75.00%", "30.0 ms", "75.00%"],
            ["draw", "25.00%", "10.0 ms", "25.00%"],
        ]
        assert page.rows("#callers") == [["parse", "75.00%"]]
        assert page.texts(".line.warm .cost") == ["75.00%"]
        assert page.width("mix") == pytest.approx(0.25, abs=0.005)
        assert page.texts("#contexts .marked a") == ["net"] and "tick" not in page.texts(".frame")
        page.browser.refresh()
    page.find("#functions a", "draw").click()
    assert page.settings() == {"task": "net", "function": "draw"}
    page.find("#whole-run").click()
    assert not page.find("#scope").is_displayed()
    assert page.rows("#functions")[0][:3] == ["hash", "41.35%", "430 ms"]


def test_one_handler_alone_without_stacks(page, shapes):
    capture = made_up.with_calls(shapes)
    capture.stack("hash", 7, context=capture.context(HANDLER, 15))
    page.show(capture)
    page.find("#contexts a", "SysTick").click()
    assert page.rows("#functions") == [["hash", "100.00%", "7.00 ms", "7"]]
    assert page.texts(".frame") == ["all", "shapes.c", "hash"]
    assert "whole run only" in page.find("#scope").text


def test_idle_time_does_not_crowd_out_the_code(page, shapes):
    capture = Scene(shapes)
    capture.stack("main doze <idle>", 960)
    capture.stack("main parse", 30)
    capture.stack("main draw", 10)
    page.show(capture)
    assert page.width("parse") == pytest.approx(0.75, abs=0.005)
    page.find("#idle").click()
    assert page.width("doze") == pytest.approx(0.96, abs=0.005)


def test_a_search_brings_each_match_into_view(page, tmp_path):
    program = generate_program(200)
    capture = Capture(features=STACKS)

    def sample(numbers, events):
        *callers, leaf = (program[f"fn{number}"].address for number in numbers)
        capture.sample(leaf + 8, events, [caller + 6 for caller in callers])

    sample([0, 1], 90_000)
    sample([0, 2], 9995)
    sample([0, 2, 199], 3)
    sample([0, *range(10, 160), 199], 2)
    page.load(program.elf, capture.write(tmp_path / "profile"))
    page.find("#search").send_keys("fn199")
    tops = []
    for position in 1, 2, 1:
        assert page.find("#matches").text == f"{position} of 2, in all 0.01%"
        match = page.find(".frame.current")
        assert page.in_view(match) and match.get_attribute("data-name") == "fn199"
        tops.append(match.value_of_css_property("top"))
        page.press(Keys.ENTER)
    assert tops == ["57px", f"{152 * 19}px", "57px"]
    page.browser.execute_script("arguments[0].click()", page.find(".frame", "fn2"))
    assert page.find("#matches").text == "1 of 1, in all 0.03% of the zoom"


def test_a_frame_gives_the_self_of_the_table(page, shapes):
    page.show(made_up.with_stacks(shapes))
    ActionChains(page.browser, duration=0).move_to_element(page.find(".frame", "draw")).perform()
    assert page.texts("#flame-status .hint") == ["61.00% (610 ms) · Self 25.00%"]
    ActionChains(page.browser, duration=0).move_to_element(page.find(".frame", "hash")).perform()
    assert "Self 40.00%, of which" in page.find("#flame-status").text


def test_an_address_that_names_a_function(page, tmp_path):
    program = generate_program(200)
    page.load(program.elf, write_profile(program, tmp_path / "gmon.out"))
    page.browser.execute_script("arguments[0].scrollTop = 1e6", page.find("#functions"))
    page.until(lambda: len(page.names()) == 200)
    coldest = page.names()[-1]
    page.resize(1100, 400)
    page.open(f"#function={coldest}")
    assert page.find("#chosen").text == coldest and page.in_view(page.find("#chosen"))
    assert page.find("#functions .marked a").text == coldest
    assert page.in_view(page.find("#functions .marked"))

    page.resize(500, 400)
    page.open("#function=<b>nothing&task=none")
    assert "has no function “<b>nothing”" in page.find("#no-function").text
    assert page.in_view(page.find("#no-function")) and "“none”" in page.find("#no-task").text


def test_a_hot_spot_stands_out(page, shapes):
    page.show(made_up.with_stacks(shapes))
    page.find("#functions a", "draw").click()
    for button, cost in zip(page.texts("#hot-spots button"), ("15.00%", "10.00%"), strict=True):
        page.find("#hot-spots button", button).click()
        assert page.texts(".line.marked .cost") == [cost]
        assert page.find(".line.marked").value_of_css_property("outline-style") == "solid"


def test_recursion_and_a_filter_are_explained(page, shapes):
    capture = Scene(shapes, STACKS)
    returns = [shapes.returns[pair] for pair in [("main", "draw"), ("draw", "hash")]]
    capture.sample(shapes.starts["draw"], 10, [*returns, shapes.returns["parse", "hash"]])
    page.show(capture)
    assert sorted(page.rows("#callers")) == [["main", "100.00%"], ["parse", "100.00%"]]
    assert "recursive" in page.find("#recursion").text
    page.show(made_up.with_stacks(shapes), "-Ptick")
    assert "Without tick (-P)" in page.find("#notes").text and page.find("#recursion").text == ""


def test_back_reload_and_escape_keep_the_page_and_its_boxes_alike(page, shapes):
    def state():
        boxes = [page.find(box).get_property("value") for box in ("#search", "#filter")]
        zoomed = page.texts(".frame:not(.above)")[0]
        return zoomed, *boxes, len(page.texts(".frame.match")), len(page.names())

    page.show(made_up.with_stacks(shapes))
    start = state()
    page.find(".frame", "draw").click()
    page.find("#search").send_keys("hash")
    page.find("#filter").send_keys("ar")
    assert state() == ("draw", "hash", "ar", 1, 1)
    page.browser.back()
    page.until(lambda: state() == start)
    page.browser.forward()
    page.browser.refresh()
    assert state() == ("draw", "hash", "ar", 1, 1)
    page.find("#filter").send_keys(Keys.ESCAPE)
    page.find("#flame").send_keys(Keys.ESCAPE)
    assert state() == start


def test_a_double_click_zooms_once(page, shapes):
    page.show(made_up.with_stacks(shapes))
    ActionChains(page.browser, duration=0).double_click(page.find(".frame", "parse")).perform()
    page.chosen("parse")
    page.browser.back()
    page.until(lambda: page.settings() == {})


def test_focus_stays_clear_of_a_long_table_s_heading(page, tmp_path):
    program = generate_program(200)
    page.load(program.elf, write_profile(program, tmp_path / "gmon.out"))
    page.browser.execute_script("arguments[0].scrollTop = 12", page.find("#functions"))
    page.find("#functions th:last-child button").send_keys(Keys.TAB)
    for keys in [], [Keys.DOWN * 50], [Keys.UP * 28], [Keys.UP], [Keys.UP]:
        page.press(*keys)
        assert page.in_view(page.browser.switch_to.active_element)
    assert page.browser.switch_to.active_element.text == page.names()[20]


@pytest.mark.parametrize("width", [500, 1100])
def test_no_figure_is_cut_in_a_narrow_window(page, tmp_path, width):
    capture = with_everything(tmp_path)
    page.resize(width, 800)
    old = inversion(capture.shapes).capture.write(tmp_path / "old")
    page.show(capture)
    page.painted()
    page.painted()
    assert page.browser.execute_script(CUT_FIGURES) == []
    assert page.browser.execute_script("return document.body.scrollWidth") <= width
    capture.facts["features"] &= ~FAULTED
    page.show(capture, "--diff", capture.shapes.elf, old)
    assert page.browser.execute_script(CUT_FIGURES) == []
    name = page.find(".changes tbody td")
    assert name.text.endswith("::step()")
    assert name.get_property("scrollWidth") <= name.get_property("clientWidth")


def test_the_diff_calls_only_new_code_new(page, shapes, tmp_path):
    earlier = Shapes(tmp_path)
    run("arm-none-eabi-objcopy", "--redefine-sym=tick=tock", earlier.elf)
    old, new = Scene(earlier), Scene(shapes)
    for capture, events in (old, 100_000), (new, 99_999):
        capture.stack("hash", events)
        capture.call("draw", "hash", 5)
    new.stack("parse", 3)
    new.stack("tick", 2)
    page.show(new, "--diff", earlier.elf, old.write(tmp_path / "old"))
    headings = page.texts(".changes th")
    rows = {row[0]: dict(zip(headings, row)) for row in page.rows(".changes")}
    assert [rows[name]["%"] for name in ("tick", "parse", "hash")] == ["new", "", "+0.0%"]
    assert [rows[name]["New calls"] for name in ("tick", "hash")] == ["", "5"]


def test_the_diff_writes_microseconds_as_the_page_does(page, tmp_path):
    shapes = Shapes(tmp_path)
    run("arm-none-eabi-objcopy", "--redefine-sym=hash=5 us", shapes.elf)
    old, new = Scene(shapes), Scene(shapes)
    old.stack("hash", 100, period=1)
    new.stack("hash", 300, period=1)
    page.show(new, "--diff", shapes.elf, old.write(tmp_path / "old"))
    assert page.rows(".changes")[0][:2] == ["5 us", "+200 µs"]
    assert "100 µs to 300 µs" in page.find(".findings").text


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast(page, tmp_path, scheme):
    page.prefer(scheme)
    page.show(with_everything(tmp_path))
    for address in "", "#listing=disassembly&search=draw&zoom=2&task=logger":
        page.open(address)
        ratios = page.browser.execute_script(CONTRASTS)
        assert page.texts(".line.warm") and [each for each in ratios if each[0] < 4.5] == []


def test_the_load_of_each_core(page, shapes):
    capture = made_up.without_stacks(shapes)
    second = capture.context(0, 0, core=1)
    capture.stack("hash", 250, context=second)
    capture.stack("<idle>", 750, context=second)
    page.show(capture)
    assert list(zip(page.texts("#summary dt"), page.texts("#summary .figure")))[:3] == [
        ("CPU load, core 0", "80.0%"),
        ("CPU load, core 1", "25.0%"),
        ("Duration", "1.00 s"),
    ]


def test_too_many_stacks_for_a_page(page, tmp_path):
    program = generate_program(200)
    capture = random_stacks(program, 20_000)
    page.load(program.elf, capture.write(tmp_path / "profile"))
    kept = page.browser.execute_script(
        """const { tree } = JSON.parse(document.getElementById("profile").textContent);
        const sum = tree.nodes.reduce((total, node) => total + node.self, 0);
        return [tree.nodes.length, sum, tree.frames.length]"""
    )
    assert kept[0] < 0.7 * len(capture.frames) and kept[1:] == [pytest.approx(20), 202]
