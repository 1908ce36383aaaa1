/* A lock-free ring index in CMSIS's manner, with a real call between the exclusive load and the
 * exclusive store, as any debug build has. */
#include <stdint.h>

#define SEPARATE __attribute__((noipa))

static volatile uint32_t head;

static SEPARATE uint32_t next(uint32_t index)
{
    return (index + 1) % 64;
}

static SEPARATE void claim(void)
{
    uint32_t index, failed;
    do { /* NOLINT(bugprone-infinite-loop): the assembly sets `failed` */
#ifdef __riscv
        __asm__ volatile("lr.w %0, %1" : "=r"(index) : "A"(head));
        __asm__ volatile("sc.w %0, %2, %1" : "=&r"(failed), "=A"(head) : "r"(next(index)));
#else
        __asm__ volatile("ldrex %0, %1" : "=r"(index) : "Q"(head));
        __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(head) : "r"(next(index)));
#endif
    } while (failed);
}

int main(void)
{
    for (int i = 0; i < 1000; i++) {
        claim();
    }
    return head != 1000 % 64;
}
