/* Calls the functions of helpers.S. */
#include "work.h"

void with_helpers(void);
void with_probes(void);

const volatile uint32_t probes = 0;

APART void spin(uint32_t turns)
{
    count_down(turns);
}

int main(void)
{
    for (uint32_t round = 0; round < 200000; round++) {
        (probes ? with_probes : with_helpers)();
    }
    return 0;
}
