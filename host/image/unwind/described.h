/* Frames as the compiler describes them in .debug_frame. It says little of epilogues, so it only
 * helps the analysis of machine code over the places where that loses track. */
#ifndef IMAGE_UNWIND_DESCRIBED_H
#define IMAGE_UNWIND_DESCRIBED_H

#include "base/index_map.h"
#include "image/internal.h"
#include "image/unwind/frame.h"

/* The frame from one instruction on. */
struct described_row {
    uint64_t address;
    uint32_t base; /* the top of the frame is `offset` bytes above this register */
    int32_t offset;
    int32_t slots[KEPT_COUNT]; /* as in struct frame */
};

struct described_rows {
    VECTOR(struct described_row) list; /* by address */
};

struct described_frames {
    const struct code *code;
    struct section section;
    struct index_map entries; /* from a function's address to the offset of its description */
};

/* An image without the section, or with a damaged one, describes nothing. */
void described_open(struct described_frames *frames, const struct code *code);
void described_close(struct described_frames *frames);

/* Replaces the rows with those at which the function's frame changes. */
void described_function(const struct described_frames *frames, uint32_t start,
                        struct described_rows *rows);

#endif
