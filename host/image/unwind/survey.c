#include "image/unwind/survey.h"

#include <string.h>

#include "base/memory.h"
#include "image/unwind/flow.h"
#include "image/unwind/routines.h"

#define TASK_FLAGS (BAREPROF_RULE_MAY_START | BAREPROF_RULE_ENDLESS | BAREPROF_RULE_UNCALLED)

struct surveyor {
    const struct code *code;
    struct survey *survey;
    struct described_frames described;
    struct flow flow;
};

/* ---- One routine ---- */

/* While libgcc carries out a C++ throw on Arm, it rewrites the return address above these. */
static bool rewrites_stack(const struct image_function *function)
{
    return strncmp(function->name, "unwind_phase2", strlen("unwind_phase2")) == 0 ||
           strcmp(function->name, "__gnu_Unwind_Resume") == 0;
}

static struct ways ways_at(const struct flow *flow, const struct routine *routine,
                           const struct node *node)
{
    static const struct ways root = {.flags = BAREPROF_RULE_ROOT};
    const struct code *code = flow->code;
    bool is_return_site = node->place.key & 1;
    if (flow->leaves_trap || image_starts_at(code->image, code->high | routine->address)) {
        return root;
    }
    struct ways ways = flow_ways(flow, node);
    if (ways.flags & BAREPROF_RULE_UNKNOWN) {
        /* Clang saves no return address in a function that never returns, such as many a main. */
        struct value sp = node->frame.registers[code->convention->sp];
        if (frame_is_measured_by(sp) && !flow->returns && routine->only_caller != 0) {
            return (struct ways){.flags = BAREPROF_RULE_ONE_CALLER,
                                 .words = (uint16_t)(-sp.number / 4),
                                 .caller = routine->only_caller};
        }
        /* Start-up code and context switches drop their return address on purpose. */
        bool known_sp = frame_is_measured_by(sp);
        bool on_purpose = node->frame.new_stack ? is_return_site || !routine->called
                                                : known_sp && !routine->called;
        return on_purpose && !flow->returns ? root : ways;
    }
    if (is_return_site && ways.slots[KEPT_RETURN] != 0) {
        ways.registers[KEPT_RETURN] = ways.registers[KEPT_HOOKED_RETURN] = 0;
    } else if (is_return_site) {
        ways.flags |= BAREPROF_RULE_SURVIVES;
    }
    return ways;
}

/* Code that has just set up a stack, or has lost track of it, counts as having no frame. */
static uint32_t depth_at(const struct flow *flow, const struct frame *frame, bool *varies)
{
    const struct convention *convention = flow->code->convention;
    struct value base = frame->registers[convention->sp];
    *varies = base.kind != VALUE_STACK && !frame->new_stack;
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS && base.kind != VALUE_STACK; i++) {
        base = frame->registers[convention->pointers[i]];
    }
    return base.kind == VALUE_STACK && base.number < 0 ? 0 - (uint32_t)base.number : 0;
}

static void add_site(struct surveyor *surveyor, struct routine *routine, const struct node *node)
{
    const struct flow *flow = &surveyor->flow;
    struct site site = {.key = node->place.key, .ways = ways_at(flow, routine, node)};
    site.depth = depth_at(flow, &node->frame, &site.depth_varies);
    routine->deepest = MAX(routine->deepest, site.depth);
    routine->depth_varies |= site.depth_varies;
    if (node->frame.new_stack) {
        bool framed = !(flow_ways(flow, node).flags & BAREPROF_RULE_UNKNOWN);
        site.new_stack = !framed;
        site.depth_varies = framed;
        routine->switches |= !framed;
        routine->depth_varies |= framed;
    }
    if (node->departs) {
        struct departure departure = node->departure;
        departure.depth = site.depth;
        VECTOR_PUSH(surveyor->survey->departures, departure);
    }

    /* A function's own account wins: dead ends, and data taken for code, seem to run into others.
     * Only the routines that save registers truly share theirs. */
    uint32_t address = site.key & 1 ? site.key - 2 : site.key;
    bool own = routine->address == flow->start && address - flow->start < flow->size;
    site.doubtful = !own && routine->link == surveyor->code->convention->link;
    if (!node->place.in_millicode) {
        VECTOR_PUSH(surveyor->survey->sites, site);
    }
}

