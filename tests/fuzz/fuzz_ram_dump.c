/* An image of RAM, as far as a capture. */
#include "capture/ram_dump.h"
#include "capture/window.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct snapshot snapshot = {0};
    struct capture capture;
    struct error error;
    capture_init(&capture);
    if (ram_dump_read(data, size, 0x20000000, &snapshot, &error)) {
        if (!ram_dump_recognize(data, size)) {
            abort();
        }
        window_of_snapshot(&snapshot, &capture, &error);
    }
    capture_free(&capture);
    snapshot_free(&snapshot);
    return 0;
}
