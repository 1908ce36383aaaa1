/* Compilers put hooks even in naked functions, where nothing has saved the registers that a call
 * changes, and no flag prevents it. Builds with CALLS or TIMING force this header into each file.
 * It adds no_instrument_function to a list of attributes that has `naked` among its first six.
 * gmonstacks deals with the spelling [[gnu::naked]], after the link. */
#ifndef BAREPROF_NAKED_H
#define BAREPROF_NAKED_H
#if !defined(__ASSEMBLER__) && !defined(__attribute__)
#pragma GCC system_header

#define __attribute__(list) __attribute__(list) BAREPROF_SPARE list
#define BAREPROF_SPARE(...) BAREPROF_SPARE_SIX(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define BAREPROF_SPARE_SIX(a, b, c, d, e, f, ...)                                                  \
    BAREPROF_SPARE_IF(BAREPROF_IS_##a)                                                             \
    BAREPROF_SPARE_IF(BAREPROF_IS_##b)                                                             \
    BAREPROF_SPARE_IF(BAREPROF_IS_##c)                                                             \
    BAREPROF_SPARE_IF(BAREPROF_IS_##d)                                                             \
    BAREPROF_SPARE_IF(BAREPROF_IS_##e) BAREPROF_SPARE_IF(BAREPROF_IS_##f)

/* These two expand to two arguments, which moves the attribute into second place. */
#define BAREPROF_IS_naked 0, __attribute((__no_instrument_function__))
#define BAREPROF_IS___naked__ BAREPROF_IS_naked
#define BAREPROF_SPARE_IF(test) BAREPROF_SECOND(test, , 0)
#define BAREPROF_SECOND(first, second, ...) second

#endif
#endif
