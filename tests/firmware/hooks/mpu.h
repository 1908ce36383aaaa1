/* The MPU of ARMv7-M. */
#ifndef HOOKS_MPU_H
#define HOOKS_MPU_H

#include "../accuracy/scenario.h"

#define MPU_CONTROL REGISTER(0xe000ed94)
#define MPU_ON_WITH_DEFAULT_MAP 5u

#define MPU_NO_ACCESS 0u
#define MPU_READ_WRITE 3u
#define MPU_READ_ONLY 6u

INLINE void mpu_set_region(uint32_t number, uint32_t base, uint32_t size_bits, uint32_t access)
{
    REGISTER(0xe000ed9c) = base | 0x10u | number;
    REGISTER(0xe000eda0) = access << 24 | (size_bits - 1) << 1 | 1u;
}

#endif
