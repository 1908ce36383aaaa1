#include "run.h"

#include <time.h>

#include "base/memory.h"
#include "calls.h"
#include "flow.h"
#include "nestings.h"
#include "results.h"
#include "sleep.h"
#include "tasks.h"
#include "trace.h"
#include "watchdog.h"

#define TURNS_BETWEEN_LOOKS 128U /* at the host's clock */

/* A checkpoint that takes longer than CHEAP_SECONDS comes less often in proportion. */
#define CHEAP_SECONDS 0.025
#define SECONDS_TO_SAVE_A_VISIT 1e-6

struct visit nowhere = {.length = UINT32_MAX};

struct machine machine = {.at = &nowhere};

static struct core cores[CAPTURE_MOST_CORES];
static struct run_cores qemu_cores;
static unsigned last_slot;
static void *last_running;
static char *folder;
static struct capture_facts facts;
static double last_checkpoint;
static bool finished;

/* Of the host's CPU, so that a busy host does not spend more of the run on checkpoints. */
static double host_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* A sleep that the runtime's handler goes on with is still that of the code which it broke into. */
static void give_sleep_back(struct core *core)
{
    const struct frame *handler = &machine.task->frames.items[calls_base(machine.task)];
    if (handler->kind == FRAME_HANDLER && handler->from != &nowhere &&
        handler->from->block->sleeps) {
        core->sleeper = handler->from;
        core->holder = tree.nodes.items[handler->link->node].context;
        trace_exit();
    }
}

/* On a chip the cores run at once, so what one has waited for its turn it would have had to spare.
 */
static void fall_asleep(struct core *core)
{
    core->sleeper = machine.at;
    core->holder = NO_INDEX;
    if (machine.at->block->ends_in->roles & PLAN_HOLDS_SLEEP) {
        give_sleep_back(core);
    }
    core->sleep_began = core->sleep_counted = core_ticks();
    core->waited = 0;
}

/* Counts what has run of the last block. A fault or an access to a device cuts a block short. */
static void settle(void)
{
    uint64_t executed = *machine.executed;
    *machine.executed = 0;
    machine.clock.instructions += executed;
    if (executed == 0 || machine.at == &nowhere) {
        return;
    }
    if (executed < machine.at->length) {
        machine.at = tree_visit(machine.at->node, block_cut(machine.at->block, executed));
    }
    machine.at->runs++;
    nestings_note(machine.at);
    machine.clock.cycles += machine.at->cycles;
    if (machine.at->block->sleeps) {
        fall_asleep(machine.core);
    }
}

static void count_sleep(struct core *core)
{
    if (core->sleeper != NULL && machine_ticks() > core->sleep_counted) {
        core->sleeper->asleep += machine_ticks() - core->sleep_counted;
        core->sleep_counted = machine_ticks();
    }
}

static void wake(struct core *core)
{
    count_sleep(core);
    if (core->sleeper != NULL && machine_ticks() > core->sleep_began) {
        trace_sleep(core->sleep_began);
    }
    if (core->sleeper != NULL && core->holder != NO_INDEX) {
        trace_enter(core->holder);
    }
    core->sleeper = NULL;
}

/* `next` is the core's first block, if it has not run before. */
static void change_core(unsigned cpu, const struct block *next)
{
    if (machine.core != NULL) {
        trace_sample();
        tasks_suspend();
        machine.core->left_at = machine_ticks();
    }
    struct core *core = machine.core = &cores[cpu % COUNT_OF(cores)];
    machine.cpu = cpu;
    machine.turn_began = machine.clock.instructions;
    if (core->task == NULL) {
        *core =
            (struct core){.task = tasks_create(), .reset_address = next->start, .booting = true};
    } else if (core->sleeper == NULL) {
        core->waited += machine_ticks() - core->left_at;
    }
    tasks_run(core->task);
}

static void write_checkpoint(void)
{
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        count_sleep(&cores[i]);
    }
    struct capture_facts known = facts;
    known.features |= CAPTURE_STOPPED;
    watchdog_hold(true);
    results_write(folder, &known, false);
    last_checkpoint = host_seconds();
    watchdog_hold(false);
}

void run_finish(void)
{
    if (finished || machine.core == NULL) {
        return;
    }
    finished = true;
    watchdog_hold(true);
    settle();
    wake(machine.core);
    for (unsigned cpu = 0; cpu < COUNT_OF(cores); cpu++) {
        if (cores[cpu].sleeper != NULL) {
            change_core(cpu, NULL);
            wake(machine.core);
        }
    }
    results_write(folder, &facts, true);
}

/* The fault is at the last instruction that began. */
static void note_fault(enum capture_fault_kind kind)
{
    settle();
    facts.features |= CAPTURE_FAULTED;
    facts.fault_kind = kind;
    facts.fault_pc = machine.at != &nowhere ? block_last_address(machine.at->block) : 0;
}

void run_abort(void)
{
    note_fault(CAPTURE_FAULT_LOCK_UP);
    run_finish();
}

