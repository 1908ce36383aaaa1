#include <stdio.h>

#include "workload.h"

/* Tests patch these in the ELF. */
const volatile uint32_t workload_first_round = 0;
const volatile uint32_t workload_rounds = 1;

int main(void)
{
    uint32_t digest = 0;
    for (uint32_t round = 0; round < workload_rounds; round++) {
        if (workload_between_rounds != NULL) {
            workload_between_rounds();
        }
        digest = digest * 31 + workload_round(workload_first_round + round);
    }
    printf("digest %08lx\n", (unsigned long)digest);
    return 0;
}
