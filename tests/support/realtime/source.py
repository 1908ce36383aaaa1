"""Writes a plan as C."""

from support.realtime.plan import JOBS, Function, Plan, Step

HEAD = """\
/* {plan} */
#include "kernel.h"

#define APART __attribute__((noipa))
"""

DESCENT = """
APART static uint32_t descend_to_{name}(uint32_t value, uint32_t depth)
{{
    volatile uint32_t kept = depth;
    value = depth > 1 ? descend_to_{name}(value, depth - 1) : {name}(value);
    return value + kept;
}}
"""

STATEMENTS = {
    "spin": "value = rt_spin(value, {count});",
    "call": "value += {name}(value);",
    "pointer": "static uint32_t (*volatile to_{name})(uint32_t) = {name};\n"
    "value += to_{name}(value);",
    "deep": "value += descend_to_{name}(value, {count});",
    "masked": "state = port_mask();\nvalue += {name}(value);\nport_unmask(state);",
    "raised": "state = port_raise();\nvalue += {name}(value);\nport_lower(state);",
    "request": "rt_request({count});",
    "float": "#ifdef __ARM_FP\nvalue += (uint32_t)((float)(value & 255) * 1.5F);\n#endif",
    "yield": "rt_yield();",
}

# Both calls of a pair come at the same place in a frame, so the profile covers whole frames.
CONTROLS = {
    "blink": "bareprof_stop();\nbareprof_start();",
    "pause": "static uint32_t visits;\n"
    "if (++visits == {early}) bareprof_stop();\nif (visits == {later}) bareprof_start();",
    "reset": "static uint32_t visits;\n"
    "if (++visits == {early}) bareprof_reset();\nif (visits == {last}) bareprof_stop();",
}


def control_frames(plan: Plan) -> dict[str, int]:
    """The frames in which CONTROLS act."""
    early = plan.frames // 20 + 1
    return {"early": early, "later": 2 * early, "last": plan.frames}


def _statement(plan: Plan, function: Function, step: Step) -> str:
    if step.kind == "control":
        visits = {name: frame * function.runs for name, frame in control_frames(plan).items()}
        return CONTROLS[plan.control].format(**visits)
    return STATEMENTS[step.kind].format(count=step.count, name=step.callee and step.callee.name)


def _definition(plan: Plan, function: Function) -> str:
    lines = ["uint32_t state;"] * any(step.kind in ("masked", "raised") for step in function.steps)
    for step in function.steps:
        lines += _statement(plan, function, step).splitlines()
    body = "".join(f"    {line}\n" for line in [*lines, "return value;"])
    deep = (step.callee.name for step in function.steps if step.kind == "deep")
    place = "RT_IN_RAM " * function.in_ram
    return (
        "".join(DESCENT.format(name=name) for name in deep)
        + f"\n{place}APART static uint32_t {function.name}(uint32_t value)\n{{\n{body}}}\n"
    )


def write_program(plan: Plan, frames: int) -> str:
    def listed(items):
        return "{" + ", ".join(map(str, items)) + "}"

    members = {
        "tick_microseconds": plan.tick_microseconds,
        "frame_ticks": plan.frame_ticks,
        "frames": frames,
        "rate_hz": 0 if plan.rate == 1000 else plan.rate,
        "threading": f"RT_{plan.threading.upper()}",
        "sleep": f"rt_sleep_{plan.sleep}",
        "levels": listed(plan.levels[job] for job in JOBS[:4]),
        "work": listed(plan.work[job].name if job in plan.work else "NULL" for job in JOBS),
        "releases": listed(
            hex(sum(1 << slot for slot in plan.releases.get(job, ()))) for job in JOBS
        ),
    }
    return (
        HEAD.format(plan=plan)
        + "".join(_definition(plan, function) for function in reversed(plan.functions))
        + "\nconst struct rt_plan rt_plan = {\n"
        + "".join(f"    .{name} = {value},\n" for name, value in members.items())
        + "};\n"
    )
