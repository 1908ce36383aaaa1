/* Frames of every shape, and stacks that cannot be finished. Tests patch `scenario` and `rounds`.
 */
#include <board.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "work.h"

enum {
    SHAPES,
    UNEQUAL_CALLERS,
    PHASES,
    TOO_DEEP,
    CORRUPT
};
const volatile uint32_t scenario = SHAPES;
const volatile uint32_t rounds = 1;

/* More than one instruction can take from the stack pointer. */
#ifdef __ARM_ARCH_6M__
#define LARGE_FRAME_BYTES 1200
#else
#define LARGE_FRAME_BYTES 70000
#endif

static uint32_t seed = 1;
static volatile uint32_t sink;

static inline __attribute__((always_inline)) uint32_t draw(void)
{
    seed = seed * 1664525U + 1013904223U;
    return seed ^ seed >> 16;
}

APART void spin(uint32_t turns)
{
    count_down(turns);
}

/* ---- Shapes ---- */

APART void fill(volatile uint8_t *bytes, uint32_t count)
{
    memset((uint8_t *)bytes, (int)count, count);
    sink = bytes[count / 2];
}

/* It has many live values, so it reuses its caller's frame pointer. */
APART uint32_t crowd_registers(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    uint32_t e = sink, f = sink, g = sink, h = sink, i = sink;
    spin(3);
    return (a * e) ^ (b * f) ^ (c * g) ^ (d * h) ^ (i / (a | 1));
}

APART void use_alloca(uint32_t count, uint32_t depth)
{
    fill(__builtin_alloca(count), count);
    if (depth != 0) {
        use_alloca(count + 9, depth - 1);
    }
    sink = crowd_registers(count, depth, 3, 4);
}

APART void use_variable_arrays(uint32_t count)
{
    for (uint32_t size = 1; size < count; size += 13) {
        uint8_t bytes[size];
        fill(bytes, size);
    }
}

APART void use_large_frame(void)
{
    uint8_t bytes[LARGE_FRAME_BYTES];
    fill(bytes, 24);
}

APART void use_aligned_frame(void)
{
    uint8_t bytes[40] __attribute__((aligned(64)));
    fill(bytes, sizeof bytes);
}

APART uint32_t add_up(uint32_t count, ...)
{
    va_list rest;
    va_start(rest, count);
    uint32_t sum = 0;
    while (count-- != 0) {
        sum += crowd_registers(va_arg(rest, uint32_t), 1, 2, 3);
    }
    va_end(rest);
    return sum;
}

/* Most cases need no frame, so the compiler may build it after the jump through the table. */
APART uint32_t choose(uint32_t which, uint32_t value)
{
    switch (which) {
    case 0:
        return value + 7;
    case 1:
        return add_up(2, value, which) + 1;
    case 2:
        return crowd_registers(value, 1, 2, 3);
    case 3:
        return value * sink;
    case 4:
        return (uint32_t)((uint64_t)value * 977 / (sink | 1));
    case 5:
        return (uint32_t)((double)(value & 0xffff) / 3.7);
    case 6:
        return value ^ sink;
    default:
        return 0;
    }
}

BOARD_RAMFUNC void run_from_ram(uint32_t turns)
{
    spin(turns);
    count_down(turns);
}

static jmp_buf escape;

APART __attribute__((noreturn)) void give_up(void)
{
    spin(100);
    longjmp(escape, 1);
}

/* Its last instruction is the call, so the return address is the next function's. */
APART void end_in_call(void)
{
    spin(100);
    give_up();
}

APART void catch_escape(void)
{
    if (setjmp(escape) == 0) {
        end_in_call();
    }
}

APART void shapes(void)
{
    use_alloca(draw() % 40 + 1, 2);
    use_variable_arrays(40);
    use_large_frame();
    use_aligned_frame();
    for (uint32_t which = 0; which < 16; which++) {
        sink = choose(which % 8, draw());
    }
    run_from_ram(60);
    if (draw() % 4 == 0) {
        catch_escape();
    }
}

/* ---- Equal calls at unequal cost ---- */

APART void cheap_caller(void)
{
    spin(1000);
    KEEP_FRAME();
}

APART void costly_caller(void)
{
    spin(9000);
    KEEP_FRAME();
}

/* ---- Phases, each with far more distinct stacks than the table holds ---- */

APART void turn_right(uint32_t path);

APART void turn_left(uint32_t path)
{
    (path == 1 ? spin : path & 1 ? turn_left : turn_right)(path == 1 ? 100 : path >> 1);
    KEEP_FRAME();
}

APART void turn_right(uint32_t path)
{
    (path == 1 ? spin : path & 1 ? turn_left : turn_right)(path == 1 ? 100 : path >> 1);
    KEEP_FRAME();
}

#define PHASE(name, parts)                                                                         \
    APART void name(void)                                                                          \
    {                                                                                              \
        for (uint32_t left = rounds * (parts); left != 0; left--) {                                \
            turn_left(draw() % 256 + 256);                                                         \
        }                                                                                          \
    }
PHASE(first_phase, 2)
PHASE(second_phase, 3)
PHASE(third_phase, 5)

/* ---- Stacks that cannot be finished ---- */

APART void descend(uint32_t depth)
{
    if (depth != 0) {
        descend(depth - 1);
    } else {
        spin(5000);
    }
    KEEP_FRAME();
}

#define SPOILED_WORDS 48

/* Noise, addresses in code and on the stack, and returns from exceptions. */
static inline __attribute__((always_inline)) uintptr_t junk(uintptr_t stack)
{
    uint32_t noise = draw();
    switch (draw() % 8) {
    case 0:
        return noise;
    case 1:
        return stack + noise % 4096;
    case 2:
        return 0xffffffe1U | (noise & 0x1c);
    case 3:
        return noise & 1 ? 0 : UINTPTR_MAX;
    default:
        return (uintptr_t)use_alloca + noise % 1024 / 2 * 2;
    }
}

APART void spin_on_junk(uint32_t turns)
{
    count_down(turns);
}

/* Overwrites its own frame and those above it for a while. */
APART void spoil_stack(void)
{
    static uintptr_t kept[SPOILED_WORDS];
    static volatile uintptr_t *volatile words;
    volatile uintptr_t here;
    words = &here;
    for (int i = 0; i < SPOILED_WORDS; i++) {
        kept[i] = words[i];
        words[i] = junk((uintptr_t)words);
    }
    spin_on_junk(1500);
    for (int i = 0; i < SPOILED_WORDS; i++) {
        words[i] = kept[i];
    }
    words = NULL;
}

APART void spoil_under_alloca(uint32_t count)
{
    fill(__builtin_alloca(count), count);
    spoil_stack();
    KEEP_FRAME();
}

APART void make_room_to_spoil(void)
{
    uint8_t room[SPOILED_WORDS * sizeof(uintptr_t)];
    fill(room, 8);
    spoil_under_alloca(8);
    KEEP_FRAME();
}

int main(void)
{
    if (scenario == PHASES) {
        first_phase();
        second_phase();
        third_phase();
        return 0;
    }
    for (uint32_t round = 0; round < rounds; round++) {
        if (scenario == SHAPES) {
            shapes();
        } else if (scenario == UNEQUAL_CALLERS) {
            cheap_caller();
            costly_caller();
        } else if (scenario == TOO_DEEP) {
            descend(100);
        } else {
            make_room_to_spoil();
        }
    }
    return 0;
}
