/* Hashes messages of many lengths, whole and in pieces. */
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "workload.h"

uint32_t workload_round(uint32_t round)
{
    static uint8_t message[2048];
    static XXH3_state_t stream3;
    XXH32_state_t stream32;
    XXH64_state_t stream64;
    uint64_t digest = round;

    XXH32_reset(&stream32, round);
    XXH64_reset(&stream64, round);
    XXH3_64bits_reset_withSeed(&stream3, round);
    for (size_t size = 1 + round % 3; size < sizeof message; size += size / 8 + 1) {
        message[size - 1] = (uint8_t)digest;
        digest += XXH32(message, size, round) + XXH64(message, size, round);
        digest += XXH3_64bits(message, size) + XXH3_128bits(message, size).high64;
        XXH32_update(&stream32, message, size);
        XXH64_update(&stream64, message, size);
        XXH3_64bits_update(&stream3, message, size);
    }
    digest += XXH32_digest(&stream32) + XXH64_digest(&stream64) + XXH3_64bits_digest(&stream3);
    return (uint32_t)digest;
}
