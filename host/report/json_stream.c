#include "report/json_stream.h"

#include <inttypes.h>
#include <math.h>

#include "base/index_map.h"
#include "base/memory.h"
#include "report/format.h"
#include "report/text.h"

#define DUMP_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10))

void json_stream_next(struct buffer *out, const char *key)
{
    if (out->size > 0) {
        uint8_t last = out->data[out->size - 1];
        text_put_string(out, last == '{' || last == '[' ? "\n" : ",\n");
    }
    if (key != NULL) {
        buffer_printf(out, "\"%s\":", key);
    }
}

/* json_stream_next looks back at the last byte, so the text can go only after it. */
void json_stream_next_of_many(struct buffer *out, const struct report_options *options)
{
    json_stream_next(out, NULL);
    report_drain(out, options);
}

void json_stream_open(struct buffer *out, const char *key, char bracket)
{
    json_stream_next(out, key);
    buffer_append(out, &bracket, 1);
}

void json_stream_close(struct buffer *out, char bracket)
{
    buffer_printf(out, "\n%c", bracket);
}

void json_stream_put(struct buffer *out, const char *key, json_t *value)
{
    json_stream_next(out, key);
    char line[1024];
    size_t size = json_dumpb(value, line, sizeof line, DUMP_FLAGS);
    if (size <= sizeof line) {
        buffer_append(out, line, size);
    } else {
        json_dumpb(value, (char *)buffer_extend(out, size), size, DUMP_FLAGS);
    }
    json_decref(value);
}

json_t *json_from_members(const struct json_member *members)
{
    json_t *object = json_object();
    for (; members->key != NULL; members++) {
        json_object_set_new_nocheck(object, members->key, members->value);
    }
    return object;
}

json_t *json_from_name(const char *name)
{
    if (name == NULL) {
        return json_null();
    }
    struct buffer safe = {0};
    text_put(&safe, name);
    json_t *value = json_string(safe.size > 0 ? (char *)safe.data : "");
    buffer_free(&safe);
    return value;
}

json_t *json_from_index(uint32_t index)
{
    return index == NO_INDEX ? json_null() : json_integer(index);
}

/* As text, since many readers keep only 53 bits of a number. */
json_t *json_from_address(uint64_t address)
{
    char text[24];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    return json_string(text);
}

json_t *json_from_count(uint64_t count)
{
    return json_integer((json_int_t)MIN(count, (uint64_t)INT64_MAX));
}

json_t *json_from_real(double real)
{
    if (fabs(real) < 0x1p53 && real == floor(real)) {
        return json_integer((json_int_t)real); /* shorter, and much faster to print */
    }
    return fabs(real) < INFINITY ? json_real(real) : json_null();
}
