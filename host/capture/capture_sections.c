#include "capture/capture_sections.h"

#include <string.h>

#include "base/memory.h"
#include "capture/capture_lists.h"

#define FACTS_TAG "fact"
#define TIMELINE_TAG "time"
#define FACT_COUNT (sizeof(struct capture_facts) / sizeof(uint64_t))
#define LARGEST_REAL 1e40    /* what later arithmetic can bear */
#define LARGEST_COUNT 0x1p53 /* a double holds each whole number up to here */

static void put_head(struct buffer *bytes, const char *tag, size_t item_bytes, size_t count)
{
    buffer_append(bytes, tag, CAPTURE_TAG_BYTES);
    buffer_put_number(bytes, item_bytes, 4);
    buffer_put_number(bytes, count, 4);
}

/* A double is taken as the number that its bits make. */
static uint64_t member_number(const char *member, size_t bytes)
{
    uint32_t narrow;
    uint64_t wide;
    if (bytes == sizeof narrow) {
        memcpy(&narrow, member, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, member, sizeof wide);
    return wide;
}

static void set_member_number(char *member, size_t bytes, uint64_t wide)
{
    uint32_t narrow = (uint32_t)wide;
    if (bytes == sizeof narrow) {
        memcpy(member, &narrow, sizeof narrow);
    } else {
        memcpy(member, &wide, sizeof wide);
    }
}

/* `place` is zeroed. */
static void put_item(uint8_t *place, const struct capture_list *list, const char *item)
{
    for (size_t i = 0; i < list->field_count; place += list->fields[i++].bytes) {
        const struct capture_field *field = &list->fields[i];
        const char *member = item + field->offset;
        if (field->kind == CAPTURE_FIELD_TEXT) {
            memcpy(place, member, strlen(member) + 1);
            continue;
        }
        uint64_t number = member_number(member, field->bytes);
        for (uint8_t *byte = place; number != 0; number >>= 8) {
            *byte++ = (uint8_t)number;
        }
    }
}

struct written_item {
    const uint8_t *bytes;
    size_t size;
};

static int compare_written(const void *left, const void *right)
{
    const struct written_item *first = left;
    const struct written_item *second = right;
    return memcmp(first->bytes, second->bytes, first->size);
}

/* Any fixed order makes the file repeatable. */
static void sort_written(uint8_t *items, size_t count, size_t size)
{
    uint8_t *copy = memcpy(memory_resize(NULL, count, size), items, count * size);
    struct written_item *order = memory_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = (struct written_item){copy + i * size, size};
    }
    qsort(order, count, sizeof *order, compare_written);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + i * size, order[i].bytes, size);
    }
    free(order);
    free(copy);
}

static void put_list(struct buffer *bytes, const struct capture *capture,
                     const struct capture_list *list)
{
    size_t count;
    const char *items = capture_list_items(capture, list, &count);
    if (count == 0) {
        return;
    }
    size_t item_bytes = 0;
    for (size_t i = 0; i < list->field_count; i++) {
        item_bytes += list->fields[i].bytes;
    }
    put_head(bytes, list->tag, item_bytes, count);
    uint8_t *written = buffer_extend(bytes, count * item_bytes);
    for (size_t i = 0; i < count; i++) {
        put_item(written + i * item_bytes, list, items + i * list->item_size);
    }
    /* An exact run repeats its order by itself, and may have millions of samples. */
    if (list->unordered && !(capture->facts.features & CAPTURE_EXACT)) {
        sort_written(written, count, item_bytes);
    }
}

/* A timeline is a section of bytes. */
static void put_timeline(struct buffer *bytes, const struct timeline *timeline)
{
    struct buffer body = {0};
    timeline_encode(timeline, &body);
    put_head(bytes, TIMELINE_TAG, 1, body.size);
    buffer_append(bytes, body.data, body.size);
    buffer_free(&body);
}

void capture_sections_write(const struct capture *capture, struct buffer *bytes)
{
    uint64_t facts[FACT_COUNT];
    memcpy(facts, &capture->facts, sizeof facts);
    put_head(bytes, FACTS_TAG, sizeof *facts, FACT_COUNT);
    for (size_t i = 0; i < FACT_COUNT; i++) {
        buffer_put_number(bytes, facts[i], sizeof *facts);
    }
    for (size_t i = 0; i < CAPTURE_LIST_COUNT; i++) {
        put_list(bytes, capture, &CAPTURE_LISTS[i]);
    }
    VECTOR_FOR_EACH (struct timeline *, timeline, capture->timelines) {
        put_timeline(bytes, *timeline);
    }
}

