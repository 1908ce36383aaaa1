/* Each spelling of a naked function, and other uses of the word. */
#include <stdlib.h>

#if !__has_attribute(naked)
#error "The attribute has gone missing"
#endif

#ifdef __riscv
#define ADD_AND_RETURN __asm__ volatile("add a0, a0, a1\n ret")
#else
#define ADD_AND_RETURN __asm__ volatile("add r0, r1\n bx lr")
#endif

[[gnu::naked, gnu::noinline]] int standard(int a, int b)
{
    ADD_AND_RETURN;
}

__attribute__((noinline, aligned(4), naked)) int classic(int a, int b)
{
    ADD_AND_RETURN;
}

__attribute__((__naked__)) __attribute__((noinline)) int reserved(int a, int b)
{
    ADD_AND_RETURN;
}

/* clang saves nothing in this one either, and it must keep its argument. */
[[gnu::noreturn, gnu::noinline]] void finish(int sum)
{
    exit(sum - 21);
}

static volatile int naked = 1;

int main(void)
{
    finish(standard(naked, 2) + classic(3, 4) + reserved(5, 6));
}
