#include "trace.h"

#include "base/memory.h"

/* Samples come this often at the start of a pass, and less often the longer it lasts. */
#define DENSEST_SAMPLES 64U
#define SPARSEST_SAMPLES 8192U
#define SAMPLES_A_PASS 32U

/* Every call of every function would cost more than the run. So each function may have its first
 * calls, one more for so many of its own instructions, and one more for so long asleep. */
#define FIRST_CALLS 1000U
#define INSTRUCTIONS_A_CALL 1000U
#define SLEEP_A_CALL 5000U

struct trace {
    struct timeline *timeline;
    uint64_t last_event; /* these two on the machine's clock of instructions */
    uint64_t last_sample;
    uint32_t open_handlers;
    uint32_t thread;
    VECTOR(uint32_t) function_subjects; /* plus one, by function */
};

static struct trace traces[CAPTURE_MOST_CORES];

static struct trace *running(void)
{
    struct trace *trace = &traces[machine.cpu % COUNT_OF(traces)];
    if (trace->timeline == NULL) {
        trace->timeline = timeline_create(program_hz(), machine.cpu);
        trace->thread = NO_INDEX;
        trace->function_subjects.items =
            memory_allocate(program.plan.function_count, sizeof(uint32_t));
    }
    return trace;
}

static void add(enum timeline_event_kind kind, uint32_t subject)
{
    timeline_add(running()->timeline, (struct timeline_event){core_ticks(), kind, subject, 0});
}

static uint32_t place_of_last(struct visit *visit)
{
    struct timeline *timeline = running()->timeline;
    if (visit->place == 0 || visit->place_core != machine.cpu) {
        const struct node *node = &tree.nodes.items[visit->node];
        struct timeline_place place = {block_last_address(visit->block), node->context, node->frame,
                                       .flags = 0};
        visit->place = timeline_add_place(timeline, place) + 1;
        visit->place_core = (uint8_t)machine.cpu;
    }
    return visit->place - 1;
}

static void add_sample(struct trace *trace, uint64_t time)
{
    uint64_t since = machine.clock.instructions - MAX(trace->last_sample, machine.turn_began);
    if (since > 0 && machine.at != &nowhere) {
        timeline_add(trace->timeline,
                     (struct timeline_event){time, TIMELINE_SAMPLE, place_of_last(machine.at),
                                             (uint32_t)since});
    }
    trace->last_sample = machine.clock.instructions;
}

uint64_t trace_sample(void)
{
    struct trace *trace = running();
    uint64_t now = machine.clock.instructions;
    add_sample(trace, core_ticks());

    /* Uneven, so that no loop can keep step with it. */
    uint64_t gap = (now - trace->last_event) / SAMPLES_A_PASS;
    gap = MIN(MAX(gap, DENSEST_SAMPLES), SPARSEST_SAMPLES);
    return gap + (now * 0x9e3779b97f4a7c15U >> 40) % gap;
}

static void add_turning_point(enum timeline_event_kind kind, uint32_t context)
{
    struct trace *trace = running();
    trace->last_event = machine.clock.instructions;
    uint64_t gap = trace_sample();
    machine.alarm = MIN(machine.alarm, machine.clock.instructions + gap);
    add(kind, context != NO_INDEX ? timeline_add_subject(trace->timeline, TIMELINE_CONTEXT, context)
                                  : NO_INDEX);
}

void trace_enter(uint32_t context)
{
    running()->open_handlers++;
    add_turning_point(TIMELINE_ENTER, context);
}

void trace_exit(void)
{
    if (running()->open_handlers > 0) {
        running()->open_handlers--;
        add_turning_point(TIMELINE_EXIT, NO_INDEX);
    }
}

/* Some kernels switch stacks inside a handler, whose end then waits until that task runs again. */
void trace_switch(uint32_t context)
{
    struct trace *trace = running();
    while (trace->open_handlers > 0) {
        trace_exit();
    }
    if (context == NO_INDEX) {
        trace_sample();
    } else if (context != trace->thread) {
        add_turning_point(trace->thread == NO_INDEX ? TIMELINE_RUNNING : TIMELINE_SWITCH, context);
        trace->thread = context;
    }
}

void trace_sleep(uint64_t began)
{
    add_sample(running(), began);
    timeline_add(running()->timeline, (struct timeline_event){began, TIMELINE_SLEEP, NO_INDEX, 0});
    add_turning_point(TIMELINE_WAKE, NO_INDEX);
}

void trace_mask(bool masked)
{
    add(masked ? TIMELINE_MASK : TIMELINE_UNMASK,
        machine.at != &nowhere ? place_of_last(machine.at) : NO_INDEX);
}

static uint32_t subject_of(struct trace *trace, const struct function *function)
{
    uint32_t *subject = &trace->function_subjects.items[function - program.functions];
    if (*subject == 0) {
        *subject = timeline_add_subject(trace->timeline, TIMELINE_FUNCTION, function->address) + 1;
    }
    return *subject - 1;
}

void trace_begin(struct function *function)
{
    add(TIMELINE_BEGIN, subject_of(running(), function));
    uint64_t allowed = FIRST_CALLS + function->sum.instructions / INSTRUCTIONS_A_CALL +
                       machine.slept / SLEEP_A_CALL;
    function->traced = function->calls < allowed || (function->roles & PLAN_REGION);
}

void trace_end(const struct function *function)
{
    add(TIMELINE_END, subject_of(running(), function));
}

/* Of a function whose calls were cut off, the number and the longest are known all the same. */
static void add_counts(const struct function *function)
{
    for (struct trace *trace = traces; trace < traces + COUNT_OF(traces); trace++) {
        if (trace->timeline != NULL &&
            trace->function_subjects.items[function - program.functions]) {
            struct timeline_subject *subject =
                &trace->timeline->subjects.items[subject_of(trace, function)];
            subject->counted = true;
            subject->passes = function->calls;
            subject->longest = function->longest_elapsed;
            return;
        }
    }
}

void trace_finish(struct capture *capture)
{
    trace_sample();
    for (size_t i = 0; i < program.plan.function_count; i++) {
        if (!program.functions[i].traced) {
            add_counts(&program.functions[i]);
        }
    }
    for (struct trace *trace = traces; trace < traces + COUNT_OF(traces); trace++) {
        if (trace->timeline != NULL) {
            VECTOR_PUSH(capture->timelines, trace->timeline);
            trace->timeline = NULL;
        }
    }
}
