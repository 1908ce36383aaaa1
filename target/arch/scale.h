/* Part of runtime.h: multiplication by a fraction, as each CPU does it best. */
#ifndef BAREPROF_ARCH_SCALE_H
#define BAREPROF_ARCH_SCALE_H

/* A number below `limit`, from the high bits of `fraction`. */
BAREPROF_INLINE uint32_t bareprof_scale(uint32_t fraction, uint32_t limit)
{
#if defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB < 2
    /* No long multiply here, and the library's takes three times as long. */
    uint32_t low =
        (fraction >> 16) * (limit & 0xffff) + ((fraction & 0xffff) * (limit & 0xffff) >> 16);
    if (limit <= 0xffff) {
        return low >> 16;
    }
    uint32_t middle = (fraction & 0xffff) * (limit >> 16) + (low & 0xffff);
    return (fraction >> 16) * (limit >> 16) + (low >> 16) + (middle >> 16);
#else
    return (uint32_t)((uint64_t)fraction * limit >> 32);
#endif
}

#endif