static void trace_routine(struct surveyor *surveyor, struct routine *routine)
{
    struct survey *survey = surveyor->survey;
    struct flow *flow = &surveyor->flow;
    flow_trace(flow, routine->address, routine->link);
    bool usable = !flow->broken && (routine->called || !flow->pops_caller) &&
                  !rewrites_stack(code_function_at(surveyor->code, routine->address));
    routine->returns = flow->returns;
    routine->unmasks = flow->unmasks;
    routine->floats = flow->floats;
    routine->sets_main_sp = flow->sets_main_sp;
    routine->switches = false;
    routine->depth_varies = !usable;
    routine->deepest = 0;
    routine->first_site = survey->sites.count;
    routine->first_departure = survey->departures.count;
    for (size_t i = 0; usable && i < flow->nodes.count; i++) {
        add_site(surveyor, routine, &flow->nodes.items[i]);
    }
    for (size_t i = 0; usable && i < flow->tail_calls.count; i++) {
        VECTOR_PUSH(survey->departures,
                    (struct departure){.target = flow->tail_calls.items[i], .tail = true});
    }
    routine->departure_count = survey->departures.count - routine->first_departure;
    if (usable && routine->called && routine->link == surveyor->code->convention->link &&
        flow_moves_stack(flow)) {
        index_map_intern(&flow->helpers, routine->address, 0, 0);
    }
}

/* ---- All together ---- */

/* A caller can only be followed once it is known which routines move its stack pointer. */
static void trace_routines(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    for (int pass = 0; pass == 0 || (pass == 1 && surveyor->flow.helpers.count != 0); pass++) {
        survey->sites.count = survey->departures.count = 0;
        VECTOR_FOR_EACH (struct routine, routine, survey->routines) {
            trace_routine(surveyor, routine);
        }
    }
}

/* A scheduler starts a task through a pointer, and that function may jump on to another. */
static void mark_task_entries(struct survey *survey)
{
    size_t end = survey->sites.count;
    for (size_t i = survey->routines.count; i-- > 0;) {
        const struct routine *routine = &survey->routines.items[i];
        unsigned flags = !routine->called || routine->tail_called ? BAREPROF_RULE_MAY_START : 0;
        flags |= flags != 0 && !routine->returns ? BAREPROF_RULE_ENDLESS : 0;
        flags |= routine->reached_by_call ? 0 : BAREPROF_RULE_UNCALLED;
        for (; end > routine->first_site; end--) {
            struct ways *ways = &survey->sites.items[end - 1].ways;
            if (ways->flags & BAREPROF_RULE_ONE_CALLER && routine->tail_called) {
                *ways = (struct ways){.flags = BAREPROF_RULE_UNKNOWN};
            } else if (!(ways->flags & (BAREPROF_RULE_UNKNOWN | BAREPROF_RULE_ROOT))) {
                ways->flags |= (uint16_t)flags;
            }
        }
    }
}

static void mark_switches(struct survey *survey)
{
    VECTOR_FOR_EACH (const struct departure, call, survey->departures) {
        const struct routine *callee =
            call->tail || call->computed ? NULL : survey_routine(survey, call->target);
        struct site *site =
            callee != NULL && callee->switches ? survey_site(survey, call->back + 1) : NULL;
        if (site != NULL) {
            site->ways.flags |= BAREPROF_RULE_AFTER_SWITCH;
        }
    }
}

/* Frame pointers cost rows and time, so those that no frame is measured from are left alone. */
static void drop_unused_pointers(struct survey *survey)
{
    bool used[BAREPROF_FRAME_POINTERS] = {false};
    VECTOR_FOR_EACH (const struct site, site, survey->sites) {
        unsigned flags = site->ways.flags;
        used[(flags & BAREPROF_RULE_SECOND_POINTER) != 0] |=
            (flags & BAREPROF_RULE_FROM_POINTER) != 0;
    }
    VECTOR_FOR_EACH (struct site, site, survey->sites) {
        for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
            if (!used[i]) {
                site->ways.registers[KEPT_FIRST_POINTER + i] = 1;
                site->ways.slots[KEPT_FIRST_POINTER + i] = 0;
            }
        }
    }
}

