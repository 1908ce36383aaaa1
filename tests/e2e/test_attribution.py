"""Who is charged for a sample or a call: made-up captures of hand-written code."""

import pytest
from pytest import approx

from support import capture as made
from support.capture import Capture
from support.gmon import gnu_file
from support.images import M3, RV32, RV64, SOURCES
from support.images import link_inlining, link_riscv_shapes, link_thumb_shapes
from support.labelled import Firmware
from support.report import load
from support.synthetic import compile_program
from support.tools import gmonreport, run

pytestmark = pytest.mark.host
EXC_RETURN = 0xFFFFFFF8


@pytest.fixture(scope="module")
def thumb(tmp_path_factory):
    return Firmware(link_thumb_shapes(), tmp_path_factory.mktemp("thumb"))


@pytest.fixture(scope="module", params=[RV32, RV64], ids=["rv32", "rv64"])
def riscv(request, tmp_path_factory):
    return Firmware(link_riscv_shapes(request.param), tmp_path_factory.mktemp("riscv"))


@pytest.fixture(scope="module")
def clones(tmp_path_factory):
    text = (SOURCES / "clones.c").read_text()
    sources = {f"unit{unit}.c": f"#define UNIT {unit}\n{text}" for unit in (1, 2)}
    elf = compile_program(sources, (*M3[1:], "-O1", "-Wl,-estart")).elf
    return Firmware(elf, tmp_path_factory.mktemp("clones"))


def test_clones_go_to_their_source_and_namesakes_stay_apart(clones):
    starts = {symbol.address for symbol in clones.symbols.all if symbol.kind == "FUNC"}
    private = [f"private ({clones.symbols[f'private.lto_priv.{n}'].address:#x})" for n in (0, 1)]
    assert clones.events(*starts) == {
        "helper (unit1.c)": 2,
        "helper (unit2.c)": 2,
        "start": 2,
        "lone": 2,
        private[0]: 1,
        private[1]: 1,
        "Motor::step(int)": 1,
        "f": 1,
    }


def test_going_on_in_a_split_off_part_is_not_a_call(clones):
    part = clones.symbols["helper.part.0"].address
    whole = clones.symbols["helper"].address
    assert clones.arcs(
        (clones.start + 2, whole, 5), (whole + 2, part, 3), (part + 2, whole, 2)
    ) == {
        ("start", "helper (unit2.c)"): 5,
        ("helper (unit2.c)", "helper (unit2.c)"): 2,
    }


def test_labels_and_aliases_are_not_functions(thumb):
    places = thumb.after_left, thumb.bare_loop, thumb.Default_Handler
    assert thumb.events(*places) == {"main": 1, "bare_routine": 1, "Default_Handler": 1}


def test_a_routine_inside_another_takes_only_its_own_bytes(thumb):
    places = thumb.outer_routine, thumb.inner_routine, thumb.outer_tail
    assert thumb.events(*places) == {"outer_routine": 2, "inner_routine": 1}


def test_samples_outside_every_function_have_a_row(thumb):
    places = 0x1FFF0000, thumb.vectors + 8, thumb.in_ram_body, thumb.leaf_body
    assert thumb.events(*places) == {"<outside>": 2, "in_ram": 1, "leaf": 1}


def test_section_names_do_not_matter(thumb, tmp_path):
    renamed = tmp_path / "renamed.elf"
    run("arm-none-eabi-objcopy", "--rename-section", ".text=ER_IROM1", thumb.elf, renamed)
    places = thumb.leaf_body, thumb.in_ram_body
    assert Firmware(renamed, tmp_path).events(*places) == {"leaf": 1, "in_ram": 1}


def test_hooks_their_call_sequences_and_their_veneers_are_overhead(thumb):
    veneer = thumb.symbols["____gnu_mcount_nc_veneer"].address
    hook = thumb.symbols["__gnu_mcount_nc"].address
    overhead = [hook, veneer, thumb.leaf_push, thumb.leaf_bl, thumb.in_ram_push, thumb.in_ram_bl]
    overhead += [thumb.timed_call, thumb.timed_call + 2, thumb.timed_call + 4, thumb.bareprof_start]
    own = [thumb.leaf, thumb.leaf_body, thumb.timed, thumb.timed_body]
    assert thumb.events(*overhead, *own) == {"leaf": 2, "timed": 2}


