#include "results.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "capture/capture_file.h"
#include "cycles.h"
#include "nestings.h"
#include "trace.h"

#define RECENT_SAMPLES 65536U

/* Blocks overlap, so an address can come up several times under one stack. As stacks come in turn,
 * a small table finds the repeats, in a fraction of the time that the capture's own index takes. */
static void add_sample(struct capture *capture, struct capture_sample sample)
{
    static size_t recent[RECENT_SAMPLES];
    size_t *index = &recent[sample.pc / 2 % RECENT_SAMPLES];
    struct capture_sample *same =
        *index < capture->samples.count ? &capture->samples.items[*index] : NULL;
    if (same != NULL && same->pc == sample.pc && same->caller == sample.caller &&
        same->context == sample.context && same->flags == sample.flags) {
        same->events += sample.events;
        same->cycles += sample.cycles;
    } else if (sample.events > 0 || sample.cycles > 0) {
        *index = capture->samples.count;
        VECTOR_PUSH(capture->samples, sample);
    }
}

static void add_visit(struct capture *capture, const struct visit *visit)
{
    const struct block *block = visit->block;
    const struct node *node = &tree.nodes.items[visit->node];
    struct capture_sample sample = {.context = node->context, .caller = node->frame, .period = 1};
    for (uint32_t i = 0; i < block->length; i++) {
        sample.pc = block->start + block->instructions[i].offset;
        sample.events = visit->runs;
        sample.cycles = visit->runs * block->instructions[i].cycles;
        sample.cycles += i == 0 ? visit->entries * cycles_to_enter_handler() : 0;
        sample.cycles += i == block->length - 1 ? visit->refills : 0;
        add_sample(capture, sample);
    }
    if (visit->asleep > 0) {
        sample.flags = CAPTURE_SAMPLE_ASLEEP;
        sample.events = visit->asleep;
        sample.cycles = 0;
        add_sample(capture, sample);
    }
}

static void add_visits(struct capture *capture)
{
    struct place {
        uint64_t node;
        const struct visit *visit;
    } *places = memory_allocate(tree.visits.count, sizeof *places);
    for (size_t i = 0; i < tree.visits.count; i++) {
        places[i] = (struct place){tree.visits.items[i]->node, tree.visits.items[i]};
    }
    sort_by_key(places, tree.visits.count, sizeof *places);
    for (size_t i = 0; i < tree.visits.count; i++) {
        add_visit(capture, places[i].visit);
    }
    free(places);
}

static void add_arcs(struct capture *capture)
{
    for (size_t i = 0; i < tree.links.count; i++) {
        const struct link *link = tree.links.items[i];
        if (link->is_arc && link->calls > 0) {
            capture_add_arc(capture, (struct capture_arc){link->site, link->target, link->calls});
        }
        capture->facts.folded_calls += link->folded ? link->calls : 0;
    }
}

static void sum_functions(void)
{
    for (size_t i = 0; i < program.plan.function_count; i++) {
        program.functions[i].own = program.functions[i].total = 0;
    }
    uint64_t *totals = memory_allocate(tree.nodes.count, sizeof *totals);
    for (size_t i = 0; i < tree.visits.count; i++) {
        const struct visit *visit = tree.visits.items[i];
        totals[visit->node] += visit->runs * visit->length;
        tree.nodes.items[visit->node].function->family->own += visit->runs * visit->length;
    }
    for (size_t i = tree.nodes.count; i-- > 0;) {
        const struct node *node = &tree.nodes.items[i];
        node->function->family->total += node->recursive ? 0 : totals[i];
        if (node->parent != NO_INDEX) {
            totals[node->parent] += totals[i];
        }
    }
    free(totals);
}

static void add_timings(struct capture *capture)
{
    sum_functions();
    for (size_t i = 0; i < program.plan.function_count; i++) {
        const struct function *function = &program.functions[i];
        if (function->calls == 0) {
            continue;
        }
        double calls = (double)function->calls;
        capture_add_timing(capture, (struct capture_timing){
                                        .address = function->address,
                                        .kind = CAPTURE_TIMED_FUNCTION,
                                        .hits = function->calls,
                                        .own = (double)function->own,
                                        .total = (double)function->total,
                                        .minimum = (double)function->least.instructions,
                                        .mean = (double)function->sum.instructions / calls,
                                        .maximum = (double)function->most.instructions,
                                        .minimum_cycles = (double)function->least.cycles,
                                        .mean_cycles = (double)function->sum.cycles / calls,
                                        .maximum_cycles = (double)function->most.cycles,
                                    });
    }
}

static void save(const char *folder, const char *name, const struct buffer *bytes)
{
    char *part = string_format("%s/%s.part", folder, name);
    char *path = string_format("%s/%s", folder, name);
    FILE *stream = fopen(part, "wb");
    bool ok = stream != NULL && fwrite(bytes->data, 1, bytes->size, stream) == bytes->size;
    if (stream == NULL || fclose(stream) != 0 || !ok || rename(part, path) != 0) {
        fprintf(stderr, "bareprof's plugin: %s: %s\n", part, strerror(errno));
    }
    free(part);
    free(path);
}

void results_write(const char *folder, const struct capture_facts *facts, bool last)
{
    struct capture capture;
    capture_init(&capture);
    capture_merge(&capture, &tree.places);
    capture.facts = *facts;
    add_visits(&capture);
    nestings_write(&capture);
    add_arcs(&capture);
    add_timings(&capture);

    if (last) {
        trace_finish(&capture);
    }

    struct buffer bytes = {0};
    capture_file_encode(&capture, &bytes);
    capture_free(&capture);
    save(folder, last ? PLAN_RESULT_FILE : PLAN_CHECKPOINT_FILE, &bytes);
    buffer_free(&bytes);
}
