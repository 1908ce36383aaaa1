/* The same work through a switch, an array and a function pointer, a million calls each.
 * docs/choosing.md profiles it in every mode. */
#include <stdint.h>
#include <stdio.h>

#ifndef CALLS
#define CALLS 1000000
#endif

/* Separate functions, as they would be in separate files. */
#define SEPARATE __attribute__((noinline, used))

/* A state machine that recognises numbers such as "-12.5". */
enum state {
    START,
    SIGN,
    WHOLE,
    FRACTION,
    STATES
};

enum kind {
    DIGIT,
    MINUS,
    POINT,
    OTHER,
    KINDS
};

static uint8_t switch_state;
static uint8_t array_state;

static SEPARATE uint32_t by_switch(enum kind kind)
{
    switch (switch_state) {
    case START:
        switch_state = kind == DIGIT ? WHOLE : kind == MINUS ? SIGN : START;
        break;
    case SIGN:
        switch_state = kind == DIGIT ? WHOLE : START;
        break;
    case WHOLE:
        switch_state = kind == DIGIT ? WHOLE : kind == POINT ? FRACTION : START;
        break;
    default:
        switch_state = kind == DIGIT ? FRACTION : START;
        break;
    }
    return switch_state;
}

static SEPARATE uint32_t by_array(enum kind kind)
{
    static const uint8_t next[STATES][KINDS] = {
        [START] = {[DIGIT] = WHOLE, [MINUS] = SIGN},
        [SIGN] = {[DIGIT] = WHOLE},
        [WHOLE] = {[DIGIT] = WHOLE, [POINT] = FRACTION},
        [FRACTION] = {[DIGIT] = FRACTION},
    };
    return array_state = next[array_state][kind];
}

static SEPARATE enum state in_start(enum kind kind)
{
    return kind == DIGIT ? WHOLE : kind == MINUS ? SIGN : START;
}

static SEPARATE enum state in_sign(enum kind kind)
{
    return kind == DIGIT ? WHOLE : START;
}

static SEPARATE enum state in_whole(enum kind kind)
{
    return kind == DIGIT ? WHOLE : kind == POINT ? FRACTION : START;
}

static SEPARATE enum state in_fraction(enum kind kind)
{
    return kind == DIGIT ? FRACTION : START;
}

static enum state (*handler)(enum kind kind) = in_start;

static SEPARATE uint32_t by_pointer(enum kind kind)
{
    static enum state (*const handlers[STATES])(enum kind) = {in_start, in_sign, in_whole,
                                                              in_fraction};
    enum state state = handler(kind);
    handler = handlers[state];
    return state;
}

int main(void)
{
    uint32_t sums[3] = {0};
    uint32_t random = 1;
    for (uint32_t i = 0; i < CALLS; i++) {
        random = random * 1664525 + 1013904223;
        enum kind kind = (enum kind)(random >> 30);
        sums[0] += by_switch(kind);
        sums[1] += by_array(kind);
        sums[2] += by_pointer(kind);
    }
    printf("sums: %lu %lu %lu\n", (unsigned long)sums[0], (unsigned long)sums[1],
           (unsigned long)sums[2]);
    return sums[0] != sums[1] || sums[1] != sums[2];
}