static _Noreturn void end_qemu(uint64_t features)
{
    facts.features |= features;
    run_finish();
    exit(EXIT_SUCCESS);
}

void run_fault(enum capture_fault_kind kind, uint64_t pc, uint64_t target)
{
    facts.fault_kind = kind;
    facts.fault_pc = pc;
    facts.fault_target = target;
    end_qemu(CAPTURE_FAULTED);
}

static void on_stall(void)
{
    settle();
    bool jumped = machine.at != &nowhere && block_is_indirect(machine.at->block);
    note_fault(jumped ? CAPTURE_FAULT_WILD_JUMP : CAPTURE_FAULT_STUCK);
    end_qemu(0);
}

/* Called between blocks, now and then. Returns the ticks that are left of the duration. */
static uint64_t attend(void)
{
    uint64_t duration = program.plan.duration > 0 ? program.plan.duration : UINT64_MAX;
    if (machine_ticks() >= duration) {
        end_qemu(CAPTURE_STOPPED);
    }
    double cost = (double)tree.visits.count * SECONDS_TO_SAVE_A_VISIT;
    static unsigned turns;
    if (++turns % TURNS_BETWEEN_LOOKS == 0 &&
        host_seconds() - last_checkpoint >=
            program.plan.checkpoint_seconds * MAX(1, cost / CHEAP_SECONDS)) {
        write_checkpoint();
    }
    return duration - machine_ticks();
}

/* Time that has passed with no instruction is sleep. */
static int64_t on_time(int64_t now)
{
    static int64_t last_time;
    static uint64_t last_instructions;
    static uint64_t slept_ns;
    if (finished || machine.core == NULL) {
        return INT64_MAX;
    }
    settle();
    if (machine.clock.instructions == last_instructions && machine.core->sleeper != NULL) {
        slept_ns += (uint64_t)(now - last_time);
        machine.slept = slept_ns >> program.plan.shift;
    }
    last_time = now;
    last_instructions = machine.clock.instructions;
    uint64_t left = attend();
    machine.alarm = MIN(machine.alarm, machine.clock.instructions + MIN(left, UINT32_MAX));
    return program.plan.duration > 0 ? now + (int64_t)(left << program.plan.shift) : INT64_MAX;
}

static __attribute__((noinline)) void take_care(unsigned slot, const struct block *next)
{
    settle();
    if (machine.core == NULL || slot != last_slot || *qemu_cores.running != last_running) {
        last_slot = slot;
        last_running = *qemu_cores.running;
        unsigned cpu = qemu_cores.number(slot);
        if (machine.core == NULL || cpu != machine.cpu) {
            change_core(cpu, next);
        }
    }
    wake(machine.core);
    if (machine.clock.instructions >= machine.alarm) {
        uint64_t left = attend();
        uint64_t gap = trace_sample();
        machine.alarm = machine.clock.instructions + MIN(left, gap);
    }
    flow_explain(next);
}

static inline void take_step(struct visit *at, const struct step *step)
{
    if (step->kind == STEP_JUMP) {
        at->refills += step->refill;
        machine.clock.cycles += step->refill;
        machine.at = step->visit;
    } else {
        calls_take_step(step);
    }
}

/* This runs for every block. Nearly always the block before ran to its end, and was followed by the
 * same block under the same stack before, or has returned to its caller. */
void run_on_block(unsigned slot, void *block)
{
    const struct block *next = block;
    struct visit *at = machine.at;
    if (*machine.executed != at->length || slot != last_slot ||
        *qemu_cores.running != last_running || machine.clock.instructions >= machine.alarm) {
        take_care(slot, next);
        return;
    }
    *machine.executed = 0;
    at->runs++;
    nestings_note(at);
    machine.clock.instructions += at->length;
    machine.clock.cycles += at->cycles;

    if (at->steps[0].block == next) {
        take_step(at, &at->steps[0]);
    } else if (at->returns && next->start == task_top(machine.task)->return_address) {
        calls_return(next);
    } else if (at->steps[1].block == next) {
        take_step(at, &at->steps[1]);
    } else {
        take_care(slot, next);
    }
}

bool run_start(const char *path, struct run_cores known, struct error *error)
{
    char *plan = string_format("%s/%s", path, PLAN_FILE);
    bool ok = program_load(plan, error);
    free(plan);
    folder = string_copy(path);
    qemu_cores = known;
    machine.executed = known.executed;
    last_checkpoint = host_seconds();
    tree_start();

    facts = (struct capture_facts){
        .features = CAPTURE_EXACT | CAPTURE_EMULATED | CAPTURE_HAS_CALLS | CAPTURE_HAS_STACKS |
                    CAPTURE_HAS_TASKS | CAPTURE_HAS_TIMING,
        .timer_hz = program_hz(),
        .period = 1,
        .timing_hz = program_hz(),
        .cycle_model = program.plan.cycle_model,
    };
    if (sleep_start(on_time)) {
        watchdog_start(on_stall);
    } else {
        fputs("bareprof's plugin: this QEMU hides its clock, so time asleep is left out\n", stderr);
    }
    return ok;
}