def test_the_handlers_time_is_taken_from_the_samples_that_it_ran_for(thumb):
    capture = Capture(handler_ticks=100_000)
    capture.sample(thumb.left_body, 600)
    capture.sample(thumb.right_body, 200, period=4000)
    capture.sample(thumb.leaf_bl, 200)
    capture.sample(thumb.after_unmask, 400, masked=True)
    report = thumb.report(capture)
    assert report.summary.seconds == approx(2)
    assert report.summary.overhead_seconds == approx(0.1 + 0.2 * 0.9)
    assert report.functions["left"].self == approx(0.6 * 0.9)
    assert report.functions["right"].self == approx(0.8 - 0.02)
    assert report.summary.masked_seconds == approx(0.4)


@pytest.mark.parametrize("masked", [False, True])
def test_a_core_that_was_asleep_is_idle(thumb, masked):
    asleep = [thumb.after_wfi, thumb.after_masked_wfi, thumb.after_masked_nap, thumb.nap + 2]
    asleep += [thumb.after_wfi_aside]
    awake = [thumb.sleeps_awake, thumb.after_waking, thumb.after_unmask, thumb.after_false_wfi]
    expected = {"<idle>": 5, "<masked>" if masked else "sleeps": 4}
    assert thumb.events(*asleep, *awake, masked=masked) == expected


def test_masked_time_away_from_an_unmask_points_to_the_priority(thumb):
    for place, diagnosed in [(thumb.after_unmask, False), (thumb.leaf_body, True)]:
        capture = Capture()
        capture.sample(thumb.left_body, 700)
        capture.sample(place, 300, masked=True)
        report = thumb.report(capture)
        assert report.summary.masked_seconds == approx(0.3)
        assert [end.address for end in report.masked_ends] == [place]
        assert ("timer_priority_low" in report.diagnoses) == diagnosed


@pytest.mark.parametrize(
    "return_address, callee, caller",
    [
        ("after_left", "left", "main"),
        ("after_pointer", "leaf", "main"),
        ("after_veneer", "in_ram", "main"),
        ("after_forwarder", "leaf", "forwarder"),  # by a tail call
        ("task_exit", "stop", "start"),  # the call is the last instruction of `start`
        ("task_exit", "left", "<task>"),
        (0, "left", "<task>"),
        (EXC_RETURN, "SysTick_Handler", "<interrupt>"),
        ("after_no_call", "leaf", "<unknown>"),
        ("after_left", "stop", "<unknown>"),  # a call, but of another function
        ("after_pointer", "borrows_lr", "<unknown>"),
        (EXC_RETURN, "borrows_lr", "<unknown>"),
        ("after_pointer", "restores_lr", "main"),
        (0x20000100, "leaf", "<unknown>"),
    ],
)
def test_a_caller_is_named_only_if_the_code_bears_it_out(thumb, return_address, callee, caller):
    if isinstance(return_address, str):
        return_address = getattr(thumb, return_address)
    arc = return_address, getattr(thumb, callee + "_body"), 7
    assert thumb.arcs(arc) == {(caller, callee): 7}


def test_another_profilers_arc_from_an_interrupt_is_kept(thumb, tmp_path):
    gmon = tmp_path / "gmon.out"
    gmon.write_bytes(gnu_file(arcs=[(EXC_RETURN, thumb.SysTick_Handler, 9)]))
    assert load(thumb.elf, gmon).arcs() == {("<interrupt>", "SysTick_Handler"): 9}


def test_another_profilers_calls_from_nowhere_stay_with_their_callee(thumb, gmon):
    junk = [(0x7FFF0001, thumb.SysTick_Handler, 40_000), (0x12345678, thumb.SysTick_Handler, 5_000)]
    gmon.write_bytes(gnu_file(arcs=junk))
    assert load(thumb.elf, gmon).calls("SysTick_Handler") == 45_000


def test_riscv_overhead_and_idle(riscv):
    overhead = [riscv.leaf_move, riscv.leaf_move + 2, riscv.leaf_move + 6, riscv._mcount]
    assert riscv.events(*overhead, riscv.leaf, riscv.leaf_body) == {"leaf": 2}
    assert riscv.events(riscv.after_wfi, riscv.after_masked_wfi) == {"<idle>": 2}