/* `item` starts as zeros, which is what the fields keep that the file's version lacked. */
static bool take_item(struct cursor cursor, const struct capture_list *list, char *item)
{
    for (size_t i = 0; i < list->field_count && list->fields[i].bytes <= cursor_left(&cursor);
         i++) {
        const struct capture_field *field = &list->fields[i];
        char *member = item + field->offset;
        if (field->kind == CAPTURE_FIELD_TEXT) {
            memcpy(member, cursor_take(&cursor, field->bytes), field->bytes - 1);
            continue;
        }
        set_member_number(member, field->bytes, cursor_number(&cursor, field->bytes));
        if (field->kind == CAPTURE_FIELD_REAL) {
            double real;
            memcpy(&real, member, sizeof real);
            if (!(real >= 0 && real < LARGEST_REAL)) {
                return false;
            }
        }
    }
    return true;
}

static bool bad_item(struct error *error, size_t offset)
{
    return error_set(error, "the capture is damaged: a bad item at offset %zu", offset);
}

static bool read_list(struct cursor *cursor, const struct capture_list *list, size_t item_bytes,
                      size_t count, struct capture *capture, struct error *error)
{
    char *item = memory_allocate(1, list->item_size);
    bool ok = true;
    for (size_t index = 0; ok && index < count; index++) {
        size_t offset = cursor->offset;
        memset(item, 0, list->item_size);
        ok = (take_item(cursor_over(cursor_take(cursor, item_bytes), item_bytes), list, item) &&
              list->admit(capture, item, index)) ||
             bad_item(error, offset);
    }
    free(item);
    return ok;
}

static void read_facts(struct cursor cursor, struct capture *capture)
{
    uint64_t facts[FACT_COUNT];
    for (size_t i = 0; i < FACT_COUNT; i++) {
        facts[i] = cursor_u64(&cursor);
    }
    memcpy(&capture->facts, facts, sizeof facts);
}

static bool read_timeline(struct cursor cursor, struct capture *capture)
{
    struct timeline *timeline =
        timeline_decode(&cursor, capture->contexts.count, capture->frames.count);
    if (timeline != NULL) {
        VECTOR_PUSH(capture->timelines, timeline);
    }
    return timeline != NULL;
}

bool capture_section_read(struct cursor *cursor, const char *tag, size_t item_bytes,
                          struct capture *capture, struct error *error)
{
    size_t start = cursor->offset;
    size_t count = cursor_u32(cursor);
    if (cursor->overrun || item_bytes == 0 || count > cursor_left(cursor) / item_bytes) {
        return bad_item(error, start);
    }
    for (size_t i = 0; i < CAPTURE_LIST_COUNT; i++) {
        if (memcmp(tag, CAPTURE_LISTS[i].tag, CAPTURE_TAG_BYTES) == 0) {
            return read_list(cursor, &CAPTURE_LISTS[i], item_bytes, count, capture, error);
        }
    }
    const uint8_t *items = cursor_take(cursor, count * item_bytes);
    if (memcmp(tag, TIMELINE_TAG, CAPTURE_TAG_BYTES) == 0) {
        return read_timeline(cursor_over(items, count * item_bytes), capture) ||
               bad_item(error, start);
    }
    if (memcmp(tag, FACTS_TAG, CAPTURE_TAG_BYTES) == 0) {
        /* The lists were checked against the facts that stood before them. */
        if (capture->facts.timer_hz != 0 || capture->facts.timing_hz != 0) {
            return bad_item(error, start);
        }
        read_facts(cursor_over(items, count * item_bytes), capture);
    }
    return true;
}

/* No run comes near this, and beyond it the reports' sums would be wrong. */
static bool counts_are_possible(const struct capture *capture)
{
    double sum = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        sum += (double)sample->events + (double)sample->cycles;
    }
    VECTOR_FOR_EACH (const struct capture_arc, arc, capture->arcs) {
        sum += (double)arc->calls;
    }
    return sum <= LARGEST_COUNT;
}

bool capture_sections_read(struct cursor *cursor, struct capture *capture, struct error *error)
{
    while (cursor_left(cursor) > 0) {
        const char *tag = (const char *)cursor_take(cursor, CAPTURE_TAG_BYTES);
        size_t item_bytes = cursor_u32(cursor);
        if (!capture_section_read(cursor, tag, item_bytes, capture, error)) {
            return false;
        }
    }
    return counts_are_possible(capture) ||
           error_set(error, "the capture is damaged: it counts more than any run could");
}
