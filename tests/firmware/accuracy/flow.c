/* Control flow that a shadow stack can get wrong, for the tests of the ground truth itself. */
#include <setjmp.h>
#include <stdint.h>

#define SEPARATE __attribute__((noipa))

#ifdef __riscv
#define DEVICE 0x0200bff8u /* mtime */
#elif defined(BOARD_GIC_DISTRIBUTOR)
#define DEVICE BOARD_GIC_DISTRIBUTOR
#else
#define DEVICE 0xe000ed00u /* CPUID */
#endif

/* Tests patch this in the ELF. */
const volatile uint32_t rounds = 1;

static volatile uint32_t sink;
static jmp_buf outermost;

/* A device access in the middle of a block makes QEMU leave the block. */
static SEPARATE void flow_read_device(void)
{
    sink++;
    sink += *(volatile uint32_t *)DEVICE;
    sink++;
}

static SEPARATE void flow_leaf(void)
{
    for (int i = 0; i < 20; i++) {
        sink++;
    }
}

static SEPARATE void flow_tail(void (*next)(void))
{
    sink++;
    next();
}

static SEPARATE void flow_switch(uint32_t choice)
{
    switch (choice) {
    case 0:
        sink += 3;
        break;
    case 1:
        sink ^= 5;
        break;
    case 2:
        sink *= 7;
        break;
    case 3:
        sink -= 9;
        break;
    case 4:
        sink |= 64;
        break;
    default:
        sink >>= 1;
        break;
    }
}

static SEPARATE void flow_caught(void)
{
    flow_leaf();
    sink++;
}

/* Every level calls setjmp at one address, and the deepest jumps to the second. */
static SEPARATE void flow_nest(int depth)
{
    jmp_buf own;
    if (setjmp(*(depth == 1 ? &outermost : &own)) != 0) {
        flow_caught();
    } else if (depth < 4) {
        flow_nest(depth + 1);
    } else {
        longjmp(outermost, 1);
    }
    sink++;
}

int main(void)
{
    for (uint32_t round = 0; round < rounds; round++) {
        flow_read_device();
        flow_tail(flow_leaf);
        flow_switch(round % 6);
        flow_nest(0);
    }
    return 0;
}
