/* What QEMU says on its monitor, and the same bytes as its list of machines. */
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "transport/machine_list.h"
#include "transport/qmp.h"

#define ANSWER_SECONDS 5

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct stream *qemu;
static struct stream *monitor;

static void connect_once(void)
{
    struct error error;
    uint16_t port;
    if (qemu == NULL) {
        qemu = stream_listen(&port, &error);
        monitor = stream_connect("127.0.0.1", port, clock_now() + ANSWER_SECONDS, &error);
    }
    if (qemu == NULL || monitor == NULL) {
        abort();
    }
}

/* A reply for each command follows the input, so that none has to wait. */
static void talk(const uint8_t *data, size_t size)
{
    struct qmp qmp = {.stream = monitor};
    struct error error;
    buffer_append(&qmp.received, data, size);
    for (int i = 0; i < 3; i++) {
        buffer_printf(&qmp.received, "\n{\"return\": {}}\n");
    }
    free(qmp_cpu_type(&qmp, &error));
    qmp_run(&qmp, "cont", &error);
    qmp_poll(&qmp);
    if (qmp.owed != 0 || qmp.received.size != 0) {
        abort();
    }
    stream_read(qemu, &qmp.received, clock_now() + ANSWER_SECONDS, &error); /* the commands */
    buffer_free(&qmp.received);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    connect_once();
    talk(data, size);

    char *text = string_copy_length((const char *)data, size);
    machine_list machines = {0};
    machine_list_parse(&machines, text);
    VECTOR_FOR_EACH (char *, name, machines) {
        if (strpbrk(*name, " \r\n") != NULL) {
            abort();
        }
    }
    machine_list_free(&machines);
    free(text);
    return 0;
}
