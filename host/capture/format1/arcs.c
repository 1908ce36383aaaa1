#include "capture/format1/arcs.h"

#include <math.h>

#include "bareprof_format.h"

/* Flajolet and Martin, "Probabilistic Counting Algorithms for Data Base Applications", 1985. It is
 * within about 30%, and high for a handful, which does no harm in advice about a size. */
double format1_lost_arcs(struct cursor *cursor)
{
    unsigned trailing_ones = 0;
    for (size_t i = 0; i < BAREPROF_SKETCH_WORDS; i++) {
        for (uint32_t bitmap = cursor_u32(cursor); (bitmap & 1) != 0; bitmap >>= 1) {
            trailing_ones++;
        }
    }
    return BAREPROF_SKETCH_WORDS / 0.77351 * exp2((double)trailing_ones / BAREPROF_SKETCH_WORDS);
}
