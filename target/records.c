#include "records.h"

#ifndef BAREPROF_OFF

void bareprof_put_record(const struct bareprof_sink *sink, uint32_t kind, uint32_t first,
                         const volatile uint32_t *rest, uint32_t count)
{
    uint32_t record[BAREPROF_SHORT_RECORD + 3];
    uint32_t *end = record;
    *end++ = kind | (count + 1) << 16;
    *end++ = first;
    uint32_t sum = BAREPROF_CHECKSUM(BAREPROF_MAGIC, record[0]);
    sum = BAREPROF_CHECKSUM(sum, first);

    bool is_short = count <= BAREPROF_SHORT_RECORD;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = rest[i];
        sum = BAREPROF_CHECKSUM(sum, word);
        if (is_short) {
            *end++ = word;
        }
    }
    if (!is_short) {
        sink->put(sink, record, 2);
        sink->put(sink, rest, count);
        end = record;
    }
    *end++ = sum;
    sink->put(sink, record, (uint32_t)(end - record));
}

/* Returns the number of records. */
BAREPROF_COLD static uint32_t bareprof_put_memory(const struct bareprof_sink *sink,
                                                  const volatile uint32_t *words, uint32_t bytes)
{
    uint32_t records = 0;
    for (const volatile uint32_t *end = words + bytes / 4; words < end;) {
        if (*words == 0) {
            words++;
            continue;
        }
        uint32_t left = (uint32_t)(end - words);
        uint32_t count = left < sink->row_words ? left : sink->row_words;
        while (words[count - 1] == 0) {
            count--;
        }
        bareprof_put_record(sink, BAREPROF_RECORD_MEMORY, BAREPROF_ADDRESS(words), words, count);
        words += count;
        records++;
    }
    return records;
}

BAREPROF_COLD void bareprof_put_dump(const struct bareprof_sink *sink)
{
    volatile struct bareprof_control *control = &bareprof_control;
    const uint32_t begin[] = {BAREPROF_FORMAT_VERSION, BAREPROF_ADDRESS(control)};
    bareprof_put_record(sink, BAREPROF_RECORD_BEGIN, BAREPROF_MAGIC, begin, 2);
    uint32_t records = bareprof_put_memory(sink, &control->magic, sizeof *control);
    for (uint32_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        records += bareprof_put_memory(sink, bareprof_table_words(id), control->tables[id].bytes);
    }
    bareprof_put_record(sink, BAREPROF_RECORD_END, records, NULL, 0);
}

#endif
