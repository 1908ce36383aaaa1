/* A JSON object written a piece at a time, so that a long list never stands whole in memory. Each
 * member and each item of a list takes one line. */
#ifndef REPORT_JSON_STREAM_H
#define REPORT_JSON_STREAM_H

#include <jansson.h>

#include "base/buffer.h"

/* `key` is NULL in a list and at the top. `bracket` is one of "{[" or of "}]". */
void json_stream_open(struct buffer *out, const char *key, char bracket);
void json_stream_close(struct buffer *out, char bracket);

/* Starts an item that the caller writes by itself. */
void json_stream_next(struct buffer *out, const char *key);

/* The same in a long array, whose text so far may be sent on. */
struct report_options;
void json_stream_next_of_many(struct buffer *out, const struct report_options *options);

/* Releases `value`. */
void json_stream_put(struct buffer *out, const char *key, json_t *value);

struct json_member {
    const char *key;
    json_t *value;
};

/* An object from {"key", value} pairs. It takes the values over. */
#define JSON_RECORD(...) json_from_members((const struct json_member[]){__VA_ARGS__, {NULL, NULL}})
json_t *json_from_members(const struct json_member *members);

/* Each is null where its argument is absent. */
json_t *json_from_name(const char *name);
json_t *json_from_index(uint32_t index);
json_t *json_from_address(uint64_t address);
json_t *json_from_count(uint64_t count);
json_t *json_from_real(double real); /* null unless finite */

#endif
