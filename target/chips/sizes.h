/* Table sizes that suit the chip's RAM. For preset.h alone. */

#if BAREPROF_PRESET_RAM_KIB < 8
#define BAREPROF_BY_RAM(tiny, small, medium, large, huge) tiny
#elif BAREPROF_PRESET_RAM_KIB < 32
#define BAREPROF_BY_RAM(tiny, small, medium, large, huge) small
#elif BAREPROF_PRESET_RAM_KIB < 64
#define BAREPROF_BY_RAM(tiny, small, medium, large, huge) medium
#elif BAREPROF_PRESET_RAM_KIB < 128
#define BAREPROF_BY_RAM(tiny, small, medium, large, huge) large
#else
#define BAREPROF_BY_RAM(tiny, small, medium, large, huge) huge
#endif

#ifndef BAREPROF_RING_BYTES
#define BAREPROF_RING_BYTES BAREPROF_BY_RAM(256, 256, 512, 1024, 2048)
#endif

#ifndef BAREPROF_HISTOGRAM_BYTES
#define BAREPROF_HISTOGRAM_BYTES BAREPROF_BY_RAM(256, 1024, 2048, 4096, 4096)
#endif

#if !defined(BAREPROF_ARC_SLOTS) && !defined(BAREPROF_CHIP_IS_FOR_C_ALONE)
#define BAREPROF_ARC_SLOTS BAREPROF_BY_RAM(16, 64, 128, 256, 1024)
#endif

#ifndef BAREPROF_STACK_BYTES
#define BAREPROF_STACK_BYTES BAREPROF_BY_RAM(1024, 1024, 4096, 8192, 8192)
#endif

#ifndef BAREPROF_STACK_DEPTH
#define BAREPROF_STACK_DEPTH BAREPROF_BY_RAM(16, 32, 64, 64, 64)
#endif

#if !defined(BAREPROF_TIMING_SLOTS) && !defined(BAREPROF_CHIP_IS_FOR_C_ALONE)
#define BAREPROF_TIMING_SLOTS BAREPROF_BY_RAM(8, 16, 32, 64, 256)
#endif

#ifndef BAREPROF_TIMING_DEPTH
#define BAREPROF_TIMING_DEPTH BAREPROF_BY_RAM(8, 12, 24, 32, 64)
#endif