def test_riscv_callers(riscv):
    calls = [riscv.after_far_call, riscv.after_near_call, riscv.after_pointer]
    arcs = [(address, riscv.leaf_body) for address in calls]
    arcs += [(riscv.after_wfi, riscv.leaf_body), (riscv.after_pointer, riscv.on_trap_body)]
    assert riscv.arcs(*arcs) == {
        ("start", "leaf"): 3,
        ("<unknown>", "leaf"): 1,
        ("<interrupt>", "on_trap"): 1,
    }


def test_riscv_handlers_are_named_by_the_boards_table(riscv):
    capture = Capture()
    for interrupt in (3, 11):
        capture.sample(riscv.leaf, context=capture.context(made.HANDLER, interrupt + 1))
    assert set(riscv.report(capture).contexts) == {"on_trap", "IRQ 11"}


def test_tasks_and_handlers_have_names_and_shares(thumb):
    capture = Capture(features=made.TASKS)
    contexts = {
        "main": (made.MAIN_THREAD, 0),
        "SysTick_Handler": (made.HANDLER, 15),
        "uart_interrupt": (made.HANDLER, 17),
        "PendSV": (made.HANDLER, 14),
        "IRQ 0": (made.HANDLER, 16),
        "worker_block": (made.TASK, thumb.worker_block),
        "net (0x20001000)": (made.TASK, 0x20001000, b"net"),
        "net (0x20002000)": (made.TASK, 0x20002000, b"net"),
        "task 0x20003000": (made.TASK, 0x20003000),
    }
    for events, context in enumerate(contexts.values(), 1):
        capture.sample(thumb.leaf_body, events, context=capture.context(*context))
    shares = {name: context.share for name, context in thumb.report(capture).contexts.items()}
    assert shares == approx({name: events / 45 for events, name in enumerate(contexts, 1)})


def test_the_interval_is_wilsons_and_a_full_table_widens_it(thumb):
    def interval(variance):
        capture = Capture()
        capture.sample(0x1FFF0000, 81, variance=variance)
        capture.sample(thumb.right_body, 182)
        row = thumb.report(capture).functions["<outside>"]
        return row.share_low, row.share_high

    # The worked example in Newcombe's comparison of intervals for a proportion: 81 of 263. The low
    # end is the one with a correction for continuity.
    assert interval(0) == approx((0.2535, 0.3662), abs=1e-4)
    low, high = interval(3 * 81 * 182 / 263)
    assert high - low == approx(2 * (0.3662 - 0.2553), rel=0.01)


def test_time_merged_within_a_line_may_be_its_neighbours(thumb):
    assert thumb.left_body >> 6 == thumb.right_body >> 6
    capture = Capture()
    capture.sample(thumb.left_body, 5000, variance=1e-9)
    capture.sample(thumb.right_body, 2000)
    capture.sample(thumb.in_ram_body, 3000)
    rows = thumb.report(capture).functions
    assert rows["left"].share_low < 0.1 and rows["left"].share_high < 0.52
    assert rows["right"].share_low > 0.18 and rows["right"].share_high > 0.5
    assert rows["in_ram"].share_high - rows["in_ram"].share_low < 0.02


def test_measured_times_count_recursion_once(thumb):
    capture = Capture(features=made.STACKS | made.CALLS)
    in_left = [thumb.after_main, thumb.after_left]
    there_and_back = [thumb.after_right_in_left, thumb.after_left_in_right]
    capture.sample(thumb.leaf_body, 10, [*in_left, thumb.after_leaf_in_left])
    capture.sample(thumb.left_body, 20, in_left + there_and_back * 3)
    capture.sample(thumb.right_body, 30, [*in_left, *there_and_back, thumb.after_right_in_left])
    capture.sample(thumb.leaf_body, 15, [(made.CUT, 0), thumb.after_leaf_in_right])
    interrupted = [*in_left, (made.INTERRUPTED, thumb.left_body), thumb.after_leaf_in_handler]
    capture.sample(thumb.leaf_body, 25, interrupted, capture.context(made.HANDLER, 15))
    capture.arc(thumb.after_left, thumb.left_body, 4)
    report = thumb.report(capture)

    totals = {name: report.total_share(name) * 100 for name in ("main", "left", "right", "leaf")}
    assert totals == approx({"main": 60, "left": 60, "right": 65, "leaf": 50})
    edges = {
        pair: (round(edge.self * 1000), round(edge.children * 1000), edge.calls)
        for pair, edge in report.edges.items()
    }
    assert edges == {
        ("start", "main"): (0, 60, 0),
        ("main", "left"): (20, 40, 4),
        ("left", "right"): (30, 20, 0),
        ("right", "left"): (20, 30, 0),
        ("left", "leaf"): (10, 0, 0),
        ("<cut>", "right"): (0, 15, 0),
        ("right", "leaf"): (15, 0, 0),
        ("<interrupt>", "SysTick_Handler"): (0, 25, 0),
        ("SysTick_Handler", "leaf"): (25, 0, 0),
    }
    assert report.summary.measured
    assert report.summary.cut_seconds == approx(0.015)


