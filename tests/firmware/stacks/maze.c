/* The worst that a walk can meet: stacks that are too deep, never alike, and made of more return
 * addresses than it remembers. */
#include "work.h"

#define DEPTH 70

typedef void room_fn(uint32_t depth);
extern room_fn *const rooms[256];

const volatile uint32_t rounds = 1000;
static uint32_t seed = 1;

static inline __attribute__((always_inline)) void go_on(uint32_t depth)
{
    seed = seed * 1664525U + 1013904223U;
    if (depth == 0) {
        count_down(4000);
    } else {
        rooms[seed >> 24](depth - 1);
    }
    KEEP_FRAME();
}

/* clang-format off */
#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each, name) FOUR(each, name##0) FOUR(each, name##1) FOUR(each, name##2) FOUR(each, name##3)
#define SIXTY_FOUR(each, name) SIXTEEN(each, name##0) SIXTEEN(each, name##1) SIXTEEN(each, name##2) SIXTEEN(each, name##3)
#define ALL(each) SIXTY_FOUR(each, a) SIXTY_FOUR(each, b) SIXTY_FOUR(each, c) SIXTY_FOUR(each, d)
#define DEFINE(name) APART static void room_##name(uint32_t depth) { go_on(depth); }
#define LIST(name) room_##name,

ALL(DEFINE)
room_fn *const rooms[256] = {ALL(LIST)};
/* clang-format on */

int main(void)
{
    for (uint32_t round = 0; round < rounds; round++) {
        go_on(DEPTH);
    }
    return 0;
}
