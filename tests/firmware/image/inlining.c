/* The first function that is kept has look-alikes of its size, which the link discards. */
#include "inlining.h"

volatile unsigned sink;

unsigned unused_before(unsigned state)
{
    return stir(state, sink) + 1;
}

__attribute__((noinline)) unsigned first_kept(unsigned state)
{
    return stir(state, sink) + 2;
}

unsigned unused_after(unsigned state)
{
    return stir(state, sink) + 3;
}

static inline unsigned stir_many(unsigned state, unsigned rounds)
{
    for (unsigned round = 0; round < rounds; round++) {
        state = stir(state, sink);
    }
    return state;
}

unsigned unused_and_long(unsigned state)
{
    state = stir_many(state, sink);
    state = stir_many(state, sink + 1);
    state = stir_many(state, sink + 2);
    return stir_many(state, sink + 3);
}

void start(void)
{
    for (;;) {
        unsigned state = stir_many(first_kept(sink), sink);
        sink = checksum((const unsigned char *)&sink, state);
    }
}
