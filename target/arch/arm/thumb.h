/* Reading Thumb code backwards. Part of sampling.h. */
#ifndef BAREPROF_ARCH_THUMB_H
#define BAREPROF_ARCH_THUMB_H

#define BAREPROF_THUMB_WFI 0xbf30u
#define BAREPROF_THUMB_WIDE 0xe800u /* from here up, a halfword can begin a 32-bit instruction */

/* Whether the halfword before the PC is a whole instruction, and not the end of a wide one. After a
 * halfword that cannot begin a wide instruction, those that can come in pairs. */
BAREPROF_INLINE bool bareprof_follows_narrow(uint32_t pc)
{
    bool narrow = true;
    for (uint32_t back = 4; bareprof_code_before(pc, back) >= BAREPROF_THUMB_WIDE; back += 2) {
        narrow = !narrow;
    }
    return narrow;
}

#endif
