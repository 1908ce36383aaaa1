/* From addresses to source: lines, inlined functions, and where the files are now. The debug data
 * is read on first use. An image without any has no lines and no error. */
#ifndef IMAGE_SOURCE_H
#define IMAGE_SOURCE_H

#include "image/image.h"

/* Holds from `address` up to the next one's. Code without a line has 0, and no file. */
struct image_line {
    uint64_t address;
    uint32_t file; /* for image_file_path, or NO_INDEX */
    uint32_t line;
};

/* One level of an inline chain, and the place in it that is running. */
struct image_frame {
    const char *name; /* mangled where there is such a name; NULL for the real function */
    uint32_t file;
    uint32_t line;
    uint32_t discriminator; /* tells the blocks of one line apart, in the compiler's own code */
    uint32_t first_line;    /* where this level's function is declared; 0 if unknown */
};

#define IMAGE_MAX_INLINE_DEPTH 64

/* Each may be called again, at no cost. Inlines include lines. Until then, lookups find nothing. */
bool image_load_lines(const struct image *image, struct error *error);
bool image_load_inlines(const struct image *image, struct error *error);

/* From now on those two do not fail. They keep the units that can be read, and warn once. */
void image_forgive_debug_data(const struct image *image,
                              void (*warn)(const char *format, ...) PRINTF_LIKE(1));

/* Sorted by address. Neighbours differ in file or line. */
const struct image_line *image_lines(const struct image *image, size_t *count);

/* Never NULL. */
const struct image_line *image_line_at(const struct image *image, uint64_t address);

/* Innermost first; the last is the real function. Returns how many: at least 1. */
size_t image_frames_at(const struct image *image, uint64_t address,
                       struct image_frame frames[IMAGE_MAX_INLINE_DEPTH]);

/* The name that the debug data gives the real function at an address, as in a frame; or NULL. */
const char *image_described_function_at(const struct image *image, uint64_t address);

/* Paths as the compiler saw them, joined to its folder, with forward slashes. Each stands once. */
size_t image_file_count(const struct image *image);
const char *image_file_path(const struct image *image, uint32_t file); /* NULL for NO_INDEX */

struct source_search {
    const char *const *folders; /* each is tried with ever shorter tails of the path */
    size_t folder_count;
    const char *const *prefix_maps; /* "OLD=NEW"; tried first, in order */
    size_t prefix_map_count;
};

/* Where the file can be opened on this machine, or NULL. The caller frees it. */
char *source_locate(const struct source_search *search, const char *path);

/* What follows the last slash or backslash. */
const char *source_base_name(const char *path);

#endif
