#include "inlining.h"

unsigned unused_elsewhere(unsigned state)
{
    return stir(state, sink) + 4;
}

unsigned checksum(const unsigned char *bytes, unsigned count)
{
    unsigned state = 1;
    while (count-- > 0) {
        state = stir(state, *bytes++);
    }
    return rotate(state, 7);
}
