/* A few functions for made-up profiles to point into. It is compiled, never run. */
#define FUNCTION __attribute__((noipa))

volatile unsigned sink;

static inline __attribute__((always_inline)) void mix(void)
{
    sink = sink * 31; /* inlined */
}

FUNCTION void hash(void)
{
    sink += 7; /* hashing */
}

FUNCTION void parse(void)
{
    hash();
    sink++;
}

FUNCTION void draw(void)
{
    hash();
    mix();
}

FUNCTION void doze(void)
{
    __asm__ volatile("wfi");
    sink++;
}

FUNCTION void tick(void)
{
    sink--;
}

int main(void)
{
    for (;;) {
        parse();
        draw();
        doze();
    }
}