def test_a_stack_is_cut_at_a_frame_that_follows_no_call(thumb):
    capture = Capture(features=made.STACKS)
    stack = [thumb.after_main, thumb.after_no_call, thumb.after_leaf_in_left]
    capture.sample(thumb.leaf_body, 5, stack)
    assert thumb.report(capture).stacks() == approx({("<cut>", "left", "leaf"): 0.005})


def test_a_stack_100000_deep(thumb):
    capture = Capture(features=made.STACKS)
    capture.sample(
        thumb.right_body, 5, [thumb.after_right] + [thumb.after_right_in_right] * 100_000
    )
    text = gmonreport(thumb.elf, capture.write(thumb.path), "-b", "-q").stdout
    assert "100.0" in text and "main" in text


def test_an_estimated_tree_shares_time_by_calls_and_holds_all_of_it(thumb):
    capture = Capture(features=made.CALLS)
    capture.sample(thumb.leaf_body, 80)
    capture.sample(thumb.right_body, 20)
    capture.arc(thumb.after_left, thumb.left_body, 1)
    capture.arc(thumb.after_pointer, thumb.leaf_body, 1)
    capture.arc(thumb.after_right_in_left, thumb.right_body, 5)
    capture.arc(thumb.after_left_in_right, thumb.left_body, 4)
    capture.arc(thumb.after_leaf_in_right, thumb.leaf_body, 3)
    report = thumb.report(capture)
    assert report.tree.origin == "estimated"
    assert report.stacks() == approx(
        {
            ("main", "leaf"): 0.02,
            ("main", "left", "right"): 0.02,
            ("main", "left", "right", "leaf"): 0.06,
        }
    )


def test_a_side_door_into_a_cycle_does_not_take_the_cycles_time(thumb):
    """`left` is entered once and does the work. Its helper `right` has another, frequent caller."""
    capture = Capture(features=made.CALLS)
    capture.sample(thumb.left_body, 90)
    capture.sample(thumb.right_body, 10)
    capture.arc(thumb.after_left, thumb.left_body, 1)
    capture.arc(thumb.after_right, thumb.right_body, 100)
    capture.arc(thumb.after_right_in_left, thumb.right_body, 9900)
    capture.arc(thumb.after_left_in_right, thumb.left_body, 1)
    assert thumb.report(capture).stacks() == approx(
        {("main", "left"): 0.09, ("main", "left", "right"): 0.0099, ("main", "right"): 0.0001}
    )


@pytest.mark.parametrize(
    "facts, kind, words",
    [
        ({}, "timer_never_fired", "bareprof_timer_handler"),
        ({"features": made.TIMER_TAKEN, "timer_hz": 0}, "timer_taken", "already in use"),
        ({"features": made.CALLS}, "not_instrumented", "-pg"),
        ({"lost_calls": 9, "arc_slots": 64, "arc_slots_needed": 512}, "calls_lost", "SLOTS 512"),
        ({"features": made.TIMING}, "not_instrumented", "does not tick"),
        ({"features": made.TIMING, "timing_hz": 1000}, "not_instrumented", "-finstrument"),
        ({"timing_lost_depth": 3}, "timings_lost", "TIMING_DEPTH"),
        ({"features": made.FAULTED, "fault_pc": 0x20000000}, "faulted", "in in_ram"),
    ],
)
def test_diagnoses(thumb, facts, kind, words):
    assert words in thumb.report(Capture(**facts)).diagnoses[kind]


def test_a_profile_of_other_code_is_refused(thumb):
    capture = Capture(firmware_id=0x1234)
    refusal = gmonreport(link_inlining(M3), capture.write(thumb.path), status=1).stderr
    assert "is not the firmware that this profile was taken from" in refusal
