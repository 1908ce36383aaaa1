/* Runs one round of a workload, from memory that needs no setting up, and exits by semihosting. */
#include <stdint.h>

#define STACK_TOP 0x20100000
#define SYS_EXIT 0x18
#define APPLICATION_EXIT 0x20026

uint32_t workload_round(uint32_t round);

void reset(void)
{
    workload_round(0);
    register uint32_t operation __asm__("r0") = SYS_EXIT;
    register uint32_t reason __asm__("r1") = APPLICATION_EXIT;
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(reason));
}

void _fini(void)
{
}

__attribute__((section(".vectors"))) void *const vectors[] = {(void *)STACK_TOP, reset};
