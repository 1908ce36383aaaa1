#include "transport/qmp.h"

#include <jansson.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"

#define REPLY_SECONDS 5

void qmp_close(struct qmp *qmp)
{
    stream_close(qmp->stream);
    buffer_free(&qmp->received);
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value != NULL && strcmp(value, text) == 0;
}

/* Returns the message if it is the awaited reply. Otherwise notes what it says, and frees it. */
static json_t *sift(struct qmp *qmp, json_t *message)
{
    if (json_object_get(message, "return") != NULL || json_object_get(message, "error") != NULL) {
        /* All but the last are to commands that were given up on. */
        if (qmp->owed > 0 && --qmp->owed == 0) {
            return message;
        }
    }
    qmp->greeted |= json_object_get(message, "QMP") != NULL;
    if (has_text(message, "event", "SHUTDOWN")) {
        bool reset = has_text(json_object_get(message, "data"), "reason", "guest-reset");
        *(reset ? &qmp->reset : &qmp->shut_down) = true;
    }
    json_decref(message);
    return NULL;
}

static json_t *next_reply(struct qmp *qmp, double deadline, struct error *error)
{
    for (;;) {
        const char *text = (const char *)qmp->received.data;
        const char *end = text != NULL ? memchr(text, '\n', qmp->received.size) : NULL;
        if (end == NULL) {
            enum stream_status status = stream_read(qmp->stream, &qmp->received, deadline, error);
            qmp->closed |= status == STREAM_CLOSED;
            if (status != STREAM_DATA) {
                return NULL;
            }
            continue;
        }
        json_t *reply = sift(qmp, json_loadb(text, (size_t)(end - text), 0, NULL));
        buffer_consume(&qmp->received, (size_t)(end - text) + 1);
        if (reply != NULL) {
            return reply;
        }
    }
}

void qmp_poll(struct qmp *qmp)
{
    struct error ignored;
    json_decref(next_reply(qmp, 0, &ignored));
}

/* Takes over `arguments`, which may be NULL. Returns what the command gave, or NULL. */
static json_t *ask(struct qmp *qmp, const char *command, json_t *arguments, struct error *error)
{
    json_t *request = json_pack("{ss so*}", "execute", command, "arguments", arguments);
    char *text = json_dumps(request, JSON_COMPACT);
    double deadline = clock_now() + REPLY_SECONDS;
    bool sent = stream_write(qmp->stream, text, strlen(text), deadline, error);
    qmp->owed += sent;
    qmp->closed |= !sent;
    json_t *reply = sent ? next_reply(qmp, deadline, error) : NULL;
    const char *refusal =
        json_string_value(json_object_get(json_object_get(reply, "error"), "desc"));
    bool ok = reply != NULL && (refusal == NULL || error_set(error, "%s", refusal));
    json_t *result = ok ? json_incref(json_object_get(reply, "return")) : NULL;
    json_decref(reply);
    json_decref(request);
    free(text);
    if (result == NULL) {
        error_prefix(error, "QEMU's %s command", command);
    }
    return result;
}

static bool execute(struct qmp *qmp, const char *command, json_t *arguments, struct error *error)
{
    json_t *result = ask(qmp, command, arguments, error);
    bool ok = result != NULL;
    json_decref(result);
    return ok;
}

static char *ask_for_text(struct qmp *qmp, const char *command, json_t *arguments,
                          struct error *error)
{
    json_t *result = ask(qmp, command, arguments, error);
    char *text = result != NULL
                     ? string_copy(json_is_string(result) ? json_string_value(result) : "")
                     : NULL;
    json_decref(result);
    return text;
}

char *qmp_cpu_type(struct qmp *qmp, struct error *error)
{
    json_t *cpus = ask(qmp, "query-cpus-fast", NULL, error);
    json_t *path = json_object_get(json_array_get(cpus, 0), "qom-path");
    if (cpus != NULL && path == NULL) {
        error_set(error, "that machine has no CPU");
    }
    char *type = path == NULL
                     ? NULL
                     : ask_for_text(qmp, "qom-get",
                                    json_pack("{sO ss}", "path", path, "property", "type"), error);
    json_decref(cpus);
    return type;
}

bool qmp_run(struct qmp *qmp, const char *command, struct error *error)
{
    return execute(qmp, command, NULL, error);
}

/* QEMU has no such command, but a packet buffer on a port that leads nowhere has such a timer. */
bool qmp_add_idle_timer(struct qmp *qmp, uint32_t microseconds, struct error *error)
{
    return execute(qmp, "netdev_add",
                   json_pack("{ss ss si}", "type", "hubport", "id", "nowhere", "hubid", 99),
                   error) &&
           execute(qmp, "object-add",
                   json_pack("{ss ss ss sI}", "qom-type", "filter-buffer", "id", "idle-timer",
                             "netdev", "nowhere", "interval", (json_int_t)microseconds),
                   error);
}

bool qmp_save_memory(struct qmp *qmp, uint64_t address, size_t size, const char *path,
                     struct error *error)
{
    json_t *arguments = json_pack("{sI sI ss}", "val", (json_int_t)address, "size",
                                  (json_int_t)size, "filename", path);
    if (arguments == NULL) {
        return error_set(error, "%s: QEMU takes only paths in UTF-8; set TMPDIR", path);
    }
    return execute(qmp, "memsave", arguments, error);
}
