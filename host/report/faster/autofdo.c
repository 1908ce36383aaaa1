/* Version 2 of GCC's AutoFDO file, for -fauto-profile. GCC finds the byte order from the magic. */
#include <string.h>

#include "base/sort.h"
#include "report/faster/faster.h"
#include "report/faster/source_counts.h"
#include "report/text.h"

#define MAGIC 0x67636461U
#define VERSION 2
#define TAG_NAMES 0xaa000000U
#define TAG_FUNCTIONS 0xac000000U
#define TAG_MODULES 0xae000000U
#define INDIRECT_CALL_HISTOGRAM 7

/* GCC takes a target with the name 0 for an error, so that one is left empty. */
#define FIRST_NAME 1U

struct ranked_line {
    uint64_t count;
    uint32_t line;
};

static struct source_block read_discriminator(uint32_t discriminator)
{
    return (struct source_block){discriminator, 1};
}

static void put_word(struct buffer *out, uint64_t word)
{
    buffer_put_number(out, word, 4);
}

static void put_count(struct buffer *out, double count)
{
    buffer_put_number(out, text_whole(count), 8);
}

/* No reader looks at a section's length. */
static void start_section(struct buffer *out, uint32_t tag, size_t items)
{
    put_word(out, tag);
    put_word(out, 0);
    put_word(out, items);
}

static void put_string(struct buffer *out, const char *text)
{
    put_word(out, strlen(text) + 1);
    buffer_append(out, text, strlen(text) + 1);
}

static void put_line(struct buffer *out, const struct source_counts *counts,
                     const struct source_line *line)
{
    const struct source_target *targets = counts->targets.items;
    size_t indirect = 0;
    for (uint32_t at = line->first_target; at != NO_INDEX; at = targets[at].next) {
        indirect += targets[at].indirect;
    }
    put_word(out, line->place);
    put_word(out, indirect);
    put_count(out, line->count);
    for (uint32_t at = line->first_target; at != NO_INDEX; at = targets[at].next) {
        if (targets[at].indirect) {
            put_word(out, INDIRECT_CALL_HISTOGRAM);
            buffer_put_number(out, FIRST_NAME + targets[at].name, 8);
            put_count(out, targets[at].calls);
        }
    }
}

static size_t count_children(const struct source_counts *counts,
                             const struct source_instance *instance)
{
    size_t count = 0;
    for (uint32_t at = instance->first_child; at != NO_INDEX; count++) {
        at = counts->instances.items[at].next;
    }
    return count;
}

/* GCC 12 drops the discriminators, and keeps the last count of a line. So the largest goes last. */
static void put_instance(struct buffer *out, const struct source_counts *counts,
                         const struct source_instance *instance)
{
    VECTOR(struct ranked_line) lines = {0};
    for (uint32_t at = instance->first_line; at != NO_INDEX; at = counts->lines.items[at].next) {
        VECTOR_PUSH(lines, (struct ranked_line){text_whole(counts->lines.items[at].count), at});
    }
    VECTOR_SORT_BY_KEY(lines);
    put_word(out, FIRST_NAME + instance->name);
    put_word(out, lines.count);
    put_word(out, count_children(counts, instance));
    VECTOR_FOR_EACH (const struct ranked_line, ranked, lines) {
        put_line(out, counts, &counts->lines.items[ranked->line]);
    }
    VECTOR_FREE(lines);
    for (uint32_t at = instance->first_child; at != NO_INDEX;) {
        const struct source_instance *child = &counts->instances.items[at];
        put_word(out, child->place);
        put_instance(out, counts, child);
        at = child->next;
    }
}

static void put_file(struct buffer *out, const struct source_counts *counts)
{
    put_word(out, MAGIC);
    put_word(out, VERSION);
    put_word(out, 0);

    start_section(out, TAG_NAMES, FIRST_NAME + counts->names.count);
    put_string(out, "");
    for (size_t i = 0; i < counts->names.count; i++) {
        put_string(out, counts->names.items[i]);
    }

    start_section(out, TAG_FUNCTIONS, count_children(counts, &counts->instances.items[0]));
    for (uint32_t at = counts->instances.items[0].first_child; at != NO_INDEX;) {
        const struct source_instance *function = &counts->instances.items[at];
        put_count(out, function->entries);
        put_instance(out, counts, function);
        at = function->next;
    }
    start_section(out, TAG_MODULES, 0);
}

bool autofdo_write(struct buffer *out, const struct profile *profile,
                   const struct report_options *options, struct error *error)
{
    (void)options;
    struct source_counts counts;
    bool ok = source_counts_gather(&counts, profile, read_discriminator, error);
    if (ok) {
        put_file(out, &counts);
    }
    source_counts_free(&counts);
    return ok;
}
