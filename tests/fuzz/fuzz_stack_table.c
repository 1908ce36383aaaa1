/* A table of the stack table, and the same bytes as a stack in the ring. */
#include "capture/stack_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct snapshot snapshot = {.control = {.timer.hz = 1000, .periods = {1, 2, 3, 4}}};
    struct capture capture;
    struct error error;
    capture_init(&capture);
    stack_table_decode(&snapshot, data, size, &capture, &error);
    stack_record_decode(data, size, &capture, &(struct capture_sample){0}, &error);
    for (size_t i = 0; i < capture.frames.count; i++) {
        if (capture.frames.items[i].parent != NO_INDEX && capture.frames.items[i].parent >= i) {
            abort();
        }
    }
    capture_free(&capture);
    return 0;
}
