#include "image/unwind/survey.h"

#include <string.h>

#include "base/memory.h"
#include "image/unwind/flow.h"

#define TASK_FLAGS (BAREPROF_RULE_MAY_START | BAREPROF_RULE_ENDLESS)

struct entry {
    uint32_t address;
    uint8_t link;
    bool called;
    uint32_t only_caller; /* the return address, if there is just one call of it; else 0 */
    bool tail_called;
    bool returns;
    size_t first_site; /* its sites reach to the next entry's */
};

struct surveyor {
    const struct code *code;
    struct survey *survey;
    VECTOR(struct entry) entries;
    struct index_map entry_index;
    VECTOR(uint32_t) unreached;
};

bool ways_narrow(struct ways *ways, const struct ways *other)
{
    if (ways->flags != other->flags || ways->words != other->words ||
        ways->caller != other->caller) {
        return false;
    }
    struct ways common = *ways;
    for (unsigned i = 0; i < KEPT_COUNT; i++) {
        common.registers[i] &= other->registers[i];
        common.slots[i] = ways->slots[i] == other->slots[i] ? ways->slots[i] : 0;
        if ((common.registers[i] | common.slots[i]) == 0 &&
            (ways->registers[i] | ways->slots[i] | other->registers[i] | other->slots[i]) != 0) {
            return false;
        }
    }
    *ways = common;
    return true;
}

/* ---- Entry points ---- */

static struct entry *entry_at(struct surveyor *surveyor, uint32_t address)
{
    uint32_t fresh = (uint32_t)surveyor->entries.count;
    uint32_t index = index_map_intern(&surveyor->entry_index, address, 0, fresh);
    if (index == fresh) {
        VECTOR_PUSH(surveyor->entries,
                    (struct entry){.address = address, .link = surveyor->code->convention->link});
    }
    return &surveyor->entries.items[index];
}

/* Notes the function's direct calls. Every instruction starts out as one that cannot be unwound. */
static void scan_function(struct surveyor *surveyor, const struct image_function *function)
{
    const struct code *code = surveyor->code;
    uint32_t start = (uint32_t)function->address;
    struct entry *own = entry_at(surveyor, start);
    if (strncmp(function->name, "__riscv_save_", strlen("__riscv_save_")) == 0) {
        own->link = RISCV_T0; /* they share their code, so this goes for the unused ones too */
    }
    struct effect instruction;
    uint32_t upper = 0; /* what an AUIPC just before has made */
    for (uint64_t offset = 0; offset < function->size; offset += instruction.size) {
        uint32_t address = start + (uint32_t)offset;
        if (!code_decode(code, address, &instruction)) {
            instruction.size = 2;
            if (image_bytes(code->image, code->high | address, 2) == NULL) {
                return;
            }
            continue;
        }
        if (instruction.operation != OPERATION_NOP) {
            VECTOR_PUSH(surveyor->unreached, address);
        }
        bool absolute = instruction.first == REGISTER_ZERO;
        bool calls = instruction.link == code->convention->link || instruction.link == RISCV_T0;
        if (calls && (absolute || upper != 0)) {
            uint32_t target = (instruction.constant + (absolute ? 0 : upper)) & ~1U;
            const struct image_function *callee = code_function_at(code, target);
            if (callee != NULL && (callee != function || target == start)) {
                struct entry *entry = entry_at(surveyor, target);
                entry->only_caller = entry->called ? 0 : address + instruction.size;
                entry->called = true;
                entry->link = instruction.link;
            }
        }
        bool is_auipc = instruction.operation == OPERATION_ADD && instruction.first == REGISTER_PC;
        upper = is_auipc ? address + instruction.constant : 0;
    }
}

/* ---- Sites ---- */

/* While libgcc carries out a C++ throw on Arm, it rewrites the return address above these. */
static bool rewrites_stack(const struct image_function *function)
{
    return strncmp(function->name, "unwind_phase2", strlen("unwind_phase2")) == 0 ||
           strcmp(function->name, "__gnu_Unwind_Resume") == 0;
}

static struct ways ways_at(const struct flow *flow, const struct entry *entry,
                           const struct node *node)
{
    static const struct ways root = {.flags = BAREPROF_RULE_ROOT};
    const struct code *code = flow->code;
    bool is_return_site = node->place.key & 1;
    if (flow->leaves_trap ||
        (code->high | entry->address) == (image_facts(code->image)->entry & ~1U)) {
        return root;
    }
    struct ways ways = frame_ways(&node->frame, code->convention);
    if (ways.flags & BAREPROF_RULE_UNKNOWN) {
        /* Clang saves no return address in a function that never returns, such as many a main. */
        struct value sp = node->frame.registers[code->convention->sp];
        if (frame_is_measured_by(sp) && !flow->returns && entry->only_caller != 0) {
            return (struct ways){.flags = BAREPROF_RULE_ONE_CALLER,
                                 .words = (uint16_t)(-sp.number / 4),
                                 .caller = entry->only_caller};
        }
        /* Start-up code and context switches drop their return address on purpose. */
        bool known_sp = frame_is_measured_by(sp);
        bool on_purpose =
            node->frame.new_stack ? is_return_site || !entry->called : known_sp && !entry->called;
        return on_purpose && !flow->returns ? root : ways;
    }
    if (is_return_site && ways.slots[KEPT_RETURN] != 0) {
        ways.registers[KEPT_RETURN] = ways.registers[KEPT_HOOKED_RETURN] = 0;
    } else if (is_return_site) {
        ways.flags |= BAREPROF_RULE_SURVIVES;
    }
    return ways;
}

