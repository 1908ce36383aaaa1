#include "results.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "capture/capture_file.h"
#include "cycles.h"
#include "tree.h"

static void add_samples(struct capture *capture, const struct visit *visit)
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
        if (sample.events > 0 || sample.cycles > 0) {
            capture_add_sample(capture, sample);
        }
    }
    if (visit->asleep > 0) {
        sample.flags = CAPTURE_SAMPLE_ASLEEP;
        sample.events = visit->asleep;
        sample.cycles = 0;
        capture_add_sample(capture, sample);
    }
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

void results_write(const char *folder, const char *name, const struct capture_facts *facts)
{
    struct capture capture;
    capture_init(&capture);
    capture_merge(&capture, &tree.places);
    capture.facts = *facts;
    for (size_t i = 0; i < tree.visits.count; i++) {
        add_samples(&capture, tree.visits.items[i]);
    }
    add_arcs(&capture);
    add_timings(&capture);

    struct buffer bytes = {0};
    capture_file_encode(&capture, &bytes);
    capture_free(&capture);
    save(folder, name, &bytes);
    buffer_free(&bytes);
}