static int compare_sites(const void *left, const void *right)
{
    return COMPARE(((const struct site *)left)->key, ((const struct site *)right)->key);
}

/* Several paths reach the same key: only what is right for all of them may stand. */
static void combine(struct ways *ways, struct ways other)
{
    unsigned task_flags = ((ways->flags | other.flags) & BAREPROF_RULE_MAY_START) |
                          (ways->flags & other.flags & TASK_FLAGS);
    ways->flags &= (uint16_t)~TASK_FLAGS;
    other.flags &= (uint16_t)~TASK_FLAGS;
    for (unsigned i = KEPT_RETURN + 1; i < KEPT_COUNT; i++) {
        other.registers[i] = ways->registers[i] &= other.registers[i];
        other.slots[i] = ways->slots[i] = ways->slots[i] == other.slots[i] ? other.slots[i] : 0;
    }
    if (ways_narrow(ways, &other)) {
        ways->flags |= (uint16_t)task_flags;
    } else {
        ways->flags = BAREPROF_RULE_UNKNOWN;
        ways->caller = ways->words = 0;
    }
}

static void sort_and_combine(struct survey *survey)
{
    VECTOR_SORT(survey->sites, compare_sites);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct site, site, survey->sites) {
        struct site *last = kept != 0 ? &survey->sites.items[kept - 1] : NULL;
        if (last == NULL || last->key != site->key) {
            survey->sites.items[kept++] = *site;
        } else if (last->doubtful == site->doubtful) {
            combine(&last->ways, site->ways);
            last->depth_varies |= site->depth_varies || site->depth != last->depth;
            last->depth = MIN(last->depth, site->depth);
        } else if (last->doubtful) {
            *last = *site;
        }
    }
    survey->sites.count = kept;
}

static struct site *find_site(const struct survey *survey, size_t count, uint32_t key)
{
    struct site wanted = {.key = key};
    return count == 0 ? NULL
                      : bsearch(&wanted, survey->sites.items, count, sizeof wanted, compare_sites);
}

struct site *survey_site(const struct survey *survey, uint32_t key)
{
    return find_site(survey, survey->sites.count, key);
}

/* An instruction that no path reaches cannot be unwound, and if it is a call, nothing bounds its
 * function's use of the stack. */
static void add_unreached(struct survey *survey, const struct code *code,
                          const struct addresses *instructions)
{
    size_t sorted = survey->sites.count;
    VECTOR_FOR_EACH (const uint32_t, address, instructions->list) {
        if (find_site(survey, sorted, *address) == NULL) {
            VECTOR_PUSH(survey->sites, (struct site){.key = *address,
                                                     .ways.flags = BAREPROF_RULE_UNKNOWN,
                                                     .depth_varies = true});
            struct effect instruction;
            if (code_decode_joined(code, *address, true, &instruction) &&
                instruction.link != REGISTER_ZERO) {
                struct routine *routine = survey_routine_around(survey, code, *address);
                if (routine != NULL) {
                    routine->depth_varies = true;
                }
            }
        }
    }
}

void survey_make(struct survey *survey, const struct code *code)
{
    *survey = (struct survey){0};
    struct addresses instructions = {0};
    struct surveyor surveyor = {.code = code, .survey = survey};
    surveyor.flow = (struct flow){.code = code, .described = &surveyor.described};
    routines_find(survey, code, &instructions);
    described_open(&surveyor.described, code);
    trace_routines(&surveyor);
    described_close(&surveyor.described);
    flow_free(&surveyor.flow);

    routines_relate(survey);
    mark_task_entries(survey);
    sort_and_combine(survey);
    add_unreached(survey, code, &instructions);
    VECTOR_FREE(instructions.list);
    sort_and_combine(survey);
    mark_switches(survey);
    drop_unused_pointers(survey);

    size_t count;
    const struct image_function *functions = image_functions(code->image, &count);
    for (size_t i = 0; i < count; i++) {
        struct site *site = survey_site(survey, (uint32_t)functions[i].address);
        if (site != NULL) {
            site->starts_function = true;
        }
    }
}

void survey_free(struct survey *survey)
{
    VECTOR_FREE(survey->sites);
    VECTOR_FREE(survey->routines);
    VECTOR_FREE(survey->departures);
    index_map_free(&survey->routine_index);
}