static void trace_entry(struct surveyor *surveyor, struct flow *flow, struct entry *entry)
{
    entry->first_site = surveyor->survey->sites.count;
    flow_trace(flow, surveyor->code, entry->address, entry->link);
    entry->returns = flow->returns;
    if (flow->broken || rewrites_stack(code_function_at(surveyor->code, entry->address))) {
        return;
    }
    VECTOR_FOR_EACH (const struct node, node, flow->nodes) {
        if (!node->place.in_millicode) {
            /* A function's own account wins: dead ends, and data taken for code, seem to run into
             * others. Only the routines that save registers truly share theirs. */
            uint32_t address = node->place.key & 1 ? node->place.key - 2 : node->place.key;
            bool own = entry->address == flow->start && address - flow->start < flow->size;
            struct site site = {.key = node->place.key,
                                .ways = ways_at(flow, entry, node),
                                .doubtful =
                                    !own && entry->link == surveyor->code->convention->link};
            VECTOR_PUSH(surveyor->survey->sites, site);
        }
    }
    VECTOR_FOR_EACH (const uint32_t, target, flow->tail_calls) {
        uint32_t index = index_map_find(&surveyor->entry_index, *target, 0);
        if (index != NO_INDEX) {
            surveyor->entries.items[index].tail_called = true;
        }
    }
}

/* A scheduler starts a task through a pointer, and that function may jump on to another. */
static void mark_task_entries(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    size_t end = survey->sites.count;
    for (size_t i = surveyor->entries.count; i-- > 0;) {
        const struct entry *entry = &surveyor->entries.items[i];
        unsigned flags = !entry->called || entry->tail_called ? BAREPROF_RULE_MAY_START : 0;
        flags |= flags != 0 && !entry->returns ? BAREPROF_RULE_ENDLESS : 0;
        for (; end > entry->first_site; end--) {
            struct ways *ways = &survey->sites.items[end - 1].ways;
            if (ways->flags & BAREPROF_RULE_ONE_CALLER && entry->tail_called) {
                *ways = (struct ways){.flags = BAREPROF_RULE_UNKNOWN};
            } else if (!(ways->flags & (BAREPROF_RULE_UNKNOWN | BAREPROF_RULE_ROOT))) {
                ways->flags |= (uint16_t)flags;
            }
        }
    }
}

/* Frame pointers cost rows and time, so those that no frame is measured from are left alone. */
static void drop_unused_pointers(struct survey *survey)
{
    unsigned used = 0;
    VECTOR_FOR_EACH (const struct site, site, survey->sites) {
        used |= site->ways.flags;
    }
    VECTOR_FOR_EACH (struct site, site, survey->sites) {
        for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
            if (!(used & BAREPROF_RULE_FROM_FIRST_POINTER << i)) {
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
                          (ways->flags & other.flags & BAREPROF_RULE_ENDLESS);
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

static void add_unreached(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    size_t sorted = survey->sites.count;
    VECTOR_FOR_EACH (const uint32_t, address, surveyor->unreached) {
        if (find_site(survey, sorted, *address) == NULL) {
            VECTOR_PUSH(survey->sites,
                        (struct site){.key = *address, .ways.flags = BAREPROF_RULE_UNKNOWN});
        }
    }
}

void survey_make(struct survey *survey, const struct code *code)
{
    *survey = (struct survey){0};
    struct surveyor surveyor = {.code = code, .survey = survey};
    size_t count;
    const struct image_function *functions = image_functions(code->image, &count);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = functions[i].address + functions[i].size;
        if (functions[i].address - code->high > UINT32_MAX || functions[i].address % 2 != 0) {
            continue;
        }
        scan_function(&surveyor, &functions[i]);
        /* Code without a symbol must not pass for the end of the function before it. */
        if (i + 1 < count && functions[i + 1].address - end >= 16) {
            VECTOR_PUSH(surveyor.unreached, ((uint32_t)end + 3) & ~1U);
        }
    }

    struct flow flow = {0};
    VECTOR_FOR_EACH (struct entry, entry, surveyor.entries) {
        trace_entry(&surveyor, &flow, entry);
    }
    flow_free(&flow);
    mark_task_entries(&surveyor);
    sort_and_combine(survey);
    add_unreached(&surveyor);
    sort_and_combine(survey);
    drop_unused_pointers(survey);
    for (size_t i = 0; i < count; i++) {
        struct site *site = find_site(survey, survey->sites.count, (uint32_t)functions[i].address);
        if (site != NULL) {
            site->starts_function = true;
        }
    }

    VECTOR_FREE(surveyor.entries);
    VECTOR_FREE(surveyor.unreached);
    index_map_free(&surveyor.entry_index);
}
