#include "scenario.h"

const volatile uint32_t chosen_scenario = 1;
const volatile uint32_t instruction_shift = 1;

int main(void)
{
    scenarios[chosen_scenario]();
    return 0;
}
