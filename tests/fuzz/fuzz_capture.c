/* A capture file, as it is and with its length and checksum put right. */
#include "fuzz/mended_capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void add_up_and_encode(const struct capture *capture)
{
    struct capture sum;
    struct buffer bytes = {0};
    capture_init(&sum);
    capture_merge(&sum, capture);
    capture_merge(&sum, capture);
    capture_file_encode(&sum, &bytes);
    buffer_free(&bytes);
    capture_free(&sum);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct capture capture;
    struct error error;
    capture_init(&capture);
    capture_file_decode(data, size, &capture, &error);
    capture_free(&capture);

    capture_init(&capture);
    if (decode_mended(data, size, &capture)) {
        add_up_and_encode(&capture);
    }
    capture_free(&capture);
    return 0;
}
